package io.lakeport.config;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Where a check's messages go.
 *
 * @param rows how many of a run's rows a message may hold
 * @param everyRun whether it is told of every run, and not only of a change of status
 */
public record AlertDestination(Kind kind, Address address, int rows, boolean everyRun) {
    private static final int MOST_ROWS = 20;

    public enum Kind {
        SLACK,
        TEAMS,
        WEBHOOK,
        MAIL
    }

    public sealed interface Address permits Http, MailSettings {}

    /** @param authorization the value of that header */
    public record Http(Supplier<URI> url, @Nullable Supplier<String> authorization) implements Address {
        static Http read(Setting url, Optional<Setting> authorization) {
            return new Http(
                    url.renewed(Http::url),
                    authorization.map(value -> value.renewed(Http::header)).orElse(null));
        }

        private static URI url(Setting setting) {
            StartException invalid = setting.invalid("must be an http or https URL without a user name");
            try {
                URI url = new URI(setting.text());
                if (url.getHost() == null
                        || url.getUserInfo() != null
                        || !String.valueOf(url.getScheme()).matches("(?i)https?")) {
                    throw invalid;
                }
                return url;
            } catch (URISyntaxException quotesTheUrl) {
                throw invalid;
            }
        }

        private static String header(Setting setting) {
            if (!setting.text().matches("[ -~]+")) {
                throw setting.invalid("must be one line of ASCII text");
            }
            return setting.text();
        }
    }

    static Map<String, AlertDestination> readAll(Setting section) {
        Map<String, AlertDestination> all = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        section.entries().forEach((name, setting) -> {
            if (!name.matches("[\\p{L}\\p{N}_.-]{1,128}")) {
                throw setting.invalid("needs a name of letters, digits, dots, dashes and underscores");
            } else if (all.put(name, read(setting)) != null) {
                throw setting.invalid("is given twice");
            }
        });
        return all;
    }

    private static AlertDestination read(Setting setting) {
        setting.withKeys("slack", "teams", "webhook", "mail", "authorization", "rows", "everyRun");
        List<Kind> kinds = Arrays.stream(Kind.values())
                .filter(kind -> setting.find(key(kind)).isPresent())
                .toList();
        if (kinds.size() != 1) {
            throw setting.invalid("needs exactly one of 'slack', 'teams', 'webhook' and 'mail'");
        }
        Kind kind = kinds.get(0);
        Setting address = setting.require(key(kind));
        return new AlertDestination(
                kind,
                kind == Kind.MAIL ? MailSettings.read(address) : Http.read(address, setting.find("authorization")),
                setting.find("rows").map(rows -> rows.integer(0, MOST_ROWS)).orElse(0),
                setting.find("everyRun").map(Setting::flag).orElse(false));
    }

    private static String key(Kind kind) {
        return kind.name().toLowerCase(Locale.ROOT);
    }

    /** A URL is often a secret. */
    @Override
    public String toString() {
        return key(kind);
    }
}
