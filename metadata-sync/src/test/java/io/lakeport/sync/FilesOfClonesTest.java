package io.lakeport.sync;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeport.storage.LocalStorage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FilesOfClonesTest {
    @TempDir
    Path home;

    @Test
    void aClonesFileIsNoRawFileEvenIfNobodyHasReadItsLog() throws IOException {
        Path files = Files.createDirectories(home.resolve("own/Files"));
        Files.writeString(files.resolve("raw.parquet"), "");
        cloneOf(files.resolve("ours.parquet"), "own");
        cloneOf(files.resolve("theirs.parquet"), "other");
        Path gone = Files.createDirectory(home.resolve("gone"));
        try (Lakehouses all = Lakehouses.open(
                Map.of("own", home + "/own", "other", home + "/other", "gone", gone.toString()),
                null,
                List.of(),
                new SyncSettings(new LocalStorage(), TestLakehouse.NO_WATCHER, Duration.ofMinutes(1)))) {
            Files.delete(gone);
            Lakehouse own = all.find("own").orElseThrow();
            List<RawFile> found = own.files().find(new FilePattern(List.of("*.parquet")));
            assertThat(found).hasSize(3);
            assertThat(all.withoutOthers(own, found)).map(RawFile::name).containsExactly("raw.parquet");
        }
    }

    private void cloneOf(Path file, String lakehouse) throws IOException {
        Files.writeString(file, "");
        TestLog.create(home.resolve(lakehouse + "/Tables/clone"), "own.parquet")
                .commit(Map.of("add", TestLog.file(file.toUri().toString(), Map.of())));
    }
}
