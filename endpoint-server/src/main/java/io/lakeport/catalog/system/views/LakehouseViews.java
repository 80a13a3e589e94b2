package io.lakeport.catalog.system.views;

import static io.lakeport.tsql.types.TsqlType.BIGINT;
import static io.lakeport.tsql.types.TsqlType.SYSNAME;

import io.lakeport.catalog.CatalogObject;
import io.lakeport.catalog.activity.RollupInfo;
import io.lakeport.catalog.security.Protections;
import io.lakeport.catalog.security.ShortcutRights;
import io.lakeport.catalog.state.Securable;
import io.lakeport.catalog.system.CatalogView;
import io.lakeport.catalog.system.SchemaObject;
import io.lakeport.catalog.system.VisibleCatalog;
import io.lakeport.catalog.system.reports.TableReports;
import io.lakeport.delta.Snapshot;
import io.lakeport.storage.LakehouseException;
import io.lakeport.sync.Lakehouse;
import io.lakeport.sync.LakehouseTable;
import io.lakeport.sync.TableStatus;
import io.lakeport.tsql.types.TsqlType;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** How each table's log looked when it was last checked. */
public final class LakehouseViews {
    private static final Instant END_OF_DATETIME = Instant.parse("9999-12-31T23:59:59Z");

    static final CatalogView<?> TABLES = tables(LakehouseViews::lastSeen);

    static final CatalogView<?> LOG_STATUS = CatalogView.over(
                    "sys", "dm_db_external_tables_log_status", catalog -> rows(catalog, lastSeen(catalog)))
            .computedColumn(
                    "object_id",
                    TsqlType.INT,
                    (catalog, row) -> catalog.object(row.table().securable())
                            .map(SchemaObject::id)
                            .orElse(null))
            .nullableColumn("latest_log_version", BIGINT, Row::version)
            .nullableColumn("latest_checkpoint_version", BIGINT, Row::checkpoint)
            .nullColumn("latest_checksum_version", BIGINT)
            .column(
                    "last_update_time_utc",
                    TsqlType.DATETIME,
                    row -> SchemaObject.moment(row.status().lastSyncTime().toEpochMilli()))
            .column("is_blocked", TsqlType.BIT, row -> row.status().error() != null);

    static final CatalogView<?> ROLLUPS = CatalogView.over(
                    "sys", "rollups", catalog -> catalog.activity().rollups())
            .column("table_name", TsqlType.NVARCHAR_MAX, RollupInfo::table)
            .column("keys", TsqlType.NVARCHAR_MAX, RollupInfo::keys)
            .column("measures", TsqlType.NVARCHAR_MAX, RollupInfo::measures)
            .column("row_count", BIGINT, RollupInfo::rows)
            .column("size_bytes", BIGINT, RollupInfo::bytes)
            .column("use_count", BIGINT, RollupInfo::uses);

    private LakehouseViews() {}

    private record Row(CatalogObject.Table table, TableStatus status, boolean restricted) {
        @Nullable
        Long version() {
            Snapshot snapshot = status.snapshot();
            return snapshot == null ? null : snapshot.version();
        }

        @Nullable
        Object count(Function<Snapshot, @Nullable Object> measure) {
            Snapshot snapshot = status.snapshot();
            return snapshot == null || restricted ? null : measure.apply(snapshot);
        }

        @Nullable
        Long checkpoint() {
            try {
                return status.error() == null
                        ? TableReports.orNull(table.table().newestCheckpoint())
                        : null;
            } catch (LakehouseException brokenMeanwhile) {
                return null;
            }
        }

        /** The cause can name a file, whose path holds values. */
        @Nullable
        String error() {
            LakehouseException error = status.error();
            return error == null ? null : restricted ? "The table cannot be read." : error.getMessage();
        }
    }

    /** These tables in the form of {@code sys.lakehouse_tables}, as far as the caller may see them. */
    public static CatalogView<?> tables(Function<VisibleCatalog, List<TableStatus>> source) {
        return CatalogView.over("sys", "lakehouse_tables", catalog -> rows(catalog, source.apply(catalog)))
                .column("schema_name", SYSNAME, row -> row.status().schema())
                .column("table_name", SYSNAME, row -> row.status().name())
                .nullableColumn("version", BIGINT, Row::version)
                .nullableColumn(
                        "file_count",
                        BIGINT,
                        row -> row.count(table -> table.files().size()))
                .nullableColumn("size_bytes", BIGINT, row -> row.count(Snapshot::sizeInBytes))
                .nullableColumn("row_count", BIGINT, row -> row.count(table -> TableReports.orNull(table.rowCount())))
                .column(
                        "last_sync_time",
                        TableReports.TIME,
                        row -> TableReports.utc(row.status().lastSyncTime()))
                .nullableColumn("error", TsqlType.NVARCHAR_MAX, Row::error);
    }

    /** Null if the log lacks it, or if the caller may not read all of the table. */
    public static @Nullable Object rowCount(VisibleCatalog catalog, SchemaObject table) {
        return measure(catalog, table, snapshot -> TableReports.orNull(snapshot.rowCount()));
    }

    /** A table's is in its log. */
    public static LocalDateTime created(VisibleCatalog catalog, SchemaObject object) {
        return date(catalog, object, snapshot -> snapshot.metadata().createdAt(), object.created());
    }

    /** A table's is the time of its last commit. */
    static LocalDateTime modified(VisibleCatalog catalog, SchemaObject object) {
        return date(
                catalog,
                object,
                snapshot -> catalog.commitTime(object, snapshot).orElse(null),
                object.modified());
    }

    private static LocalDateTime date(
            VisibleCatalog catalog, SchemaObject object, Function<Snapshot, @Nullable Object> inLog, long otherwise) {
        boolean isTable = object.type() == SchemaObject.ObjectType.USER_TABLE;
        return SchemaObject.moment(
                isTable
                                && measure(catalog, object, inLog) instanceof Instant time
                                && time.isAfter(Instant.EPOCH)
                                && time.isBefore(END_OF_DATETIME)
                        ? time.toEpochMilli()
                        : otherwise);
    }

    static @Nullable Object measure(
            VisibleCatalog catalog, SchemaObject table, Function<Snapshot, @Nullable Object> measure) {
        return catalog.status(table)
                .flatMap(status -> row(catalog, status))
                .map(row -> row.count(measure))
                .orElse(null);
    }

    private static List<TableStatus> lastSeen(VisibleCatalog catalog) {
        return catalog.database().lakehouse().map(Lakehouse::tables).orElse(List.of());
    }

    private static List<Row> rows(VisibleCatalog catalog, List<TableStatus> statuses) {
        return statuses.stream()
                .flatMap(status -> row(catalog, status).stream())
                .toList();
    }

    private static Optional<Row> row(VisibleCatalog catalog, TableStatus status) {
        Securable name = Securable.table(catalog.database().name(), status.schema(), status.name());
        if (!catalog.access().mayEnter(catalog.database()) || !catalog.rights().sees(name)) {
            return Optional.empty();
        }
        Optional<LakehouseTable> found = catalog.database().table(status.schema(), status.name());
        return found.map(table -> new CatalogObject.Table(catalog.database(), table))
                .filter(table -> status.snapshot() == null
                        || new ShortcutRights(catalog.access()).allowsListing(table, status.snapshot()))
                .map(table -> new Row(table, status, isRestricted(catalog, table, status.snapshot())));
    }

    private static boolean isRestricted(
            VisibleCatalog catalog, CatalogObject.Table table, @Nullable Snapshot snapshot) {
        return (snapshot != null && !new ShortcutRights(catalog.access()).allowsReading(table, snapshot))
                || new Protections(catalog.access().state()).withholdCounts(catalog.rights(), table.securable());
    }
}
