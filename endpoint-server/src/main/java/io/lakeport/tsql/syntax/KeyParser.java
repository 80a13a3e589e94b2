package io.lakeport.tsql.syntax;

import io.lakeport.tsql.error.KeyError;
import io.lakeport.tsql.syntax.lexer.Tokens;
import io.lakeport.tsql.syntax.tree.Name;
import io.lakeport.tsql.syntax.tree.SecurityStatement;
import io.lakeport.tsql.syntax.tree.Statement;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Reads the forms of {@code ALTER TABLE} that declare or drop a key. */
record KeyParser(Grammar grammar, Tokens tokens) {
    private static final Set<String> KINDS = Set.of("PRIMARY", "UNIQUE", "FOREIGN");

    /** What follows the table's name. Empty, with nothing read, if that is about something else. */
    Optional<Statement> statement(int line, Name table) {
        int start = tokens.position();
        if (tokens.accept("DROP", "CONSTRAINT")) {
            boolean ifExists = tokens.accept("IF", "EXISTS");
            return Optional.of(new SecurityStatement.DropKey(line, table, tokens.identifier(), ifExists));
        }
        if (!tokens.accept("WITH", "NOCHECK")) {
            tokens.accept("WITH", "CHECK");
        }
        boolean adds = tokens.accept("ADD");
        String name = adds && tokens.accept("CONSTRAINT") ? tokens.identifier() : null;
        if (!adds || !tokens.isAny(KINDS)) {
            tokens.rewind(start);
            return Optional.empty();
        }
        String kind = tokens.word();
        if (!kind.equals("UNIQUE")) {
            tokens.expect("KEY");
        }
        tokens.accept("NONCLUSTERED");
        if (tokens.is("CLUSTERED")) {
            throw KeyError.KEYWORD.with("CLUSTERED");
        }
        List<String> columns = columns();
        Name target = null;
        List<String> targetColumns = List.of();
        if (kind.equals("FOREIGN")) {
            tokens.expect("REFERENCES");
            target = grammar.names.name();
            targetColumns = tokens.is("(") ? columns() : List.of();
            while (tokens.accept("ON")) {
                tokens.expectAny("DELETE", "UPDATE");
                tokens.expect("NO", "ACTION");
            }
        }
        if (!tokens.accept("NOT", "ENFORCED")) {
            throw KeyError.ENFORCED.with();
        }
        return Optional.of(new SecurityStatement.AddKey(
                line, table, name, kind.equals("PRIMARY"), columns, target, targetColumns));
    }

    private List<String> columns() {
        return tokens.parenthesizedList(() -> {
            String column = tokens.identifier();
            tokens.accept("ASC");
            return column;
        });
    }
}
