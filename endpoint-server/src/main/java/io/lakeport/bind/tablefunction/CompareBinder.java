package io.lakeport.bind.tablefunction;

import io.lakeport.bind.scope.BindContext;
import io.lakeport.bind.scope.Relation;
import io.lakeport.bind.scope.Scope;
import io.lakeport.bind.table.TableBinder;
import io.lakeport.catalog.CatalogObject;
import io.lakeport.catalog.Database;
import io.lakeport.catalog.security.Permission;
import io.lakeport.catalog.state.Module;
import io.lakeport.plan.compare.Comparison;
import io.lakeport.plan.compare.Rules;
import io.lakeport.remote.linked.LinkedDatabase;
import io.lakeport.remote.linked.source.SourceCall;
import io.lakeport.remote.linked.source.SourceTable;
import io.lakeport.tsql.error.CompareError;
import io.lakeport.tsql.error.HistoryError;
import io.lakeport.tsql.error.QueryError;
import io.lakeport.tsql.error.ServerError;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.result.HeldRows;
import io.lakeport.tsql.syntax.Parser;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.Name;
import io.lakeport.tsql.syntax.tree.Query;
import io.lakeport.tsql.syntax.tree.Statement;
import io.lakeport.tsql.syntax.tree.TableSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/** Binds {@code sys.compare}. Its two queries are dynamic SQL: they read with the caller's own rights. */
record CompareBinder(BindContext context, Scope scope) {
    private static final int FEWEST_ARGUMENTS = 3;
    private static final int MOST_ARGUMENTS = 6;

    Relation bind(TableSource.Function call) {
        if (!scope.environment().filtering().isEmpty()) {
            // Its queries would read what, and as of when, the one who is being filtered chooses.
            throw ServerError.UNSUPPORTED.with("sys.compare in a security predicate");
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
            if (batch.size() == 1 && batch.get(0) instanceof Statement.Execute call && call.procedure() != null) {
                return result(call, call.procedure());
            }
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

    /** A view's or a function's author must not choose what its reader runs. */
    private Comparison.Side result(Statement.Execute call, Name name) {
        if (context.readsNothing()
                || context.isInDynamicSql()
                || scope.environment().modules().stream().anyMatch(module -> module.kind() != Module.Kind.PROCEDURE)) {
            throw CompareError.CALL_IN_MODULE.with();
        } else if (context.hints().timestamp() != null) {
            throw HistoryError.HAS_NO_PAST.with(name);
        }
        context.statement().objects().noteUnrepeatable();
        Database database = new TableBinder(context, scope).database(name);
        HeldRows rows = new HeldRows(List.of());
        List<Column> columns = database.link().isPresent()
                ? callLinked(call, name, database, rows)
                : context.statement().objects().call(call, rows);
        if (columns.isEmpty()) {
            throw CompareError.NO_RESULT.with(name);
        }
        return new Comparison.Side(
                context.plans()
                        .rows(rows.rows(), columns.stream().map(Column::type).toList()),
                columns);
    }

    private List<Column> callLinked(Statement.Execute call, Name name, Database database, HeldRows rows) {
        Scope own = scope.unchained();
        List<SourceCall.Argument> arguments = new ArrayList<>();
        for (Statement.Argument argument : call.arguments()) {
            if (argument.output() || argument.value() instanceof Expression.Default) {
                throw CompareError.LINKED_ARGUMENT.with();
            }
            arguments.add(new SourceCall.Argument(
                    Objects.toString(argument.name(), "").replaceFirst("^@", ""),
                    context.evaluate(context.expressions(own).bind(argument.value()), own)));
        }
        LinkedDatabase link = database.link().orElseThrow();
        SourceCall procedure = link.procedure(name.fromEnd(1), name.last(), arguments);
        CatalogObject object = new CatalogObject.Linked(
                database, new SourceTable(procedure.schema(), procedure.name(), "", List.of()));
        context.guard(own, object).require(Permission.EXECUTE);
        if (context.moment(own) != null) {
            throw HistoryError.HAS_NO_PAST.with(name);
        }
        context.noteRead(object.fullName());
        return link.call(procedure, rows, context.statement().cancellation());
    }
}
