package io.lakeport.config;

import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Where checks report to.
 *
 * @param authorization the value of that header
 * @param ownerSignInTime how long after their last sign-in the checks of a token's bearer go on running
 * @param clock what schedules, time limits and retries go by
 */
public record CheckSettings(
        @Nullable Supplier<URI> webhook,
        @Nullable Supplier<String> authorization,
        Duration ownerSignInTime,
        InstantSource clock) {
    public static final CheckSettings DEFAULT =
            new CheckSettings(null, null, Duration.ofDays(30), InstantSource.system());

    static CheckSettings read(Setting setting) {
        Setting section = setting.withKeys("webhook", "authorization", "ownerSignInTime");
        return new CheckSettings(
                section.find("authorization")
                        .map(unused -> section.require("webhook"))
                        .or(() -> section.find("webhook"))
                        .map(value -> value.renewed(CheckSettings::url))
                        .orElse(null),
                section.find("authorization")
                        .map(value -> value.renewed(CheckSettings::header))
                        .orElse(null),
                section.find("ownerSignInTime").map(Setting::time).orElse(DEFAULT.ownerSignInTime()),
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
