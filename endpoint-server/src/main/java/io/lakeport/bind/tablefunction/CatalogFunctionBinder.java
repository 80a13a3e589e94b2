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
import io.lakeport.plan.Expr;
import io.lakeport.tsql.error.QueryError;
import io.lakeport.tsql.error.server.CheckError;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.Name;
import io.lakeport.tsql.syntax.tree.TableSource;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.Value;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;

/** Binds the table functions of {@code sys}. */
record CatalogFunctionBinder(BindContext context, Scope scope) {
    private static final int ROWS_CUT = 14278;

    Optional<Relation> bind(TableSource.Function call) {
        Name name = call.name();
        if (name.size() > 1 && !name.fromEnd(1).equalsIgnoreCase("sys")) {
            return Optional.empty();
        }
        return switch (name.last().toLowerCase(Locale.ROOT)) {
            case "fn_my_permissions" -> Optional.of(myPermissions(call));
            case "fn_helpcollations" -> {
                arguments(call, 0);
                yield Optional.of(rows(FunctionListings.collations()));
            }
            case "fn_listextendedproperty" -> Optional.of(properties(call));
            case "table_history" -> Optional.of(new HistoryBinder(context, scope).history(call));
            case "table_changes" -> Optional.of(new HistoryBinder(context, scope).changes(call));
            case "table_diff" -> Optional.of(new HistoryBinder(context, scope).diff(call));
            case "check_rows" -> name.size() == 1 ? Optional.empty() : Optional.of(checkRows(call));
            case "compare" ->
                name.size() == 1 ? Optional.empty() : Optional.of(new CompareBinder(context, scope).bind(call));
            default -> Optional.empty();
        };
    }

    private Relation myPermissions(TableSource.Function call) {
        VisibleCatalog catalog = context.session(scope).catalog();
        return listing(
                call,
                2,
                PermissionFunctions.MY_PERMISSIONS,
                texts -> PermissionFunctions.myPermissions(catalog, texts.get(0), texts.get(1)));
    }

    private Relation properties(TableSource.Function call) {
        VisibleCatalog catalog = context.session(scope).catalog();
        return listing(
                call,
                7,
                FunctionListings.propertyColumns().columns(catalog),
                texts -> FunctionListings.properties(catalog, texts).rows(catalog));
    }

    /** @param source takes the arguments as texts, which are empty for NULL and {@code DEFAULT} */
    private Relation listing(
            TableSource.Function call,
            int count,
            List<Column> columns,
            Function<List<String>, List<List<Value>>> source) {
        List<Expr> arguments = arguments(call, count).stream().map(this::text).toList();
        if (!arguments.stream().allMatch(argument -> context.canEvaluate(argument, scope))) {
            String identity =
                    call.name().last() + " in " + context.session(scope).database();
            return new CorrelatedListing(identity, arguments, source).relation(context.plans(), columns);
        }
        List<String> texts = arguments.stream().map(this::known).toList();
        return new Relation(
                context.plans()
                        .rows(
                                source.apply(texts),
                                columns.stream().map(Column::type).toList()),
                columns);
    }

    private Relation checkRows(TableSource.Function call) {
        List<Expression> arguments = arguments(call, call.arguments().size() < 2 ? 1 : 2);
        String run = arguments.size() == 2 ? known(text(arguments.get(1))) : "";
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
                        known(text(arguments.get(0))),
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

    /** Empty for NULL. */
    private String known(Expr text) {
        return Objects.toString(context.evaluate(text, scope).content(), "");
    }

    private Expr text(Expression argument) {
        return argument instanceof Expression.Default
                ? Expr.constant(TsqlType.NVARCHAR_MAX, null)
                : context.casts().implicit(context.expressions(scope).bind(argument), TsqlType.NVARCHAR_MAX);
    }
}
