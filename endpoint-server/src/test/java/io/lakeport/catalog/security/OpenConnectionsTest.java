package io.lakeport.catalog.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakeport.testing.CapturedLog;
import io.lakeport.testing.Sql;
import io.lakeport.testing.TestServer;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** What a change of logins and rights does to those who are connected, and what the audit log keeps of it. */
class OpenConnectionsTest {
    private static final String STORES = "SELECT COUNT(*) FROM stockline.stores";

    private static TestServer server;
    private static Sql sa;

    @BeforeAll
    static void start() throws SQLException {
        server = TestServer.start();
        sa = Sql.asAdministrator(server);
    }

    @AfterAll
    static void stop() throws SQLException {
        sa.close();
        server.close();
    }

    @Test
    void disablingOrDroppingALoginEndsItsConnections() throws Exception {
        sa.addLogin("ann");
        sa.run("GRANT SELECT TO ann");
        try (Sql idle = Sql.as("ann", server);
                Sql busy = Sql.as("ann", server)) {
            CompletableFuture<Void> waiting =
                    CompletableFuture.runAsync(() -> assertThatThrownBy(() -> busy.run("WAITFOR DELAY '01:00:00'"))
                            .isInstanceOf(SQLException.class));
            sa.run("ALTER LOGIN ann DISABLE");
            waiting.get(1, TimeUnit.MINUTES);
            Sql.refusal(18470, () -> Sql.as("ann", server));
            sa.run("ALTER LOGIN ann ENABLE");
            assertThatThrownBy(() -> idle.run("SELECT 1")).isInstanceOf(SQLException.class);
        }
        try (Sql ann = Sql.as("ann", server)) {
            sa.run("DROP LOGIN ann; CREATE LOGIN ann WITH PASSWORD = '" + TestServer.PASSWORD + "'");
            assertThatThrownBy(() -> ann.run("SELECT 1")).isInstanceOf(SQLException.class);
        }
        Sql.refusal(4060, () -> Sql.as("ann", server));
    }

    @Test
    void aRevokeReachesPreparedStatementsAndOpenTransactions() throws Exception {
        sa.addLogin("bob");
        sa.run("GRANT SELECT ON stockline.stores TO bob");
        try (Sql plain = Sql.as("bob", server);
                Sql snapshot = Sql.as("bob", server);
                PreparedStatement prepared = plain.connection().prepareStatement(STORES + " WHERE 1 = ?")) {
            prepared.setInt(1, 1);
            // The driver asks for a handle at the second run.
            for (int run = 0; run < 3; run++) {
                prepared.executeQuery().close();
            }
            snapshot.connection().setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
            snapshot.connection().setAutoCommit(false);
            snapshot.run(STORES);
            sa.run("REVOKE SELECT ON stockline.stores FROM bob");
            plain.fails(229, STORES);
            snapshot.fails(229, STORES);
            Sql.refusal(229, prepared::executeQuery);
        }
    }

    @Test
    void aTransactionCannotCommitWhatItsCallerMayNoLongerDo() throws Exception {
        sa.addLogin("cy");
        sa.run("GRANT CREATE ROLE TO cy");
        try (Sql cy = Sql.as("cy", server)) {
            cy.run("BEGIN TRAN; CREATE ROLE late");
            sa.run("REVOKE CREATE ROLE FROM cy");
            assertThatThrownBy(() -> cy.run("COMMIT")).hasMessageContaining("does not have permission");
            assertThat(sa.rows("SELECT name FROM sys.database_principals WHERE name = 'late'"))
                    .isEmpty();
        }
        try (Sql cy = Sql.as("cy", server)) {
            cy.run("BEGIN TRAN; ALTER LOGIN cy WITH PASSWORD = 'Kept-by-thief-1' OLD_PASSWORD = '" + TestServer.PASSWORD
                    + "'");
            sa.run("ALTER LOGIN cy WITH PASSWORD = 'Reset-by-admin-1'");
            assertThatThrownBy(() -> cy.run("COMMIT")).hasMessageContaining("Cannot alter the login");
        }
        server.connect("cy", "Reset-by-admin-1", "").close();
    }

    @Test
    void aCursorThatAProcedureLeftBehindStopsReadingWithTheRightToRunIt() throws Exception {
        sa.addLogin("flo");
        sa.run("CREATE PROCEDURE leaves AS DECLARE left_behind CURSOR FOR " + STORES, "GRANT EXECUTE ON leaves TO flo");
        try (Sql flo = Sql.as("flo", server)) {
            flo.run("EXEC leaves; OPEN left_behind; CLOSE left_behind");
            sa.run("REVOKE EXECUTE ON leaves FROM flo");
            flo.fails(229, "OPEN left_behind");
        }
    }

    @Test
    void guessingSlowsDownButLocksNobodyOut() throws Exception {
        assertThat(List.of(0, 2, 3, 4, 7, 1_000_000))
                .map(Throttle::waitAfter)
                .map(Duration::toMillis)
                .containsExactly(0L, 0L, 125L, 250L, 2000L, 2000L);
        sa.addLogin("di");
        for (int guess = 0; guess < 4; guess++) {
            Sql.refusal(18456, () -> server.connect("di", "a guess", ""));
        }
        Sql.as("di", server).close();
    }

    @Test
    void aGuessHoldsUpOnlyItsOwnAddress() {
        Throttle throttle = new Throttle();
        assertThat(throttle.attempt(
                        "di",
                        "192.0.2.1",
                        () -> CompletableFuture.supplyAsync(() -> throttle.attempt("di", "192.0.2.2", () -> true))
                                .orTimeout(1, TimeUnit.MINUTES)
                                .join()))
                .isTrue();
    }

    @Test
    void theAuditLogHasLoginsRefusalsReadsAndChangesButNoPassword() throws Exception {
        String secret = "Hush-hush-77";
        StringBuilder shown = new StringBuilder();
        try (CapturedLog log = new CapturedLog()) {
            sa.run("CREATE LOGIN ed WITH PASSWORD = '" + secret
                    + "'; CREATE USER ed; GRANT SELECT ON stockline.stores TO ed");
            for (String mistake : List.of(
                    "CREATE LOGIN ed WITH PASSWORD = '#'",
                    "CREATE LOGIN x WITH PASSWORD '#'",
                    "CREATE LOGIN x WITH PASSWORD = '#",
                    "CREATE LOGIN x WITH PASSWORD = \"#\"",
                    "CREATE LOGIN x WITH PASSWORD = #",
                    "CREATE LOGIN x WITH PASWORD = '#'",
                    "ALTER LOGIN ed WITH PASWORD = '#'",
                    "ALTER USER ed WITH PWD = '#'",
                    "CREATE USER x WITH PASWORD = '#'",
                    "ALTER LOGIN ed WITH PASSWORD = '#' OLD_PASSWORD = '#x'",
                    "ALTER LOGIN ed WITH OLD_PASSWORD = '#'",
                    "EXEC('ALTER USER ed WITH PASSWORD = ''#'' HASHED')",
                    "EXEC sp_addlogin 'x', '#'")) {
                assertThatThrownBy(() -> sa.run(mistake.replace("#", secret)), mistake)
                        .satisfies(e -> shown.append(e.getMessage()));
            }
            shown.append(Sql.refusal(18456, () -> server.connect("ed", secret + "x", ""))
                    .getMessage());
            Sql.refusal(18456, () -> server.connect(secret, "typed in the wrong box", ""));
            try (Sql ed = new Sql(server.connect("ed", secret, TestServer.DATABASE))) {
                ed.run(STORES);
                ed.fails(229, "SELECT * FROM stockline.sales");
                ed.run("BEGIN TRY SELECT * FROM stockline.products END TRY BEGIN CATCH END CATCH");
                assertThat(ed.rows("SELECT * FROM sys.audit_log")).isEmpty();
            }
            shown.append(log.text());
        }
        assertThat(
                        String.join(
                                "\n",
                                sa.rows(
                                        "SELECT action, detail FROM sys.audit_log WHERE login_name = 'ed' ORDER BY event_time")))
                .containsPattern(
                        "(?s)LOGIN_FAILED .*LOGIN .*READ \\| lh_raw.stockline.stores.*REFUSED .*'sales'.*REFUSED .*'products'");
        assertThat(sa.rows("SELECT detail FROM sys.audit_log WHERE action = 'CHANGE' AND login_name = 'sa'"))
                .contains("CREATE LOGIN ed", "GRANT SELECT ON object stockline.stores TO ed");
        assertThat(shown.append(sa.rows("SELECT * FROM sys.audit_log")))
                .contains("Capturing")
                .doesNotContain("Hush");
    }
}
