package io.lakeport.config;

import java.net.URI;
import java.net.URISyntaxException;
import java.time.InstantSource;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Where checks report to.
 *
 * @param authorization the value of that header
 * @param clock what schedules, time limits and retries go by
 */
public record CheckSettings(
        @Nullable Supplier<URI> webhook, @Nullable Supplier<String> authorization, InstantSource clock) {
    public static final CheckSettings DEFAULT = new CheckSettings(null, null, InstantSource.system());

    static CheckSettings read(Setting setting) {
        Setting section = setting.withKeys("webhook", "authorization");
        return new CheckSettings(
                section.require("webhook").renewed(CheckSettings::url),
                section.find("authorization")
                        .map(value -> value.renewed(CheckSettings::header))
                        .orElse(null),
                DEFAULT.clock());
    }

    /** A webhook's URL is often its secret. */
    @Override
    public String toString() {
        return "CheckSettings";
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
