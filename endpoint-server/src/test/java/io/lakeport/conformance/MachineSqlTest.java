package io.lakeport.conformance;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.lakeport.testing.ResultText;
import io.lakeport.testing.TestServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Very long and very deep queries give their answer or, past a limit of {@code docs/limits.md}, its error. */
@Tag("long")
class MachineSqlTest {
    private static final int TOO_DEEP = 191;
    private static final int TOO_COMPLEX = 8623;

    private static TestServer server;
    private static Connection connection;

    @BeforeAll
    static void start() throws SQLException {
        server = TestServer.start();
        server.table("t").append("""
                SELECT i::INTEGER i, s FROM (VALUES (1, 'x1'), (2, 'x3 '), (3, NULL), (-1, NULL), (NULL, 'x5'), (NULL, 'y')) v(i, s)""");
        server.table("one").append("SELECT 1::INTEGER i");
        connection = server.connect();
    }

    @AfterAll
    static void stop() throws SQLException {
        connection.close();
        server.close();
    }

    static Stream<Arguments> longLists() {
        String values = list(100_000, ",", Integer::toString);
        String pairs = list(10_000, " OR ", n -> "(i = " + n + " AND s = 'x" + n + "')");
        return Stream.of(
                arguments(
                        "UNION ALL",
                        "SELECT SUM(n) FROM (" + list(10_000, " UNION ALL ", n -> "SELECT " + n + " n") + ") u",
                        "49995000"),
                arguments("IN", truth("i IN (" + values + ")"), "3 | 1"),
                arguments("IN with NULL", truth("i IN (" + values + ", NULL, NULL)"), "3 | 0"),
                arguments("IN of strings", truth("s IN (" + list(100_000, ",", n -> "'x" + n + "'") + ")"), "3 | 1"),
                arguments("equalities", truth(list(10_000, " OR ", n -> "i = " + n)), "3 | 1"),
                arguments("reversed equalities", truth(list(10_000, " OR ", n -> n + " = i + 1")), "4 | 0"),
                // (3, NULL) and (NULL, 'x5') might match; (-1, NULL) and (NULL, 'y') cannot.
                arguments("pairs", truth(pairs), "1 | 3"),
                arguments("pairs with NULL", truth(pairs + " OR (i = 2 AND s = NULL)"), "1 | 1"),
                arguments("inequalities", truth(list(2000, " AND ", n -> "i <> " + n)), "1 | 3"),
                arguments(
                        "IN in an outer join",
                        "SELECT COUNT(*) FROM t FULL JOIN one ON t.i - one.i IN (" + values + ")",
                        "6"));
    }

    static Stream<Arguments> deepNesting() {
        return Stream.of(
                arguments("parentheses", nest(990, "(", "1", ")", "SELECT %s"), "1"),
                arguments("sum", "SELECT i" + " + i".repeat(990) + " FROM one", "991"),
                arguments("CASE", nest(990, "CASE WHEN i = 0 THEN 0 ELSE ", "7", " END", "SELECT %s FROM one"), "7"),
                arguments("casts", nest(495, "CAST(CAST(", "i", " AS varchar(9)) AS int)", "SELECT %s FROM one"), "1"),
                arguments(
                        "derived tables", nest(198, "SELECT i + 1 i FROM (", "SELECT i FROM one", ") d", "%s"), "199"),
                arguments("sub-queries", nest(198, "SELECT i FROM one WHERE i IN (", "SELECT 1", ")", "%s"), "1"),
                arguments(
                        "correlated columns",
                        "SELECT " + list(60, " + ", n -> "(SELECT COUNT(*) FROM t WHERE i = o.i + " + n + ")")
                                + " FROM one o",
                        "3"),
                arguments(
                        "APPLY",
                        "SELECT a100.i FROM one a0 "
                                + list(100, " ", n -> "CROSS APPLY (SELECT a" + n + ".i + 1 i) a" + (n + 1)),
                        "101"),
                arguments("joins", joins(64), "1"),
                arguments("common tables", chain(190, "SELECT i + 1 i FROM %s"), "191"),
                arguments("doubling", chain(7, "SELECT a.i + b.i i FROM %1$s a, %1$s b"), "128"));
    }

    static Stream<Arguments> pastTheLimits() {
        return Stream.of(
                arguments("parentheses", nest(100_000, "(", "1", ")", "SELECT %s"), TOO_DEEP),
                arguments("sum", "SELECT 1" + " + 1".repeat(100_000), TOO_DEEP),
                arguments("NOT", "SELECT 1 WHERE " + "NOT ".repeat(100_000) + "1 = 1", TOO_DEEP),
                arguments("blocks", nest(100_000, "BEGIN ", "SELECT 1", " END", "%s"), TOO_DEEP),
                arguments(
                        "derived tables", nest(201, "SELECT i FROM (", "SELECT i FROM one", ") d", "%s"), TOO_COMPLEX),
                arguments(
                        "more derived tables",
                        nest(700, "SELECT i FROM (", "SELECT i FROM one", ") d", "%s"),
                        TOO_DEEP),
                arguments("common tables", chain(1000, "SELECT i FROM %s"), TOO_COMPLEX),
                arguments(
                        "sums in sub-queries",
                        chain(20, "SELECT (SELECT i FROM %s)" + " + 1".repeat(900) + " i"),
                        TOO_COMPLEX),
                arguments("doubling", chain(40, "SELECT i FROM %1$s UNION ALL SELECT i FROM %1$s"), TOO_COMPLEX),
                arguments("reads", chain(12, "SELECT i FROM %1$s UNION ALL SELECT i FROM %1$s"), TOO_COMPLEX),
                arguments("NULLIF", nest(40, "NULLIF(", "i", ", 0)", "SELECT %s FROM one"), TOO_COMPLEX),
                arguments("sub-queries", "SELECT " + list(300, ", ", n -> "(SELECT i FROM one)"), TOO_COMPLEX),
                arguments("parts", truth("i IN (" + list(50_000, ",", n -> "i + " + n) + ")"), TOO_COMPLEX),
                arguments("joins", joins(129), TOO_COMPLEX),
                arguments("branches", list(1001, " UNION ALL ", n -> "SELECT i FROM one"), TOO_COMPLEX));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource({"longLists", "deepNesting"})
    void answers(String shape, String sql, String row) throws SQLException {
        assertThat(ResultText.rows(connection, sql)).containsExactly(row);
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("pastTheLimits")
    void refuses(String shape, String sql, int error) throws SQLException {
        assertThatThrownBy(() -> ResultText.rows(connection, sql))
                .isInstanceOfSatisfying(
                        SQLException.class, e -> assertThat(e.getErrorCode()).isEqualTo(error));
        assertThat(ResultText.rows(connection, "SELECT 1")).containsExactly("1");
    }

    @Test
    void aLongQueryThatNeverEndsCanBeCancelled() throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.setQueryTimeout(1);
            String sql = "WITH r(i) AS (SELECT 1 UNION ALL SELECT i FROM r) SELECT "
                    + list(1000, ", ", n -> "MAX(i + " + n + ")") + " FROM r OPTION (MAXRECURSION 0)";
            assertThatThrownBy(() -> statement.execute(sql)).isInstanceOf(SQLTimeoutException.class);
        }
        assertThat(ResultText.rows(connection, "SELECT 1")).containsExactly("1");
    }

    /** Counts the rows for which a condition is true, and those for which it is false. */
    private static String truth(String condition) {
        return "SELECT (SELECT COUNT(*) FROM t WHERE " + condition + "), (SELECT COUNT(*) FROM t WHERE NOT ("
                + condition + "))";
    }

    private static String joins(int tables) {
        return "SELECT COUNT(*) FROM one a0 "
                + list(tables - 1, " ", n -> "JOIN one a" + (n + 1) + " ON a" + (n + 1) + ".i = a" + n + ".i");
    }

    private static String chain(int length, String step) {
        return "WITH c0 AS (SELECT i FROM one)"
                + list(length, "", n -> ", c" + (n + 1) + " AS (" + step.formatted("c" + n) + ")")
                + " SELECT i FROM c" + length;
    }

    private static String nest(int depth, String before, String core, String after, String statement) {
        return statement.formatted(before.repeat(depth) + core + after.repeat(depth));
    }

    private static String list(int size, String separator, IntFunction<String> item) {
        return IntStream.range(0, size).mapToObj(item).collect(joining(separator));
    }
}
