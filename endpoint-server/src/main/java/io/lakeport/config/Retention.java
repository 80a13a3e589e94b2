package io.lakeport.config;

import java.time.Duration;

/** How much of the server's own history is kept. */
public record Retention(Kept audit, Kept checkRuns, Kept queries) {
    public static final Retention DEFAULT = new Retention(
            new Kept(Duration.ofDays(365), 1_000_000),
            new Kept(Duration.ofDays(365), 200),
            new Kept(Duration.ofDays(30), 10_000));

    /** An entry goes once it is older than the time, or is not among the newest of this count. */
    public record Kept(Duration time, int count) {
        /** The time before which entries go, in milliseconds like the present one. */
        public long since(long now) {
            return now - time.toMillis();
        }
    }

    static Retention read(Setting setting) {
        Setting section = setting.withKeys("audit", "checkRuns", "queries");
        return new Retention(
                kept(section, "audit", DEFAULT.audit()),
                kept(section, "checkRuns", DEFAULT.checkRuns()),
                kept(section, "queries", DEFAULT.queries()));
    }

    private static Kept kept(Setting section, String key, Kept usual) {
        Setting setting = section.find(key).orElse(null);
        if (setting == null) {
            return usual;
        } else if (setting.isSingleValue()) {
            return new Kept(time(setting), usual.count());
        }
        Setting both = setting.withKeys("time", "count");
        return new Kept(
                both.find("time").map(Retention::time).orElse(usual.time()),
                both.find("count").map(count -> count.integer(1, 999_999_999)).orElse(usual.count()));
    }

    /** A bare 90, meant as days, would be taken for seconds and empty the log. */
    private static Duration time(Setting setting) {
        if (!setting.text().matches("0*[1-9]\\d{0,5} ?[mhd]")) {
            throw setting.invalid("must be a time such as 30m, 12h or 90d, not '" + setting.text() + "'");
        }
        return setting.time();
    }
}
