package io.lakeport.catalog.checks;

import io.lakeport.catalog.security.Access;
import io.lakeport.catalog.state.Check;
import io.lakeport.catalog.state.CheckRun;
import io.lakeport.catalog.state.CheckRun.Basis;
import io.lakeport.catalog.state.CheckRun.Status;
import io.lakeport.catalog.state.CheckRun.Trigger;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Optional;

/** When a check is due. That follows from its latest run alone, so it holds across restarts. */
public record Schedule(Check check, Optional<CheckRun> latest) {
    static final String ON_CHANGE = "on change";

    /** Commits that come closer together than this share a run. */
    private static final Duration PAUSE = Duration.ofSeconds(5);

    /** The end of an error need not come with a commit. */
    private static final Duration RETRY = Duration.ofMinutes(10);

    private static final int MOST_COUNTED = 100_000;

    public static boolean isOnChange(Check check) {
        return check.schedule().equals(ON_CHANGE);
    }

    /** Empty for a check that runs on change, or is paused. */
    Optional<Instant> nextTime() {
        return isOnChange(check) || !check.enabled()
                ? Optional.empty()
                : Optional.of(cron().next(Instant.ofEpochMilli(
                        Math.max(check.changed(), latest.map(CheckRun::started).orElse(check.created())))));
    }

    public boolean isRunning() {
        return latest.filter(run -> run.status() == Status.RUNNING).isPresent();
    }

    /** Why it should run now, if it should. */
    public Optional<Trigger> due(Instant now, Access owner) {
        if (isRunning() || !check.enabled()) {
            return Optional.empty();
        } else if (!isOnChange(check)) {
            return nextTime().filter(time -> !time.isAfter(now)).map(time -> Trigger.SCHEDULE);
        } else if (latest.isEmpty()
                || (latest.get().started() < check.changed() && check.changed() <= now.toEpochMilli())) {
            return Optional.of(Trigger.CHANGE);
        }
        CheckRun run = latest.get();
        // A clock that was set back must not hold the check up.
        Duration rest = Duration.between(Instant.ofEpochMilli(run.ended()), now).abs();
        if (rest.compareTo(PAUSE) >= 0 && hasChanged(run.basis(), owner)) {
            return Optional.of(Trigger.CHANGE);
        }
        return run.status() == Status.ERROR && rest.compareTo(RETRY) >= 0
                ? Optional.of(Trigger.RETRY)
                : Optional.empty();
    }

    /** How many times have come since the latest run, besides the one that a run now is for. */
    public int missed(Instant now) {
        return nextTime()
                .map(first -> {
                    Cron cron = cron();
                    int missed = 0;
                    for (Instant time = cron.next(first); !time.isAfter(now) && missed < MOST_COUNTED; missed++) {
                        time = cron.next(time);
                    }
                    return missed;
                })
                .orElse(0);
    }

    private boolean hasChanged(Basis basis, Access owner) {
        return basis.sources().stream().anyMatch(source -> TableFingerprint.hasChanged(owner.catalog(), source))
                || !basis.rights().equals(RightsDigest.of(owner, check, basis.sources()));
    }

    private Cron cron() {
        return new Cron(check.schedule(), ZoneId.of(check.timeZone()));
    }
}
