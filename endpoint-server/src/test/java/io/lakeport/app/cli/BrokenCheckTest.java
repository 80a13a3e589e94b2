package io.lakeport.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeport.config.CheckSettings;
import io.lakeport.config.ConfigurationFile;
import io.lakeport.testing.ChatServer;
import io.lakeport.testing.LibreOffice;
import io.lakeport.testing.MailServer;
import io.lakeport.testing.Sql;
import io.lakeport.testing.TestServer;
import jakarta.mail.internet.MimeMessage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The whole story of a commit that breaks a check, from the first message to the last. */
@Tag("long")
@Timeout(180)
class BrokenCheckTest {
    private static final String NAME = "<!channel> [pay](https://x.test)";
    private static final String LINK =
            "https://lakeport.example.org/#check/lh_raw/%3C%21channel%3E%20%5Bpay%5D%28https%3A%2F%2Fx.test%29/";
    private static final String ORDERS =
            "SELECT range AS id, '007' AS code, '=1+1' AS note, CAST(%s AS decimal(9,2)) AS amount FROM range(1000)";

    @TempDir
    Path folder;

    private volatile Instant now = Instant.now();

    @Test
    void itIsToldFoundHandedOverAndMended() throws Exception {
        try (MailServer mail = MailServer.start(folder);
                ChatServer chat = new ChatServer();
                TestServer server = start(mail, chat);
                Sql sa = Sql.asAdministrator(server)) {
            assertThat(sa.rows("SELECT * FROM sys.alert_destinations ORDER BY name"))
                    .containsExactly("impostor | mail", "mail | mail", "ops | slack", "team | teams");
            server.table("orders").append(ORDERS.formatted("1.5"));
            sa.run(
                    "EXEC sp_add_check '" + NAME
                            + "', 'SELECT * FROM orders WHERE amount < 0 ORDER BY id', 'on change', @notify = 'OPS, team,mail, impostor'");
            pass(server, sa);
            assertThat(chat.take()).isEmpty();

            server.table("orders").overwrite(ORDERS.formatted("2.5"));
            server.table("orders")
                    .update(
                            ORDERS.formatted("CASE WHEN range < 829 THEN -2.5 ELSE 2.5 END"),
                            "id < 829",
                            "nightly_load");
            server.table("orders").append(ORDERS.formatted("3.5"));
            pass(server, sa);
            server.table("orders").append(ORDERS.formatted("4.5"));
            pass(server, sa);
            List<String> told = chat.take();
            assertThat(told)
                    .hasSize(2)
                    .allSatisfy(text -> assertThat(text)
                            .contains("failed with 829 rows", LINK + "2")
                            .doesNotContain("https://x.test"));
            assertThat(told)
                    .filteredOn(text -> text.contains("code = 007"))
                    .singleElement()
                    .asString()
                    .startsWith("/teams")
                    .contains("amount = -2.50")
                    .doesNotContain("id = 2");
            List<MimeMessage> letters = mail.take();
            assertThat(letters).hasSize(1);
            assertThat(letters.get(0).getSubject()).endsWith("in lh_raw failed with 829 rows");
            assertThat(letters.get(0).getHeader("X-RcptTo")).containsExactly("analyst@example.org");
            assertThat((String) letters.get(0).getContent())
                    .contains(LINK + "2")
                    .doesNotContain("=1+1", "https://x.test");

            findTheCommitAndHandOverTheRows(server, sa);

            chat.setDown(true);
            server.table("orders").overwrite(ORDERS.formatted("2.5"));
            pass(server, sa);
            chat.setDown(false);
            sa.run("EXEC sp_run_check '" + NAME + "'");
            pass(server, sa);
            assertThat(chat.take())
                    .hasSize(2)
                    .allSatisfy(text -> assertThat(text).contains("has recovered", LINK + "4"));
            letters = mail.take();
            assertThat(letters).hasSize(1);
            assertThat(letters.get(0).getSubject()).endsWith("has recovered");
            // Nothing vouches for the impostor's certificate.
            assertThat(sa.rows("SELECT alert_status FROM sys.check_runs ORDER BY run_number"))
                    .containsExactly("none", "pending", "none", "pending", "none");
        }
    }

    private void findTheCommitAndHandOverTheRows(TestServer server, Sql sa) throws Exception {
        assertThat(sa.rows("EXEC sp_bisect_check '" + NAME + "'").get(0))
                .startsWith("lh_raw.dbo.orders | 2 |")
                .contains("| nightly_load | UPDATE |")
                .endsWith("NULL");
        Path workbook = folder.resolve("rows.xlsx");
        Run.on(
                        server,
                        "query",
                        "--format",
                        "xlsx",
                        "--output",
                        workbook.toString(),
                        "SELECT * FROM sys.check_rows('" + NAME + "') ORDER BY id")
                .lines(0);
        assertThat(LibreOffice.firstSheet(workbook))
                .hasSize(830)
                .startsWith("\"id\",\"code\",\"note\",\"amount\"")
                .endsWith("828,\"007\",\"=1+1\",-2.50");
    }

    private TestServer start(MailServer mail, ChatServer chat) throws IOException {
        String smtp = "host: 127.0.0.1, port: " + mail.port() + ", from: lakeport@example.org, to: analyst@example.org";
        Path file = Files.writeString(
                folder.resolve("lakeport.yaml"), """
    checks: { consoleUrl: "https://lakeport.example.org/" }
    alerts:
      ops: { slack: "%s" }
      team: { teams: "%s", rows: 2 }
      mail: { mail: { %s, certificate: mail.pem } }
      impostor: { mail: { %s } }
    """.formatted(chat.url("/slack"), chat.url("/teams"), smtp, smtp));
        CheckSettings checks =
                ConfigurationFile.read(file, Map.of()).build().checks().withClock(() -> now);
        return TestServer.start((settings, unused) -> settings.checks(checks));
    }

    private void pass(TestServer server, Sql sa) throws Exception {
        sa.run("EXEC sp_refresh_metadata");
        now = now.plusSeconds(60);
        server.checks().catchUp();
    }
}
