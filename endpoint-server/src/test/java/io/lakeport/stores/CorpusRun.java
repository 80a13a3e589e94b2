package io.lakeport.stores;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeport.storage.cloud.StoreSettings;
import io.lakeport.testing.TestServer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Serves a corpus of Delta tables from each store to the outside checks that lie beside it. The name keeps it out of
 * ordinary runs; docs/testing.md has the command.
 */
class CorpusRun {
    private static final String CHECK = """
            import sys
            import client, delta_cases
            connection = client.Bridge().connect(sys.argv[1], user="sa", password=sys.argv[2], databaseName="corpus")
            for name, failure in delta_cases.check(connection, sys.argv[3]):
                print(f"FAIL {name}: {failure!r}"[:500] if failure else f"PASS {name}")
            """;

    @ParameterizedTest
    @EnumSource
    void everyTableGivesItsExpectedAnswer(Emulator store) throws Exception {
        Path corpus = Path.of("..").resolve(System.getProperty("corpus")).toRealPath();
        store.start();
        store.upload(corpus.resolve("Tables"), "corpus/Tables");
        StoreSettings storage = StoredLakehouse.read(store.settings(store.port(), Emulator.SECRET));
        try (TestServer server = TestServer.start((builder, home) ->
                builder.storage(storage).lakehouse("corpus", store.url(Emulator.BUCKET, "corpus")))) {
            ProcessBuilder checks = new ProcessBuilder(
                            "python3",
                            "-B",
                            "-c",
                            CHECK,
                            server.url(),
                            TestServer.PASSWORD,
                            corpus.resolve("expected").toString())
                    .directory(corpus.resolveSibling("acceptance").toFile())
                    .redirectErrorStream(true);
            Process process = checks.start();
            List<String> lines =
                    process.inputReader(StandardCharsets.UTF_8).lines().toList();
            assertThat(process.waitFor()).as(String.join("\n", lines)).isZero();

            List<String> failures =
                    lines.stream().filter(line -> line.startsWith("FAIL ")).toList();
            long passed =
                    lines.stream().filter(line -> line.startsWith("PASS ")).count();
            System.out.println(store + ": " + passed + " passed, " + failures.size() + " failed");
            assertThat(passed).isPositive();
            assertThat(failures).isEmpty();
        }
    }
}
