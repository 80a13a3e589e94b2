package io.lakeport.session.admin;

import io.lakeport.catalog.CatalogObject;
import io.lakeport.catalog.Modules;
import io.lakeport.catalog.security.AliasProtection;
import io.lakeport.catalog.security.ColumnSet;
import io.lakeport.catalog.security.Principals;
import io.lakeport.catalog.state.ColumnKey;
import io.lakeport.catalog.state.Module;
import io.lakeport.catalog.state.Securable;
import io.lakeport.catalog.state.TableIdentity;
import io.lakeport.delta.Snapshot;
import io.lakeport.storage.LakehouseException;
import io.lakeport.tsql.error.ServerError;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.error.server.AccessError;
import io.lakeport.tsql.syntax.tree.Name;
import io.lakeport.tsql.syntax.tree.SecurityStatement;
import io.lakeport.tsql.types.TsqlType;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What a statement on rights, filters or masks is about. It is resolved before the change is applied, as that may wait
 * for storage.
 *
 * @param snapshot of a table that is there and can be read
 * @param dropped those at the end of its columns that only earlier versions have
 */
record Target(
        Securable securable,
        String noun,
        Name name,
        ColumnSet columns,
        Optional<Snapshot> snapshot,
        Optional<Module.Kind> moduleKind,
        Optional<CatalogObject.Linked> linked,
        Map<ColumnKey, TsqlType> dropped) {
    private static final ColumnSet NO_COLUMNS = new ColumnSet(List.of());

    static Target of(Securable securable, String noun, Name name) {
        return new Target(
                securable, noun, name, NO_COLUMNS, Optional.empty(), Optional.empty(), Optional.empty(), Map.of());
    }

    static Target resolve(Edit edit, SecurityStatement.Securable written) {
        Name name = written.name();
        String noun = written.kind().toLowerCase(Locale.ROOT);
        Optional<Securable> found = switch (written.kind()) {
            case "OBJECT" -> Optional.empty();
            case "SCHEMA" -> edit.names().schema(name.last()).map(edit::schema);
            case "DATABASE" ->
                edit.catalog().database(name.last()).map(database -> Securable.database(database.name()));
            case "USER", "ROLE" -> edit.users().named(name.last()).map(Securable::of);
            case "LOGIN" -> edit.logins().named(name.last()).map(Securable::of);
            default -> throw ServerError.UNSUPPORTED.with("The securable class " + written.kind());
        };
        return written.kind().equals("OBJECT")
                ? object(edit, name)
                : of(found.orElseThrow(() -> AccessError.CANNOT_FIND.with("find", noun, name)), noun, name);
    }

    /** A table that is away can still be named, if it has had rights: they can then be taken off it. */
    static Target object(Edit edit, Name name) {
        edit.checkLocal(name, "This statement");
        String defaultSchema = edit.rights().defaultSchema();
        CatalogObject object = edit.names().find(name, defaultSchema).orElse(null);
        if (object instanceof CatalogObject.Defined defined) {
            ColumnSet columns = ColumnSet.of(Modules.columns(defined.module()));
            return new Target(
                    object.securable(),
                    "object",
                    name,
                    columns,
                    Optional.empty(),
                    Optional.of(defined.module().kind()),
                    Optional.empty(),
                    Map.of());
        } else if (object instanceof CatalogObject.Linked linked) {
            return new Target(
                    object.securable(),
                    "object",
                    name,
                    ColumnSet.of(linked.table().columns()),
                    Optional.empty(),
                    Optional.empty(),
                    Optional.of(linked),
                    Map.of());
        } else if (object instanceof CatalogObject.Table table) {
            Optional<Snapshot> snapshot = latest(table);
            return new Target(
                    object.securable(),
                    "object",
                    name,
                    snapshot.map(ColumnSet::of).orElse(NO_COLUMNS),
                    snapshot,
                    Optional.empty(),
                    Optional.empty(),
                    Map.of());
        }
        String schema = name.fromEnd(1).isEmpty() ? defaultSchema : name.fromEnd(1);
        Securable absent = edit.state().all(TableIdentity.class).stream()
                .map(TableIdentity::table)
                .filter(table -> table.database().equals(edit.database().name())
                        && table.schema().equalsIgnoreCase(schema)
                        && table.name().equalsIgnoreCase(name.last()))
                .min(Comparator.comparing(table -> !table.name().equals(name.last())))
                .orElseThrow(() -> AccessError.CANNOT_FIND.with("find", "object", name));
        return of(absent, "object", name);
    }

    Target withDropped(Map<ColumnKey, TsqlType> lost) {
        ColumnSet all = new ColumnSet(
                Stream.concat(columns.keys().stream(), lost.keySet().stream()).toList());
        return new Target(securable, noun, name, all, snapshot, moduleKind, linked, lost);
    }

    SqlException notFound() {
        return AccessError.CANNOT_FIND.with("find", noun, name);
    }

    boolean isOnServer() {
        return securable.database().equals(Principals.SERVER);
    }

    /** Makes sure that it still exists, and that it is known again after it has been away. */
    void keep(Edit edit) {
        switch (securable.kind()) {
            case TABLE -> {
                edit.keepSchema(securable.schema());
                AliasProtection.remember(edit.draft(), securable, snapshot);
            }
            case SCHEMA ->
                edit.keepSchema(edit.names().schema(securable.schema()).orElseThrow(this::notFound));
            case MODULE -> require(Modules.byId(edit.state(), securable.id()).isPresent());
            case PRINCIPAL ->
                require(new Principals(edit.state(), securable.database())
                        .byId(securable.id())
                        .isPresent());
            case DATABASE, SERVER -> {}
        }
    }

    void require(boolean isAllowed) {
        if (!isAllowed) {
            throw notFound();
        }
    }

    private static Optional<Snapshot> latest(CatalogObject.Table table) {
        try {
            return Optional.of(table.table().latest());
        } catch (LakehouseException unreadable) {
            return Optional.empty();
        }
    }
}
