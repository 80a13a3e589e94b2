package io.lakeport.config;

import java.time.Duration;
import java.time.InstantSource;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * Where checks report to.
 *
 * @param destinations by name, in any letter case
 * @param consoleUrl the console's address as its users know it, without a slash at its end; empty if that is not known
 * @param ownerSignInTime how long after their last sign-in the checks of a token's bearer go on running
 * @param clock what schedules, time limits and retries go by
 */
public record CheckSettings(
        Map<String, AlertDestination> destinations, String consoleUrl, Duration ownerSignInTime, InstantSource clock) {
    /** The name of the destination that is told of every check. No other can have it. */
    public static final String WEBHOOK = "";

    public static final CheckSettings DEFAULT =
            new CheckSettings(Map.of(), "", Duration.ofDays(30), InstantSource.system());

    static CheckSettings read(Optional<Setting> checks, Optional<Setting> alerts) {
        Map<String, AlertDestination> destinations = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        alerts.map(AlertDestination::readAll).ifPresent(destinations::putAll);
        checks.ifPresent(section -> {
            section.withKeys("webhook", "authorization", "consoleUrl", "ownerSignInTime");
            if (section.find("webhook").isPresent()
                    || section.find("authorization").isPresent()) {
                AlertDestination.Http address =
                        AlertDestination.Http.read(section.require("webhook"), section.find("authorization"));
                destinations.put(WEBHOOK, new AlertDestination(AlertDestination.Kind.WEBHOOK, address, 0, true));
            }
        });
        return new CheckSettings(
                destinations,
                checks.flatMap(section -> section.find("consoleUrl"))
                        .map(CheckSettings::consoleUrl)
                        .orElse(""),
                checks.flatMap(section -> section.find("ownerSignInTime"))
                        .map(Setting::time)
                        .orElse(DEFAULT.ownerSignInTime()),
                DEFAULT.clock());
    }

    /** Only a server that serves its own machine alone knows the address by which it is reached. */
    CheckSettings servedAt(String host, int httpPort) {
        return consoleUrl.isEmpty()
                        && httpPort != 0
                        && Set.of("127.0.0.1", "localhost").contains(host)
                ? new CheckSettings(destinations, "http://" + host + ":" + httpPort, ownerSignInTime, clock)
                : this;
    }

    public CheckSettings withClock(InstantSource other) {
        return new CheckSettings(destinations, consoleUrl, ownerSignInTime, other);
    }

    private static String consoleUrl(Setting setting) {
        if (!setting.text().matches("(?i)https?://[\\w.:\\[\\]-]+(/[\\w./~%-]*)?")) {
            throw setting.invalid("must be an address such as https://lakeport.example.org:8433");
        }
        return setting.text().replaceFirst("/+$", "");
    }
}
