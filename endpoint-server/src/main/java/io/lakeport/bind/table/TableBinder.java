package io.lakeport.bind.table;

import io.lakeport.bind.scope.BindContext;
import io.lakeport.bind.scope.Environment;
import io.lakeport.bind.scope.Relation;
import io.lakeport.bind.scope.Scope;
import io.lakeport.bind.scope.ScratchTable;
import io.lakeport.catalog.CatalogObject;
import io.lakeport.catalog.Database;
import io.lakeport.catalog.Modules;
import io.lakeport.catalog.Namespace;
import io.lakeport.catalog.Synonyms;
import io.lakeport.catalog.security.Access;
import io.lakeport.catalog.security.Permission;
import io.lakeport.catalog.state.Module;
import io.lakeport.catalog.system.CatalogRows;
import io.lakeport.catalog.system.CatalogView;
import io.lakeport.catalog.system.TemporaryTable;
import io.lakeport.catalog.system.VisibleCatalog;
import io.lakeport.catalog.system.views.CatalogViews;
import io.lakeport.catalog.system.views.Tallies;
import io.lakeport.catalog.system.views.TempdbViews;
import io.lakeport.plan.node.RowSource;
import io.lakeport.sync.LakehouseTable;
import io.lakeport.tsql.error.DefinitionError;
import io.lakeport.tsql.error.HistoryError;
import io.lakeport.tsql.error.QueryError;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.syntax.tree.Name;
import io.lakeport.tsql.syntax.tree.Node;
import io.lakeport.tsql.syntax.tree.Query;
import io.lakeport.tsql.syntax.tree.TableSource;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Resolves the names of tables, views and functions in the catalog. */
public record TableBinder(BindContext context, Scope scope) {
    public record Found(Name fullName, Relation relation) {}

    /** Starts to check the logs of all the tables that a statement reads, so that it waits only for the slowest. */
    public void prefetch(Node statement) {
        Set<Name> names = new HashSet<>();
        statement.findAll(TableSource.Table.class).stream()
                .filter(table -> table.asOf() == null)
                .forEach(table -> names.add(table.name()));
        statement.findAll(Query.CommonTable.class).forEach(common -> names.remove(common.name()));
        List<LakehouseTable> tables = new ArrayList<>();
        collect(names, scope.environment().database(), scope.environment().defaultSchema(), tables, new HashSet<>());
        if (tables.size() > 1) {
            context.statement().snapshots().prefetch(tables);
        }
    }

    private void collect(
            Collection<Name> names, Database home, String schema, List<LakehouseTable> tables, Set<Integer> seen) {
        for (Name name : names) {
            if (name.isScratch()
                    || name.size() > 3
                    || name.fromEnd(1).equalsIgnoreCase("sys")
                    || CatalogViews.find(name.fromEnd(1), name.last()).isPresent()) {
                continue;
            }
            CatalogObject object = databaseOf(name, home)
                    .filter(database -> database.link().isEmpty() && access().mayEnter(database))
                    .flatMap(database -> namespace(database).find(name, schema))
                    .orElse(null);
            if (object instanceof CatalogObject.Table table) {
                tables.add(table.table());
            } else if (object instanceof CatalogObject.Defined defined
                    && seen.add(defined.module().id())) {
                collect(Modules.references(defined.module()), defined.database(), defined.schema(), tables, seen);
            }
        }
    }

    public Found bind(TableSource.Table written) {
        return bind(written, scope);
    }

    /** @param clause where the text of its {@code AS OF} stands, which is outside any synonym that leads here */
    Found bind(TableSource.Table written, Scope clause) {
        Name name = written.name();
        if (name.isScratch()) {
            return scratch(written);
        } else if (TemporaryTable.isInTempdb(name) && written.asOf() == null) {
            return catalogView(
                    scope.environment().database(),
                    new TempdbViews(context.session(scope).temporaryTables()).find(name),
                    name.fromEnd(2));
        }
        Database database = database(name);
        Optional<CatalogView<?>> view =
                CatalogViews.find(name.fromEnd(1), name.last()).or(() -> Tallies.find(database, name));
        CatalogObject object = view.isPresent() ? null : object(name);
        if (object instanceof CatalogObject.Table table) {
            TimeTravel time = new TimeTravel(context, clause);
            Optional<Long> pinned = time.pinned(table, written.asOf());
            if (pinned.isPresent()) {
                return found(
                        object,
                        new TableReader(context, scope, table, new HistoryGuard(access(), List.of()))
                                .rows(context.statement().snapshots().at(table.table(), pinned.get())));
            }
            TableReader reader = new TableReader(context, scope, table, time.guard(written.asOf()));
            if (TableSource.AsOf.ALL.equals(written.asOf())) {
                return found(object, new RowHistory(context, table, reader).lives(time.current(table.table())));
            }
            return found(object, reader.rows(time.snapshot(table.table(), written.asOf())));
        } else if (object instanceof CatalogObject.Defined synonym && Synonyms.isSynonym(synonym)) {
            return found(object, new SynonymBinder(context, scope, synonym).table(written));
        } else if (written.asOf() != null
                || (object instanceof CatalogObject.Linked && context.moment(scope) != null)) {
            throw HistoryError.HAS_NO_PAST.with(name);
        } else if (object instanceof CatalogObject.Linked linked) {
            return found(object, new TableReader(context, scope, linked, null).rows(linked.table()));
        } else if (object instanceof CatalogObject.Defined defined) {
            return switch (defined.module().kind()) {
                case VIEW -> found(object, new ModuleBinder(context, scope).view(defined));
                case INLINE_FUNCTION, TABLE_FUNCTION -> throw DefinitionError.NEEDS_ARGUMENTS.with(name);
                case SCALAR_FUNCTION, PROCEDURE, SYNONYM -> throw QueryError.UNKNOWN_OBJECT.with(name, "");
            };
        }
        return catalogView(database, view.orElseThrow(), database.name());
    }

    /** A function of the user's that stands in {@code FROM}. */
    public Relation bind(TableSource.Function written) {
        Name name = written.name();
        if (followed(name, Permission.SELECT) instanceof CatalogObject.Defined defined) {
            if (defined.module().kind() == Module.Kind.INLINE_FUNCTION) {
                return new ModuleBinder(context, scope).function(defined, written.arguments());
            } else if (defined.module().kind() == Module.Kind.TABLE_FUNCTION) {
                return new RoutineBinder(context, scope).table(defined, written.arguments());
            } else if (defined.module().kind() != Module.Kind.VIEW) {
                throw QueryError.UNKNOWN_OBJECT.with(name, "");
            }
        }
        throw DefinitionError.TAKES_NO_ARGUMENTS.with(name);
    }

    /** What a name stands for, in a database that the caller may enter. */
    CatalogObject object(Name name) {
        Database database = database(name);
        return namespace(database).find(name, defaultSchemaIn(database)).orElseThrow(() -> unknown(database, name));
    }

    /** As {@link #object}, but a synonym, which needs the permission, gives what it stands for. */
    public CatalogObject followed(Name name, Permission permission) {
        CatalogObject object = object(name);
        return Synonyms.isSynonym(object)
                ? new SynonymBinder(context, scope, (CatalogObject.Defined) object).object(permission)
                : object;
    }

    boolean isSynonym(Name name) {
        return name.size() <= 3
                && databaseOf(name, scope.environment().database())
                        .filter(access()::mayEnter)
                        .flatMap(database -> namespace(database).module(name, defaultSchemaIn(database)))
                        .flatMap(Synonyms::base)
                        .isPresent();
    }

    /** The database that a name is in. */
    public Database database(Name name) {
        Database database = name.size() > 3
                ? new ServerNames(access()).database(name)
                : databaseOf(name, scope.environment().database())
                        .orElseThrow(() -> QueryError.UNKNOWN_OBJECT.with(name, ""));
        access().enter(database);
        return database;
    }

    /** A function that was expanded into this statement has only the table variables that it was passed. */
    private Found scratch(TableSource.Table written) {
        Name name = written.name();
        if (written.asOf() != null) {
            throw HistoryError.HAS_NO_PAST.with(name);
        }
        TableArguments arguments = new TableArguments(context, scope);
        if (arguments.isExpanded()) {
            return new Found(Name.of(name.last(), name.line()), arguments.rows(name));
        }
        ScratchTable table = context.statement().objects().scratch(name);
        return new Found(
                Name.of(name.last(), name.line()), table.scan(context.plans(), context.changesRowsOf(written)));
    }

    /** @param home the database that the view is named with */
    private Found catalogView(Database database, CatalogView<?> view, String home) {
        context.statement().objects().noteUnrepeatable();
        VisibleCatalog visible = context.session(database).catalog();
        List<Column> columns = view.columns(visible);
        CatalogRows found = new CatalogRows(view, visible);
        // One expansion of a function can serve several calls, with conditions of their own.
        if (scope.environment()
                .modules()
                .equals(context.statement().environment().modules())) {
            context.mayNarrow(found);
        }
        RowSource rows = new RowSource.Known(context.readsNothing() ? List.of() : found);
        return new Found(
                new Name(List.of(home, view.schema(), view.name()), 0),
                new Relation(
                        context.plans()
                                .leaf(rows, columns.stream().map(Column::type).toList()),
                        columns));
    }

    private static Found found(CatalogObject object, Relation relation) {
        return new Found(new Name(List.of(object.database().name(), object.schema(), object.name()), 0), relation);
    }

    /** Those who may read the whole lakehouse are also told what lies in its folders under that name. */
    private SqlException unknown(Database database, Name name) {
        String schema = name.fromEnd(1).isEmpty() ? defaultSchemaIn(database) : name.fromEnd(1);
        String hint = database.lakehouse()
                .filter(lakehouse -> access().in(database.name()).has(Permission.SELECT))
                .flatMap(lakehouse -> lakehouse.explainMissing(schema, name.last()))
                .map(explanation -> " " + explanation)
                .orElse("");
        return QueryError.UNKNOWN_OBJECT.with(name, hint);
    }

    /** A module's names never depend on who runs it. */
    private String defaultSchemaIn(Database database) {
        Environment environment = scope.environment();
        if (database.name().equals(environment.database().name())) {
            return environment.defaultSchema();
        }
        return environment.module().isPresent()
                ? Namespace.DEFAULT_SCHEMA
                : access().in(database.name()).defaultSchema();
    }

    private Optional<Database> databaseOf(Name name, Database home) {
        return name.fromEnd(2).isEmpty()
                ? Optional.of(home)
                : access().catalog().database(name.fromEnd(2));
    }

    private Namespace namespace(Database database) {
        return new Namespace(database, access().state());
    }

    private Access access() {
        return context.statement().access();
    }
}
