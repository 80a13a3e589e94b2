package io.lakeport.wire.tds;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.microsoft.sqlserver.jdbc.SQLServerDataSource;
import com.microsoft.sqlserver.jdbc.SqlAuthenticationToken;
import io.lakeport.session.api.Login;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LoginTest {
    @TempDir
    static Path state;

    private final FakeEndpoint endpoint = new FakeEndpoint(state);

    @AfterEach
    void stop() {
        endpoint.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "encrypt=true;trustServerCertificate=true",
                "encrypt=false",
                "encrypt=strict;serverCertificate=FILE",
                "trustServerCertificate=true;packetSize=32767",
                "encrypt=false;packetSize=512"
            })
    void signsInAndQueries(String properties) throws Exception {
        Path file = Files.writeString(state.resolve("exported.pem"), endpoint.certificate.publicPem());
        try (Connection connection = endpoint.connect(
                properties.replace("FILE", file.toString()) + ";databaseName=lake;applicationName=report")) {
            assertQueries(connection);
            assertThat(connection.getMetaData().getDatabaseProductVersion()).isEqualTo("12.00.2000");
            assertThat(connection.getCatalog()).isEqualTo("lake");
        }
        Login login = endpoint.logins.get(0);
        assertThat(List.of(login.database(), login.application(), login.address()))
                .containsExactly("lake", "report", "127.0.0.1");
        assertThat(endpoint.closedSessions.tryAcquire(30, TimeUnit.SECONDS)).isTrue();
    }

    @Test
    void refusesAWrongPassword() {
        assertThatThrownBy(() -> DriverManager.getConnection(endpoint.url() + "encrypt=false", "sa", "wrong"))
                .isInstanceOfSatisfying(
                        SQLException.class, e -> assertThat(e.getErrorCode()).isEqualTo(18456));
    }

    @Test
    void insistsOnEncryptionWhereItMust() throws SQLException {
        endpoint.mustEncrypt = true;

        assertThatThrownBy(endpoint::connectWithJtds).hasMessageContaining("requires encryption");
        assertThat(endpoint.logins).isEmpty();
        try (Connection upgraded = endpoint.connect("encrypt=false;trustServerCertificate=true")) {
            assertQueries(upgraded);
        }
    }

    @Test
    void tellsAWindowsSignInWhatToChoose() {
        assertThatThrownBy(() -> endpoint.connect("encrypt=false;integratedSecurity=true;authenticationScheme=NTLM"))
                .hasMessageContaining("SQL Server Authentication");
    }

    @Test
    void takesAnAccessTokenInTheLogin() throws SQLException {
        SQLServerDataSource source = new SQLServerDataSource();
        source.setURL(endpoint.url() + "trustServerCertificate=true");
        source.setAccessToken("t".repeat(6000));
        try (Connection connection = source.getConnection()) {
            assertQueries(connection);
        }
        assertThat(endpoint.logins.get(0).credentials()).isEqualTo(new Login.AccessToken("t".repeat(6000)));
    }

    @Test
    void tellsTheClientWhereToGetAToken() throws SQLException {
        List<String> told = new ArrayList<>();
        SQLServerDataSource source = new SQLServerDataSource();
        source.setURL(endpoint.url() + "trustServerCertificate=true");
        source.setAccessTokenCallback((resource, authority) -> {
            told.addAll(List.of(resource, authority));
            return new SqlAuthenticationToken("fetched", Long.MAX_VALUE);
        });
        try (Connection connection = source.getConnection()) {
            assertQueries(connection);
        }
        assertThat(told).containsExactly("urn:lakeport", "https://127.0.0.1/tenant");
        assertThat(endpoint.logins.get(0).credentials()).isEqualTo(new Login.AccessToken("fetched"));
    }

    private static void assertQueries(Connection connection) throws SQLException {
        ResultSet rows = connection.createStatement().executeQuery("one");
        assertThat(rows.next()).isTrue();
        assertThat(rows.getInt(1)).isEqualTo(1);
    }
}
