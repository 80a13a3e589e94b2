package io.lakeport.schema;

import io.lakeport.sync.Lakehouse;
import io.lakeport.sync.TableName;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.schema.Schema;
import org.apache.calcite.schema.impl.AbstractSchema;
import org.apache.calcite.schema.lookup.Lookup;
import org.apache.calcite.util.NameMap;

/** A lakehouse as a Calcite schema, with one sub-schema for each of its schemas. Its listings follow the watcher. */
public final class LakehouseSchema extends AbstractSchema {
    private static final String DEFAULT_SCHEMA = "dbo";

    private final Lakehouse lakehouse;

    public LakehouseSchema(Lakehouse lakehouse) {
        this.lakehouse = lakehouse;
    }

    /** Resolves a two-part name without a listing. Another letter case matches while only one table has it. */
    public Optional<DeltaTable> table(String schema, String table) {
        return Optional.ofNullable(new FolderSchema(lakehouse, schema).getIgnoreCase(table))
                .map(found -> (DeltaTable) found.entity());
    }

    /** The tables of all sub-schemas, sorted: the same list until they change. */
    public List<TableName> tableNames() {
        return lakehouse.tableNames();
    }

    /** Made anew for each call, as Calcite's own would keep the first listing. */
    @Override
    public Lookup<? extends Schema> subSchemas() {
        NameMap<Schema> schemas = new NameMap<>();
        Stream.concat(Stream.of(DEFAULT_SCHEMA), tableNames().stream().map(TableName::schema))
                .distinct()
                .forEach(name -> schemas.put(name, new FolderSchema(lakehouse, name)));
        return Lookup.of(schemas);
    }
}
