package io.lakeport.lakehouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakeport.app.demo.DeltaWriter;
import io.lakeport.config.Configuration;
import io.lakeport.testing.ResultText;
import io.lakeport.testing.TestServer;
import io.lakeport.tsql.types.Collation;
import io.lakeport.tsql.types.TsqlType;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Random filters find the same rows whether or not they can skip files. */
@Tag("long")
class SkippingTest {
    private static final List<Object> NUMBERS = List.of(
            "0",
            "1",
            "-1",
            "2",
            "1.5",
            "1.005",
            "0.1",
            "0.1e0",
            "1.1e0",
            "16777217",
            "16777216e0",
            "9007199254740993",
            "9007199254740992e0",
            "'1'",
            "$1.5",
            "CAST(0.1 AS real)",
            "CAST(1 AS bit)",
            "3 / 2",
            "NULL",
            1,
            2L,
            0.1f,
            1.1,
            new BigDecimal("1.01"),
            new BigDecimal("12345678901234567890.12345"));
    private static final List<Object> STRINGS = List.of(
            "''",
            "' '",
            "'a'",
            "'a  '",
            "'A'",
            "N'a '",
            "'a\t'",
            "'ab'",
            "'b'",
            "'B '",
            "N'é'",
            "N'É'",
            "N'😀'",
            "N'ｚ'",
            "CAST('a' AS char(4))",
            "'A' COLLATE Latin1_General_100_CI_AI",
            "'a' COLLATE Latin1_General_100_BIN2",
            "NULL",
            new StringBuilder("a "),
            new StringBuilder("B"));
    private static final List<Object> MOMENTS = List.of(
            "'2024-03-01'",
            "'20240229'",
            "'2024-03-01 00:00:00.0005'",
            "'2024-03-01 12:00'",
            "CAST('2024-03-01' AS date)",
            "CAST('2024-02-29 23:59:59.997' AS datetime)",
            "CAST('2024-03-01 00:00:00.003' AS datetime)",
            "CAST('2024-03-01 00:00:00.0000001' AS datetime2)",
            "CAST('2024-02-29 23:59:59.9999999' AS datetime2)",
            "CAST('2024-03-01 02:00 +02:00' AS datetimeoffset)",
            "CAST('2024-03-01 00:01' AS smalldatetime)",
            "'1582-10-10'",
            "NULL",
            LocalDate.of(2024, 3, 2),
            LocalDateTime.of(2024, 3, 1, 0, 0, 0, 999_000),
            OffsetDateTime.parse("2024-02-29T19:00-05:00"));
    private static final List<Column> COLUMNS = List.of(
            new Column("i", "INT", NUMBERS, "-1", "0", "1", "2", "16777217"),
            new Column("l", "BIGINT", NUMBERS, "0", "1", "9007199254740992", "9007199254740993"),
            new Column("m", "DECIMAL(9, 2)", NUMBERS, "0.1", "1", "1.01", "1.5"),
            new Column("w", "DECIMAL(30, 5)", NUMBERS, "1.005", "12345678901234567890.12345", "0.1"),
            new Column("r", "FLOAT", NUMBERS, "0.1", "1.1", "16777216", "'-0'", "'NaN'"),
            new Column("f", "DOUBLE", NUMBERS, "0.1", "1.1", "1", "'NaN'", "'-Infinity'"),
            new Column("b", "BOOLEAN", List.of("0", "1", "2", "-1", "1.5", "'true'", "NULL", true), "true", "false"),
            new Column(
                    "s", "VARCHAR", STRINGS, "' '", "'a'", "'a '", "'A'", "e'a\\t'", "'ab'", "'b'", "'É'", "'😀'",
                    "'ｚ'"),
            new Column("d", "DATE", MOMENTS, "'2024-02-29'", "'2024-03-01'", "'2024-03-02'", "'1582-10-10'"),
            new Column(
                    "t",
                    "TIMESTAMPTZ",
                    MOMENTS,
                    "'2024-03-01'",
                    "'2024-03-01 00:00:00.000999'",
                    "'2024-03-01 00:00:00.003333'",
                    "'2024-02-29 23:59:59.999999'",
                    "'2024-02-29 23:59:59.997'"),
            new Column(
                    "n", "TIMESTAMP", MOMENTS, "'2024-03-01'", "'2024-03-01 00:00:00.0005'", "'2024-03-01 12:00:00'"));

    @AutoClose
    private static final TestServer SERVER = TestServer.start((settings, folder) -> settings.lakehouse(
                    "insensitive",
                    new Configuration.Lakehouse(
                            folder.resolve(TestServer.DATABASE).toString(), Collation.CASE_INSENSITIVE, null))
            .lakehouse(
                    "declared",
                    new Configuration.Lakehouse(
                            folder.resolve(TestServer.DATABASE).toString(), Collation.BINARY, 100, TsqlType.DATETIME)));

    private final List<Object> parameters = new ArrayList<>();
    private Random random;

    /** A comparand that is a string is SQL; any other is sent as a parameter. */
    private record Column(String name, String type, List<Object> comparands, String... values) {}

    @BeforeAll
    static void writeTables() throws SQLException {
        Random random = new Random(0);
        String[] names = COLUMNS.stream().map(Column::name).toArray(String[]::new);
        for (int id = 0; id < 24; id += 2) {
            String rows = row(id, random) + " UNION ALL " + row(id + 1, random);
            SERVER.table("by_statistics").append(rows);
            SERVER.table("by_partitions")
                    .partitionedBy(names)
                    .append(rows.replace("'-Infinity'", "2").replace("'NaN'", "3"));
        }
        try (Connection connection = SERVER.connect("sa", TestServer.PASSWORD, "declared");
                Statement statement = connection.createStatement()) {
            for (String table : List.of("by_statistics", "by_partitions")) {
                statement.execute("EXEC sys.sp_declare_types " + table
                        + ", 'i money, l decimal(18, 0), s nchar(3), n smalldatetime'");
            }
        }
    }

    private static String row(int id, Random random) {
        StringJoiner row = new StringJoiner(", ", "SELECT " + id + " AS id, ", "");
        for (Column column : COLUMNS) {
            String value = random.nextInt(5) == 0 ? "NULL" : column.values()[random.nextInt(column.values().length)];
            row.add("CAST(" + value + " AS " + column.type() + ") AS " + column.name());
        }
        return row.toString();
    }

    @ParameterizedTest
    @CsvSource({
        "1, lh_raw, by_statistics",
        "2, lh_raw, by_partitions",
        "3, insensitive, by_statistics",
        "4, insensitive, by_partitions",
        "5, declared, by_statistics",
        "6, declared, by_partitions"
    })
    void skippingLosesNoRow(long seed, String lakehouse, String table) throws SQLException {
        random = new Random(seed);
        try (Connection connection = SERVER.connect("sa", TestServer.PASSWORD, lakehouse)) {
            for (int i = 0; i < Integer.getInteger("filters", 100); i++) {
                parameters.clear();
                String condition = condition(random.nextInt(3));
                if (lakehouse.equals("declared")) {
                    // A datetime starts in 1753, and its text has at most three digits of a second.
                    condition = condition.replace("1582", "1982").replace(".0005'", ".002'");
                }
                // No file is skipped by a condition inside CASE.
                String hidden = "CASE WHEN " + condition + " THEN 1 ELSE 0 END = 1";
                assertThat(ids(connection, table, condition))
                        .as("%s with %s", condition, parameters)
                        .isEqualTo(ids(connection, table, hidden));
            }
        }
    }

    @Test
    void skippedFilesAreNotOpened() throws SQLException, IOException {
        DeltaWriter table = SERVER.table("half_gone").partitionedBy("p");
        table.append(
                "SELECT 1 AS id, 'x' AS p, 'a' AS s, DATE '2024-01-01' AS d, 1.50 AS m, TIMESTAMPTZ '2024-01-01' AS t");
        try (Stream<Path> files = Files.list(table.folder())) {
            Files.delete(files.filter(Files::isRegularFile).findAny().orElseThrow());
        }
        table.append(
                "SELECT 2 AS id, 'y' AS p, 'k' AS s, DATE '2024-06-01' AS d, 2.50 AS m, TIMESTAMPTZ '2024-06-01' AS t");
        try (Connection connection = SERVER.connect()) {
            for (String condition : List.of(
                    "id = 2",
                    "p = 'y  '",
                    "p IN ('y', 'z')",
                    "p NOT IN ('x', 'z')",
                    "NOT (id < 2 OR p IS NULL)",
                    "s > N'c'",
                    "m > 2",
                    "d BETWEEN '2024-05-01' AND '2024-07-01'",
                    "t > '2024-05-01'",
                    "t > CAST('2024-05-01' AS datetime)",
                    "d > CAST('2024-05-01 12:00' AS datetime)")) {
                assertThat(ids(connection, "half_gone", condition))
                        .as(condition)
                        .containsExactly("2");
            }
            assertThatThrownBy(() -> ids(connection, "half_gone", "CASE WHEN id = 2 THEN 1 ELSE 0 END = 1"))
                    .hasMessageContaining("does not exist");
            parameters.addAll(List.of("y", LocalDate.of(2024, 6, 1), LocalDateTime.of(2024, 5, 1, 0, 0), 2));
            assertThat(ids(connection, "half_gone", "p = ? OR d = ? OR t > ? OR id = ?"))
                    .containsExactly("2");
        }
    }

    private String condition(int depth) {
        if (depth > 0) {
            String both = condition(depth - 1) + pick(List.of(" AND ", " OR ")) + condition(depth - 1);
            return pick(List.of("(", "NOT (")) + both + ")";
        }
        Column column = pick(COLUMNS);
        String operator = pick(List.of(" = ", " <> ", " < ", " <= ", " > ", " >= "));
        String not = pick(List.of(" ", " NOT "));
        return column.name().equals("s") && random.nextInt(5) == 0
                ? "s" + not + "LIKE " + pick(List.of("'a%'", "'A'", "'a_'"))
                : switch (random.nextInt(8)) {
                    case 0 -> column.name() + " IS" + not + "NULL";
                    case 1 -> column.name() + not + "IN (" + comparand(column) + ", " + comparand(column) + ")";
                    case 2 -> column.name() + not + "BETWEEN " + comparand(column) + " AND " + comparand(column);
                    case 3 -> comparand(column) + operator + column.name();
                    default -> not + column.name() + operator + comparand(column);
                };
    }

    private String comparand(Column column) {
        Object comparand = pick(column.comparands());
        if (comparand instanceof String sql) {
            return sql;
        }
        parameters.add(comparand instanceof StringBuilder text ? text.toString() : comparand);
        return "?";
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private List<String> ids(Connection connection, String table, String condition) throws SQLException {
        try (PreparedStatement statement =
                connection.prepareStatement("SELECT id FROM " + table + " WHERE " + condition + " ORDER BY id")) {
            for (int i = 0; i < parameters.size(); i++) {
                statement.setObject(i + 1, parameters.get(i));
            }
            return ResultText.lines(statement.executeQuery()).stream().skip(1).toList();
        } catch (SQLException e) {
            throw new SQLException(condition + " with " + parameters + ": " + e.getMessage(), e);
        }
    }

    @Test
    void declaredTypesSkipFiles() throws SQLException, IOException {
        DeltaWriter table = SERVER.table("typed").partitionedBy("g");
        String row =
                "SELECT %d AS id, '%<d0000000-0000-0000-0000-00000000000a' AS g, 's%<d' AS s, %<d.50 AS m, TIMESTAMPTZ '2024-0%<d-01' AS t";
        table.append(String.format(Locale.ROOT, row, 1));
        try (Stream<Path> files = Files.list(table.folder())) {
            Files.delete(files.filter(Files::isRegularFile).findAny().orElseThrow());
        }
        table.append(String.format(Locale.ROOT, row, 6));
        try (Connection connection = SERVER.connect("sa", TestServer.PASSWORD, "declared");
                Statement statement = connection.createStatement()) {
            statement.execute("EXEC sys.sp_declare_types typed, 'id tinyint, g uniqueidentifier, s char(4), m money'");
            for (String condition : List.of(
                    "id = 6",
                    "g = '60000000-0000-0000-0000-00000000000A'",
                    "s = 's6'",
                    "m > 2",
                    "t - 0 > 0 AND t > '20240501'",
                    "t >= CAST('20240601' AS date)",
                    "t > CAST('2024-05-01 00:00:00.0000001' AS datetime2)")) {
                assertThat(ids(connection, "typed", condition)).as(condition).hasSize(1);
            }
        }
    }
}
