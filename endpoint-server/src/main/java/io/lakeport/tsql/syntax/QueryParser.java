package io.lakeport.tsql.syntax;

import io.lakeport.tsql.error.SyntaxError;
import io.lakeport.tsql.syntax.lexer.Tokens;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.Name;
import io.lakeport.tsql.syntax.tree.Query;
import io.lakeport.tsql.syntax.tree.QueryBody;
import io.lakeport.tsql.syntax.tree.QueryBody.SetOperator;
import io.lakeport.tsql.syntax.tree.SelectItem;
import io.lakeport.tsql.syntax.tree.SortKey;
import io.lakeport.tsql.syntax.tree.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads queries: CTEs, set operators and the clauses that follow them. */
final class QueryParser {
    private final Grammar grammar;
    private final Tokens tokens;

    QueryParser(Grammar grammar, Tokens tokens) {
        this.grammar = grammar;
        this.tokens = tokens;
    }

    /** A {@code SELECT} statement, whose {@code WITH} has been read. */
    Statement selectStatement(int line, List<Query.CommonTable> with) {
        grammar.selects.beginStatement();
        Query query = outermost(with);
        return new Statement.Select(line, query, grammar.selects.into());
    }

    /** The query of a statement, which may be ordered and have hints. */
    Query outermost(List<Query.CommonTable> with) {
        return grammar.depth.nested(() -> query(with, true));
    }

    /** A query that stands for a table, as a view's does. */
    Query inner() {
        Query query = grammar.depth.nested(() -> query(with(), false));
        boolean limited =
                query.offset() != null || (query.body() instanceof QueryBody.Select select && select.top() != null);
        if (!query.orderBy().isEmpty() && !limited && query.serialization() == null) {
            throw tokens.fail(SyntaxError.ORDER_BY_IN_SUBQUERY);
        }
        return query;
    }

    Query subquery() {
        return tokens.parenthesized(this::inner);
    }

    List<Query.CommonTable> with() {
        if (tokens.accept("WITH", "XMLNAMESPACES")) {
            grammar.xml.declareNamespaces();
            return tokens.accept(",") ? tokens.list(this::commonTable) : List.of();
        }
        return tokens.accept("WITH") ? tokens.list(this::commonTable) : List.of();
    }

    List<SortKey> orderBy() {
        tokens.expect("ORDER", "BY");
        return tokens.list(() -> new SortKey(
                grammar.expressions.expression(),
                tokens.acceptAny("ASC", "DESC") && tokens.previous().is("DESC")));
    }

    QueryBody values() {
        tokens.expect("VALUES");
        List<List<Expression>> rows =
                tokens.list(() -> tokens.parenthesizedList(grammar.expressions::expressionOrDefault));
        if (rows.stream().anyMatch(row -> row.size() != rows.get(0).size())) {
            throw tokens.fail(SyntaxError.UNEVEN_VALUES);
        }
        return new QueryBody.Values(rows);
    }

    private Query.CommonTable commonTable() {
        int line = tokens.line();
        Name name = Name.of(tokens.identifier(), line);
        List<String> columns = tokens.optionalColumns();
        tokens.expect("AS");
        return new Query.CommonTable(name, columns, subquery());
    }

    private Query query(List<Query.CommonTable> with, boolean outermost) {
        QueryBody body = chain(outermost, false);
        List<SortKey> orderBy = tokens.is("ORDER") ? orderBy() : List.of();
        Expression offset = !orderBy.isEmpty() && tokens.accept("OFFSET") ? rowCount() : null;
        Expression fetch = offset != null ? fetch() : null;
        if (body instanceof QueryBody.Select select) {
            checkTop(select, !orderBy.isEmpty(), offset != null);
        }
        Query.Serialization serialization = grammar.queryOptions.serialization();
        Query.Hints hints = outermost ? grammar.queryOptions.hints() : Query.Hints.NONE;
        if (orderBy.isEmpty()
                && body instanceof QueryBody.Nested nested
                && nested.query().with().isEmpty()
                && nested.query().serialization() == null) {
            Query only = nested.query();
            return new Query(with, only.body(), only.orderBy(), only.offset(), only.fetch(), serialization, hints);
        }
        return new Query(with, body, orderBy, offset, fetch, serialization, hints);
    }

    private void checkTop(QueryBody.Select select, boolean ordered, boolean offset) {
        QueryBody.Top top = select.top();
        if (top != null && offset) {
            throw tokens.fail(SyntaxError.TOP_WITH_OFFSET);
        }
        if (top != null && top.withTies() && !ordered) {
            throw tokens.fail(SyntaxError.TIES_WITHOUT_ORDER);
        }
    }

    private Expression rowCount() {
        Expression count = grammar.expressions.expression();
        tokens.expectAny("ROWS", "ROW");
        return count;
    }

    private @Nullable Expression fetch() {
        // FETCH NEXT FROM is the next statement, on a cursor.
        if (tokens.peek(2).is("FROM") || !(tokens.accept("FETCH", "NEXT") || tokens.accept("FETCH", "FIRST"))) {
            return null;
        }
        Expression count = rowCount();
        tokens.expect("ONLY");
        return count;
    }

    /** A run of {@code INTERSECT}, which binds more tightly, or else of the other operators. */
    private QueryBody chain(boolean outermost, boolean intersections) {
        Supplier<QueryBody> operand = () -> intersections ? operand(outermost) : chain(outermost, true);
        QueryBody result = operand.get();
        SetOperator operator = operator(intersections);
        while (operator != null) {
            SetOperator run = operator;
            List<QueryBody> operands = new ArrayList<>(List.of(result));
            grammar.depth.link();
            while (operator == run) {
                operands.add(grammar.depth.nested(operand));
                operator = operator(intersections);
            }
            operands.forEach(this::checkOperand);
            result = new QueryBody.SetOperation(run, List.copyOf(operands));
        }
        return result;
    }

    private void checkOperand(QueryBody operand) {
        if (operand instanceof QueryBody.Select select) {
            checkTop(select, false, false);
            if (select.items().get(0) instanceof SelectItem.Assignment) {
                throw tokens.fail(SyntaxError.ASSIGNMENT_WITH_RETRIEVAL);
            }
        }
    }

    private @Nullable SetOperator operator(boolean intersections) {
        if (intersections) {
            return tokens.accept("INTERSECT") ? SetOperator.INTERSECT : null;
        }
        if (tokens.accept("UNION")) {
            return tokens.accept("ALL") ? SetOperator.UNION_ALL : SetOperator.UNION;
        }
        return tokens.accept("EXCEPT") ? SetOperator.EXCEPT : null;
    }

    private QueryBody operand(boolean outermost) {
        if (tokens.is("(")) {
            Query query = subquery();
            boolean limited = query.body() instanceof QueryBody.Select select && select.top() != null;
            return limited || !query.with().isEmpty() || !query.orderBy().isEmpty() || query.serialization() != null
                    ? new QueryBody.Nested(query)
                    : query.body();
        }
        QueryBody.Select select = grammar.selects.select();
        if (outermost || select.top() == null || !tokens.is("ORDER")) {
            return select;
        }
        // In a subquery, ORDER BY belongs to the TOP just before it, also within a UNION.
        List<SortKey> orderBy = orderBy();
        checkTop(select, true, tokens.is("OFFSET"));
        return new QueryBody.Nested(new Query(List.of(), select, orderBy, null, null, null, Query.Hints.NONE));
    }
}
