package io.lakeport.catalog.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.lakeport.config.Configuration;
import io.lakeport.testing.Program;
import io.lakeport.testing.ServerProcess;
import io.lakeport.testing.Sql;
import io.lakeport.testing.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Kills a server in the middle of a stream of definitions. {@code -Dlakeport.crashes=50} sets how often. */
@Tag("long")
class CrashTest {
    private static final int CRASHES = Integer.getInteger("lakeport.crashes", 2);
    private static final String FACTS = """
            SELECT CONCAT('view ', name) FROM sys.views WHERE schema_id = SCHEMA_ID('dbo')
            UNION ALL SELECT CONCAT('role ', name) FROM sys.database_principals WHERE name LIKE 'r[0-9]%'
            UNION ALL SELECT CONCAT(permission_name, ' ', OBJECT_NAME(major_id), ' ', USER_NAME(grantee_principal_id))
                      FROM sys.database_permissions WHERE class = 1""";

    @TempDir
    Path folder;

    /** One batch, and the facts that it adds and removes, all or none. */
    private record Step(String sql, List<String> added, List<String> removed) {
        static Step number(int number) {
            Step step = switch (number % 4) {
                case 0 -> new Step("CREATE VIEW a# AS SELECT # AS n", List.of("view a#"), List.of());
                case 1 ->
                    new Step(
                            "BEGIN TRAN; CREATE ROLE r#; EXEC('CREATE VIEW b# AS SELECT n FROM a#'); GRANT SELECT ON b# TO r#; COMMIT",
                            List.of("role r#", "view b#", "SELECT b# r#"),
                            List.of());
                case 2 ->
                    new Step("GRANT SELECT, ALTER ON a# TO r#", List.of("SELECT a# r#", "ALTER a# r#"), List.of());
                default ->
                    number % 40 == 3
                            ? new Step("BEGIN TRAN; DROP VIEW b#, a#; ROLLBACK", List.of(), List.of())
                            : new Step(
                                    "BEGIN TRAN; DROP VIEW b#, a#; DROP ROLE r#; COMMIT",
                                    List.of(),
                                    List.of(
                                            "view a#",
                                            "view b#",
                                            "role r#",
                                            "SELECT b# r#",
                                            "SELECT a# r#",
                                            "ALTER a# r#"));
            };
            String suffix = String.valueOf(number / 4);
            return new Step(
                    step.sql.replace("#", suffix),
                    step.added.stream().map(fact -> fact.replace("#", suffix)).toList(),
                    step.removed.stream().map(fact -> fact.replace("#", suffix)).toList());
        }

        Set<String> after(Set<String> before) {
            Set<String> facts = new TreeSet<>(before);
            facts.addAll(added);
            removed.forEach(facts::remove);
            return facts;
        }
    }

    @Test
    void losesNothingAcknowledgedAndLeavesNothingHalfDone() throws Exception {
        Files.createDirectories(folder.resolve("lake/Tables"));
        Random random = new Random(9);
        Set<String> acknowledged = Set.of();
        int next = 0;
        int landedUnacknowledged = 0;
        for (int crashes = 0; crashes <= CRASHES; crashes++) {
            ServerProcess server = start();
            try (Sql sa = server.connect(TestServer.PASSWORD)) {
                Set<String> found = new TreeSet<>(sa.rows(FACTS));
                if (!found.equals(acknowledged)) {
                    // The step that was under way may have been stored, but only as a whole.
                    acknowledged = Step.number(next++).after(acknowledged);
                    assertThat(found).as("after crash " + crashes).isEqualTo(acknowledged);
                    landedUnacknowledged++;
                }
                for (int first = next; crashes < CRASHES; next++) {
                    if (next == first + 8) {
                        CompletableFuture.delayedExecutor(random.nextInt(400_000), TimeUnit.MICROSECONDS)
                                .execute(server::close);
                    }
                    if (!isAcknowledged(sa, Step.number(next))) {
                        assertThat(next).isGreaterThanOrEqualTo(first + 8);
                        break;
                    }
                    acknowledged = Step.number(next).after(acknowledged);
                }
            } finally {
                server.close();
            }
        }
        System.out.println(CRASHES + " crashes in " + next + " steps; " + landedUnacknowledged
                + " fell between a commit and its answer");
    }

    private static boolean isAcknowledged(Sql sa, Step step) throws SQLException {
        try {
            sa.run(step.sql());
            return true;
        } catch (SQLException e) {
            if (e.getErrorCode() != 0) {
                throw e;
            }
            return false;
        }
    }

    /** No file of the server's can grow past the limit, which SQLite meets as it would a full disk. */
    @Test
    @EnabledOnOs(OS.LINUX)
    void aFullDiskLosesNothing() throws Exception {
        Files.createDirectories(folder.resolve("lake/Tables"));
        Set<String> acknowledged = Set.of();
        int next = 0;
        try (ServerProcess server = start();
                Sql sa = server.connect(TestServer.PASSWORD)) {
            for (int round = 0; round < 2; round++) {
                limitFiles(server, Files.size(folder.resolve("state/state.db-wal")) + 150_000);
                SQLException full;
                do {
                    Step step = Step.number(next);
                    full = catchThrowableOfType(SQLException.class, () -> sa.run(step.sql()));
                    if (full == null) {
                        acknowledged = step.after(acknowledged);
                        assertThat(++next).isLessThan(200);
                    }
                } while (full == null);
                assertThat(full.getErrorCode()).as(full.getMessage()).isEqualTo(9001);
                try (Sql other = server.connect(TestServer.PASSWORD)) {
                    assertThat(new TreeSet<>(other.rows(FACTS))).isEqualTo(acknowledged);
                }
            }
        }
        try (ServerProcess server = start();
                Sql sa = server.connect(TestServer.PASSWORD)) {
            assertThat(new TreeSet<>(sa.rows(FACTS))).isNotEmpty().isEqualTo(acknowledged);
            sa.run(Step.number(next).sql());
        }
    }

    private static void limitFiles(ServerProcess server, long bytes) throws Exception {
        Program set = Program.run(List.of("prlimit", "--pid=" + server.pid(), "--fsize=" + bytes + ":"), Map.of(), "");
        assertThat(set.status()).as(set.output()).isZero();
    }

    private ServerProcess start() throws IOException {
        return new ServerProcess(
                folder,
                folder.resolve("lake"),
                folder.resolve("state").toString(),
                Map.of(Configuration.SA_PASSWORD_VARIABLE, TestServer.PASSWORD));
    }
}
