package io.lakeport.wire.console;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.lakeport.testing.Patience;
import io.lakeport.testing.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.openqa.selenium.By;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.StaleElementReferenceException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** A headless Chromium, with the steps that a user of the console takes. Each waits for what it needs. */
final class Browser implements AutoCloseable {
    private static final Path SCREENSHOTS = Path.of("target", "screenshots");

    private final ChromeDriver driver;

    Browser(Path downloads) {
        Optional<Path> chromium = Program.onPath("chromium");
        Optional<Path> chromeDriver = Program.onPath("chromedriver");
        assumeTrue(chromium.isPresent() && chromeDriver.isPresent(), "chromium or chromedriver is not on PATH");
        ChromeOptions options = new ChromeOptions()
                .setBinary(chromium.get().toFile())
                .addArguments("--headless", "--disable-gpu", "--disable-quic", "--disable-dev-shm-usage")
                .addArguments("--no-first-run", "--disable-background-networking", "--disable-component-update")
                .addArguments("--disable-sync", "--window-size=1280,860")
                .setExperimentalOption("prefs", Map.of("download.default_directory", downloads.toString()));
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        driver = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(chromeDriver.get().toFile())
                        .build(),
                options);
    }

    void signIn(int port, String user, String password) throws Exception {
        driver.get("about:blank");
        driver.get("http://127.0.0.1:" + port + "/");
        find(By.name("user")).sendKeys(user);
        find(By.name("password")).sendKeys(password);
        click("Sign in");
    }

    /** Clicks the link or button with this text. */
    void click(String text) throws Exception {
        Patience.until(() -> {
            Object found = driver.executeScript(
                    "return [...document.querySelectorAll('a, button:enabled')].findLast(e => e.innerText === arguments[0])",
                    text);
            try {
                if (found instanceof WebElement element) {
                    element.click();
                }
                return found != null;
            } catch (StaleElementReferenceException replaced) {
                return false;
            }
        });
    }

    void type(String selector, CharSequence... keys) throws Exception {
        find(By.cssSelector(selector)).sendKeys(keys);
    }

    void start(String sql) throws Exception {
        driver.executeScript("arguments[0].CodeMirror.setValue(arguments[1])", find(By.className("CodeMirror")), sql);
        click("Run");
    }

    /** Returns the word for how it ended. */
    String run(String sql) throws Exception {
        start(sql);
        return verdict();
    }

    String verdict() throws Exception {
        Patience.until(() -> !texts(".status").get(0).startsWith("Running"));
        return texts(".status").get(0).split(" ")[0];
    }

    /** The texts of what matches and is shown, once there is some and nothing is loading. */
    List<String> texts(String selector) throws Exception {
        AtomicReference<List<?>> found = new AtomicReference<>();
        Patience.until(() -> {
            found.set((List<?>) driver.executeScript("""
                    if (document.querySelector('[aria-busy]')) return [];
                    return [...document.querySelectorAll(arguments[0])].filter(e => e.checkVisibility())
                        .map(e => e.cells ? [...e.cells].map(cell => cell.textContent).join('|') : e.textContent)""", selector));
            return !found.get().isEmpty();
        });
        return found.get().stream().map(String::valueOf).toList();
    }

    /** The rows of every grid on the page, with a bar between cells. */
    List<String> rows() throws Exception {
        return texts("tbody tr");
    }

    /** The labels and values of the chart on the page, each as {@code label=value}. */
    List<String> chart() throws Exception {
        List<?> points = (List<?>) driver.executeScript("""
                const data = Chart.getChart(arguments[0]).data;
                return data.labels.map((label, i) => label + '=' + data.datasets[0].data[i])""", find(By.tagName("canvas")));
        return points.stream().map(String::valueOf).toList();
    }

    Object evaluate(String expression) {
        return driver.executeScript("return " + expression);
    }

    /** Script errors, refusals by the content security policy and failed requests since the last call. */
    List<String> complaints() {
        return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
                .map(LogEntry::getMessage)
                .toList();
    }

    void screenshot(String name) throws IOException {
        Files.createDirectories(SCREENSHOTS);
        Files.write(SCREENSHOTS.resolve(name + ".png"), driver.getScreenshotAs(OutputType.BYTES));
    }

    private WebElement find(By what) throws Exception {
        Patience.until(() -> !driver.findElements(what).isEmpty());
        return driver.findElement(what);
    }

    @Override
    public void close() {
        driver.quit();
    }
}
