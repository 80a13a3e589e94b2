package io.lakeport.lakehouse;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeport.testing.Sql;
import io.lakeport.testing.TestServer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Statistics that are only bounds, by the Delta protocol's "Per-file Statistics", must not become answers. */
class LogAnswersTest {
    @AutoClose
    private static final TestServer SERVER = TestServer.start();

    @Test
    void aVectorMayMarkRowsThatItsFileLacks() throws Exception {
        // The protocol's own example, which marks the rows 3, 4, 7, 11, 18 and 29.
        String vector = """
                "deletionVector":{"storageType":"i","sizeInBytes":40,"cardinality":6,\
                "pathOrInlineDv":"wi5b=000010000siXQKl0rr91000f55c8Xg0@@D72lkbi5=-{L"},""";
        assertThat(answerWithLogEdited("marked", "\"dataChange\"", vector + "\"dataChange\""))
                .isEqualTo("7 | 0 | 9");
    }

    @Test
    void wideBoundsAreNoExtremes() throws Exception {
        assertThat(answerWithLogEdited(
                        "wide",
                        "\\\"maxValues\\\":{\\\"i\\\":9}",
                        "\\\"maxValues\\\":{\\\"i\\\":50},\\\"tightBounds\\\":false"))
                .isEqualTo("10 | 0 | 9");
    }

    private static String answerWithLogEdited(String table, String written, String edited) throws Exception {
        SERVER.table(table).append("FROM range(10) r(i)");
        Path commit = SERVER.table(table).folder().resolve("_delta_log/" + "0".repeat(20) + ".json");
        assertThat(commit).content().contains(written);
        Files.writeString(commit, Files.readString(commit).replace(written, edited));
        try (Sql sql = Sql.asAdministrator(SERVER)) {
            return sql.rows("SELECT COUNT(*), MIN(i), MAX(i) FROM " + table).get(0);
        }
    }
}
