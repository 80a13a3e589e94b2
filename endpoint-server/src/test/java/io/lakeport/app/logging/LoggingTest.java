package io.lakeport.app.logging;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.LoggingEvent;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.lakeport.testing.CapturedLog;
import io.lakeport.testing.Sql;
import io.lakeport.testing.TestServer;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;
import org.slf4j.event.KeyValuePair;

class LoggingTest {
    @Test
    void aQuerysLineHasItsIdOfTheHistoryButNotItsText() throws Exception {
        try (Sql sql = Sql.asAdministrator(TestServer.shared());
                CapturedLog log = new CapturedLog()) {
            sql.run("SELECT TOP 3 'private' FROM stockline.stores OPTION (LABEL = 'logged')");
            String id = sql.rows(
                            "SELECT distributed_statement_id FROM queryinsights.exec_requests_history WHERE label = 'logged'")
                    .get(0);

            assertThat(log.text().lines().filter(line -> line.contains("QueryLog") && line.contains(" query_id=" + id)))
                    .singleElement()
                    .asString()
                    .contains("outcome=succeeded", "rows=3", "login=sa", "database=lh_raw")
                    .doesNotContain("private");
        }
    }

    @Test
    void aLineForPeopleCannotBeForged() {
        assertThat(layOut("text", null).lines())
                .containsExactly("2025-03-01T09:00:00.000Z WARN  Part: a \"name\" [0m query_id=A1 rows=7");
    }

    @Test
    void norCanAnExceptionsMessageForgeOne() {
        assertThat(layOut("text", new IllegalStateException("why\n2025 INFO \033[0m"))
                        .lines()
                        .skip(1))
                .isNotEmpty()
                .allMatch(line -> line.startsWith(" ") && !line.contains("\033"));
    }

    @Test
    void jsonKeepsAnEventOnOneLineWithItsFields() throws Exception {
        String line = layOut("JSON", new IllegalStateException("why"));
        JsonNode event = new ObjectMapper().readTree(line);

        assertThat(line.lines()).hasSize(1);
        assertThat(event.get("time").asText()).isEqualTo("2025-03-01T09:00:00.000Z");
        assertThat(event.get("message").asText()).isEqualTo("a\r\n\"name\"\033[0m");
        assertThat(event.get("query_id").asText()).isEqualTo("A1");
        assertThat(event.get("rows").numberValue()).isEqualTo(7);
        assertThat(event.get("exception").asText()).contains("IllegalStateException: why", "LoggingTest");
    }

    private static String layOut(String format, Throwable cause) {
        Logger logger = (Logger) LoggerFactory.getLogger("io.lakeport.Part");
        LoggingEvent event =
                new LoggingEvent("", logger, Level.WARN, "a{}", cause, new Object[] {"\r\n\"name\"\033[0m"});
        event.setInstant(Instant.parse("2025-03-01T09:00:00Z"));
        event.setMDCPropertyMap(Map.of("query_id", "A1"));
        event.addKeyValuePair(new KeyValuePair("rows", 7L));
        LogLayout layout = new LogLayout();
        layout.setFormat(format);
        return layout.doLayout(event);
    }
}
