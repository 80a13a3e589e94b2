package io.lakeport.bind.tablefunction;

import io.lakeport.bind.scope.BindContext;
import io.lakeport.bind.scope.Relation;
import io.lakeport.bind.scope.Scope;
import io.lakeport.bind.table.TableBinder;
import io.lakeport.plan.compare.Comparison;
import io.lakeport.plan.compare.Rules;
import io.lakeport.tsql.error.CompareError;
import io.lakeport.tsql.error.QueryError;
import io.lakeport.tsql.error.ServerError;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.syntax.Parser;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.Query;
import io.lakeport.tsql.syntax.tree.Statement;
import io.lakeport.tsql.syntax.tree.TableSource;
import java.util.List;
import java.util.stream.IntStream;

/** Binds {@code sys.compare}. Its two queries are dynamic SQL: they read with the caller's own rights. */
record CompareBinder(BindContext context, Scope scope) {
    private static final int FEWEST_ARGUMENTS = 3;
    private static final int MOST_ARGUMENTS = 6;

    Relation bind(TableSource.Function call) {
        if (!scope.environment().filtering().isEmpty()) {
            // Its queries would read what, and as of when, the one who is being filtered chooses.
            throw ServerError.UNSUPPORTED.with("sys.compare in a row filter");
        }
        int count = call.arguments().size();
        if (count < FEWEST_ARGUMENTS || count > MOST_ARGUMENTS) {
            throw (count < FEWEST_ARGUMENTS ? QueryError.TOO_FEW_ARGUMENTS : QueryError.TOO_MANY_ARGUMENTS)
                    .with(call.name());
        }
        List<String> given = IntStream.range(0, MOST_ARGUMENTS)
                .mapToObj(i -> i < count ? text(call.arguments().get(i)) : "")
                .toList();
        Rules rules = Rules.of(given.get(2), given.get(3), given.get(4), given.get(5));
        Comparison comparison =
                new Comparison(side("left", given.get(0)), side("right", given.get(1)), rules, context.casts());
        context.statement().objects().noteComparison();
        return new Relation(comparison.plan(), comparison.columns());
    }

    private String text(Expression argument) {
        return argument instanceof Expression.Default
                ? ""
                : Rules.text(context.evaluate(context.expressions(scope).bind(argument), scope));
    }

    private Comparison.Side side(String which, String sql) {
        try {
            List<Statement> batch = Parser.parseBatch(sql, true);
            if (batch.size() != 1 || !(batch.get(0) instanceof Statement.Select select) || select.into() != null) {
                throw CompareError.NOT_A_QUERY.with(which);
            }
            Query query = select.query();
            Scope own = scope.unchained();
            new TableBinder(context, own).prefetch(query);
            Relation rows = context.under(query.hints(), () -> context.queries().unordered(query, own));
            return new Comparison.Side(rows.plan(), rows.columns());
        } catch (SqlException e) {
            throw e.inProcedure("the " + which + " query");
        }
    }
}
