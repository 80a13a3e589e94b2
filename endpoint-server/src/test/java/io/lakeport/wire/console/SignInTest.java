package io.lakeport.wire.console;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeport.config.Configuration;
import io.lakeport.testing.Patience;
import io.lakeport.testing.TestServer;
import java.net.InetAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import no.nav.security.mock.oauth2.MockOAuth2Server;
import no.nav.security.mock.oauth2.token.DefaultOAuth2TokenCallback;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.openqa.selenium.Cookie;

/** Signing in to the console, in Chromium and over HTTPS. */
@Tag("long")
class SignInTest {
    private static final String ANN = "ann@example.org";
    private static final MockOAuth2Server ISSUER = new MockOAuth2Server();

    @RegisterExtension
    static final Console CONSOLE = new Console((settings, folder) -> {
        ISSUER.start(InetAddress.getLoopbackAddress(), 0);
        settings.oidc(new Configuration.Oidc(
                ISSUER.issuerUrl("tenant").toString(),
                "lakeport",
                null,
                new Configuration.OidcClient("console", "secret", "openid")));
    });

    @BeforeAll
    static void addAnn() throws Exception {
        CONSOLE.admin.run("CREATE USER [" + ANN + "] FROM EXTERNAL PROVIDER");
    }

    @AfterAll
    static void stopIssuer() {
        ISSUER.shutdown();
    }

    @Test
    void aWrongPasswordIsToldOnThePage() throws Exception {
        Browser browser = CONSOLE.browser;
        browser.open(CONSOLE.address());
        browser.signIn("sa", "wröng");
        assertThat(browser.texts(".error")).containsExactly("Login failed for user 'sa'.");
        assertThat(browser.complaints()).singleElement().asString().contains("401");
        browser.screenshots("sign-in");
    }

    @Test
    void theCookieOutlastsAReloadAndServesNobodyElse() throws Exception {
        Browser browser = CONSOLE.signIn("sa", "");
        browser.write("SELECT 'draft'");
        browser.reload();
        assertThat(browser.written()).isEqualTo("SELECT 'draft'");
        assertThat(browser.evaluate(
                        "document.cookie + JSON.stringify(localStorage).includes('" + TestServer.PASSWORD + "')"))
                .isEqualTo("false");
        Cookie cookie = browser.cookies().iterator().next();
        assertThat(List.of(cookie.isHttpOnly(), cookie.isSecure(), cookie.getSameSite()))
                .containsExactly(true, true, "Strict");

        String header = cookie.getName() + "=" + cookie.getValue();
        int port = CONSOLE.server.httpPort();
        assertThat(post(port, "/console/api/query", "Cookie", header).statusCode())
                .isEqualTo(200);
        assertThat(post(port, "/console/api/query", "Cookie", header, "Sec-Fetch-Site", "same-site")
                        .statusCode())
                .isEqualTo(403);
        assertThat(post(port, "/v1/query", "Cookie", header).statusCode()).isEqualTo(401);
        browser.click("Sign out");
        browser.texts("#sign-in");
        assertThat(post(port, "/console/api/query", "Cookie", header).statusCode())
                .isEqualTo(401);
    }

    @Test
    void aChangedPasswordBringsTheFormBackAndKeepsTheText() throws Exception {
        CONSOLE.admin.addLogin("bob");
        Browser browser = CONSOLE.signIn("bob", "");
        CONSOLE.admin.run("ALTER LOGIN bob WITH PASSWORD = 'Another-password-2'");
        browser.start("SELECT 'kept'");
        assertThat(browser.texts("#sign-in .error")).singleElement().asString().startsWith("Your sign-in has ended.");
        browser.signIn("bob", "Another-password-2");
        browser.click("Run");
        assertThat(browser.rows()).containsExactly("kept");
        assertThat(browser.complaints()).allMatch(line -> line.contains("401"));
    }

    @Test
    void anIdleSignInEndsAlthoughAPageRefreshesItself() throws Exception {
        try (TestServer server = TestServer.limited("consoleIdleTime: 1s")) {
            String basic = "Basic "
                    + Base64.getEncoder()
                            .encodeToString(("sa:" + TestServer.PASSWORD).getBytes(StandardCharsets.UTF_8));
            String cookie = post(server.httpPort(), "/console/api/sign-in", "Authorization", basic)
                    .headers()
                    .firstValue("Set-Cookie")
                    .orElseThrow()
                    .split(";")[0];
            Patience.until(() -> post(server.httpPort(), "/console/api/query?background", "Cookie", cookie)
                            .statusCode()
                    == 401);
        }
    }

    @Test
    void aPastedTokenSignsIn() throws Exception {
        Browser browser = CONSOLE.browser;
        browser.open(CONSOLE.address());
        browser.texts("#sign-in");
        browser.clickOn("#sign-in summary");
        browser.type(
                "[name=token]",
                ISSUER.issueToken("tenant", "client", tokenOfAnn()).serialize());
        browser.click("Sign in");
        browser.run("SELECT SUSER_SNAME()");
        assertThat(browser.rows()).containsExactly(ANN);
    }

    @Test
    void theIssuerSignsInAndTheAddressIsKept() throws Exception {
        ISSUER.enqueueCallback(tokenOfAnn());
        Browser browser = CONSOLE.browser;
        browser.open(CONSOLE.address() + "#connect/lh_raw");
        browser.click("Sign in with your organization");
        assertThat(browser.texts("main h1")).containsExactly("Connect");
        assertThat(browser.texts("#login")).containsExactly(ANN);

        browser.open(CONSOLE.address() + "console/oidc/callback?state=strangers&code=strangers");
        assertThat(browser.texts("body").get(0)).contains("not started in this browser");
        browser.leave();
    }

    @Test
    void aUserOfOneDatabaseFollowsALinkIntoIt() throws Exception {
        CONSOLE.admin.run("CREATE USER cy WITH PASSWORD = '" + TestServer.PASSWORD + "'; GRANT SELECT TO cy");
        Browser browser = CONSOLE.signIn("cy", "#table/lh_raw/stockline/stores");
        assertThat(browser.texts("main h1")).containsExactly("stockline.stores");
        browser.goTo("#checks/elsewhere");
        assertThat(browser.texts("main .error")).containsOnly("This database is not there, or you may not enter it.");
        assertThat(browser.texts("#tree a")).contains("stores");
        browser.screenshots("refused");
        browser.click("Activity");
        assertThat(browser.texts("main h2")).contains("Recent, in lh_raw");
        browser.goTo("#query");
        assertThat(browser.run("SELECT 1")).isEqualTo("Done");
        assertThat(browser.complaints()).allMatch(line -> line.contains("404"));
    }

    private static DefaultOAuth2TokenCallback tokenOfAnn() {
        return new DefaultOAuth2TokenCallback("tenant", "ann", "JWT", List.of("lakeport"), Map.of("upn", ANN), 3600);
    }

    private static HttpResponse<String> post(int port, String path, String... headers) throws Exception {
        HttpRequest request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
                .headers(headers)
                .POST(HttpRequest.BodyPublishers.ofString("{\"sql\": \"SELECT 1\"}"))
                .build();
        return HttpClient.newBuilder()
                .proxy(HttpClient.Builder.NO_PROXY)
                .build()
                .send(request, HttpResponse.BodyHandlers.ofString());
    }
}
