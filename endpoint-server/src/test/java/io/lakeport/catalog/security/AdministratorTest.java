package io.lakeport.catalog.security;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeport.catalog.state.store.StateDatabase;
import io.lakeport.catalog.state.store.StateStore;
import io.lakeport.testing.CapturedLog;
import io.lakeport.testing.Sql;
import io.lakeport.testing.TestServer;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

/** {@code LAKEPORT_SA_PASSWORD} across restarts. */
class AdministratorTest {
    private static final String EVENTS = "SELECT COUNT(*) FROM sys.audit_log WHERE detail LIKE 'LAKEPORT_SA_PASSWORD%'";

    @Test
    void theVariableActsOnlyWhenItsValueIsNew() throws SQLException {
        try (TestServer server = TestServer.start()) {
            try (Sql sa = Sql.asAdministrator(server)) {
                sa.addLogin("admin");
                sa.run(
                        "ALTER SERVER ROLE sysadmin ADD MEMBER admin; ALTER LOGIN sa WITH PASSWORD = 'chosen by an administrator'");
            }
            try (Sql admin = Sql.as("admin", server)) {
                admin.run("ALTER LOGIN sa DISABLE");
            }
            assertThat(uncaughtInWarmUp(server::restart)).isEmpty();
            Sql.refusal(18456, server::connect);
            Sql.refusal(18470, () -> server.connect("sa", "chosen by an administrator", "master"));

            server.restart(() -> {
                try (CapturedLog log = new CapturedLog();
                        StateDatabase state = StateDatabase.open(server.configuration())) {
                    new Administrator(new StateStore(state)).setUp("a way back in", shown -> {});
                    assertThat(log.text()).contains("LAKEPORT_SA_PASSWORD").doesNotContain("a way back in");
                }
            });
            // That start had the first value again.
            Sql.refusal(18456, server::connect);
            try (Sql sa = new Sql(server.connect("sa", "a way back in", "master"))) {
                assertThat(sa.rows(EVENTS)).containsExactly("2");
            }
        }
    }

    private static List<Throwable> uncaughtInWarmUp(Runnable start) {
        List<Throwable> uncaught = new CopyOnWriteArrayList<>();
        Thread.UncaughtExceptionHandler before = Thread.getDefaultUncaughtExceptionHandler();
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> {
            if (thread.getName().startsWith("warm-up")) {
                uncaught.add(failure);
            }
        });
        try {
            start.run();
        } finally {
            Thread.setDefaultUncaughtExceptionHandler(before);
        }
        return uncaught;
    }
}
