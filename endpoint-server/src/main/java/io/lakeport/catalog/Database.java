package io.lakeport.catalog;

import io.lakeport.delta.Snapshot;
import io.lakeport.remote.linked.LinkedDatabase;
import io.lakeport.schema.DeltaTable;
import io.lakeport.schema.LakehouseSchema;
import io.lakeport.sync.Lakehouse;
import io.lakeport.sync.LakehouseTable;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.types.Collation;
import io.lakeport.tsql.types.TsqlType;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/** A lakehouse or a linked database as SQL sees it; or {@code master}, which is neither. */
public record Database(
        String name,
        Optional<Lakehouse> lakehouse,
        Collation collation,
        OptionalInt stringLength,
        TsqlType timestampType,
        Optional<LinkedDatabase> link) {
    public static final Database MASTER = new Database(
            "master",
            Optional.empty(),
            Collation.BINARY,
            OptionalInt.empty(),
            TsqlType.DELTA_TIMESTAMP,
            Optional.empty());

    static Database of(LinkedDatabase link) {
        return new Database(
                link.name(),
                Optional.empty(),
                link.collation(),
                OptionalInt.empty(),
                TsqlType.DELTA_TIMESTAMP,
                Optional.of(link));
    }

    /** See {@link LinkedDatabase#remembering}. */
    public Database remembering() {
        return link.map(source -> of(source.remembering())).orElse(this);
    }

    public Optional<LakehouseTable> table(String schema, String table) {
        return schema().flatMap(tables -> tables.table(schema, table)).map(DeltaTable::source);
    }

    /** The lakehouse's tables, as Calcite's catalog resolves and lists them. */
    public Optional<LakehouseSchema> schema() {
        return lakehouse.map(LakehouseSchema::new);
    }

    /** In the types of the log. {@code DeclaredTypes} has those that users see. */
    public List<Column> columns(Snapshot snapshot) {
        return DeltaColumns.of(snapshot, collation, stringLength);
    }
}
