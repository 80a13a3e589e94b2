package io.lakeport.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakeport.testing.FreeTds;
import io.lakeport.testing.ResultText;
import io.lakeport.testing.TestServer;
import java.math.BigDecimal;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The whole path, from real clients to Delta tables. */
@Timeout(300)
class ClientsTest {
    private final TestServer server = TestServer.shared();

    @ParameterizedTest
    @ValueSource(strings = {"jdbc:sqlserver://%s;databaseName=lh_raw;", "jdbc:lakeport://%s/lh_raw?"})
    void aJdbcDriverQueriesWithParametersAndIsRefusedChanges(String form) throws SQLException {
        String url = form.formatted("127.0.0.1:" + server.port()) + "trustServerCertificate=true";
        try (Connection connection = DriverManager.getConnection(url, "sa", TestServer.PASSWORD)) {
            PreparedStatement query = connection.prepareStatement(
                    "SELECT COUNT(*) AS n, ? AS word FROM stockline.sales WHERE sale_id <= ? AND sale_date >= ? AND amount > ?");
            query.setString(1, "blå😀");
            query.setObject(3, LocalDate.of(2022, 1, 1));
            query.setBigDecimal(4, new BigDecimal("0.01"));
            // The driver prepares it on the second run, and uses the handle on the third.
            for (int last = 1; last <= 3; last++) {
                query.setLong(2, last);
                assertThat(ResultText.lines(query.executeQuery())).endsWith(last + " | blå😀");
            }

            assertFails(() -> connection.createStatement().execute("DELETE FROM stockline.sales"), 24559);
            assertThat(ResultText.rows(connection, "SELECT COUNT(*) FROM stockline.sales"))
                    .containsExactly(Integer.toString(TestServer.SALES));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"7.1", "7.2", "7.3", "7.4"})
    void freeTdsQueriesAndIsRefusedChanges(String version) throws Exception {
        String output = FreeTds.run(server.port(), TestServer.PASSWORD, version, """
                USE lh_raw
                go
                UPDATE stockline.stores SET region = 'x'
                go
                SELECT store_id, store_name, N'blå' AS word FROM stockline.stores WHERE store_id = 5
                go
                """);

        assertThat(output).contains("Msg 24559", "5\tYork\tblå");
    }

    @Test
    void aCancelAfterTheFirstRowsEndsAnEndlessResult() throws SQLException {
        try (Connection connection = server.connect()) {
            Statement statement = connection.createStatement();
            ResultSet rows = statement.executeQuery(
                    "SELECT a.sale_id, b.product_id, c.product_id FROM stockline.sales a, stockline.products b, stockline.products c");
            assertThat(rows.next()).isTrue();

            statement.cancel();
            statement.close();

            assertThat(ResultText.rows(connection, "SELECT 1")).containsExactly("1");
        }
    }

    @Test
    void anErrorAtTheThreeMillionthRowArrivesAsAnError() throws SQLException {
        try (TestServer own = TestServer.start();
                Connection connection = own.connect()) {
            own.table("numbers").append("SELECT i::INTEGER AS n FROM range(1, 3200001) AS r(i)");
            ResultSet rows = connection.createStatement().executeQuery("SELECT 1 / (n - 3000000) FROM numbers");
            assertThat(rows.next()).isTrue();

            assertFails(
                    () -> {
                        while (rows.next()) {
                            rows.getInt(1);
                        }
                    },
                    8134);
            assertThat(ResultText.rows(connection, "SELECT 1")).containsExactly("1");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"live", "ready"})
    void theHealthRoutesAnswer(String route) throws Exception {
        URI uri = URI.create("http://127.0.0.1:" + server.httpPort() + "/health/" + route);

        assertThat(HttpClient.newHttpClient()
                        .send(HttpRequest.newBuilder(uri).build(), BodyHandlers.discarding())
                        .statusCode())
                .isEqualTo(200);
    }

    private static void assertFails(ThrowingCallable action, int number) {
        assertThatThrownBy(action)
                .isInstanceOfSatisfying(
                        SQLException.class, e -> assertThat(e.getErrorCode()).isEqualTo(number));
    }
}
