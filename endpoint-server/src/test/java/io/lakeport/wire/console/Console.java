package io.lakeport.wire.console;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeport.config.Configuration;
import io.lakeport.testing.Sql;
import io.lakeport.testing.TestServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** A server and a browser for one class of tests. A test fails if the browser has complained. */
final class Console implements BeforeAllCallback, AfterEachCallback, AfterAllCallback {
    private final BiConsumer<Configuration.Builder, Path> settings;
    private Path downloads;
    Browser browser;
    TestServer server;
    Sql admin;

    Console(BiConsumer<Configuration.Builder, Path> settings) {
        this.settings = settings;
    }

    String address() {
        return "https://127.0.0.1:" + server.httpPort() + "/";
    }

    Browser signIn(String login, String hash) throws Exception {
        browser.open(address() + hash);
        browser.signIn(login, TestServer.PASSWORD);
        browser.texts("#tree .schemas");
        return browser;
    }

    @Override
    public void beforeAll(ExtensionContext context) throws Exception {
        downloads = Files.createTempDirectory("lakeport-downloads");
        browser = new Browser(downloads);
        server = TestServer.start(settings);
        admin = Sql.asAdministrator(server);
    }

    @Override
    public void afterEach(ExtensionContext context) throws Exception {
        if (context.getExecutionException().isPresent()) {
            System.err.println(
                    browser.complaints() + "\n" + browser.evaluate("document.body.innerText.slice(0, 1500)"));
        }
        assertThat(browser.complaints()).isEmpty();
    }

    @Override
    public void afterAll(ExtensionContext context) throws Exception {
        if (browser != null) {
            browser.close();
            admin.close();
            server.close();
        }
        TestServer.delete(downloads);
    }
}
