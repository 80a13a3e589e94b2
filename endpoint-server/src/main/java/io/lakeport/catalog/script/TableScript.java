package io.lakeport.catalog.script;

import static io.lakeport.catalog.script.Quoting.name;
import static io.lakeport.catalog.script.Quoting.text;

import io.lakeport.catalog.Modules;
import io.lakeport.catalog.security.ColumnSet;
import io.lakeport.catalog.state.ColumnKey;
import io.lakeport.catalog.state.Constraint;
import io.lakeport.catalog.state.DeclaredType;
import io.lakeport.catalog.state.Mask;
import io.lakeport.catalog.state.Module;
import io.lakeport.catalog.state.Policy;
import io.lakeport.catalog.state.Securable;
import io.lakeport.catalog.state.State;
import io.lakeport.catalog.system.DeclaredTypes;
import io.lakeport.catalog.system.VisibleCatalog;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What is declared on tables: types, keys, masks and security predicates. */
record TableScript(VisibleCatalog catalog) {
    /** A declaration whose table or column is gone could not be made again, and is left out. */
    List<String> types() {
        return state().all(DeclaredType.class).stream()
                .map(DeclaredType::table)
                .distinct()
                .filter(this::isHere)
                .flatMap(table -> catalog
                        .object(table)
                        .flatMap(catalog::snapshot)
                        .map(snapshot -> types(table, ColumnSet.of(snapshot)))
                        .filter(list -> !list.isEmpty())
                        .map(list -> "EXEC sys.sp_declare_types " + text(table(table)) + ", " + text(list) + ";")
                        .stream())
                .sorted()
                .toList();
    }

    private String types(Securable table, ColumnSet columns) {
        return new DeclaredTypes(state(), catalog.database(), table)
                .byPosition(columns).entrySet().stream()
                        .map(declared ->
                                name(columns.keys().get(declared.getKey()).name()) + " "
                                        + declared.getValue().type())
                        .collect(Collectors.joining(", "));
    }

    /** A foreign key needs the key that it refers to. */
    List<String> keys() {
        return state().all(Constraint.class).stream()
                .filter(key -> isHere(key.table()))
                .sorted(Comparator.comparing((Constraint key) -> key.kind() == Constraint.Kind.FOREIGN_KEY)
                        .thenComparing(Constraint::key))
                .map(key -> "IF OBJECT_ID(" + text(name(key.table().schema(), key.name())) + ") IS NULL ALTER TABLE "
                        + table(key.table()) + " ADD CONSTRAINT " + name(key.name()) + " " + definition(key)
                        + " NOT ENFORCED;")
                .toList();
    }

    List<String> masks() {
        return state().all(Mask.class).stream()
                .filter(mask -> isHere(mask.table()))
                .map(mask ->
                        "ALTER TABLE " + table(mask.table()) + " ALTER COLUMN " + column(mask.table(), mask.column())
                                + " ADD MASKED WITH (FUNCTION = " + text(mask.function()) + ");")
                .sorted()
                .toList();
    }

    /** All are dropped first, as a table may have moved from one to another. Nobody sees that before the commit. */
    List<String> policies() {
        List<Policy> policies = catalog.names().policies().stream()
                .sorted(Comparator.comparing(Policy::key))
                .toList();
        return Stream.concat(
                        policies.stream()
                                .map(policy ->
                                        "DROP SECURITY POLICY IF EXISTS " + name(policy.schema(), policy.name()) + ";"),
                        policies.stream().map(this::policy))
                .toList();
    }

    Stream<Item> items() {
        Stream<Item> policies = catalog.names().policies().stream()
                .map(policy -> new Item(
                        Item.Kind.SECURITY_POLICY,
                        name(policy.schema(), policy.name()),
                        policy(policy),
                        "DROP SECURITY POLICY " + name(policy.schema(), policy.name())));
        Stream<Item> masks = state().all(Mask.class).stream()
                .filter(mask -> isHere(mask.table()))
                .map(mask -> {
                    String column = column(mask.table(), mask.column());
                    return new Item(
                            Item.Kind.MASK,
                            table(mask.table()) + "." + column,
                            mask.function(),
                            "ALTER TABLE " + table(mask.table()) + " ALTER COLUMN " + column + " DROP MASKED");
                });
        // A script does not change a key, so one with other columns counts as another.
        Stream<Item> keys = state().all(Constraint.class).stream()
                .filter(key -> isHere(key.table()))
                .sorted(Comparator.comparing(key -> key.kind() != Constraint.Kind.FOREIGN_KEY))
                .map(key -> new Item(
                        Item.Kind.KEY,
                        name(key.name()) + " on " + table(key.table()) + " " + definition(key),
                        "",
                        "ALTER TABLE " + table(key.table()) + " DROP CONSTRAINT " + name(key.name())));
        Stream<Item> types = state().all(DeclaredType.class).stream()
                .filter(declared -> isHere(declared.table()))
                .filter(declared -> catalog.object(declared.table())
                        .flatMap(catalog::snapshot)
                        .filter(snapshot -> ColumnSet.of(snapshot)
                                .positionOf(declared.column())
                                .isPresent())
                        .isPresent())
                .map(declared -> {
                    String column = column(declared.table(), declared.column());
                    return new Item(
                            Item.Kind.COLUMN_TYPE,
                            table(declared.table()) + "." + column,
                            declared.type(),
                            "EXEC sys.sp_declare_types " + text(table(declared.table())) + ", "
                                    + text(column + " DEFAULT"));
                });
        return Stream.of(policies, masks, keys, types).flatMap(items -> items);
    }

    /** By the name that it has now, which Delta may have changed. */
    String column(Securable of, ColumnKey column) {
        return name(catalog.object(of)
                .flatMap(object -> catalog.columns(object).stream().findFirst())
                .map(VisibleCatalog.ObjectColumn::all)
                .flatMap(all -> all.positionOf(column).stream()
                        .mapToObj(all.keys()::get)
                        .findFirst())
                .orElse(column)
                .name());
    }

    private String definition(Constraint key) {
        String columns = columns(key.table(), key.columns());
        return switch (key.kind()) {
            case PRIMARY_KEY -> "PRIMARY KEY NONCLUSTERED " + columns;
            case UNIQUE -> "UNIQUE NONCLUSTERED " + columns;
            case FOREIGN_KEY -> {
                Securable target = key.targetIn(state()).orElseThrow().table();
                yield "FOREIGN KEY " + columns + " REFERENCES " + table(target) + " "
                        + columns(target, key.targetColumns());
            }
        };
    }

    private String policy(Policy policy) {
        String filters = policy.filters().stream()
                .map(filter -> {
                    Module function = Modules.byId(state(), filter.function()).orElseThrow();
                    return "\n  ADD FILTER PREDICATE " + name(function.schema(), function.name()) + filter.arguments()
                            + " ON " + table(filter.table());
                })
                .sorted()
                .collect(Collectors.joining(","));
        return "CREATE SECURITY POLICY " + name(policy.schema(), policy.name()) + filters + "\n  WITH (STATE = "
                + (policy.enabled() ? "ON" : "OFF") + ", SCHEMABINDING = " + (policy.schemaBound() ? "ON" : "OFF")
                + ");";
    }

    private String columns(Securable table, List<ColumnKey> columns) {
        return columns.stream().map(column -> column(table, column)).collect(Collectors.joining(", ", "(", ")"));
    }

    private static String table(Securable table) {
        return name(table.schema(), table.name());
    }

    private boolean isHere(Securable table) {
        return table.database().equals(catalog.database().name());
    }

    private State state() {
        return catalog.access().state();
    }
}
