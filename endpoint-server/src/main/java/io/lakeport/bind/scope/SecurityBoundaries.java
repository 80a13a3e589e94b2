package io.lakeport.bind.scope;

import io.lakeport.catalog.CatalogObject;
import io.lakeport.catalog.Database;
import io.lakeport.catalog.Modules;
import io.lakeport.catalog.Namespace;
import io.lakeport.catalog.security.Access;
import io.lakeport.catalog.security.Permission;
import io.lakeport.catalog.security.Protections;
import io.lakeport.catalog.security.Rights;
import io.lakeport.catalog.state.Module;
import io.lakeport.catalog.state.Securable;
import io.lakeport.catalog.system.functions.SystemFunctions;
import io.lakeport.catalog.system.views.CatalogViews;
import io.lakeport.plan.functions.library.Library;
import io.lakeport.sync.LakehouseTable;
import io.lakeport.tsql.syntax.tree.Definition;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.Name;
import io.lakeport.tsql.syntax.tree.Query;
import io.lakeport.tsql.syntax.tree.QueryBody;
import io.lakeport.tsql.syntax.tree.TableSource;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.stream.Stream;

/**
 * Tells which modules do the work of row-level security for one caller: their rows depend on who asks, and they read a
 * table that the caller may not. That is read from their text, and errs towards yes.
 */
public final class SecurityBoundaries {
    private static final Map<Module, Text> TEXTS = Collections.synchronizedMap(new WeakHashMap<>());

    private final Access access;
    private final Map<Integer, Boolean> known = new HashMap<>();

    /** @param isPlain whether it only picks columns of one table or view */
    private record Text(boolean asksAboutCaller, boolean isPlain, boolean readsFiles, Set<Name> references) {}

    SecurityBoundaries(Access access) {
        this.access = access;
    }

    public boolean isBoundary(CatalogObject.Defined module) {
        return !access.isSysadmin()
                && known.computeIfAbsent(module.module().id(), unknown -> {
                    Map<Securable, CatalogObject> reached = new HashMap<>();
                    collect(module, reached);
                    return reached.values().stream().anyMatch(this::dependsOnCaller)
                            && reached.values().stream()
                                    .anyMatch(object -> object instanceof CatalogObject.Defined defined
                                            ? readsForbiddenFiles(defined)
                                            : !mayReadWhole(object));
                });
    }

    /** The outermost one on the way to a text, among those that the caller cannot rewrite. */
    public Optional<Module> around(Environment environment) {
        return environment.modules().stream()
                .filter(module -> !access.in(module.database()).has(Permission.ALTER, Securable.of(module))
                        && isBoundary(CatalogObject.Defined.in(access.catalog(), module)))
                .findFirst();
    }

    /** The lakehouse tables that a module names, itself or through other modules. */
    public List<LakehouseTable> tables(Module module) {
        Map<Securable, CatalogObject> reached = new HashMap<>();
        collect(CatalogObject.Defined.in(access.catalog(), module), reached);
        return reached.values().stream()
                .flatMap(object ->
                        object instanceof CatalogObject.Table table ? Stream.of(table.table()) : Stream.empty())
                .sorted(Comparator.comparing(LakehouseTable::toString))
                .toList();
    }

    /** Whether the text, in reading the table, works on values that the caller may never be shown. */
    public boolean hidesValues(Environment environment, CatalogObject table) {
        return !environment.modules().stream().allMatch(module -> text(module).isPlain()) && !mayReadWhole(table);
    }

    private boolean readsForbiddenFiles(CatalogObject.Defined module) {
        return text(module.module()).readsFiles()
                && !access.in(module.database().name()).has(Permission.ADMINISTER_DATABASE_BULK_OPERATIONS);
    }

    private boolean mayReadWhole(CatalogObject table) {
        Rights rights = access.in(table.database().name());
        return rights.has(Permission.SELECT, table.securable())
                && rights.denials(Permission.SELECT, table.securable())
                        .findAny()
                        .isEmpty();
    }

    private boolean dependsOnCaller(CatalogObject object) {
        return object instanceof CatalogObject.Defined defined
                ? text(defined.module()).asksAboutCaller()
                : new Protections(access.state())
                        .activeFilter(object.securable())
                        .isPresent();
    }

    private void collect(CatalogObject object, Map<Securable, CatalogObject> reached) {
        if (reached.put(object.securable(), object) != null || !(object instanceof CatalogObject.Defined defined)) {
            return;
        }
        for (Name name : text(defined.module()).references()) {
            Optional<Database> home = name.fromEnd(2).isEmpty()
                    ? Optional.of(object.database())
                    : access.catalog().database(name.fromEnd(2)).filter(access::mayEnter);
            home.flatMap(database -> new Namespace(database, access.state())
                            .find(
                                    name,
                                    database.name().equals(object.database().name())
                                            ? object.schema()
                                            : Namespace.DEFAULT_SCHEMA))
                    .ifPresent(found -> collect(found, reached));
        }
    }

    private static Text text(Module module) {
        Text text = TEXTS.get(module);
        if (text == null) {
            Definition syntax = Modules.syntax(module);
            // A CTE can share its name with a table that another part of the text reads.
            Set<Name> references = new HashSet<>(Modules.references(module));
            syntax.findAll(TableSource.Table.class).forEach(table -> references.add(table.name()));
            references.removeIf(Name::isScratch);
            boolean readsCatalog = references.removeIf(name -> name.fromEnd(1).equalsIgnoreCase("sys")
                    || name.last().equalsIgnoreCase("fn_my_permissions")
                    || CatalogViews.find(name.fromEnd(1), name.last()).isPresent());
            boolean callsSystemFunction = syntax.findAll(Expression.Call.class).stream()
                    .map(call -> call.name().toString())
                    .anyMatch(name -> SystemFunctions.ALL.function(name).isPresent()
                            && Library.BUILT_INS.function(name).isEmpty());
            text = new Text(
                    readsCatalog || callsSystemFunction,
                    module.kind() == Module.Kind.SYNONYM || isPlain(syntax),
                    !syntax.findAll(TableSource.Bulk.class).isEmpty(),
                    references);
            TEXTS.put(module, text);
        }
        return text;
    }

    private static boolean isPlain(Definition syntax) {
        return syntax instanceof Definition.View view
                && view.query().body() instanceof QueryBody.Select select
                && view.query().equals(Query.of(select))
                && select.top() == null
                && select.where() == null
                && select.having() == null
                && select.qualify() == null
                && select.from().size() == 1
                && select.from().get(0) instanceof TableSource.Table table
                && table.sample() == null
                && select.findAll(Expression.class).stream().allMatch(Expression.ColumnReference.class::isInstance);
    }
}
