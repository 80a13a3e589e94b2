package io.lakeport.remote.spark;

import io.lakeport.config.Configuration;
import io.lakeport.config.ConfigurationFile;
import io.lakeport.testing.ResultText;
import io.lakeport.testing.Sql;
import io.lakeport.testing.TestServer;
import io.lakeport.tsql.types.Collation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** The queries of {@code spark/queries.txt}, and a server with their tables. */
final class SparkSamples {
    static final String ON_SPARK = " OPTION (USE HINT ('RUN_ON_SPARK'))";
    static final String LOCALLY = " OPTION (USE HINT ('RUN_LOCALLY', 'DISABLE_RESULT_SET_CACHE'))";

    private static final String EDGES = """
            SELECT id, flag, tiny::TINYINT AS tiny, i::INTEGER AS i, b::BIGINT AS b, m::DECIMAL(12,2) AS m,
                   wide::DECIMAL(38,0) AS wide, fine::DECIMAL(38,10) AS fine, f::DOUBLE AS f, f::DOUBLE::VARCHAR AS s,
                   TRY_CAST(f AS FLOAT) AS r, moment::DATE AS d, (moment || 'Z')::TIMESTAMPTZ AS ts, moment::TIMESTAMP AS ntz,
                   encode(moment) AS bytes
            FROM (VALUES
              (1, true, 127, 2147483647, 9223372036854775807, '9999999999.99', '1', '0.1234567891', '0', '0001-01-01 00:00:00'),
              (2, false, -128, 2147483647, 9223372036854775807, '-0.01', '2', '0.0000000005', '-0.0', '1582-10-10 12:00:00'),
              (3, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
              (4, true, 1, -2147483648, -9223372036854775808, '1.5', repeat('9', 38), '1', 'NaN', '2024-03-31 02:30:00.000001'),
              (5, false, 2, -2147483647, -9223372036854775807, '7', '3', '2', '-Infinity', '9999-12-31 23:59:59.999999'),
              (6, true, 3, 5, 5, '0', '4', '3', '1e200', '1969-12-31 23:59:59.5'),
              (7, true, 4, -7, -7, '-3.33', '5', '4', '0.1', '2024-02-29 00:00:00')
            ) t(id, flag, tiny, i, b, m, wide, fine, f, moment)""";

    private static final String WORDS = """
            SELECT CAST(generate_subscripts(words, 1) AS INTEGER) AS id, unnest(words) AS w
            FROM (SELECT ['a', 'a ', 'A', 'a' || chr(9), 'a' || chr(160), '', ' ', NULL, 'b', '😀', chr(65533), 'xy', 'ΟΣ', 'οσ',
                          'İ', 'I', chr(8490), '${spark.app.name}', 'a\\', 'it''s `so`', '{0}', chr(10), 'a' || chr(0)] AS words)""";

    /** @param error 0 for none */
    record Sample(String reach, int error, String sql) {}

    private SparkSamples() {}

    static Stream<Sample> all() throws IOException {
        return Files.readAllLines(Path.of("src/test/resources/spark/queries.txt")).stream()
                .filter(line -> !line.isBlank() && !line.startsWith("#"))
                .map(line -> {
                    String[] parts = line.split(": ", 2);
                    String[] words = parts[0].split(" ");
                    return new Sample(words[0], words.length > 1 ? Integer.parseInt(words[1]) : 0, parts[1]);
                });
    }

    /** @param section the text of the section {@code spark} */
    static BiConsumer<Configuration.Builder, Path> settings(String section) {
        return (builder, folder) -> {
            try {
                Path file = Files.writeString(folder.resolve("spark.yaml"), "spark: { " + section + " }");
                builder.spark(ConfigurationFile.read(file, Map.of()).build().spark());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        };
    }

    static TestServer serve(String section) {
        TestServer server = TestServer.start(settings(section)
                .andThen((builder, folder) -> builder.lakehouse(
                        "folded",
                        new Configuration.Lakehouse(
                                folder.resolve(TestServer.DATABASE).toString(), Collation.CASE_INSENSITIVE, null))));
        server.table("edges").append(EDGES);
        server.table("words").append(WORDS);
        server.table("far_dates").append("SELECT DATE '10000-01-01' AS d");
        server.table("nans").append("FROM (VALUES (1, 1::DOUBLE), (2, 'NaN'::DOUBLE), (3, 2::DOUBLE)) t(id, f)");
        server.table("names").append("SELECT 1 AS \"a`b ${x}\"");
        server.table("odd${x}`").append("SELECT 1 AS n");
        server.table("nested")
                .append("SELECT 1 AS id, {'at': TIMESTAMPTZ '2024-01-01 00:00:00.000001Z', 'no': NULL::INT} AS parts");
        server.table("parted").partitionedBy("p").append("FROM (VALUES ('x ', 'a'), ('y', 'b'), (NULL, 'c')) t(p, s)");
        server.table("versions").append("SELECT 1 AS n");
        server.table("versions").append("SELECT 2 AS n");
        return server;
    }

    static List<String> plan(Sql session, String query) throws SQLException {
        session.run("SET SHOWPLAN_TEXT ON");
        try {
            List<List<String>> results = ResultText.results(session.connection(), query);
            return results.get(results.size() - 1);
        } finally {
            session.run("SET SHOWPLAN_TEXT OFF");
        }
    }

    /** What queryinsights says of the session's last request. */
    static String tablesOnSpark(Sql session) throws SQLException {
        return session.rows("SELECT TOP 1 is_distributed, tables_on_spark FROM queryinsights.exec_requests_history"
                        + " WHERE session_id = @@SPID ORDER BY submit_time DESC")
                .get(0);
    }
}
