package io.lakeport.catalog.system;

import io.lakeport.catalog.Database;
import io.lakeport.catalog.Namespace;
import io.lakeport.catalog.state.Entity;
import io.lakeport.sync.TableName;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.WeakHashMap;

/** A database's tables by id and by name, whoever may see them. It is built once for each listing of the tables. */
final class TableDirectory {
    static final int FIRST_ID = 1 << 30;

    private static final Map<Database, TableDirectory> LATEST = Collections.synchronizedMap(new WeakHashMap<>());

    private final List<TableName> tables;
    private final Map<TableName, Integer> ids = new HashMap<>();
    private final Map<Integer, TableName> byId = new HashMap<>();
    private final Map<String, List<TableName>> byName = new HashMap<>();
    private final Set<String> schemas = new TreeSet<>();

    private TableDirectory(List<TableName> tables) {
        this.tables = tables;
        Map<String, Integer> byKey =
                StableIds.of(tables.stream().map(TableDirectory::key).toList(), FIRST_ID, Integer.MAX_VALUE);
        for (TableName table : tables) {
            int id = byKey.getOrDefault(key(table), 0);
            ids.put(table, id);
            byId.put(id, table);
            byName.computeIfAbsent(Lookup.fold(table.table()), name -> new ArrayList<>())
                    .add(table);
            schemas.add(table.schema());
        }
    }

    /** A lakehouse gives the very same list until its tables change, so the comparison is quick. */
    static TableDirectory of(Namespace names) {
        List<TableName> tables = names.folders();
        TableDirectory known = LATEST.get(names.database());
        if (known == null || !known.tables.equals(tables)) {
            known = new TableDirectory(tables);
            LATEST.put(names.database(), known);
        }
        return known;
    }

    List<TableName> tables() {
        return tables;
    }

    Set<String> schemas() {
        return schemas;
    }

    Optional<Integer> id(TableName table) {
        return Optional.ofNullable(ids.get(table));
    }

    Optional<TableName> table(int id) {
        return Optional.ofNullable(byId.get(id));
    }

    List<TableName> named(String folded) {
        return byName.getOrDefault(folded, List.of());
    }

    private static String key(TableName table) {
        return Entity.key(table.schema(), table.table());
    }
}
