package io.lakeport.catalog.system.reports;

import static io.lakeport.tsql.types.TsqlType.BIGINT;
import static io.lakeport.tsql.types.TsqlType.BIT;
import static io.lakeport.tsql.types.TsqlType.INT;
import static io.lakeport.tsql.types.TsqlType.NVARCHAR_MAX;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.lakeport.catalog.system.CatalogView;
import io.lakeport.delta.Snapshot;
import io.lakeport.delta.action.CommitInfo;
import io.lakeport.delta.type.Field;
import io.lakeport.sync.LakehouseTable;
import io.lakeport.tsql.types.TsqlType;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.OptionalLong;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What the log says of one table, under Spark's column names. Counts, predicates and notes tell of rows and values, so
 * they are NULL for a caller who is {@code restricted} to some of those.
 */
public final class TableReports {
    public static final TsqlType TIME = TsqlType.datetime2(6);
    private static final ObjectMapper JSON = new ObjectMapper();

    private TableReports() {}

    public static CatalogView<?> history(LakehouseTable table, int limit, boolean restricted) {
        return CatalogView.over("sys", "table_history", catalog -> table.history(limit))
                .column("version", BIGINT, CommitInfo::version)
                .column("timestamp", TIME, commit -> utc(commit.timestamp()))
                .nullableColumn("userId", NVARCHAR_MAX, commit -> commit.detail("userId"))
                .nullableColumn("userName", NVARCHAR_MAX, commit -> commit.detail("userName"))
                .nullableColumn("operation", NVARCHAR_MAX, commit -> commit.detail("operation"))
                .nullableColumn(
                        "operationParameters",
                        NVARCHAR_MAX,
                        commit -> restricted ? null : commit.detail("operationParameters"))
                .nullableColumn("job", NVARCHAR_MAX, commit -> commit.detail("job"))
                .nullableColumn("notebook", NVARCHAR_MAX, commit -> commit.detail("notebook"))
                .nullableColumn("clusterId", NVARCHAR_MAX, commit -> commit.detail("clusterId"))
                .nullableColumn("readVersion", BIGINT, commit -> number(commit.detail("readVersion")))
                .nullableColumn("isolationLevel", NVARCHAR_MAX, commit -> commit.detail("isolationLevel"))
                .nullableColumn("isBlindAppend", BIT, commit -> truth(commit.detail("isBlindAppend")))
                .nullableColumn(
                        "operationMetrics",
                        NVARCHAR_MAX,
                        commit -> restricted ? null : commit.detail("operationMetrics"))
                .nullableColumn(
                        "userMetadata", NVARCHAR_MAX, commit -> restricted ? null : commit.detail("userMetadata"))
                .nullableColumn("engineInfo", NVARCHAR_MAX, commit -> commit.detail("engineInfo"));
    }

    public static CatalogView<?> detail(LakehouseTable table, Snapshot snapshot, boolean restricted) {
        return CatalogView.over("sys", "table_detail", catalog -> List.of(snapshot))
                .column("format", NVARCHAR_MAX, now -> "delta")
                .column("id", NVARCHAR_MAX, now -> now.metadata().id())
                .column("name", NVARCHAR_MAX, Snapshot::tableName)
                .nullableColumn(
                        "description", NVARCHAR_MAX, now -> now.metadata().description())
                .column("location", NVARCHAR_MAX, now -> now.location().toString())
                .nullableColumn("createdAt", TIME, now -> createdAt(now))
                .nullableColumn("lastModified", TIME, now -> lastModified(table))
                .column(
                        "partitionColumns",
                        NVARCHAR_MAX,
                        now -> json(
                                now.partitionColumns().stream().map(Field::name).toList()))
                .nullableColumn(
                        "numFiles",
                        BIGINT,
                        now -> restricted ? null : now.files().size())
                .nullableColumn("sizeInBytes", BIGINT, now -> restricted ? null : now.sizeInBytes())
                .nullableColumn(
                        "properties",
                        NVARCHAR_MAX,
                        now -> restricted
                                ? null
                                : json(new TreeMap<>(now.metadata().configuration())))
                .column("minReaderVersion", INT, now -> now.protocol().readerVersion())
                .column("minWriterVersion", INT, now -> now.protocol().writerVersion())
                .column("tableFeatures", NVARCHAR_MAX, now -> json(now.features()))
                .nullableColumn("numRows", BIGINT, now -> restricted ? null : orNull(now.rowCount()))
                .column("version", BIGINT, Snapshot::version)
                .nullableColumn("oldestReadableVersion", BIGINT, now -> orNull(table.oldestReadableVersion()));
    }

    public static LocalDateTime utc(Instant time) {
        return LocalDateTime.ofInstant(time.truncatedTo(ChronoUnit.MICROS), ZoneOffset.UTC);
    }

    public static @Nullable Long orNull(OptionalLong number) {
        return number.isPresent() ? number.getAsLong() : null;
    }

    private static @Nullable LocalDateTime createdAt(Snapshot snapshot) {
        Instant created = snapshot.metadata().createdAt();
        return created == null ? null : utc(created);
    }

    private static @Nullable LocalDateTime lastModified(LakehouseTable table) {
        return table.history(1).stream()
                .map(commit -> utc(commit.timestamp()))
                .findAny()
                .orElse(null);
    }

    private static @Nullable Long number(@Nullable String text) {
        return text != null && text.matches("\\d{1,18}") ? Long.valueOf(text) : null;
    }

    private static @Nullable Boolean truth(@Nullable String text) {
        return text == null ? null : Boolean.valueOf(text);
    }

    private static String json(Object value) {
        return JSON.valueToTree(value).toString();
    }
}
