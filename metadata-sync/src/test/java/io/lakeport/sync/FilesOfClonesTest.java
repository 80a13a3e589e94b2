package io.lakeport.sync;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakeport.storage.LocalStorage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** No watcher runs here, so each look at the raw files must read the logs by itself. */
class FilesOfClonesTest {
    @TempDir
    Path home;

    private Lakehouses all;
    private String borrowed;

    @BeforeEach
    void open() throws IOException {
        Path files = Files.createDirectories(home.resolve("own/Files"));
        Files.createDirectories(home.resolve("other/Tables"));
        Files.writeString(files.resolve("raw.parquet"), "");
        Files.writeString(files.resolve("raw.csv"), "");
        borrowed =
                Files.writeString(files.resolve("borrowed.parquet"), "").toUri().toString();
        all = Lakehouses.open(
                Map.of("own", home + "/own", "other", home + "/other"),
                null,
                List.of(),
                new SyncSettings(new LocalStorage(), TestLakehouse.NO_WATCHER, Duration.ofMinutes(1)));
        assertBothAreRaw();
    }

    @AfterEach
    void close() {
        all.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"own", "other"})
    void aFileIsTheTablesFromTheCommitOn(String lakehouse) throws IOException {
        TestLog log = table(lakehouse);
        assertBothAreRaw();

        log.commit(addBorrowed());
        assertOneIsRaw();

        log.commit(TestLog.remove(borrowed));
        assertOneIsRaw();

        log.drop();
        assertBothAreRaw();
    }

    @Test
    void anEarlierVersionKeepsIt() throws IOException {
        TestLog log = table("other");
        log.commit(addBorrowed());
        log.commit(TestLog.remove(borrowed));
        assertOneIsRaw();
    }

    @Test
    void theFirstVersionKeepsItAfterItsTombstoneHasExpired() throws IOException {
        TestLog log = new TestLog(home.resolve("other/Tables/clone"));
        log.commit(TestLog.protocol(), TestLog.metadata(List.of("id long"), List.of(), Map.of()), addBorrowed());
        log.commit(removeBorrowed(1));
        log.checkpoint();
        assertOneIsRaw();
    }

    @Test
    void aTombstoneKeepsItAfterLogCleanUp() throws IOException {
        TestLog log = table("other");
        assertBothAreRaw();
        log.commit(addBorrowed());
        log.commit(removeBorrowed(System.currentTimeMillis()));
        log.commit(log.add("later.parquet"));
        log.checkpoint();
        for (int version = 0; version < log.version; version++) {
            Files.delete(log.logFile(version, "json"));
        }
        assertOneIsRaw();
    }

    @Test
    void aTableOfAnUnknownFeatureKeepsIt() throws IOException {
        table("other").commit(TestLog.protocol("ofTheFuture"), addBorrowed());
        assertOneIsRaw();
    }

    @Test
    void aDamagedLogKeepsWhatItStillNames() throws IOException {
        TestLog log = table("other");
        Files.writeString(log.logFile(3, "json"), "{\"add\": {\n" + TestLog.json(addBorrowed()) + "\n{\"add");
        Files.writeString(log.logFile(3, "checkpoint.parquet"), "half written");
        assertOneIsRaw();
    }

    @Test
    void aLinkInTheTableKeepsItsTarget() throws IOException {
        TestLog log = table("other");
        Files.createSymbolicLink(log.folder.resolve("link.parquet"), home.resolve("own/Files/borrowed.parquet"));
        log.commit(Map.of("add", TestLog.file("link.parquet", Map.of())));
        log.commit(TestLog.remove("link.parquet"));
        assertOneIsRaw();
    }

    @Test
    void whileALakehouseIsAwayOnlyTextFilesAreRead() throws IOException {
        table("other").commit(addBorrowed());
        Files.move(home.resolve("other"), home.resolve("unmounted"));

        assertThatThrownBy(() -> rawFiles("*.parquet"))
                .hasMessageContaining("may be a table's data file")
                .hasMessageNotContaining("other");
        assertThat(rawFiles("*.csv")).containsExactly("raw.csv");
    }

    private TestLog table(String lakehouse) throws IOException {
        return TestLog.create(home.resolve(lakehouse + "/Tables/clone"), "own.parquet");
    }

    private Map<String, ?> addBorrowed() {
        return Map.of("add", TestLog.file(borrowed, Map.of()));
    }

    private Map<String, ?> removeBorrowed(long millis) {
        return Map.of("remove", TestLog.file(borrowed, Map.of("deletionTimestamp", millis)));
    }

    private void assertBothAreRaw() {
        assertThat(rawFiles("*.parquet")).containsExactly("borrowed.parquet", "raw.parquet");
    }

    private void assertOneIsRaw() {
        assertThat(rawFiles("*.parquet")).containsExactly("raw.parquet");
    }

    private List<String> rawFiles(String pattern) {
        Lakehouse own = all.find("own").orElseThrow();
        return all.withoutOthers(own, own.files().find(new FilePattern(List.of(pattern)))).stream()
                .map(RawFile::name)
                .toList();
    }
}
