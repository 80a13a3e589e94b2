package io.lakeport.config;

import io.lakeport.tsql.types.Collation;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * How one linked database is reached.
 *
 * @param secret gives the present password
 * @param server a further first part for four-part names, which several links may share
 * @param driverPath a jar, or a folder of jars, for a driver that is not included
 * @param collation of all text columns, in place of their own
 * @param numericScale the scale of decimals that declare no precision
 * @param queryTimeout the longest wait for the source's next rows
 * @param procedures those that a comparison may call, each as {@code schema.name}
 */
public record Link(
        String url,
        @Nullable String user,
        @Nullable Supplier<String> secret,
        @Nullable String server,
        @Nullable Path driverPath,
        @Nullable Collation collation,
        int numericScale,
        boolean pushDown,
        int poolSize,
        Duration connectTimeout,
        Duration queryTimeout,
        List<String> procedures) {
    private static final String SQLITE = "jdbc:sqlite:";
    private static final int DAY_IN_SECONDS = 86_400;
    private static final int SCALE = 18;
    private static final int POOL_SIZE = 20;
    private static final int CONNECT_SECONDS = 5;
    private static final int QUERY_SECONDS = 600;

    /** A source that needs no login, with the default settings. */
    public static Link to(String url) {
        return new Link(
                url,
                null,
                null,
                null,
                null,
                null,
                SCALE,
                true,
                POOL_SIZE,
                Duration.ofSeconds(CONNECT_SECONDS),
                Duration.ofSeconds(QUERY_SECONDS),
                List.of());
    }

    static Link read(Setting setting) {
        return of(
                setting.withKeys(
                        "url",
                        "user",
                        "password",
                        "server",
                        "driverPath",
                        "collation",
                        "numericScale",
                        "pushDown",
                        "poolSize",
                        "connectTimeout",
                        "queryTimeout",
                        "procedures"),
                QUERY_SECONDS);
    }

    /** @param section is known to hold no key that it should not */
    static Link of(Setting section, int querySeconds) {
        return new Link(
                url(section.require("url")),
                section.find("user").map(Setting::text).orElse(null),
                section.find("password").map(Setting::secret).orElse(null),
                section.find("server").map(Setting::text).orElse(null),
                section.find("driverPath").map(Setting::path).orElse(beside(section, "drivers")),
                section.find("collation").map(ConfigurationFile::collation).orElse(null),
                section.find("numericScale").map(scale -> scale.integer(0, 38)).orElse(SCALE),
                section.find("pushDown").map(Setting::flag).orElse(true),
                section.find("poolSize").map(size -> size.integer(1, 1000)).orElse(POOL_SIZE),
                seconds(section.find("connectTimeout"), CONNECT_SECONDS),
                seconds(section.find("queryTimeout"), querySeconds),
                section.find("procedures").stream()
                        .flatMap(all -> all.items().stream())
                        .map(Link::procedure)
                        .toList());
    }

    public @Nullable String password() {
        return secret == null ? null : secret.get();
    }

    /** The URL may hold a password too. */
    @Override
    public String toString() {
        return "Link";
    }

    private static String url(Setting setting) {
        String url = setting.text();
        if (!url.startsWith("jdbc:")) {
            throw setting.invalid("must be a JDBC URL, which starts with jdbc:");
        }
        boolean isPath = url.startsWith(SQLITE) && !url.startsWith(SQLITE + ":") && !url.startsWith(SQLITE + "file:");
        return isPath ? SQLITE + beside(setting, url.substring(SQLITE.length())) : url;
    }

    private static String procedure(Setting setting) {
        if (!setting.text().matches("[^.]+\\.[^.]+")) {
            throw setting.invalid("must name each procedure with its schema, as in dbo.report");
        }
        return setting.text();
    }

    private static Path beside(Setting setting, String path) {
        return setting.file().toAbsolutePath().resolveSibling(path);
    }

    private static Duration seconds(Optional<Setting> setting, int otherwise) {
        return Duration.ofSeconds(
                setting.map(seconds -> seconds.integer(1, DAY_IN_SECONDS)).orElse(otherwise));
    }
}
