package io.lakeport.catalog.system.views;

import static io.lakeport.tsql.types.TsqlType.BIGINT;
import static io.lakeport.tsql.types.TsqlType.INT;

import io.lakeport.catalog.system.CatalogView;
import io.lakeport.catalog.system.ColumnField;
import io.lakeport.catalog.system.SchemaObject;
import io.lakeport.catalog.system.SchemaObject.ObjectType;
import io.lakeport.catalog.system.VisibleCatalog;
import io.lakeport.delta.Snapshot;
import io.lakeport.tsql.types.TsqlType;
import java.util.List;
import java.util.Optional;

/** The views of {@code sys} that show a Delta table as SQL Server would: a heap of one partition. */
public final class TableViews {
    private static final int PAGE_BYTES = 8192;

    private record Space(SchemaObject table, long pages) {
        int id() {
            return table.id();
        }
    }

    static final CatalogView<ColumnField> COLUMN_FIELDS = CatalogView.over(
                    "sys",
                    "column_fields",
                    catalog -> catalog.objects(ObjectType.USER_TABLE).stream()
                            .flatMap(table -> ColumnField.of(catalog, table).stream())
                            .toList())
            .column("object_id", INT, row -> row.column().object().id())
            .findsObjects()
            .column("column_id", INT, row -> row.column().position())
            .column("name", TsqlType.NVARCHAR_MAX, row -> row.field().name())
            .column("path", TsqlType.NVARCHAR_MAX, ColumnField::path)
            .column("system_type_name", TsqlType.SYSNAME, row -> row.type().toString());

    static final CatalogView<SchemaObject> TABLES = ObjectViews.objects("tables", ObjectType.USER_TABLE)
            .fixedColumns("lob_data_space_id int, filestream_data_space_id int NULL")
            .computedColumn(
                    "max_column_id_used",
                    INT,
                    (catalog, table) -> catalog.snapshot(table)
                            .map(snapshot -> snapshot.schema().size())
                            .orElse(0))
            .fixedColumns("""
                    lock_on_bulk_load bit, uses_ansi_nulls bit = 1, is_replicated bit, has_replication_filter bit,
                    is_merge_published bit, is_sync_tran_subscribed bit, has_unchecked_assembly_data bit,
                    text_in_row_limit int, large_value_types_out_of_row bit, is_tracked_by_cdc bit,
                    lock_escalation tinyint, lock_escalation_desc nvarchar(60) = TABLE, is_filetable bit,
                    is_memory_optimized bit, durability tinyint, durability_desc nvarchar(60) = SCHEMA_AND_DATA,
                    temporal_type tinyint, temporal_type_desc nvarchar(60) = NON_TEMPORAL_TABLE,
                    history_table_id int NULL, is_remote_data_archive_enabled bit, is_external bit,
                    history_retention_period int NULL, history_retention_period_unit int NULL,
                    history_retention_period_unit_desc nvarchar(10) NULL, is_node bit, is_edge bit,
                    data_retention_period int NULL, data_retention_period_unit int NULL,
                    data_retention_period_unit_desc nvarchar(10) NULL, ledger_type tinyint,
                    ledger_type_desc nvarchar(60) = NON_LEDGER_TABLE, ledger_view_id int NULL,
                    is_dropped_ledger_table bit""");

    static final CatalogView<SchemaObject> PARTITIONS = CatalogView.over("sys", "partitions", TableViews::tables)
            .column("partition_id", BIGINT, SchemaObject::id)
            .column("object_id", INT, SchemaObject::id)
            .findsObjects()
            .fixedColumns("index_id int, partition_number int = 1")
            .column("hobt_id", BIGINT, SchemaObject::id)
            .computedColumn("rows", BIGINT, LakehouseViews::rowCount)
            .fixedColumns("""
                    filestream_filegroup_id smallint, data_compression tinyint,
                    data_compression_desc nvarchar(60) = NONE, xml_compression bit,
                    xml_compression_desc varchar(3) = OFF""");

    /** A page stands for 8 KiB of a table's files. Those who are not told its size get no row. */
    static final CatalogView<Space> ALLOCATION_UNITS = CatalogView.over("sys", "allocation_units", TableViews::spaces)
            .column("allocation_unit_id", BIGINT, Space::id)
            .fixedColumns("type tinyint = 1, type_desc nvarchar(60) NULL = IN_ROW_DATA")
            .column("container_id", BIGINT, Space::id)
            .findsObjects()
            .fixedColumns("data_space_id int NULL = 0")
            .column("total_pages", BIGINT, Space::pages)
            .column("used_pages", BIGINT, Space::pages)
            .column("data_pages", BIGINT, Space::pages);

    static final CatalogView<Space> PARTITION_STATS = CatalogView.over(
                    "sys", "dm_db_partition_stats", TableViews::spaces)
            .column("partition_id", BIGINT, Space::id)
            .column("object_id", INT, Space::id)
            .findsObjects()
            .fixedColumns("index_id int, partition_number int = 1")
            .column("in_row_data_page_count", BIGINT, Space::pages)
            .column("in_row_used_page_count", BIGINT, Space::pages)
            .column("in_row_reserved_page_count", BIGINT, Space::pages)
            .fixedColumns("""
                    lob_used_page_count bigint, lob_reserved_page_count bigint, row_overflow_used_page_count bigint,
                    row_overflow_reserved_page_count bigint""")
            .column("used_page_count", BIGINT, Space::pages)
            .column("reserved_page_count", BIGINT, Space::pages)
            .computedColumn("row_count", BIGINT, (catalog, space) -> LakehouseViews.rowCount(catalog, space.table()));

    private TableViews() {}

    /** Empty if the caller may not read all of the table. */
    public static Optional<Long> pages(VisibleCatalog catalog, SchemaObject table) {
        return LakehouseViews.measure(catalog, table, Snapshot::sizeInBytes) instanceof Long bytes
                ? Optional.of((bytes + PAGE_BYTES - 1) / PAGE_BYTES)
                : Optional.empty();
    }

    private static List<Space> spaces(VisibleCatalog catalog) {
        return tables(catalog).stream()
                .flatMap(table -> pages(catalog, table).map(pages -> new Space(table, pages)).stream())
                .toList();
    }

    private static List<SchemaObject> tables(VisibleCatalog catalog) {
        return catalog.objects(ObjectType.USER_TABLE);
    }
}
