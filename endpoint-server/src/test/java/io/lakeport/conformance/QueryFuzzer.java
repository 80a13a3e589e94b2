package io.lakeport.conformance;

import com.code_intelligence.jazzer.api.FuzzedDataProvider;
import io.lakeport.testing.ResultText;
import io.lakeport.testing.TestServer;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.syntax.Parser;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The target of the coverage-guided run, which {@code docs/testing.md} describes. Jazzer's bytes are either text for
 * the parser alone, or the choices of a {@link QueryGrammar}, whose query a server then binds and sometimes runs.
 */
public final class QueryFuzzer {
    private static final int FUEL = 40;
    private static final Pattern STEP = Pattern.compile("(?m)^(?:query|statement|error).*\\n(.+)");

    private static TestServer server;
    private static Connection connection;

    private QueryFuzzer() {}

    public static void fuzzerInitialize() throws IOException, SQLException, URISyntaxException {
        writeSeeds();
        server = TestServer.start();
        server.table("g").append(QueryGrammar.TABLE);
        connection = server.connect();
    }

    public static void fuzzerTearDown() {
        server.close();
    }

    public static void fuzzerTestOneInput(FuzzedDataProvider data) {
        int mode = data.consumeInt(0, 15);
        if (mode < 8) {
            parse(data.consumeRemainingAsString());
            return;
        }
        QueryGrammar grammar = new QueryGrammar(bound -> data.consumeInt(0, bound - 1), FUEL);
        String batch = mode % 2 == 0 ? grammar.batch() : grammar.damaged(grammar.batch());
        try {
            ResultText.results(connection, "SET FMTONLY " + (mode < 14 ? "ON; " : "OFF; ") + batch);
        } catch (SQLException e) {
            if (GrammarTest.isOurFault(e)) {
                throw new AssertionError(batch, e);
            }
        }
    }

    /** Into the corpus, which is the working folder: the script tests' SQL, and long runs of choices. */
    private static void writeSeeds() throws IOException, URISyntaxException {
        List<byte[]> seeds = new ArrayList<>();
        try (Stream<Path> files =
                Files.walk(Path.of(QueryFuzzer.class.getResource("/sql").toURI()))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                // Jazzer takes numbers from the end of its input, so the last byte is the mode.
                STEP.matcher(Files.readString(file))
                        .results()
                        .forEach(step -> seeds.add((step.group(1) + "\0").getBytes(StandardCharsets.UTF_8)));
            }
        }
        Random random = new Random(6);
        for (int i = 0; i < 300; i++) {
            byte[] choices = new byte[400];
            random.nextBytes(choices);
            seeds.add(choices);
        }
        for (int i = 0; i < seeds.size(); i++) {
            Files.write(Path.of("seed-" + i), seeds.get(i));
        }
    }

    private static void parse(String text) {
        try {
            Parser.parseBatch(text, true);
        } catch (SqlException e) {
            if (e.number() <= 0) {
                throw e;
            }
        }
    }
}
