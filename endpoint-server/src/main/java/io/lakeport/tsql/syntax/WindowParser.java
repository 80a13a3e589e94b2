package io.lakeport.tsql.syntax;

import io.lakeport.tsql.error.SyntaxError;
import io.lakeport.tsql.syntax.lexer.Tokens;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.QueryBody;
import io.lakeport.tsql.syntax.tree.SortKey;
import io.lakeport.tsql.syntax.tree.Window;
import io.lakeport.tsql.syntax.tree.Window.Bound;
import io.lakeport.tsql.syntax.tree.Window.BoundKind;
import java.util.List;
import java.util.Set;

/** Reads the windows of {@code OVER} and {@code WINDOW}. */
final class WindowParser {
    private static final Set<String> CLAUSES = Set.of("PARTITION", "ROWS", "RANGE");

    private final Grammar grammar;
    private final Tokens tokens;

    WindowParser(Grammar grammar, Tokens tokens) {
        this.grammar = grammar;
        this.tokens = tokens;
    }

    Window over() {
        return tokens.is("(")
                ? tokens.parenthesized(this::window)
                : new Window(tokens.identifier(), List.of(), List.of(), null);
    }

    QueryBody.NamedWindow namedWindow() {
        String name = tokens.identifier();
        tokens.expect("AS");
        return new QueryBody.NamedWindow(name, tokens.parenthesized(this::window));
    }

    private Window window() {
        String base = tokens.peek().isIdentifier() && !tokens.isAny(CLAUSES) ? tokens.identifier() : null;
        List<Expression> partitionBy =
                tokens.accept("PARTITION", "BY") ? tokens.list(grammar.expressions::expression) : List.of();
        List<SortKey> orderBy = tokens.is("ORDER") ? grammar.queries.orderBy() : List.of();
        return new Window(
                base,
                partitionBy,
                orderBy,
                tokens.acceptAny("ROWS", "RANGE") ? frame(tokens.previous().is("ROWS")) : null);
    }

    private Window.Frame frame(boolean rows) {
        boolean between = tokens.accept("BETWEEN");
        Bound start = bound(rows);
        Bound end = new Bound(BoundKind.CURRENT_ROW, 0);
        if (between) {
            tokens.expect("AND");
            end = bound(rows);
        }
        if (start.kind() == BoundKind.UNBOUNDED_FOLLOWING
                || end.kind() == BoundKind.UNBOUNDED_PRECEDING
                || start.kind().compareTo(end.kind()) > 0) {
            throw tokens.fail(SyntaxError.INVALID_FRAME);
        }
        return new Window.Frame(rows, start, end);
    }

    private Bound bound(boolean rows) {
        if (tokens.accept("CURRENT", "ROW")) {
            return new Bound(BoundKind.CURRENT_ROW, 0);
        }
        if (tokens.accept("UNBOUNDED")) {
            return new Bound(
                    tokens.either("PRECEDING", "FOLLOWING")
                            ? BoundKind.UNBOUNDED_PRECEDING
                            : BoundKind.UNBOUNDED_FOLLOWING,
                    0);
        }
        long offset = tokens.integer();
        boolean preceding = tokens.either("PRECEDING", "FOLLOWING");
        if (!rows) {
            throw tokens.fail(SyntaxError.RANGE_WITH_OFFSET);
        }
        return new Bound(
                offset == 0 ? BoundKind.CURRENT_ROW : preceding ? BoundKind.PRECEDING : BoundKind.FOLLOWING, offset);
    }
}
