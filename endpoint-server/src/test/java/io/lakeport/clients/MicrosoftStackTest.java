package io.lakeport.clients;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.lakeport.config.Configuration.Oidc;
import io.lakeport.testing.Sql;
import io.lakeport.testing.TestServer;
import io.lakeport.wire.tls.ServerCertificate;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import no.nav.security.mock.oauth2.MockOAuth2Server;
import no.nav.security.mock.oauth2.token.DefaultOAuth2TokenCallback;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The libraries on which SSMS, VS Code, Power BI and Excel are built. */
@Tag("long")
@Timeout(180)
class MicrosoftStackTest {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String AUDIENCE = "https://lakeport.example.org/";

    private static MockOAuth2Server issuer;
    private static TestServer server;
    private static Sql sa;

    @BeforeAll
    static void start() throws Exception {
        issuer = new MockOAuth2Server();
        issuer.start(InetAddress.getLoopbackAddress(), 0);
        server = TestServer.start((settings, folder) ->
                settings.oidc(new Oidc(issuer.issuerUrl("tenant").toString(), AUDIENCE)));
        sa = Sql.asAdministrator(server);
        sa.run(
                "CREATE USER [ann@example.org] FROM EXTERNAL PROVIDER",
                "ALTER TABLE stockline.stores ADD CONSTRAINT pk_stores PRIMARY KEY NONCLUSTERED (store_id) NOT ENFORCED",
                "ALTER TABLE stockline.sales ADD CONSTRAINT sold_in FOREIGN KEY (store_id)"
                        + " REFERENCES stockline.stores (store_id) NOT ENFORCED",
                "CREATE VIEW stockline.regions AS SELECT DISTINCT region FROM stockline.stores",
                "CREATE PROCEDURE stockline.top_stores @count int, @region nvarchar(20) OUTPUT"
                        + " AS SELECT TOP (@count) store_name FROM stockline.stores");
    }

    @AfterAll
    static void stop() throws SQLException {
        sa.close();
        server.close();
        issuer.shutdown();
    }

    @Test
    void odbcDriver(@TempDir Path folder) throws Exception {
        Path pem = Files.writeString(
                folder.resolve("lakeport.pem"),
                ServerCertificate.of(server.configuration()).publicPem());
        String token = issuer.issueToken(
                        "tenant",
                        "client",
                        new DefaultOAuth2TokenCallback(
                                "tenant", "ann", "JWT", List.of(AUDIENCE), Map.of("upn", "ann@example.org"), 3600))
                .serialize();

        assertThat(run(Toolbox.MICROSOFT, Toolbox.script("microsoft_odbc.py"), Toolbox.MICROSOFT.share(pem), token))
                .isEqualTo(JSON.readTree("""
                        {"strict": "TRUE", "by_token": "ann@example.org", "overlapping": [200010000, [1, 2, 3]],
                         "long_values": [true, true], "language": "März", "pooled": {"same session": true, "table left": false},
                         "catalog": {"tables": ["products", "regions", "sales", "stores"], "primary": ["store_id"],
                           "foreign": ["sales"], "indexes": ["pk_stores"], "procedures": ["top_stores;1"], "type": "bigint"}}"""));
    }

    @Test
    void sqlClient() throws Exception {
        JsonNode found = run(Toolbox.POWERSHELL, "-NoProfile", "-File", Toolbox.script("dot_net.ps1"));

        assertThat(List.of("Indexes", "IndexColumns", "ViewColumns", "ForeignKeys", "Procedures"))
                .allSatisfy(
                        name -> assertThat(found.get("collections").get(name).asInt())
                                .as(name)
                                .isPositive());
        assertThat(texts(found.get("parameters")))
                .containsExactly(
                        "@RETURN_VALUE Int 0 ReturnValue", "@count Int 0 Input", "@region NVarChar 20 InputOutput");
        assertThat(found.get("key").asText()).isEqualTo("id");
        assertThat(found.get("base").asText()).isEqualTo("stockline.stores.store_id");
        assertThat(found.get("beside").asInt()).isEqualTo(7);
        assertThat(found.get("open").asInt()).isEqualTo(100_000);
        assertThat(found.get("scope").asText())
                .as("@@TRANCOUNT and @@DATEFIRST")
                .isEqualTo("1 7");
        assertThat(sa.rows("SELECT a FROM dbo.in_scope")).containsExactly("1");
    }

    @Test
    void toolsService() throws Exception {
        JsonNode found = run(Toolbox.MICROSOFT, Toolbox.script("tools_service.py"));

        assertThat(texts(found.get("tree")))
                .contains(
                        "Databases/lh_raw/Tables/stockline.stores/Keys/pk_stores",
                        "Databases/lh_raw/Views/stockline.regions",
                        "Security/Logins/sa")
                .anyMatch(path -> path.contains("stockline.sales/Columns/amount (decimal(12,2)"))
                .anyMatch(path -> path.contains("stockline.top_stores/Parameters/@region"))
                // SMO itself refuses some folders for every server in Azure.
                .noneMatch(path -> path.contains(" failed: ") && !path.contains("not supported on"));
        assertThat(found.get("query").asText()).isEqualTo("York");
        assertThat(found.get("table").asText())
                .contains("CREATE TABLE [stockline].[stores]", "[store_id] [int]", "[pk_stores] PRIMARY KEY");
        assertThat(found.get("view").asText()).contains("SELECT DISTINCT region");
        assertThat(found.get("procedure").asText()).contains("SELECT TOP (@count)");
    }

    private static JsonNode run(Toolbox toolbox, String... arguments) throws Exception {
        try (Conversation script = new Conversation(toolbox.command(server.port(), arguments))) {
            return JSON.readTree(script.hear());
        }
    }

    private static List<String> texts(JsonNode array) {
        return array.valueStream().map(JsonNode::asText).toList();
    }
}
