package io.lakeport.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.lakeport.config.Configuration;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Runs each {@link Script} under {@code src/test/resources/sql}. {@code -Dscripts=REGEX} picks them by path. */
public class ScriptsTest {
    private static final Path ROOT = Path.of("src/test/resources/sql");

    @TestFactory
    Stream<DynamicTest> scripts() throws IOException {
        Pattern wanted = Pattern.compile(System.getProperty("scripts", ""));
        try (Stream<Path> paths = Files.walk(ROOT)) {
            List<String> names = paths.map(path -> ROOT.relativize(path).toString())
                    .filter(name ->
                            name.endsWith(".test") && wanted.matcher(name).find())
                    .sorted()
                    .toList();
            assertThat(names).as("scripts that match").isNotEmpty();
            return names.stream().map(name -> dynamicTest(name, () -> run(name)));
        }
    }

    @Test
    void theRunnerNoticesEachKindOfMistake() throws SQLException {
        List<String> wrongSteps = List.of(
                "query\nSELECT 1 AS a\n----\na int\n2",
                "query\nSELECT 1 AS a\n----\na bigint\n1",
                "query\nSELECT 'x ' AS a\n----\na varchar(2)\nx",
                "statement\nSELECT FROM",
                "error 208\nSELECT 1",
                "error 208 other words\nSELECT * FROM missing",
                "expressions\n«1» + 1 => int 3",
                "connect sa wrong",
                "qeury\nSELECT 1");
        Script script = Script.parse(String.join("\n\n", wrongSteps).lines().toList());

        assertThat(ScriptRunner.failures(script, TestServer.shared())).hasSameSizeAs(wrongSteps);
    }

    private static void run(String name) throws IOException, SQLException {
        Script script = read(name);
        try (TestServer own = script.changesServer() ? TestServer.start(script::link) : null) {
            check(name, script, own == null ? TestServer.shared() : own);
        }
    }

    /** Runs a script on a server of its own, which has further settings. */
    public static void run(String name, BiConsumer<Configuration.Builder, Path> settings)
            throws IOException, SQLException {
        Script script = read(name);
        try (TestServer own = TestServer.start(settings.andThen(script::link))) {
            check(name, script, own);
        }
    }

    private static Script read(String name) throws IOException {
        return Script.parse(Files.readAllLines(ROOT.resolve(name)));
    }

    private static void check(String name, Script script, TestServer server) throws SQLException {
        List<String> failures = ScriptRunner.failures(script, server);
        if (!failures.isEmpty()) {
            fail(name + "\n\n" + String.join("\n\n", failures));
        }
    }
}
