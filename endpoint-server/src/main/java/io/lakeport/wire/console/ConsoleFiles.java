package io.lakeport.wire.console;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.io.Resources;
import io.lakeport.wire.http.HttpReply;
import io.lakeport.wire.http.Routes;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.JarURLConnection;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Serves the console's own files, and what a client needs to connect. None of them needs a login. */
public final class ConsoleFiles {
    private static final String POLICY = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
            + " connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
    private static final Pattern FILE = Pattern.compile("[a-z-]+\\.([a-z]+)");
    private static final Map<String, String> TYPES =
            Map.of("html", "text/html", "js", "text/javascript", "css", "text/css", "svg", "image/svg+xml");
    private static final Map<String, LibraryFile> LIBRARIES = Map.of(
            "codemirror.js",
            new LibraryFile("codemirror", "lib/codemirror.js"),
            "codemirror.css",
            new LibraryFile("codemirror", "lib/codemirror.css"),
            "codemirror-sql.js",
            new LibraryFile("codemirror", "mode/sql/sql.js"),
            "codemirror-brackets.js",
            new LibraryFile("codemirror", "addon/edit/matchbrackets.js"),
            "codemirror-hints.js",
            new LibraryFile("codemirror", "addon/hint/show-hint.js"),
            "codemirror-hints.css",
            new LibraryFile("codemirror", "addon/hint/show-hint.css"),
            "tabulator.js",
            new LibraryFile("tabulator-tables", "dist/js/tabulator.min.js"),
            "tabulator.css",
            new LibraryFile("tabulator-tables", "dist/css/tabulator.min.css"),
            "chartjs.js",
            new LibraryFile("chart.js", "dist/chart.umd.js"));

    /** A file in a WebJar. The jar tells its version, so that only the pom names it. */
    private record LibraryFile(String webJar, String path) {
        String resource() {
            Properties maven = new Properties();
            try {
                maven.load(
                        new ByteArrayInputStream(read("/META-INF/maven/org.webjars.npm/" + webJar + "/pom.properties")
                                .orElseThrow()));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            return "/META-INF/resources/webjars/" + webJar + "/" + maven.getProperty("version") + "/" + path;
        }
    }

    private ConsoleFiles() {}

    /** @param certificate gives the server's present one, as PEM */
    public static void addTo(Routes routes, int sqlPort, List<String> functions, Supplier<String> certificate) {
        byte[] settings = ("export const sqlPort = " + sqlPort + ";\nexport const functions = "
                        + new ObjectMapper().valueToTree(functions) + ";\n")
                .getBytes(StandardCharsets.UTF_8);
        routes.add(
                "GET",
                "/console/lakeport.pem",
                request -> HttpReply.of(
                        200, "application/x-pem-file", certificate.get().getBytes(StandardCharsets.US_ASCII)));
        routes.add("GET", "/console/lakeport-jdbc.jar", request -> driver());
        routes.add("GET", "/", request -> file("index.html"));
        routes.add("GET", "/console/settings.js", request -> reply("js", settings));
        routes.add("GET", "/console/{file}", request -> file(request.path().getOrDefault("file", "")));
    }

    /** The server's command line uses the driver, so its jar is on the class path. */
    private static HttpReply driver() {
        try {
            URL driver = ConsoleFiles.class.getResource("/io/lakeport/jdbc/LakeportDriver.class");
            if (driver == null || !(driver.openConnection() instanceof JarURLConnection jar)) {
                return HttpReply.text(404, "This server does not run from jars. 'mvn package' builds the driver's.");
            }
            return HttpReply.of(200, "application/java-archive", Resources.toByteArray(jar.getJarFileURL()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static HttpReply file(String name) {
        Matcher parts = FILE.matcher(name);
        if (!parts.matches() || !TYPES.containsKey(parts.group(1))) {
            return Routes.NOT_FOUND;
        }
        LibraryFile library = LIBRARIES.get(name);
        return read(library == null ? "/console/" + name : library.resource())
                .map(bytes -> reply(parts.group(1), bytes))
                .orElse(Routes.NOT_FOUND);
    }

    private static HttpReply reply(String extension, byte[] bytes) {
        return HttpReply.of(200, TYPES.get(extension) + "; charset=utf-8", bytes)
                .with("Content-Security-Policy", POLICY)
                .with("Cross-Origin-Opener-Policy", "same-origin")
                .with("Cross-Origin-Resource-Policy", "same-origin")
                .with("Referrer-Policy", "same-origin");
    }

    private static Optional<byte[]> read(String resource) {
        try (InputStream in = ConsoleFiles.class.getResourceAsStream(resource)) {
            return in == null ? Optional.empty() : Optional.of(in.readAllBytes());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
