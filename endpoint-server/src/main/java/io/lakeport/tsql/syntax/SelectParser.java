package io.lakeport.tsql.syntax;

import io.lakeport.tsql.error.SyntaxError;
import io.lakeport.tsql.syntax.lexer.Token;
import io.lakeport.tsql.syntax.lexer.Token.Kind;
import io.lakeport.tsql.syntax.lexer.Tokens;
import io.lakeport.tsql.syntax.tree.Condition;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.Grouping;
import io.lakeport.tsql.syntax.tree.Name;
import io.lakeport.tsql.syntax.tree.QueryBody;
import io.lakeport.tsql.syntax.tree.SelectItem;
import io.lakeport.tsql.syntax.tree.TableSource;
import io.lakeport.tsql.types.TsqlType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads one {@code SELECT}, from its list to its {@code WINDOW} clause. */
final class SelectParser {
    private boolean opensStatement;
    private @Nullable Name into;
    private final Grammar grammar;
    private final Tokens tokens;

    SelectParser(Grammar grammar, Tokens tokens) {
        this.grammar = grammar;
        this.tokens = tokens;
    }

    /** Lets the next {@code SELECT}, and no other, have {@code INTO} or assign variables. */
    void beginStatement() {
        opensStatement = true;
        into = null;
    }

    /** The {@code INTO} of the statement that was begun last. */
    @Nullable
    Name into() {
        return into;
    }

    QueryBody.Select select() {
        boolean first = opensStatement;
        opensStatement = false;
        tokens.expect("SELECT");
        boolean distinct =
                tokens.acceptAny("DISTINCT", "ALL") && tokens.previous().is("DISTINCT");
        QueryBody.Top top = top();
        List<SelectItem> items = tokens.list(() -> first ? itemOrAssignment() : item());
        long assignments =
                items.stream().filter(SelectItem.Assignment.class::isInstance).count();
        if (assignments > 0 && assignments < items.size()) {
            throw tokens.fail(SyntaxError.ASSIGNMENT_WITH_RETRIEVAL);
        }
        if (first && tokens.accept("INTO")) {
            if (assignments > 0) {
                throw tokens.fail(SyntaxError.ASSIGNMENT_WITH_INTO);
            }
            into = grammar.names.name();
        }
        List<TableSource> from = grammar.tables.from();
        Condition where = grammar.conditions.after("WHERE");
        List<Grouping> groupBy = tokens.accept("GROUP") ? groupBy() : List.of();
        Condition having = grammar.conditions.after("HAVING");
        Condition qualify = grammar.conditions.after("QUALIFY");
        List<QueryBody.NamedWindow> windows =
                tokens.accept("WINDOW") ? tokens.list(grammar.windows::namedWindow) : List.of();
        return new QueryBody.Select(
                distinct,
                top,
                items,
                from,
                where,
                groupBy,
                having,
                windows,
                qualify == null ? grammar.conditions.after("QUALIFY") : qualify);
    }

    QueryBody.@Nullable Top top() {
        if (!tokens.accept("TOP")) {
            return null;
        }
        Expression count;
        if (tokens.atSubquery()) {
            count = new Expression.Subquery(grammar.queries.subquery());
        } else {
            count = tokens.is("(")
                    ? tokens.parenthesized(grammar.expressions::expression)
                    : grammar.literals.number(false);
        }
        return new QueryBody.Top(count, tokens.accept("PERCENT"), tokens.accept("WITH", "TIES"));
    }

    private SelectItem itemOrAssignment() {
        if (!tokens.peek().isVariable() || !ExpressionParser.isAssignment(tokens.peek(1))) {
            return item();
        }
        Expression.Variable variable = grammar.expressions.variable();
        return new SelectItem.Assignment(variable, grammar.expressions.assignedValue(variable));
    }

    SelectItem item() {
        int line = tokens.line();
        if (tokens.accept("*")) {
            return new SelectItem.Star(new Name(List.of(), line));
        }
        if ((tokens.peek().isIdentifier() || tokens.peek().isString())
                && tokens.peek(1).is("=")) {
            String alias = alias();
            tokens.expect("=");
            return new SelectItem.Single(grammar.expressions.expression(), alias);
        }
        Expression expression = grammar.expressions.expression();
        if (expression instanceof Expression.ColumnReference table && tokens.accept(".", "*")) {
            return new SelectItem.Star(table.name());
        }
        boolean aliased = tokens.accept("AS") || tokens.peek().isString() || grammar.names.atBareAlias();
        return new SelectItem.Single(expression, aliased ? alias() : null);
    }

    private String alias() {
        if (tokens.peek().isString() && tokens.peek().text().isEmpty()) {
            throw tokens.fail(SyntaxError.EMPTY_NAME);
        }
        if (tokens.peek().text().length() > TsqlType.SYSNAME.length()) {
            throw tokens.failNear(SyntaxError.IDENTIFIER_TOO_LONG);
        }
        return tokens.peek().isString() ? tokens.string() : tokens.identifier();
    }

    private List<Grouping> groupBy() {
        tokens.expect("BY");
        if (tokens.accept("ALL")) {
            boolean hasKeys =
                    grammar.names.atBareAlias() || (!tokens.peek().isIdentifier() && grammar.names.startsExpression(0));
            return List.of(new Grouping.All(
                    new Grouping.Keys(hasKeys ? tokens.list(grammar.expressions::expression) : List.of())));
        }
        List<Grouping> groupings = tokens.list(this::grouping);
        if (!tokens.is("WITH", "ROLLUP") && !tokens.is("WITH", "CUBE")) {
            return groupings;
        }
        List<Grouping.Keys> keys = new ArrayList<>();
        for (Grouping grouping : groupings) {
            if (!(grouping instanceof Grouping.Keys plain)) {
                throw tokens.unexpected();
            }
            keys.add(plain);
        }
        tokens.expect("WITH");
        return List.of(tokens.either("ROLLUP", "CUBE") ? new Grouping.Rollup(keys) : new Grouping.Cube(keys));
    }

    private Grouping grouping() {
        if (tokens.accept("GROUPING", "SETS")) {
            return new Grouping.Sets(grammar.depth.nested(() -> tokens.parenthesizedList(this::grouping)));
        }
        if (tokens.is("ROLLUP", "(") || tokens.is("CUBE", "(")) {
            boolean rollup = tokens.either("ROLLUP", "CUBE");
            List<Grouping.Keys> keys = tokens.parenthesizedList(this::keys);
            return rollup ? new Grouping.Rollup(keys) : new Grouping.Cube(keys);
        }
        return keys();
    }

    private Grouping.Keys keys() {
        if (tokens.accept("(", ")")) {
            return new Grouping.Keys(List.of());
        }
        if (tokens.is("(") && !tokens.atSubquery() && !continuesExpression(tokens.afterParentheses(0))) {
            return new Grouping.Keys(tokens.parenthesizedList(grammar.expressions::expression));
        }
        return new Grouping.Keys(List.of(grammar.expressions.expression()));
    }

    private static boolean continuesExpression(Token token) {
        return token.kind() == Kind.SYMBOL ? !",);".contains(token.key()) : token.is("COLLATE") || token.is("AT");
    }
}
