package io.lakeport.catalog;

import io.lakeport.catalog.state.Module;
import io.lakeport.tsql.syntax.lexer.Tokens;

/**
 * A module's text without its heading, which may hold an old name or another verb.
 *
 * @param lead the comments before the heading
 * @param body all that follows the name
 */
public record ModuleText(String lead, String body) {
    public static ModuleText of(String text, boolean quotedIdentifier) {
        Tokens tokens = new Tokens(text, quotedIdentifier);
        while (tokens.is(";")) {
            tokens.next();
        }
        int start = tokens.next().start();
        tokens.accept("OR", "ALTER");
        tokens.word();
        do {
            tokens.next();
        } while (tokens.accept("."));
        return new ModuleText(
                text.substring(0, start).stripLeading(),
                text.substring(tokens.previous().end()).stripTrailing());
    }

    public static ModuleText of(Module module) {
        return of(module.text(), module.quotedIdentifier());
    }
}
