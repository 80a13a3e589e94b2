package io.lakeport.schema;

import io.lakeport.sync.Lakehouse;
import io.lakeport.sync.TableName;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.calcite.schema.Table;
import org.apache.calcite.schema.impl.AbstractSchema;
import org.apache.calcite.schema.lookup.LikePattern;
import org.apache.calcite.schema.lookup.Lookup;
import org.apache.calcite.schema.lookup.Named;
import org.jspecify.annotations.Nullable;

/** The tables of one schema of a lakehouse. A name is looked for in storage, so a new table is found at once. */
final class FolderSchema extends AbstractSchema implements Lookup<Table> {
    private final Lakehouse lakehouse;
    private final String name;

    FolderSchema(Lakehouse lakehouse, String name) {
        this.lakehouse = lakehouse;
        this.name = name;
    }

    @Override
    public Lookup<Table> tables() {
        return this;
    }

    @Override
    public @Nullable Table get(String table) {
        Named<Table> found = getIgnoreCase(table);
        return found != null && found.name().equals(table) ? found.entity() : null;
    }

    /** The table of exactly this name, else the only one in another letter case. */
    @Override
    public @Nullable Named<Table> getIgnoreCase(String table) {
        return lakehouse
                .find(name, table)
                .map(found -> new Named<Table>(found.name(), new DeltaTable(found)))
                .orElse(null);
    }

    @Override
    public Set<String> getNames(LikePattern pattern) {
        return lakehouse.tableNames().stream()
                .filter(table -> table.schema().equals(name))
                .map(TableName::table)
                .filter(pattern.matcher()::apply)
                .collect(Collectors.toCollection(TreeSet::new));
    }
}
