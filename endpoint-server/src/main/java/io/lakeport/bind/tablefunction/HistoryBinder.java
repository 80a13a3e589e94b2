package io.lakeport.bind.tablefunction;

import io.lakeport.bind.scope.BindContext;
import io.lakeport.bind.scope.Relation;
import io.lakeport.bind.scope.Scope;
import io.lakeport.bind.table.HistoryGuard;
import io.lakeport.bind.table.RowHistory;
import io.lakeport.bind.table.TableBinder;
import io.lakeport.bind.table.TableReader;
import io.lakeport.bind.table.TimeTravel;
import io.lakeport.catalog.CatalogObject;
import io.lakeport.catalog.DeltaColumns;
import io.lakeport.catalog.security.Permission;
import io.lakeport.catalog.system.CatalogView;
import io.lakeport.catalog.system.VisibleCatalog;
import io.lakeport.catalog.system.reports.TableHealth;
import io.lakeport.catalog.system.reports.TableReports;
import io.lakeport.delta.ChangeFeed;
import io.lakeport.delta.Snapshot;
import io.lakeport.plan.Expr;
import io.lakeport.plan.node.RowSource;
import io.lakeport.tsql.error.HistoryError;
import io.lakeport.tsql.error.QueryError;
import io.lakeport.tsql.error.server.AccessError;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.syntax.Parser;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.Name;
import io.lakeport.tsql.syntax.tree.Statement;
import io.lakeport.tsql.syntax.tree.TableSource;
import io.lakeport.tsql.types.TsqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Binds what asks for a table's log or its changes. */
public final class HistoryBinder {
    private final BindContext context;
    private final Scope scope;

    /** A table that the caller has been let at, and its present version. */
    private record Opened(CatalogObject.Table object, TableReader reader, Snapshot current) {}

    public HistoryBinder(BindContext context, Scope scope) {
        this.context = context;
        this.scope = scope;
    }

    public Relation describe(Statement.Describe statement) {
        Opened table = open(statement.table(), scope, statement.history());
        long limit = Objects.requireNonNullElse(statement.limit(), Long.MAX_VALUE);
        return statement.history()
                ? history(table, (int) Math.min(limit, Integer.MAX_VALUE))
                : report(
                        table,
                        TableReports.detail(
                                table.object().table(),
                                table.current(),
                                table.reader().isRestricted()));
    }

    /** The report is all counts, so a restricted caller gets none of it. */
    public Relation health(Name name) {
        Opened table = open(name, scope.unchained(), false);
        if (table.reader().isRestricted()) {
            throw AccessError.NOT_PERMITTED.with();
        }
        return report(
                table, new TableHealth(table.current(), table.object().table().newestCheckpoint()).report());
    }

    Relation history(TableSource.Function call) {
        return history(open(call, 1, 1), Integer.MAX_VALUE);
    }

    Relation changes(TableSource.Function call) {
        Opened table = open(call, 2, 3);
        ChangeFeed feed = context.readsNothing()
                ? new ChangeFeed(table.current(), List.of())
                : table.object().table().changes(version(call, 1, table), version(call, 2, table));
        var database = table.object().database();
        return table.reader()
                .protect(
                        feed.end().withFiles(feed.files()),
                        new RowSource.Changes(feed, database.stringLength()),
                        DeltaColumns.ofChanges(feed, database.collation(), database.stringLength()));
    }

    Relation diff(TableSource.Function call) {
        Opened table = open(call, 2, 3);
        RowHistory history = new RowHistory(context, table.object(), table.reader());
        List<Expr> versions = new ArrayList<>(call.arguments().stream()
                .skip(1)
                .map(context.expressions(scope)::bind)
                .toList());
        if (context.readsNothing() || versions.stream().allMatch(version -> version.isClosed(true))) {
            return history.between(snapshot(call, 1, table), snapshot(call, 2, table));
        }
        if (!versions.stream()
                .allMatch(version ->
                        version.type().isExactNumber() && version.type().scale() == 0)) {
            throw HistoryError.INVALID_VERSION.with();
        }
        versions.add(Expr.constant(TsqlType.BIGINT, table.current().version()));
        versions.replaceAll(version -> context.casts().implicit(version, TsqlType.BIGINT));
        return history.between(versions.get(0), versions.get(1), table.current());
    }

    private Relation history(Opened table, int limit) {
        return report(
                table,
                TableReports.history(
                        table.object().table(), limit, table.reader().isRestricted()));
    }

    private Relation report(Opened table, CatalogView<?> view) {
        VisibleCatalog catalog = context.session(table.object().database()).catalog();
        List<Column> columns = view.columns(catalog);
        List<TsqlType> types = columns.stream().map(Column::type).toList();
        if (context.readsNothing()) {
            return new Relation(context.plans().rows(List.of(), types), columns);
        }
        Relation report = new Relation(context.plans().rows(view.rows(catalog), types), columns);
        // Only reading an older commit shows that it is a link into another table's log.
        table.reader().admit(table.current());
        return report;
    }

    private Opened open(TableSource.Function call, int fewest, int most) {
        List<Expression> arguments = call.arguments();
        if (arguments.size() < fewest || arguments.size() > most) {
            throw (arguments.size() < fewest ? QueryError.TOO_FEW_ARGUMENTS : QueryError.TOO_MANY_ARGUMENTS)
                    .with(call.name());
        }
        Expr written =
                context.casts().implicit(context.expressions(scope).bind(arguments.get(0)), TsqlType.NVARCHAR_MAX);
        if (!(context.evaluate(written, scope).content() instanceof String name) || name.isBlank()) {
            throw QueryError.UNKNOWN_OBJECT.with("", "");
        }
        return open(
                Parser.parseName(name),
                arguments.get(0) instanceof Expression.Literal ? scope : scope.unchained(),
                true);
    }

    private Opened open(Name name, Scope reader, boolean history) {
        if (!(new TableBinder(context, scope).followed(name, Permission.SELECT)
                instanceof CatalogObject.Table object)) {
            throw HistoryError.HAS_NO_PAST.with(name);
        }
        TableReader admitted = new TableReader(
                context,
                reader,
                object,
                history
                        ? new HistoryGuard(
                                context.statement().access(),
                                reader.environment().modules())
                        : null);
        Snapshot current = new TimeTravel(context, scope).current(object.table());
        if (!context.readsNothing()) {
            admitted.admit(current);
        }
        return new Opened(object, admitted, current);
    }

    private Snapshot snapshot(TableSource.Function call, int argument, Opened table) {
        return context.readsNothing() || argument == call.arguments().size()
                ? table.current()
                : context.statement().snapshots().at(table.object().table(), version(call, argument, table));
    }

    /** The last argument may be left out, and then means the present. */
    private long version(TableSource.Function call, int argument, Opened table) {
        return argument == call.arguments().size()
                ? table.current().version()
                : new TimeTravel(context, scope).version(call.arguments().get(argument));
    }
}
