package io.lakeport.sync;

import static io.lakeport.sync.TestLakehouse.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakeport.delta.action.CommitInfo;
import io.lakeport.storage.LakehouseException.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TimeTravelTest {
    private TestLakehouse lh;
    private TestLog log;
    private LakehouseTable table;

    /** The files are all of today, as those of a copied table are. */
    @BeforeEach
    void open(@TempDir Path home) throws IOException {
        lh = new TestLakehouse(home);
        log = new TestLog(lh.tables.resolve("t"));
        log.commit(
                info(Map.of("timestamp", 1000)),
                TestLog.protocol(),
                TestLog.metadata(List.of("id long"), List.of(), Map.of()),
                log.add("a"));
        log.commit(info(Map.of("timestamp", 2000, "operation", "WRITE")), log.add("b"));
        log.commit(info(Map.of("timestamp", 9000, "inCommitTimestamp", 3000)), TestLog.remove("a"));
        table = lh.table("t");
    }

    @AfterEach
    void close() {
        lh.close();
    }

    @Test
    void aTimeFindsTheLastCommitAtOrBeforeIt() {
        Map.of(1000, 0L, 1999, 0L, 2000, 1L, 3000, 2L, 99_999, 2L)
                .forEach((millis, version) -> assertThat(
                                table.at(Instant.ofEpochMilli(millis)).version())
                        .isEqualTo(version));
        assertFails(Kind.NO_SUCH_VERSION, () -> table.at(Instant.ofEpochMilli(999)), "earliest commit");
        assertFails(Kind.NO_SUCH_VERSION, () -> table.at(3), "the newest is 2");
    }

    @Test
    void historyIsNewestFirst() {
        assertThat(table.history(2)).extracting(CommitInfo::version).containsExactly(2L, 1L);
        assertThat(table.history(2).get(1).detail("operation")).isEqualTo("WRITE");
    }

    @Test
    void aVacuumedVersionNamesTheOldestReadableOne() throws IOException {
        assertThat(table.oldestReadableVersion()).hasValue(0);
        Files.delete(log.folder.resolve("a"));

        assertFails(Kind.VERSION_GONE, () -> table.at(1), "VACUUM", "oldest readable version is 2");
    }

    @Test
    void aCleanedUpVersionNamesTheOldestReadableOne() throws IOException {
        log.checkpoint();
        log.commit(log.add("c"));
        Files.delete(log.logFile(0, "json"));

        assertFails(Kind.VERSION_GONE, () -> table.at(1), "clean-up", "oldest readable version is 2");
        assertThat(TestLog.paths(table.at(2))).containsExactly("b");
    }

    @Test
    void changesNeedTheFeed() {
        assertFails(Kind.NO_CHANGE_FEED, () -> table.changes(0, 2), "delta.enableChangeDataFeed");
    }

    private static Map<String, ?> info(Map<String, ?> fields) {
        return Map.of("commitInfo", fields);
    }
}
