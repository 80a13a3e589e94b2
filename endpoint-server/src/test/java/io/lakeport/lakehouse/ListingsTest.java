package io.lakeport.lakehouse;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeport.testing.ResultText;
import io.lakeport.testing.TestServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Listings follow the folders within the promised two seconds, without any query of the tables themselves. */
class ListingsTest {
    private static final long PROMISED_MILLIS = 2000;
    private static final String COLUMNS =
            "SELECT TABLE_NAME, COLUMN_NAME FROM INFORMATION_SCHEMA.COLUMNS WHERE TABLE_SCHEMA = 'fresh' ORDER BY 1, 2";

    @Test
    void newChangedRenamedRecreatedAndDroppedTablesShow() throws Exception {
        try (TestServer server = TestServer.start();
                Connection connection = server.connect()) {
            Path schema = server.lakehouse().resolve("Tables/fresh");
            Path elsewhere = Files.createDirectory(server.lakehouse().resolve("Files"));
            assertThat(ResultText.rows(connection, COLUMNS)).isEmpty();

            for (String table : List.of("changed", "renamed", "recreated", "dropped")) {
                server.table("fresh." + table).append("SELECT 1 AS a");
            }
            Thread.sleep(PROMISED_MILLIS);
            assertThat(ResultText.rows(connection, COLUMNS))
                    .containsExactly("changed | a", "dropped | a", "recreated | a", "renamed | a");

            server.table("fresh.changed").append("SELECT 1 AS a, 2 AS b");
            Files.move(schema.resolve("renamed"), schema.resolve("with_new_name"));
            Files.move(schema.resolve("recreated"), elsewhere.resolve("old"));
            server.table("fresh.recreated").append("SELECT 1 AS c");
            Files.move(schema.resolve("dropped"), elsewhere.resolve("dropped"));
            Files.writeString(
                    schema.resolve("linked.shortcut"), elsewhere.resolve("old").toString());
            Thread.sleep(PROMISED_MILLIS);
            assertThat(ResultText.rows(connection, COLUMNS))
                    .containsExactly("changed | a", "changed | b", "linked | a", "recreated | c", "with_new_name | a");
        }
    }
}
