package io.lakeport.catalog.system;

import io.lakeport.catalog.CatalogObject;
import io.lakeport.catalog.Modules;
import io.lakeport.catalog.Namespace;
import io.lakeport.catalog.security.Access;
import io.lakeport.catalog.security.ColumnSet;
import io.lakeport.catalog.security.Permission;
import io.lakeport.catalog.security.Rights;
import io.lakeport.catalog.security.ShortcutRights;
import io.lakeport.catalog.state.ColumnKey;
import io.lakeport.catalog.state.Constraint;
import io.lakeport.catalog.state.Module;
import io.lakeport.catalog.state.Policy;
import io.lakeport.catalog.state.Securable;
import io.lakeport.catalog.state.State;
import io.lakeport.catalog.state.State.Index;
import io.lakeport.catalog.system.SchemaObject.ObjectType;
import io.lakeport.catalog.system.VisibleCatalog.ObjectColumn;
import io.lakeport.delta.Snapshot;
import io.lakeport.sync.TableName;
import io.lakeport.sync.TableStatus;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the objects of one database that the caller sees. Finding one does not depend on how many there are. */
final class VisibleObjects {
    private static final Index<String, Module> MODULES_BY_NAME =
            new Index<>(Module.class, module -> Lookup.fold(module.name()));
    private static final Index<String, Constraint> KEYS_BY_NAME =
            new Index<>(Constraint.class, key -> Lookup.fold(key.name()));

    private final Namespace names;
    private final Access access;
    private final Rights rights;
    private final TableDirectory directory;
    private final TableLogs logs;
    private final Map<String, Integer> schemaIds;
    private final Map<Integer, Optional<SchemaObject>> byId = new HashMap<>();
    private @Nullable List<SchemaObject> all;

    VisibleObjects(Namespace names, Access access, TableLogs logs) {
        this.names = names;
        this.access = access;
        rights = access.in(names.database().name());
        this.logs = logs;
        directory = TableDirectory.of(names);
        TreeSet<String> schemas = new TreeSet<>(directory.schemas());
        schemas.addAll(names.storedSchemas());
        schemaIds = StableIds.of(schemas, TableDirectory.FIRST_ID, Integer.MAX_VALUE);
        schemaIds.putAll(VisibleCatalog.FIXED_SCHEMAS);
    }

    Map<String, Integer> schemaIds() {
        return schemaIds;
    }

    synchronized List<SchemaObject> all() {
        if (all == null) {
            all = present(Stream.of(
                            directory.tables().stream().map(this::table),
                            names.modules().stream().map(this::module),
                            names.policies().stream().map(this::policy),
                            state().all(Constraint.class).stream()
                                    .sorted(Comparator.comparing(Constraint::id))
                                    .map(this::keyObject))
                    .flatMap(objects -> objects));
        }
        return all;
    }

    /** The names of the tables and modules, whoever may see them. */
    Stream<String> names() {
        return Stream.concat(
                directory.tables().stream().map(TableName::table),
                names.modules().stream().map(Module::name));
    }

    synchronized Optional<SchemaObject> withId(int id) {
        return byId.computeIfAbsent(
                id,
                unknown -> directory
                        .table(id)
                        .flatMap(this::table)
                        .or(() -> Modules.byId(state(), id).flatMap(this::module))
                        .or(() -> key(id).map(VisibleKey::object))
                        .or(() -> names.policies().stream()
                                .filter(policy -> policy.id() == id)
                                .findFirst()
                                .flatMap(this::policy)));
    }

    /** @param name as {@link Lookup#fold} gives it */
    List<SchemaObject> named(String name) {
        return present(Stream.of(
                        directory.named(name).stream().map(this::table),
                        state().find(MODULES_BY_NAME, name).stream().map(this::module),
                        state().find(KEYS_BY_NAME, name).stream().map(this::keyObject),
                        names.policies().stream()
                                .filter(policy -> Lookup.fold(policy.name()).equals(name))
                                .map(this::policy))
                .flatMap(objects -> objects));
    }

    Optional<SchemaObject> of(Securable securable) {
        if (!securable.database().equals(database())) {
            return Optional.empty();
        }
        return switch (securable.kind()) {
            case TABLE -> table(new TableName(securable.schema(), securable.name()));
            case MODULE -> withId(securable.id());
            case SERVER, DATABASE, SCHEMA, PRINCIPAL -> Optional.empty();
        };
    }

    /** A table's own keys, and the foreign keys that refer to them. */
    List<VisibleKey> keysAround(SchemaObject table) {
        return present(state().find(Constraint.BY_TABLE, table.securable()).stream()
                .flatMap(key -> Stream.concat(Stream.of(key), state().find(Constraint.BY_TARGET, key.id()).stream()))
                .distinct()
                .sorted(Comparator.comparing(Constraint::id))
                .map(this::key));
    }

    Optional<VisibleKey> key(int id) {
        return state().find(Constraint.BY_ID, id).stream().findFirst().flatMap(this::key);
    }

    /** A key shows only while its table has all its columns, and a foreign key only while its target shows. */
    private Optional<VisibleKey> key(Constraint key) {
        SchemaObject table = of(key.table()).orElse(null);
        if (table == null) {
            return Optional.empty();
        }
        List<ObjectColumn> columns = columns(table, key.columns());
        Optional<VisibleKey> target = key(key.target());
        List<ObjectColumn> targetColumns =
                target.map(found -> columns(found.table(), key.targetColumns())).orElse(List.of());
        if (columns.size() < key.columns().size()
                || targetColumns.size() < key.targetColumns().size()) {
            return Optional.empty();
        }
        SchemaObject object =
                object(key.id(), table.schema(), key.name(), ObjectType.of(key.kind()), key.table(), key.created());
        return Optional.of(new VisibleKey(key, object, table, columns, target, targetColumns));
    }

    private Optional<SchemaObject> keyObject(Constraint key) {
        return key(key).map(VisibleKey::object);
    }

    private List<ObjectColumn> columns(SchemaObject table, List<ColumnKey> keys) {
        List<ObjectColumn> columns = logs.columns(table);
        ColumnSet present =
                columns.isEmpty() ? ColumnSet.of(List.of()) : columns.get(0).all();
        return keys.stream()
                .flatMap(key -> present.positionOf(key).stream().mapToObj(columns::get))
                .toList();
    }

    private Optional<SchemaObject> table(TableName table) {
        Securable securable = Securable.table(database(), table.schema(), table.table());
        return directory
                .id(table)
                .filter(id -> names.module(table.schema(), table.table()).isEmpty() && rights.sees(securable))
                .map(id -> object(id, table.schema(), table.table(), ObjectType.USER_TABLE, securable, 0))
                .filter(this::showsTargetsOf);
    }

    /** A sysadmin sees every target, so no log need be read to list the tables. */
    private boolean showsTargetsOf(SchemaObject table) {
        Snapshot snapshot = access.isSysadmin()
                ? null
                : logs.status(table).map(TableStatus::snapshot).orElse(null);
        return snapshot == null
                || names.database()
                        .table(table.schema(), table.name())
                        .filter(found -> new ShortcutRights(access)
                                .allowsListing(new CatalogObject.Table(names.database(), found), snapshot))
                        .isPresent();
    }

    private Optional<SchemaObject> module(Module module) {
        return module.database().equals(database()) && rights.sees(Securable.of(module))
                ? Optional.of(new SchemaObject(
                        module.id(),
                        database(),
                        module.schema(),
                        schemaIds.getOrDefault(module.schema(), 0),
                        module.name(),
                        ObjectType.of(module.kind()),
                        Securable.of(module),
                        Optional.of(module),
                        module.created(),
                        module.modified()))
                : Optional.empty();
    }

    private Optional<SchemaObject> policy(Policy policy) {
        Securable schema = Securable.schema(database(), policy.schema());
        return rights.has(Permission.ALTER_ANY_SECURITY_POLICY) || rights.has(Permission.VIEW_DEFINITION, schema)
                ? Optional.of(object(
                        policy.id(),
                        policy.schema(),
                        policy.name(),
                        ObjectType.SECURITY_POLICY,
                        schema,
                        policy.created()))
                : Optional.empty();
    }

    private SchemaObject object(
            int id, String schema, String name, ObjectType type, Securable securable, long created) {
        int schemaId = schemaIds.getOrDefault(schema, 0);
        return new SchemaObject(
                id, database(), schema, schemaId, name, type, securable, Optional.empty(), created, created);
    }

    private String database() {
        return names.database().name();
    }

    private State state() {
        return names.state();
    }

    private static <T> List<T> present(Stream<Optional<T>> candidates) {
        return candidates.flatMap(Optional::stream).toList();
    }
}
