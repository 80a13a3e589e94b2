package io.lakeport.bind.tablefunction;

import io.lakeport.bind.scope.BindContext;
import io.lakeport.bind.scope.Relation;
import io.lakeport.bind.scope.Scope;
import io.lakeport.bind.table.TableBinder;
import io.lakeport.catalog.checks.FoundRows;
import io.lakeport.catalog.system.CatalogView;
import io.lakeport.catalog.system.VisibleCatalog;
import io.lakeport.catalog.system.functions.PermissionFunctions;
import io.lakeport.catalog.system.listings.FunctionListings;
import io.lakeport.tsql.error.QueryError;
import io.lakeport.tsql.error.server.CheckError;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.Name;
import io.lakeport.tsql.syntax.tree.TableSource;
import io.lakeport.tsql.types.TsqlType;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;

/** Binds the table functions of {@code sys}, whose arguments are known before the query runs. */
record CatalogFunctionBinder(BindContext context, Scope scope) {
    private static final int ROWS_CUT = 14278;

    Optional<Relation> bind(TableSource.Function call) {
        Name name = call.name();
        if (name.size() > 1 && !name.fromEnd(1).equalsIgnoreCase("sys")) {
            return Optional.empty();
        }
        return switch (name.last().toLowerCase(Locale.ROOT)) {
            case "fn_my_permissions" -> Optional.of(myPermissions(arguments(call, 2)));
            case "fn_helpcollations" -> {
                arguments(call, 0);
                yield Optional.of(rows(FunctionListings.collations()));
            }
            case "fn_listextendedproperty" ->
                Optional.of(rows(FunctionListings.properties(
                        context.session(scope).catalog(),
                        arguments(call, 7).stream().map(this::text).toList())));
            case "table_history" -> Optional.of(new HistoryBinder(context, scope).history(call));
            case "table_changes" -> Optional.of(new HistoryBinder(context, scope).changes(call));
            case "table_diff" -> Optional.of(new HistoryBinder(context, scope).diff(call));
            case "check_rows" -> name.size() == 1 ? Optional.empty() : Optional.of(checkRows(call));
            case "compare" ->
                name.size() == 1 ? Optional.empty() : Optional.of(new CompareBinder(context, scope).bind(call));
            default -> Optional.empty();
        };
    }

    private Relation myPermissions(List<Expression> arguments) {
        List<Column> columns = PermissionFunctions.MY_PERMISSIONS;
        var rows = PermissionFunctions.myPermissions(
                context.session(scope).catalog(), text(arguments.get(0)), text(arguments.get(1)));
        return new Relation(
                context.plans().rows(rows, columns.stream().map(Column::type).toList()), columns);
    }

    private Relation checkRows(TableSource.Function call) {
        List<Expression> arguments = arguments(call, call.arguments().size() < 2 ? 1 : 2);
        String run = arguments.size() == 2 ? text(arguments.get(1)) : "";
        if (!run.matches("\\d{0,18}")) {
            throw CheckError.INVALID.with("run", "it must be a run's number");
        }
        context.statement().objects().noteUnrepeatable();
        VisibleCatalog catalog = (call.name().size() > 2
                        ? context.session(new TableBinder(context, scope).database(call.name()))
                        : context.session(scope))
                .catalog();
        FoundRows.Table found = catalog.checks()
                .rows(
                        catalog.database(),
                        text(arguments.get(0)),
                        run.isEmpty() ? OptionalLong.empty() : OptionalLong.of(Long.parseLong(run)));
        if (found.rows().size() < found.total()) {
            context.session(scope)
                    .warn(
                            ROWS_CUT,
                            "The run found " + found.total() + " rows, and only the first "
                                    + found.rows().size() + " were kept.");
        }
        return new Relation(
                context.plans()
                        .rows(
                                found.rows(),
                                found.columns().stream().map(Column::type).toList()),
                found.columns());
    }

    private Relation rows(CatalogView<?> view) {
        VisibleCatalog catalog = context.session(scope).catalog();
        List<Column> columns = view.columns(catalog);
        return new Relation(
                context.plans()
                        .rows(
                                view.rows(catalog),
                                columns.stream().map(Column::type).toList()),
                columns);
    }

    private static List<Expression> arguments(TableSource.Function call, int count) {
        if (call.arguments().size() != count) {
            throw (call.arguments().size() < count ? QueryError.TOO_FEW_ARGUMENTS : QueryError.TOO_MANY_ARGUMENTS)
                    .with(call.name());
        }
        return call.arguments();
    }

    /** Empty for NULL and {@code DEFAULT}. */
    private String text(Expression argument) {
        if (argument instanceof Expression.Default) {
            return "";
        }
        var value = context.casts().implicit(context.expressions(scope).bind(argument), TsqlType.NVARCHAR_MAX);
        return Objects.toString(context.evaluate(value, scope).content(), "");
    }
}
