package io.lakeport.catalog.security.token;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.microsoft.sqlserver.jdbc.SQLServerDataSource;
import com.microsoft.sqlserver.jdbc.SqlAuthenticationToken;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.MACSigner;
import com.nimbusds.jose.crypto.RSASSASigner;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jose.jwk.gen.RSAKeyGenerator;
import com.nimbusds.jose.util.Resource;
import com.nimbusds.jose.util.ResourceRetriever;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.PlainJWT;
import com.nimbusds.jwt.SignedJWT;
import io.lakeport.config.Configuration.Oidc;
import io.lakeport.config.ConfigurationFile;
import io.lakeport.testing.CapturedLog;
import io.lakeport.testing.Sql;
import io.lakeport.testing.TestServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.net.URL;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import no.nav.security.mock.oauth2.MockOAuth2Server;
import no.nav.security.mock.oauth2.token.DefaultOAuth2TokenCallback;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The claims are those of Microsoft's "Access token claims reference". */
class TokenSignInTest {
    private static final String AUDIENCE = "https://lakeport.example.org/";
    private static final String ENTRA_V1 = "https://sts.windows.net/7f3a/";
    private static final String ENTRA_V2 = "https://login.microsoftonline.com/7f3a/v2.0";
    private static final String COUNT = "SELECT COUNT(*) FROM stockline.sales";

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
        sa.run("CREATE USER [ann@example.org] FROM EXTERNAL PROVIDER; GRANT SELECT TO [ann@example.org]");
    }

    @AfterAll
    static void stop() throws SQLException {
        sa.close();
        server.close();
        issuer.shutdown();
    }

    @Test
    void signsInWithATokenInTheLoginOrFetchedOnRequestOrOverHttp() throws Exception {
        assertThat(query(ann(Map.of()), "SELECT SUSER_SNAME(), USER_NAME()"))
                .containsExactly("ann@example.org | ann@example.org");

        List<String> told = new ArrayList<>();
        SQLServerDataSource source = source(server);
        source.setAccessTokenCallback((resource, authority) -> {
            told.addAll(List.of(resource, authority));
            return new SqlAuthenticationToken(ann(Map.of()), Long.MAX_VALUE);
        });
        try (Sql ann = new Sql(source.getConnection())) {
            assertThat(ann.rows(COUNT)).containsExactly("3600");
        }
        assertThat(told).containsExactly(AUDIENCE, issuer.issuerUrl("tenant").toString());

        assertThat(refreshOverHttp(ann(Map.of()))).isEqualTo(200);
        assertThat(refreshOverHttp(ann(Map.of("aud", "other")))).isEqualTo(401);
    }

    @Test
    void takesTheAudienceWithoutItsSlash() throws Exception {
        assertThat(query(ann(Map.of("aud", "https://lakeport.example.org")), COUNT))
                .containsExactly("3600");
    }

    @Test
    void refusesBadTokensAndNeverRepeatsThem() throws Exception {
        SignedJWT good = SignedJWT.parse(ann(Map.of()));
        SignedJWT forged = new SignedJWT(good.getHeader(), good.getJWTClaimsSet());
        forged.sign(new RSASSASigner(new RSAKeyGenerator(2048).generate()));
        SignedJWT symmetric = new SignedJWT(new JWSHeader(JWSAlgorithm.HS256), good.getJWTClaimsSet());
        symmetric.sign(new MACSigner(new byte[32]));
        long hour = 3_600_000;
        Map<String, String> reasons = Map.of(
                forged.serialize(),
                "has signed",
                symmetric.serialize(),
                "has signed",
                new PlainJWT(good.getJWTClaimsSet()).serialize(),
                "has signed",
                "not.a.token-at-all",
                "has signed",
                ann(Map.of("iss", ENTRA_V1)),
                "another issuer",
                ann(Map.of("aud", AUDIENCE + "x")),
                "another audience",
                ann(Map.of("exp", new Date(System.currentTimeMillis() - hour))),
                "expired",
                ann(Map.of("nbf", new Date(System.currentTimeMillis() + hour))),
                "not valid yet");
        try (CapturedLog log = new CapturedLog()) {
            StringBuilder shown = new StringBuilder();
            reasons.forEach((token, reason) -> shown.append(refused(token, reason)));
            shown.append(sa.rows("SELECT * FROM sys.audit_log")).append(log.text());
            assertThat(shown).contains("LOGIN_FAILED", "Capturing");
            reasons.keySet().forEach(token -> assertThat(shown).doesNotContain(token.substring(token.length() - 12)));
        }
    }

    @Test
    void aPrincipalFollowsTheStableIdAndNotTheName() throws Exception {
        sa.run("CREATE USER bo FROM EXTERNAL PROVIDER; CREATE USER everyone FROM EXTERNAL PROVIDER");
        assertThat(query(token("42", Map.of("upn", "Bo")), "SELECT USER_NAME()"))
                .containsExactly("bo");
        assertThat(query(token("42", Map.of("upn", "robert")), "SELECT USER_NAME()"))
                .containsExactly("bo");
        refused(token("43", Map.of("upn", "mal", "groups", List.of("42", "bo"))), "No enabled login");
        for (String name : List.of("bo", "sa", "DBO")) {
            refused(token("43", Map.of("upn", name, "groups", List.of("everyone"))), "another principal");
        }
    }

    @Test
    void groupsAreMembersOfRolesAndTheirDenialsWin() throws Exception {
        sa.run(
                "CREATE USER analysts FROM EXTERNAL PROVIDER WITH OBJECT_ID = 'g-1'; ALTER ROLE db_datareader ADD MEMBER analysts",
                "CREATE USER interns FROM EXTERNAL PROVIDER; DENY SELECT ON stockline.sales TO interns");
        assertThat(query(
                        token("cy", Map.of("groups", List.of("g-1"))),
                        "SELECT SUSER_SNAME(), IS_ROLEMEMBER('db_datareader')"))
                .containsExactly("cy | 1");
        Sql.refusal(229, () -> query(token("di", Map.of("groups", List.of("g-1", "interns"))), COUNT));
        refused(token("cy", Map.of()), "No enabled login");
        sa.run("DROP USER interns");
    }

    @Test
    void onlyANameThatTheIssuerVouchesForBindsOrShowsInSql() throws Exception {
        sa.run(
                "CREATE USER [cfo@example.org] FROM EXTERNAL PROVIDER; CREATE USER staff FROM EXTERNAL PROVIDER WITH TYPE = X");
        List<String> staff = List.of("staff");

        refused(token("eve", Map.of("preferred_username", "cfo@example.org")), "oidc.nameClaim");
        refused(token("eve", Map.of("email", "cfo@example.org", "email_verified", false)), "No enabled login");
        assertThat(query(
                        token("eve", Map.of("preferred_username", "boss@example.org ", "groups", staff)),
                        "SELECT USER_NAME(), SUSER_SNAME(), ORIGINAL_LOGIN()"))
                .containsExactly("eve | eve | eve");
        for (String name :
                List.of("boss@example.org ", "boss@example.org" + " ".repeat(112) + "x", "boss@example.org\0")) {
            refused(token("eve", Map.of("upn", name, "groups", staff)), "name starts or ends");
        }
        assertThat(query(
                        token("real-cfo", Map.of("email", "CFO@example.org", "email_verified", true)),
                        "SELECT USER_NAME()"))
                .containsExactly("cfo@example.org");
        assertThat(sa.rows("SELECT DISTINCT action FROM sys.audit_log WHERE detail LIKE '%(token subject eve)'"))
                .containsExactlyInAnyOrder("LOGIN", "LOGIN_FAILED");

        Oidc trusting = new Oidc(issuer.issuerUrl("tenant").toString(), AUDIENCE, "preferred_username", null);
        assertThat(new TokenVerifier(trusting).verify(ann(Map.of())).caller().name())
                .isEqualTo("annie");
    }

    @Test
    void aGuestGoesByTheUniqueName() throws Exception {
        sa.run("CREATE USER [guest@partner.example] FROM EXTERNAL PROVIDER");
        assertThat(query(
                        token(
                                "x",
                                Map.of(
                                        "oid",
                                        "guest-1",
                                        "unique_name",
                                        "guest@partner.example",
                                        "email",
                                        "other@partner.example")),
                        "SELECT SUSER_SNAME(), USER_NAME()"))
                .containsExactly("guest@partner.example | guest@partner.example");
    }

    @Test
    void aGroupsDenyBindsWhoeverTheTokenDoesNotShowToBeOutsideIt() throws Exception {
        String temps = "11111111-0000-4000-8000-000000000001";
        Map<String, Object> elsewhere = Map.of("groups", List.of("11111111-0000-4000-8000-000000000002"));
        Map<String, Object> overflowed = Map.of("_claim_names", Map.of("groups", "src1"));
        try (TestServer own = TestServer.start((settings, folder) ->
                        settings.oidc(new Oidc(issuer.issuerUrl("tenant").toString(), AUDIENCE)));
                Sql admin = Sql.asAdministrator(own)) {
            admin.run(
                    "CREATE USER [ann@example.org] FROM EXTERNAL PROVIDER; GRANT SELECT TO [ann@example.org]",
                    "CREATE USER [new@example.org] FROM EXTERNAL PROVIDER; DENY SELECT TO [new@example.org]");
            assertThat(query(own, ann(overflowed), COUNT)).containsExactly("3600");
            assertThat(query(own, ann(Map.of("hasgroups", true)), COUNT)).containsExactly("3600");

            admin.run("CREATE USER Interns FROM EXTERNAL PROVIDER; DENY SELECT ON stockline.sales TO Interns");
            for (Map<String, Object> claims : List.of(elsewhere, overflowed, Map.<String, Object>of())) {
                assertThat(Sql.refusal(229, () -> query(own, ann(claims), COUNT))
                                .getMessage())
                        .contains("Interns", "groups claim", "OBJECT_ID");
                assertThat(query(own, ann(claims), "SELECT COUNT(*) FROM stockline.stores"))
                        .containsExactly("23");
            }
            assertThat(query(own, ann(Map.of("groups", List.of("Finance"))), COUNT))
                    .containsExactly("3600");

            admin.run(
                    "DROP USER Interns; CREATE USER temps FROM EXTERNAL PROVIDER WITH OBJECT_ID = '" + temps
                            + "', TYPE = X",
                    "ALTER ROLE db_denydatareader ADD MEMBER temps");
            assertThat(query(own, ann(elsewhere), COUNT + " WHERE IS_MEMBER('temps') = 0"))
                    .containsExactly("3600");
            assertThat(query(own, ann(Map.of()), "SELECT IS_MEMBER('temps')")).containsExactly("NULL");
            assertThat(Sql.refusal(229, () -> query(own, ann(Map.of()), COUNT)).getMessage())
                    .contains("temps", "groups claim");
            assertThat(Sql.refusal(229, () -> query(own, ann(Map.of("groups", List.of(temps))), COUNT))
                            .getMessage())
                    .doesNotContain("groups claim");
            assertThat(Sql.refusal(18456, () -> query(own, ann(overflowed), COUNT))
                            .getMessage())
                    .contains("too many");

            admin.run("CREATE LOGIN leavers FROM EXTERNAL PROVIDER WITH OBJECT_ID = '" + temps
                    + "', TYPE = X; ALTER LOGIN leavers DISABLE");
            assertThat(Sql.refusal(18456, () -> query(own, ann(Map.of()), "SELECT 1"))
                            .getMessage())
                    .contains("disabled");
            assertThat(query(own, ann(elsewhere), COUNT)).containsExactly("3600");
        }
    }

    @Test
    void aConnectionEndsWithItsToken() throws Exception {
        SQLServerDataSource source = source(server);
        // Clocks get a minute's allowance.
        source.setAccessToken(ann(Map.of("exp", new Date(System.currentTimeMillis() - 52_000))));
        try (Sql bearer = new Sql(source.getConnection())) {
            assertThat(bearer.rows("SELECT 1")).containsExactly("1");
            assertThat(bearer.fails(596, "WAITFOR DELAY '00:00:09'; " + COUNT).getMessage())
                    .contains("expired");
            assertThat(bearer.connection().isValid(10)).isFalse();
        }
    }

    @Test
    void takesAnApplicationByItsUriOrItsIdInEachCloud() throws Exception {
        String application = "6e74172b-be56-4843-9ff4-e66a39bb12e3";
        String bare = issuer.issueToken("tenant", "app", application, Map.of()).serialize();
        assertThat(new TokenVerifier(new Oidc(issuer.issuerUrl("tenant").toString(), "api://" + application))
                        .verify(bare)
                        .caller()
                        .name())
                .isEqualTo("app");

        assertThat(new Issuer("https://login.microsoftonline.us/7f3a/v2.0", url -> null).isNamed(ENTRA_V1))
                .isTrue();
        Issuer china = new Issuer("https://login.partner.microsoftonline.cn/7f3a/v2.0", url -> null);
        assertThat(china.isNamed("https://sts.chinacloudapi.cn/7f3a/")).isTrue();
        assertThat(china.isNamed(ENTRA_V1)).isFalse();
    }

    @Test
    void azureSqlsAudienceMustBeAskedFor(@TempDir Path folder) throws IOException {
        String oidc = "oidc: { issuer: '" + ENTRA_V2 + "', audience: 'https://database.windows.net/'";
        Path file = Files.writeString(folder.resolve("lakeport.yaml"), oidc + " }");
        assertThatThrownBy(() -> ConfigurationFile.read(file, Map.of()))
                .hasMessageContaining("oidc.acceptAzureSqlTokens");

        Files.writeString(file, oidc + ", acceptAzureSqlTokens: true }");
        assertThat(ConfigurationFile.read(file, Map.of()).build().oidc().audience())
                .isEqualTo("https://database.windows.net/");
    }

    @Test
    void aServicePrincipalGoesByItsObjectIdUntilItIsDisabled() throws Exception {
        String id = "0a1b2c3d-0000-4000-8000-00000000000f";
        sa.run(
                "CREATE LOGIN nightly FROM EXTERNAL PROVIDER WITH OBJECT_ID = '0A1B2C3D-0000-4000-8000-00000000000F'; CREATE USER nightly");
        String token = token(id, Map.of("oid", id, "appid", "app", "idtyp", "app"));
        assertThat(query(token, "SELECT SUSER_SNAME()")).containsExactly("nightly");
        sa.run("ALTER LOGIN nightly DISABLE");
        refused(token, "No enabled login");
    }

    @Test
    void takesBothOfEntrasFormsButOnlyForItsTenant() throws Exception {
        HeldIssuer entra = new HeldIssuer();
        for (String configured : List.of(ENTRA_V1, ENTRA_V2)) {
            TokenVerifier verifier = new TokenVerifier(new Oidc(configured, AUDIENCE), entra);
            assertThat(verifier.verify(entra.token(ENTRA_V1)).caller().subject())
                    .isEqualTo("object");
            assertThat(verifier.verify(entra.token(ENTRA_V2)).caller().subject())
                    .isEqualTo("object");
            assertThatThrownBy(() -> verifier.verify(entra.token("https://sts.windows.net/8e4b/")))
                    .hasMessageContaining("another issuer");
        }
    }

    @Test
    void followsARotationOfKeysAndOutlastsAnOutage() throws Exception {
        HeldIssuer entra = new HeldIssuer();
        TokenVerifier verifier = new TokenVerifier(new Oidc(ENTRA_V2, AUDIENCE), entra);
        String old = entra.token(ENTRA_V2);
        verifier.verify(old);
        entra.rotate();
        // The library refetches only keys that are older than the attempt, by its clock's milliseconds.
        Thread.sleep(5);
        assertThat(verifier.verify(entra.token(ENTRA_V2)).caller().name()).isEqualTo("subject");
        assertThatThrownBy(() -> verifier.verify(old)).hasMessageContaining("has signed");
        entra.isDown = true;
        assertThat(verifier.verify(entra.token(ENTRA_V2)).caller().name()).isEqualTo("subject");
    }

    @Test
    void anIssuerThatIsDownRefusesTokensUntilItIsBack() throws Exception {
        HeldIssuer entra = new HeldIssuer();
        entra.isDown = true;
        TokenVerifier verifier = new TokenVerifier(new Oidc(ENTRA_V2, AUDIENCE), entra);
        assertThatThrownBy(() -> verifier.verify(entra.token(ENTRA_V2))).hasMessageContaining("cannot be fetched");
        entra.isDown = false;
        Thread.sleep(2_100);
        assertThat(verifier.verify(entra.token(ENTRA_V2)).caller().name()).isEqualTo("subject");
    }

    @Test
    void keysMustNotTravelInTheClear() {
        assertThatThrownBy(() -> new TokenVerifier(new Oidc("http://localhost.example.org/", AUDIENCE), url -> null))
                .hasMessageContaining("https");
    }

    /** Answers in place of the web, for what an issuer on loopback cannot be: Entra's addresses. */
    private static final class HeldIssuer implements ResourceRetriever {
        private RSAKey key;
        private boolean isDown;

        HeldIssuer() throws Exception {
            rotate();
        }

        void rotate() throws Exception {
            key = new RSAKeyGenerator(2048).keyIDFromThumbprint(true).generate();
        }

        String token(String issuerName) throws Exception {
            SignedJWT token = new SignedJWT(
                    new JWSHeader.Builder(JWSAlgorithm.RS256)
                            .keyID(key.getKeyID())
                            .build(),
                    new JWTClaimsSet.Builder()
                            .issuer(issuerName)
                            .audience(AUDIENCE)
                            .subject("subject")
                            .claim("oid", "object")
                            .expirationTime(new Date(System.currentTimeMillis() + 600_000))
                            .build());
            token.sign(new RSASSASigner(key));
            return token.serialize();
        }

        @Override
        public Resource retrieveResource(URL url) throws IOException {
            if (isDown) {
                throw new IOException("down");
            }
            String discovery = "{\"issuer\": \"" + ENTRA_V2 + "\", \"jwks_uri\": \"https://issuer.invalid/keys\"}";
            return new Resource(
                    url.getPath().equals("/keys") ? new JWKSet(key).toString() : discovery, "application/json");
        }
    }

    private static String ann(Map<String, Object> changes) {
        Map<String, Object> claims =
                new HashMap<>(Map.of("upn", "ann@example.org", "preferred_username", "annie", "oid", "ann-1"));
        claims.putAll(changes);
        return token("pairwise", claims);
    }

    private static String token(String subject, Map<String, Object> claims) {
        return issuer.issueToken(
                        "tenant",
                        "client",
                        new DefaultOAuth2TokenCallback("tenant", subject, "JWT", List.of(AUDIENCE), claims, 3600))
                .serialize();
    }

    private static String refused(String token, String reason) {
        String message = Sql.refusal(18456, () -> query(token, "SELECT 1")).getMessage();
        assertThat(message).contains(reason);
        return message;
    }

    private static List<String> query(String token, String query) throws SQLException {
        return query(server, token, query);
    }

    private static List<String> query(TestServer at, String token, String query) throws SQLException {
        SQLServerDataSource source = source(at);
        source.setAccessToken(token);
        try (Sql bearer = new Sql(source.getConnection())) {
            return bearer.rows(query);
        }
    }

    private static SQLServerDataSource source(TestServer at) {
        SQLServerDataSource source = new SQLServerDataSource();
        source.setURL(at.url() + ";databaseName=" + TestServer.DATABASE);
        return source;
    }

    private static int refreshOverHttp(String token) throws Exception {
        URI route = URI.create("http://127.0.0.1:" + server.httpPort() + "/v1/lakehouses/lh_raw/refreshMetadata");
        HttpRequest request = HttpRequest.newBuilder(route)
                .header("Authorization", "Bearer " + token)
                .POST(HttpRequest.BodyPublishers.noBody())
                .build();
        return HttpClient.newHttpClient()
                .send(request, HttpResponse.BodyHandlers.discarding())
                .statusCode();
    }
}
