package io.lakeport.tsql.syntax;

import io.lakeport.tsql.syntax.lexer.Tokens;
import io.lakeport.tsql.syntax.tree.CursorStatement;
import io.lakeport.tsql.syntax.tree.CursorStatement.Direction;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.Query;
import io.lakeport.tsql.syntax.tree.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Reads the statements on cursors. */
final class CursorParser {
    private static final Set<String> OPTIONS = Set.of(
            "INSENSITIVE",
            "LOCAL",
            "GLOBAL",
            "FORWARD_ONLY",
            "SCROLL",
            "STATIC",
            "KEYSET",
            "DYNAMIC",
            "FAST_FORWARD",
            "READ_ONLY",
            "SCROLL_LOCKS",
            "OPTIMISTIC",
            "TYPE_WARNING");

    private final Grammar grammar;
    private final Tokens tokens;

    CursorParser(Grammar grammar, Tokens tokens) {
        this.grammar = grammar;
        this.tokens = tokens;
    }

    /** What follows the name of a new cursor. */
    Statement definition(int line, String cursor) {
        List<String> options = new ArrayList<>();
        readOptions(options);
        tokens.expect("CURSOR");
        readOptions(options);
        tokens.expect("FOR");
        Query query = grammar.queries.outermost(grammar.queries.with());
        if (tokens.is("FOR", "UPDATE")) {
            throw tokens.unsupported("A cursor FOR UPDATE");
        }
        tokens.accept("FOR", "READ", "ONLY");
        return new CursorStatement.DeclareCursor(line, cursor, List.copyOf(options), query);
    }

    Statement statement(int line) {
        return switch (tokens.word()) {
            case "OPEN" -> new CursorStatement.Open(line, cursor());
            case "CLOSE" -> new CursorStatement.Close(line, cursor());
            case "DEALLOCATE" -> new CursorStatement.Deallocate(line, cursor());
            default -> fetch(line);
        };
    }

    private void readOptions(List<String> options) {
        while (tokens.isAny(OPTIONS)) {
            options.add(tokens.word());
        }
    }

    private Statement fetch(int line) {
        Direction direction = Direction.NEXT;
        Expression offset = null;
        if (tokens.acceptAny("NEXT", "PRIOR", "FIRST", "LAST", "ABSOLUTE", "RELATIVE")) {
            direction = Direction.valueOf(tokens.previous().key());
            offset = direction == Direction.ABSOLUTE || direction == Direction.RELATIVE
                    ? grammar.expressions.simple()
                    : null;
            tokens.expect("FROM");
        } else {
            tokens.accept("FROM");
        }
        return new CursorStatement.Fetch(
                line, cursor(), direction, offset, tokens.accept("INTO") ? tokens.list(tokens::variable) : List.of());
    }

    private String cursor() {
        if (tokens.peek(1).isIdentifier()) {
            tokens.accept("GLOBAL");
        }
        return tokens.peek().isVariable() ? tokens.variable() : tokens.identifier();
    }
}
