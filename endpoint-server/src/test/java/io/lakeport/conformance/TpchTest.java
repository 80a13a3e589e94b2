package io.lakeport.conformance;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakeport.testing.TestServer;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The 22 TPC-H queries on Delta tables. Generator, queries and answers are those of io.trino.tpch. */
public class TpchTest {
    /** The scale for which the answers are published. */
    private static final double SCALE = 0.01;

    private static TestServer server;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        server = TestServer.start();
        load(server, folder);
    }

    /** @param folder for the generator's files */
    public static void load(TestServer server, Path folder) throws IOException {
        for (TpchTable<?> table : TpchTable.getTables()) {
            List<String> lines = new ArrayList<>();
            for (TpchEntity row : table.createGenerator(SCALE, 1, 1)) {
                lines.add(row.toLine().replaceFirst("\\|$", ""));
            }
            Path file = Files.write(folder.resolve(table.getTableName()), lines);
            String columns = table.getColumns().stream()
                    .map(column -> column.getColumnName() + ": '" + type(column) + "'")
                    .collect(joining(", "));
            server.table(table.getTableName())
                    .append("FROM read_csv('" + file + "', delim = '|', header = false, auto_detect = false,"
                            + " columns = {" + columns + "})");
        }
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    static IntStream queries() {
        return IntStream.rangeClosed(1, 22);
    }

    @ParameterizedTest
    @MethodSource("queries")
    void givesThePublishedAnswer(int query) throws IOException, SQLException {
        try (Connection connection = server.connect();
                ResultSet result = connection.createStatement().executeQuery(text(query))) {
            for (String line : read(query + ".result").lines().toList()) {
                assertThat(result.next()).as(line).isTrue();
                String[] cells = line.split("\\|");
                assertThat(result.getMetaData().getColumnCount()).isEqualTo(cells.length);
                for (int i = 0; i < cells.length; i++) {
                    assertCell(result.getObject(i + 1), cells[i]);
                }
            }
            assertThat(result.next()).as("a row too many").isFalse();
        }
    }

    public static String text(int query) throws IOException {
        return inTsql(read(query + ".sql"));
    }

    /** An average or a quotient has more or fewer digits in T-SQL than in the answers; the shorter side decides. */
    private static void assertCell(Object actual, String published) {
        if (actual instanceof BigDecimal number) {
            BigDecimal expected = new BigDecimal(published);
            if (expected.scale() > number.scale()) {
                assertThat(number).isEqualTo(expected.setScale(number.scale(), RoundingMode.DOWN));
            } else {
                int scale = number.scale() < 6 ? number.scale() : Math.max(expected.scale(), 2);
                assertThat(number.setScale(scale, RoundingMode.HALF_UP)).isEqualByComparingTo(expected);
            }
        } else {
            assertThat(String.valueOf(actual).strip()).isEqualTo(published.strip());
        }
    }

    /** Respells the dates, limits and functions that the library writes in Trino's dialect. */
    private static String inTsql(String sql) {
        return sql.replaceAll("(?i)date(?: |\\()('[-\\d]+')(?:\\)(?= *[+\\n]))?", "CAST($1 AS date)")
                .replaceAll(
                        "(?i)(CAST\\('[-\\d]+' AS date\\)) ([-+]) interval '(\\d+)' (\\w+)", "DATEADD($4, $2$3, $1)")
                .replaceAll("decimal '([.\\d]+)'", "$1")
                .replace("extract(YEAR FROM ", "YEAR(")
                .replace("substr(", "SUBSTRING(")
                .replaceFirst("(?s)SELECT(.*)LIMIT (\\d+)", "SELECT TOP $2$1")
                .replaceFirst("(?s)CREATE OR REPLACE VIEW (\\w+) AS(.*?);", "WITH $1 AS ($2)");
    }

    private static String type(TpchColumn<?> column) {
        return switch (column.getType().getBase()) {
            case INTEGER -> "INTEGER";
            case IDENTIFIER -> "BIGINT";
            case DATE -> "DATE";
            case DOUBLE -> "DECIMAL(15,2)";
            case VARCHAR -> "VARCHAR";
        };
    }

    private static String read(String name) throws IOException {
        try (InputStream in = TpchTable.class.getResourceAsStream("queries/q" + name)) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8).replaceFirst("^--.*\\n", "");
        }
    }
}
