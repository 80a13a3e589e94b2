package io.lakeport.catalog.system;

import io.lakeport.catalog.Database;
import io.lakeport.catalog.Modules;
import io.lakeport.catalog.Namespace;
import io.lakeport.catalog.activity.VisibleActivity;
import io.lakeport.catalog.checks.VisibleChecks;
import io.lakeport.catalog.security.Access;
import io.lakeport.catalog.security.ColumnSet;
import io.lakeport.catalog.security.Rights;
import io.lakeport.catalog.state.Constraint;
import io.lakeport.catalog.state.Module;
import io.lakeport.catalog.state.Securable;
import io.lakeport.catalog.state.UserType;
import io.lakeport.catalog.state.store.AuditLog;
import io.lakeport.catalog.system.SchemaObject.ObjectType;
import io.lakeport.delta.Snapshot;
import io.lakeport.sync.TableStatus;
import io.lakeport.tsql.error.DefinitionError;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.syntax.tree.Name;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the caller sees of one database during one statement. Catalog views and metadata functions read nothing else. */
public final class VisibleCatalog {
    static final Map<String, Integer> FIXED_SCHEMAS = Map.of("dbo", 1, "guest", 2, "INFORMATION_SCHEMA", 3, "sys", 4);

    private static final int FIRST_DATABASE_ID = 5;

    /** @param position from 1 */
    public record ObjectColumn(SchemaObject object, int position, Column column, ColumnSet all) {
        public static List<ObjectColumn> of(SchemaObject object, List<Column> columns, ColumnSet keys) {
            return IntStream.range(0, columns.size())
                    .mapToObj(i -> new ObjectColumn(object, i + 1, columns.get(i), keys))
                    .toList();
        }

        public String name() {
            return column.name();
        }
    }

    private final Access access;
    private final Database database;
    private final AuditLog audit;
    private final VisibleChecks checks;
    private final VisibleActivity activity;
    private final TableLogs logs;
    private final @Nullable Set<Object> focus;
    private @Nullable VisibleObjects objects;

    public VisibleCatalog(
            Access access, Database database, AuditLog audit, VisibleChecks checks, VisibleActivity activity) {
        this.access = access;
        this.database = database;
        this.audit = audit;
        this.checks = checks;
        this.activity = activity;
        logs = new TableLogs(database, access.state());
        focus = null;
    }

    private VisibleCatalog(VisibleCatalog whole, Set<Object> focus) {
        access = whole.access;
        database = whole.database;
        audit = whole.audit;
        checks = whole.checks;
        activity = whole.activity;
        logs = whole.logs;
        objects = whole.finder().orElse(null);
        this.focus = focus;
    }

    /**
     * The same catalog, whose lists hold only the objects with these ids or names, and the keys on and to them.
     *
     * @param keys as {@link Lookup} gives them
     */
    public VisibleCatalog focusedOn(Set<Object> keys) {
        return new VisibleCatalog(this, keys);
    }

    public VisibleCatalog focusedOnNames(Predicate<String> fits) {
        return focusedOn(finder().stream()
                .flatMap(VisibleObjects::names)
                .filter(fits)
                .map(Lookup::fold)
                .collect(Collectors.toSet()));
    }

    public boolean isInFocus(SchemaObject object) {
        return isInFocus(object.id(), object.name());
    }

    public boolean isInFocus(int id, String name) {
        return focus == null || focus.contains((long) id) || focus.contains(Lookup.fold(name));
    }

    public Access access() {
        return access;
    }

    public Database database() {
        return database;
    }

    public Rights rights() {
        return access.in(database.name());
    }

    public VisibleActivity activity() {
        return activity;
    }

    public AuditLog audit() {
        return audit;
    }

    public VisibleChecks checks() {
        return checks;
    }

    public Namespace names() {
        return new Namespace(database, access.state());
    }

    /** The catalog of the database that a name is in, if the caller may enter it. */
    public Optional<VisibleCatalog> of(Name name) {
        return name.fromEnd(2).isEmpty() ? Optional.of(this) : other(name.fromEnd(2));
    }

    public Optional<VisibleCatalog> other(String name) {
        return access.catalog()
                .database(name)
                .filter(access::mayEnter)
                .map(found -> new VisibleCatalog(access, found, audit, checks, activity));
    }

    /** The databases that the caller may enter, by name, with their ids. */
    public Map<String, Integer> databaseIds() {
        List<Database> all = access.catalog().databases();
        Map<String, Integer> ids =
                StableIds.of(all.stream().map(Database::name).toList(), FIRST_DATABASE_ID, Short.MAX_VALUE - 1);
        ids.put(Database.MASTER.name(), 1);
        all.stream().filter(other -> !access.mayEnter(other)).forEach(other -> ids.remove(other.name()));
        return ids;
    }

    /** As in SQL Server, every schema's name shows. */
    public Map<String, Integer> schemaIds() {
        return finder().map(VisibleObjects::schemaIds).orElse(FIXED_SCHEMAS);
    }

    public List<SchemaObject> objects() {
        Set<Object> keys = focus;
        return finder().map(finder -> keys == null ? finder.all() : around(finder, keys))
                .orElse(List.of());
    }

    /** Every user of the database sees them all. */
    public List<UserType> userTypes() {
        return finder().isEmpty() ? List.of() : names().types().all();
    }

    public List<VisibleKey> keys() {
        return objects().stream()
                .filter(SchemaObject::isKey)
                .flatMap(object -> finder().flatMap(finder -> finder.key(object.id())).stream())
                .toList();
    }

    /** A table's own keys, and the foreign keys that refer to them. */
    public List<VisibleKey> keysAround(SchemaObject table) {
        return finder().map(finder -> finder.keysAround(table)).orElse(List.of());
    }

    public List<VisibleKey> keysOf(SchemaObject table) {
        return keysAround(table).stream()
                .filter(key -> key.table().id() == table.id())
                .toList();
    }

    public List<SchemaObject> objects(ObjectType type) {
        return objects().stream().filter(object -> object.type() == type).toList();
    }

    /** The procedures and functions. */
    public List<SchemaObject> routines() {
        return objects().stream().filter(SchemaObject::isRoutine).toList();
    }

    public Optional<SchemaObject> object(long id) {
        return finder().flatMap(finder -> finder.withId((int) id));
    }

    public Optional<SchemaObject> object(Securable securable) {
        return finder().flatMap(finder -> finder.of(securable));
    }

    /** The name is resolved as a query would resolve it, so a table that has just arrived is found. */
    public Optional<SchemaObject> object(Name name) {
        String schema = rights().defaultSchema();
        return names().find(name, schema)
                .filter(found -> rights().sees(found.securable()))
                .flatMap(found ->
                        object(found.securable()).or(() -> forgetObjects().object(found.securable())))
                .or(() -> names().policy(name, schema).flatMap(policy -> object(policy.id())))
                .or(() -> access.state()
                        .get(
                                Constraint.class,
                                Module.key(
                                        database.name(),
                                        name.fromEnd(1).isEmpty() ? schema : name.fromEnd(1),
                                        name.last()))
                        .flatMap(key -> object(key.id())));
    }

    /** A module's text, for those who may see it. */
    public Optional<String> definition(SchemaObject object) {
        return object.module()
                .filter(module -> module.kind() != Module.Kind.SYNONYM
                        && rights().seesDefinitionOf(object.securable())
                        && !Modules.options(module).encryption())
                .map(Module::text);
    }

    /** A module's text, or the error that {@code sp_helptext} gives. */
    public String definition(Name name) {
        SchemaObject object =
                object(name).orElseThrow(() -> DefinitionError.NO_SUCH_OBJECT.with(name, database.name()));
        return definition(object).orElseThrow(() -> DefinitionError.NO_TEXT.with(name));
    }

    public List<ObjectColumn> columns() {
        return objects().stream().flatMap(object -> columns(object).stream()).toList();
    }

    /** A table that cannot be read is listed without columns. */
    public List<ObjectColumn> columns(SchemaObject object) {
        return logs.columns(object);
    }

    /** How a table's log looked when it was last checked. */
    public Optional<TableStatus> status(SchemaObject table) {
        return logs.status(table);
    }

    public Optional<Snapshot> snapshot(SchemaObject table) {
        return status(table).map(TableStatus::snapshot);
    }

    public Optional<Instant> commitTime(SchemaObject table, Snapshot snapshot) {
        return logs.commitTime(table, snapshot);
    }

    /** The id of the user or role that owns the object, itself or through its schema. */
    public int ownerOf(SchemaObject object) {
        return object.isSystem() ? object.schemaId() : rights().ownerOf(object.securable());
    }

    private static List<SchemaObject> around(VisibleObjects finder, Set<Object> keys) {
        return keys.stream()
                .flatMap(key -> key instanceof Long id
                        ? finder.withId(id.intValue()).stream()
                        : finder.named(key.toString()).stream())
                .flatMap(object -> Stream.concat(
                        Stream.of(object), finder.keysAround(object).stream().map(VisibleKey::object)))
                .distinct()
                .sorted(Comparator.comparing(SchemaObject::schema).thenComparing(SchemaObject::name))
                .toList();
    }

    private synchronized VisibleCatalog forgetObjects() {
        objects = null;
        return this;
    }

    /** Empty for a caller who may not enter the database. */
    private synchronized Optional<VisibleObjects> finder() {
        if (objects == null && access.mayEnter(database)) {
            objects = new VisibleObjects(names(), access, logs);
        }
        return Optional.ofNullable(objects);
    }
}
