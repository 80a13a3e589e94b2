package io.lakeport.lakehouse;

import static org.assertj.core.api.Assertions.assertThat;

import io.delta.kernel.Scan;
import io.delta.kernel.Table;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.data.Row;
import io.delta.kernel.defaults.engine.DefaultEngine;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.engine.FileReadResult;
import io.delta.kernel.internal.InternalScanFileUtils;
import io.delta.kernel.internal.data.ScanStateRow;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.utils.CloseableIterator;
import io.lakeport.app.demo.DeltaWriter;
import io.lakeport.testing.TestServer;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Random histories: each version, read when it is new and again later, has the rows that Delta Kernel reads. */
class RowsAgreeWithKernelTest {
    private static final Engine KERNEL = DefaultEngine.create(new Configuration());
    private static final int VERSIONS = 14;

    @AutoClose
    private static final TestServer SERVER = TestServer.start();

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4})
    void everyVersionAgrees(long seed, @TempDir Path staging) throws Exception {
        String name = "t" + seed;
        DeltaWriter writer = SERVER.table(name);
        RandomTable history = new RandomTable(seed, writer.folder(), new DeltaWriter(writer.parquet(), staging));
        Table table = Table.forPath(KERNEL, writer.folder().toString());
        List<List<String>> expected = new ArrayList<>();
        try (Connection connection = SERVER.connect()) {
            for (int version = 0; version < VERSIONS; version++) {
                history.commit();
                expected.add(kernelsRows(table, version));
                assertThat(ourRows(connection, name)).as("version %d", version).isEqualTo(expected.get(version));
                if (version % 5 == seed % 5) {
                    table.checkpoint(KERNEL, version);
                }
            }
            for (int version = 0; version < VERSIONS; version++) {
                assertThat(ourRows(connection, name + " VERSION AS OF " + version))
                        .as("version %d, later", version)
                        .isEqualTo(expected.get(version));
            }
        }
        assertThat(expected.stream().distinct()).hasSizeGreaterThan(VERSIONS / 2);
    }

    private static List<String> ourRows(Connection connection, String source) throws SQLException {
        List<String> rows = new ArrayList<>();
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery("SELECT * FROM " + source)) {
            while (result.next()) {
                StringJoiner row = new StringJoiner("|");
                for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                    Object value = result.getMetaData().getColumnTypeName(i).equals("datetime2")
                            ? result.getObject(i, LocalDateTime.class)
                            : result.getObject(i);
                    row.add(result.getMetaData().getColumnLabel(i) + "=" + value);
                }
                rows.add(row.toString());
            }
        }
        return rows.stream().sorted().toList();
    }

    private static List<String> kernelsRows(Table table, long version) throws IOException {
        Scan scan =
                table.getSnapshotAsOfVersion(KERNEL, version).getScanBuilder().build();
        Row state = scan.getScanState(KERNEL);
        List<String> rows = new ArrayList<>();
        for (Row file : rows(scan.getScanFiles(KERNEL))) {
            var stored = KERNEL.getParquetHandler()
                    .readParquetFiles(
                            Utils.singletonCloseableIterator(InternalScanFileUtils.getAddFileStatus(file)),
                            ScanStateRow.getPhysicalDataReadSchema(state),
                            Optional.empty())
                    .map(FileReadResult::getData);
            for (Row row : rows(Scan.transformPhysicalData(KERNEL, state, file, stored))) {
                StringJoiner text = new StringJoiner("|");
                for (int i = 0; i < row.getSchema().length(); i++) {
                    text.add(row.getSchema().at(i).getName() + "=" + (row.isNullAt(i) ? null : value(row, i)));
                }
                rows.add(text.toString());
            }
        }
        return rows.stream().sorted().toList();
    }

    private static List<Row> rows(CloseableIterator<FilteredColumnarBatch> batches) {
        return batches.toInMemoryList().stream()
                .flatMap(batch -> batch.getRows().toInMemoryList().stream())
                .toList();
    }

    private static Object value(Row row, int i) {
        return switch (row.getSchema().at(i).getDataType().toString()) {
            case "integer" -> row.getInt(i);
            case "long" -> row.getLong(i);
            case "double" -> row.getDouble(i);
            case "string" -> row.getString(i);
            case "boolean" -> row.getBoolean(i);
            case "date" -> LocalDate.ofEpochDay(row.getInt(i));
            case "timestamp" -> LocalDate.EPOCH.atStartOfDay().plus(row.getLong(i), ChronoUnit.MICROS);
            default -> row.getDecimal(i);
        };
    }
}
