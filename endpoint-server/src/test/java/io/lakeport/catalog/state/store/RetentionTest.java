package io.lakeport.catalog.state.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeport.background.Supervisor;
import io.lakeport.catalog.state.CheckRun;
import io.lakeport.catalog.state.Draft;
import io.lakeport.config.Configuration;
import io.lakeport.config.Retention;
import io.lakeport.testing.Patience;
import io.lakeport.testing.Postgres;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RetentionTest {
    private static final Instant NOW = Instant.now();

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"false, 100, 2", "false, 1, 1", "true, 100, 2", "true, 1, 1"})
    void eventsAndRunsGoByTheirTimeOrTheirCount(boolean inPostgres, int count, int left) throws Exception {
        Retention.Kept kept = new Retention.Kept(Duration.ofHours(60), count);
        Configuration configuration = Configuration.builder()
                .state(inPostgres ? Postgres.shared().newDatabase() : folder.toString())
                .stateUser(Postgres.USER)
                .statePassword(() -> Postgres.PASSWORD)
                .build();
        List<String> newest = List.of("2", "1").subList(2 - left, 2);
        try (StateDatabase database = StateDatabase.open(configuration)) {
            RunLog runs = new RunLog(database, kept);
            for (int days = 4; days > 0; days--) {
                Instant time = NOW.minus(Duration.ofDays(days));
                new StateStore(database)
                        .commit(
                                Draft::newId,
                                List.of(StateFaultsTest.event(AuditEvent.Action.CHANGE, "" + days, time)));
                CheckRun run = StateFaultsTest.run("c", 5 - days, time.toEpochMilli());
                runs.claim(run);
                runs.finish(run, new RunLog.Found("" + days, 0, ""), List.of());
            }

            try (AuditLog audit = new AuditLog(database, kept, new Supervisor())) {
                Patience.until(() -> audit.newest().size() < 4);
                assertThat(audit.newest().stream().map(AuditEvent::detail)).isEqualTo(newest);
            }
            runs.forgetOld("c", NOW.toEpochMilli());
            assertThat(runs.ended("c", 9).stream().map(RunLog.Entry::sample)).hasSameElementsAs(newest);
            runs.forgetOld("c", NOW.plus(Duration.ofDays(9)).toEpochMilli());
            assertThat(runs.ended("c", 9)).extracting(RunLog.Entry::sample).containsExactly("1");
        }
    }
}
