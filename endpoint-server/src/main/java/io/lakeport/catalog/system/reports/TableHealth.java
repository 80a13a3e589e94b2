package io.lakeport.catalog.system.reports;

import static io.lakeport.tsql.types.TsqlType.BIGINT;
import static io.lakeport.tsql.types.TsqlType.INT;

import io.lakeport.catalog.system.CatalogView;
import io.lakeport.delta.Snapshot;
import io.lakeport.delta.action.DataFile;
import io.lakeport.tsql.types.TsqlType;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;

/** The row of {@code sp_get_table_health_metrics}. The columns are Fabric's; the thresholds are Lakeport's. */
public record TableHealth(Snapshot snapshot, OptionalLong checkpoint) {
    private static final long SMALL_FILE_BYTES = 4 << 20;
    private static final int MANY_FILES = 50;
    private static final int MANY_COMMITS = 100;
    private static final Buckets ROWS = new Buckets(
            List.of("1", "10", "100", "1k", "10k", "100k", "1M", "10M"),
            LongStream.iterate(1, bound -> bound * 10).limit(8).boxed().toList());
    private static final Buckets BYTES = new Buckets(
            List.of("1", "1KiB", "16KiB", "256KiB", "4MiB", "64MiB", "1GiB", "16GiB"),
            LongStream.of(0, 10, 14, 18, 22, 26, 30, 34)
                    .map(power -> 1L << power)
                    .boxed()
                    .toList());

    private enum Anomaly {
        NONE(0, "None"),
        INVALID_STATISTICS(1, "Invalid file statistics"),
        DELETED_ROWS(2, "Many deleted rows"),
        SMALL_FILES(3, "Many small files"),
        OLD_CHECKPOINT(4, "No recent checkpoint");

        private final int code;
        private final String description;

        Anomaly(int code, String description) {
            this.code = code;
            this.description = description;
        }
    }

    /** Where each bucket after the one for zero starts. */
    private record Buckets(List<String> labels, List<Long> starts) {}

    public CatalogView<?> report() {
        Anomaly anomaly = anomaly();
        CatalogView<Snapshot> view = CatalogView.over("sys", "table_health", catalog -> List.of(snapshot))
                .column("PotentialAnomalyType", INT, table -> anomaly.code)
                .column("PotentialAnomalyDescription", TsqlType.nvarchar(256), table -> anomaly.description)
                .column("SnapshotVersion", BIGINT, Snapshot::version)
                .nullableColumn("CheckpointVersion", BIGINT, table -> TableReports.orNull(checkpoint))
                .nullableColumn(
                        "PhysicalRowCount",
                        BIGINT,
                        table -> table.rowCount().isPresent() ? sum(TableHealth::storedRows) : null)
                .column("DeletedRowCount", BIGINT, table -> sum(DataFile::deletedRows))
                .column("FileCount", INT, table -> table.files().size())
                .column("DeletedBitmapCount", INT, table -> count(DataFile::deletedRows, 1, Long.MAX_VALUE))
                .column("FileSizeInBytes", BIGINT, Snapshot::sizeInBytes);
        addHistogram(view, "FileRowCount", TableHealth::storedRows, ROWS);
        addHistogram(view, "FileDeletedRowCount", DataFile::deletedRows, ROWS);
        addHistogram(view, "FileSize", DataFile::size, BYTES);
        return view;
    }

    private Anomaly anomaly() {
        long smallFiles = count(DataFile::size, 0, SMALL_FILE_BYTES);
        if (snapshot.files().isEmpty()) {
            return Anomaly.NONE;
        } else if (snapshot.files().stream().anyMatch(file -> file.rowCount().orElse(-1) < 0)) {
            return Anomaly.INVALID_STATISTICS;
        } else if (sum(DataFile::deletedRows) * 10 > sum(TableHealth::storedRows)) {
            return Anomaly.DELETED_ROWS;
        } else if (smallFiles >= MANY_FILES && smallFiles * 2 > snapshot.files().size()) {
            return Anomaly.SMALL_FILES;
        }
        return snapshot.version() - checkpoint.orElse(0) > MANY_COMMITS ? Anomaly.OLD_CHECKPOINT : Anomaly.NONE;
    }

    private void addHistogram(
            CatalogView<Snapshot> view, String name, ToLongFunction<DataFile> measure, Buckets buckets) {
        view.column(name + "[0]", INT, table -> count(measure, 0, 1));
        for (int i = 0; i < buckets.starts().size(); i++) {
            boolean last = i == buckets.starts().size() - 1;
            long start = buckets.starts().get(i);
            long end = last ? Long.MAX_VALUE : buckets.starts().get(i + 1);
            String range = buckets.labels().get(i)
                    + (last ? "+" : "," + buckets.labels().get(i + 1));
            view.column(name + "[" + range + ")", INT, table -> count(measure, start, end));
        }
    }

    private long count(ToLongFunction<DataFile> measure, long start, long end) {
        return snapshot.files().stream()
                .mapToLong(measure)
                .filter(value -> value >= start && value < end)
                .count();
    }

    private long sum(ToLongFunction<DataFile> measure) {
        return snapshot.files().stream().mapToLong(measure).sum();
    }

    private static long storedRows(DataFile file) {
        return file.statistics().rowCount();
    }
}
