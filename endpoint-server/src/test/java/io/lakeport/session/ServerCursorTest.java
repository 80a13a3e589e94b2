package io.lakeport.session;

import static io.lakeport.testing.Sql.refusal;
import static java.sql.ResultSet.CONCUR_READ_ONLY;
import static java.sql.ResultSet.CONCUR_UPDATABLE;
import static java.sql.ResultSet.TYPE_SCROLL_INSENSITIVE;
import static java.sql.ResultSet.TYPE_SCROLL_SENSITIVE;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakeport.testing.ResultText;
import io.lakeport.testing.TestServer;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Server cursors, as JDBC drivers use them. The expected positions are those of {@link ResultSet}'s contract. */
class ServerCursorTest {
    private static final String MICROSOFT = "jdbc:sqlserver://%s;databaseName=lh_raw;trustServerCertificate=true";
    private static final String JTDS = "jdbc:jtds:sqlserver://%s/lh_raw";

    @ParameterizedTest
    @ValueSource(strings = {MICROSOFT, JTDS})
    void aRandomWalkStandsWhereItShould(String url) throws SQLException {
        try (Connection connection = connect(url)) {
            PreparedStatement query = connection.prepareStatement(
                    "SELECT sale_id, N'å' + STR(sale_id) FROM stockline.sales WHERE sale_id <= ? ORDER BY sale_id",
                    TYPE_SCROLL_INSENSITIVE,
                    CONCUR_READ_ONLY);
            query.setFetchSize(4);
            Random random = new Random(6);
            for (int size : new int[] {23, 3, 0}) {
                query.setInt(1, size);
                try (ResultSet rows = query.executeQuery()) {
                    assertThat(rows.getMetaData().getColumnCount()).isEqualTo(2);
                    walk(rows, size, random);
                }
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {MICROSOFT + ";selectMethod=cursor", JTDS + ";useCursors=true"})
    void aLargeResultKeepsItsOrderWhileOtherQueriesRun(String url) throws SQLException {
        try (Connection connection = connect(url)) {
            Statement statement = connection.createStatement();
            statement.setFetchSize(30_000);
            ResultSet rows = statement.executeQuery("SELECT value FROM GENERATE_SERIES(1, 300000) ORDER BY value DESC");
            int expected = 300_000;
            while (rows.next() && rows.getInt(1) == expected) {
                if (--expected % 100_000 == 0) {
                    assertThat(ResultText.rows(connection, "SELECT 1")).containsExactly("1");
                }
            }
            assertThat(expected).isZero();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {MICROSOFT, JTDS})
    void whatIsNoSingleQueryRunsWithoutACursor(String url) throws SQLException {
        try (Connection connection = connect(url)) {
            PreparedStatement batch = connection.prepareStatement(
                    "DECLARE @n int = ?; SELECT value FROM GENERATE_SERIES(1, @n) ORDER BY value",
                    TYPE_SCROLL_INSENSITIVE,
                    CONCUR_READ_ONLY);
            for (int size = 2; size <= 4; size++) {
                batch.setInt(1, size);
                assertThat(ResultText.lines(batch.executeQuery()))
                        .hasSize(1 + size)
                        .endsWith(Integer.toString(size));
            }
        }
    }

    @Test
    void anUpdatableCursorIsDowngradedWithAWarning() throws SQLException {
        try (Connection connection = connect(MICROSOFT)) {
            Statement statement = connection.createStatement(TYPE_SCROLL_SENSITIVE, CONCUR_UPDATABLE);
            statement.setMaxRows(5);
            ResultSet rows = statement.executeQuery("SELECT store_name FROM stockline.stores ORDER BY store_id");

            assertThat(statement.getWarnings().getErrorCode()).isEqualTo(16956);
            assertThat(rows.last()).isTrue();
            assertThat(rows.getString(1)).isEqualTo("York");
            refusal(24559, rows::deleteRow);
            refusal(8134, () -> statement.executeQuery("SELECT 1 / (store_id - 3) FROM stockline.stores"));
            assertThat(ResultText.rows(connection, "SELECT 1")).containsExactly("1");
        }
    }

    private static void walk(ResultSet rows, int size, Random random) throws SQLException {
        int position = 0;
        for (int step = 0; step < 3 * size + 6; step++) {
            boolean isOnRow = position >= 1 && position <= size;
            int by = random.nextInt(13) - 6;
            int move = random.nextInt(isOnRow ? 9 : 7);
            int from = position;
            switch (move) {
                case 0, 1 -> position = moved(rows.next(), position + 1, size);
                case 2, 3 -> position = moved(rows.previous(), position - 1, size);
                case 4 -> position = moved(rows.absolute(by * 4), by < 0 ? size + 1 + by * 4 : by * 4, size);
                case 5 -> position = by < 0 ? moved(rows.first(), 1, size) : moved(rows.last(), size, size);
                case 6 -> {
                    rows.afterLast();
                    position = size + 1;
                }
                default -> position = moved(rows.relative(by), position + by, size);
            }
            if (position >= 1 && position <= size) {
                assertThat(rows.getInt(1))
                        .as("move %d by %d from %d", move, by, from)
                        .isEqualTo(position);
            }
        }
    }

    private static int moved(boolean found, int wanted, int size) {
        assertThat(found).as("row %d of %d", wanted, size).isEqualTo(wanted >= 1 && wanted <= size);
        return Math.max(0, Math.min(wanted, size + 1));
    }

    private static Connection connect(String url) throws SQLException {
        return DriverManager.getConnection(
                url.formatted("127.0.0.1:" + TestServer.shared().port()), "sa", TestServer.PASSWORD);
    }
}
