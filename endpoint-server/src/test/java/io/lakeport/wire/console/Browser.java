package io.lakeport.wire.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.lakeport.testing.Patience;
import io.lakeport.testing.Program;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.function.Executable;
import org.openqa.selenium.By;
import org.openqa.selenium.Cookie;
import org.openqa.selenium.ElementNotInteractableException;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.StaleElementReferenceException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.WindowType;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** A headless Chromium, with the steps that a user of the console takes. Each waits for what it needs. */
final class Browser implements AutoCloseable {
    private static final Path SCREENSHOTS = Path.of("target", "screenshots");
    private static final int WIDE = 1280;
    private static final int NARROW = 390;

    /** The old page stays for a moment after the address has changed. */
    private static final String WATCH_ADDRESS = """
            navigation.addEventListener('navigate', event => window.isLeaving ||= event.hashChange);
            addEventListener('hashchange', () => window.isLeaving = false)""";

    private static final String UNLESS_LOADING =
            "if (window.isLeaving || document.querySelector('[aria-busy]')) return null;";

    private final ChromeDriver driver;
    private final Path downloads;

    Browser(Path downloads) {
        this.downloads = downloads;
        Optional<Path> chromium = Program.onPath("chromium");
        Optional<Path> chromeDriver = Program.onPath("chromedriver");
        assumeTrue(chromium.isPresent() && chromeDriver.isPresent(), "chromium or chromedriver is not on PATH");
        ChromeOptions options = new ChromeOptions()
                .setBinary(chromium.get().toFile())
                .addArguments("--headless", "--disable-gpu", "--disable-quic", "--disable-dev-shm-usage")
                .addArguments("--no-first-run", "--disable-background-networking", "--disable-component-update")
                .addArguments("--disable-sync", "--window-size=1280,860", "--ignore-certificate-errors")
                .setExperimentalOption("prefs", Map.of("download.default_directory", downloads.toString()));
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        driver = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(chromeDriver.get().toFile())
                        .build(),
                options);
        driver.executeCdpCommand("Page.addScriptToEvaluateOnNewDocument", Map.of("source", WATCH_ADDRESS));
    }

    /** As a browser that has never been there. */
    void open(String address) {
        leave();
        resize(WIDE);
        driver.executeCdpCommand("Network.clearBrowserCookies", Map.of());
        driver.executeCdpCommand(
                "Storage.clearDataForOrigin",
                Map.of("origin", address.replaceFirst("(?<=\\d)/.*", ""), "storageTypes", "all"));
        driver.executeCdpCommand(
                "Browser.grantPermissions",
                Map.of("permissions", List.of("clipboardReadWrite", "clipboardSanitizedWrite")));
        driver.get(address);
    }

    /** Ends the page's requests, and forgets its complaints. */
    void leave() {
        driver.get("about:blank");
        complaints();
    }

    void signIn(String user, String password) throws Exception {
        texts("#sign-in");
        type("[name=user]", user);
        type("[name=password]", password);
        click("Sign in");
    }

    void reload() {
        driver.navigate().refresh();
    }

    /** Takes the steps in a second window on the same address, and closes it. */
    void inAnotherWindow(Executable steps) throws Throwable {
        String first = driver.getWindowHandle();
        String address = driver.getCurrentUrl();
        driver.switchTo().newWindow(WindowType.TAB).get(address);
        try {
            steps.execute();
        } finally {
            driver.close();
            driver.switchTo().window(first);
        }
    }

    void goTo(String hash) {
        driver.executeScript("location.hash = arguments[0]", hash);
    }

    /** Sends keys to whatever has the focus. */
    void press(CharSequence... keys) {
        driver.switchTo().activeElement().sendKeys(keys);
    }

    void clickOn(String selector) throws Exception {
        clickWhenThere("return [...document.querySelectorAll(arguments[0])].find(e => e.checkVisibility())", selector);
    }

    void choose(String selector, String option) throws Exception {
        find(By.cssSelector(selector)).findElements(By.tagName("option")).stream()
                .filter(one -> one.getText().equals(option))
                .findFirst()
                .orElseThrow()
                .click();
    }

    String clipboard() {
        return (String) driver.executeAsyncScript("navigator.clipboard.readText().catch(String).then(arguments[0])");
    }

    Set<Cookie> cookies() {
        return driver.manage().getCookies();
    }

    /** Waits for a download, and takes it out of the way of the next. */
    byte[] downloaded(String name) throws Exception {
        Path file = downloads.resolve(name);
        Patience.until(() -> Files.exists(file) && Files.size(file) > 0);
        byte[] bytes = Files.readAllBytes(file);
        Files.delete(file);
        return bytes;
    }

    /** Clicks the link or button with this text. */
    void click(String text) throws Exception {
        clickWhenThere(
                "return [...document.querySelectorAll('a, button:enabled')].findLast(e => e.checkVisibility() && e.innerText === arguments[0])",
                text);
    }

    /** What is loading moves the things below it. The pointer then leaves, as a list holds still under it. */
    private void clickWhenThere(String search, String argument) throws Exception {
        Patience.until(() -> {
            Object found = driver.executeScript(UNLESS_LOADING + search, argument);
            try {
                if (found instanceof WebElement element) {
                    element.click();
                }
                return found != null;
            } catch (StaleElementReferenceException | ElementNotInteractableException replacedOrCovered) {
                return false;
            }
        });
        driver.executeCdpCommand("Input.dispatchMouseEvent", Map.of("type", "mouseMoved", "x", 0, "y", 0));
    }

    void type(String selector, CharSequence... keys) throws Exception {
        find(By.cssSelector(selector)).sendKeys(keys);
    }

    void write(String sql) throws Exception {
        driver.executeScript(
                "const editor = arguments[0].CodeMirror; editor.setValue(arguments[1]); editor.focus(); editor.execCommand('goDocEnd')",
                editor(),
                sql);
    }

    String written() throws Exception {
        return (String) driver.executeScript("return arguments[0].CodeMirror.getValue()", editor());
    }

    void start(String sql) throws Exception {
        write(sql);
        click("Run");
    }

    private WebElement editor() throws Exception {
        texts(".CodeMirror");
        return find(By.cssSelector("[role=tabpanel]:not([hidden]) .CodeMirror"));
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
            found.set((List<?>) driver.executeScript(UNLESS_LOADING + """
                    return [...document.querySelectorAll(arguments[0])].filter(e => e.checkVisibility())
                        .map(e => e.matches('tr, .tabulator-row')
                            ? [...e.querySelectorAll('td, th, .tabulator-cell:not(.tabulator-row-header)')].map(cell => cell.textContent).join('|')
                            : e.textContent)""", selector));
            return found.get() != null && !found.get().isEmpty();
        });
        return found.get().stream().map(String::valueOf).toList();
    }

    /** The rows that the grids show, with a bar between cells. */
    List<String> rows() throws Exception {
        return texts(".tabulator-row");
    }

    /** The rows of the plain lists. */
    List<String> listed() throws Exception {
        return texts("tbody tr");
    }

    /** The labels and values of the chart on the page, each as {@code label=value}. */
    List<String> chart() throws Exception {
        texts("canvas");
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

    /** Leaves pictures in light and dark, wide and narrow. Nothing may reach past the window's edge in any. */
    void screenshots(String name) throws Exception {
        Files.createDirectories(SCREENSHOTS);
        for (int width : List.of(NARROW, WIDE)) {
            resize(width);
            for (String scheme : List.of("dark", "light")) {
                driver.executeCdpCommand(
                        "Emulation.setEmulatedMedia",
                        Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", scheme))));
                driver.executeAsyncScript("setTimeout(() => requestAnimationFrame(arguments[0]), 100)");
                Files.write(
                        SCREENSHOTS.resolve(name + "-" + width + "-" + scheme + ".png"),
                        driver.getScreenshotAs(OutputType.BYTES));
            }
            assertThat(
                            evaluate(
                                    "[...document.querySelectorAll('html, header, main')].filter(e => e.scrollWidth > e.clientWidth).map(e => e.tagName)"))
                    .as("what overflows on %s at %d pixels", name, width)
                    .isEqualTo(List.of());
        }
    }

    void narrow() {
        resize(NARROW);
    }

    private void resize(int width) {
        driver.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", 800, "deviceScaleFactor", 1, "mobile", false));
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
