package io.lakeport.session.checks;

import io.lakeport.catalog.state.Check;
import io.lakeport.catalog.state.store.RunLog;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/** Finds the runs that nobody is making any longer. */
final class Orphans {
    /** A run that has not ended this long after its time limit has lost its server. */
    private static final Duration GRACE = Duration.ofMinutes(1);

    /** How long a replica gets to connect again, as all must after a restart of PostgreSQL. */
    private static final Duration RECONNECT = Duration.ofSeconds(10);

    /** Over a longer time between two looks, the state itself may have been away. */
    private static final Duration LONGEST_GAP = Duration.ofSeconds(5);

    private record Absence(long first, long last) {}

    private final RunLog log;
    private final Runner runner;
    private final Map<Integer, Absence> absences = new HashMap<>();

    Orphans(RunLog log, Runner runner) {
        this.log = log;
        this.runner = runner;
    }

    synchronized void abandonAny(Check check, long now) {
        log.unfinished(check.id())
                .filter(unfinished -> isOrphan(unfinished, now))
                .ifPresent(unfinished -> runner.abandon(check, unfinished.run()));
    }

    private boolean isOrphan(RunLog.Unfinished unfinished, long now) {
        if (unfinished.run().ended() < now - GRACE.toMillis()
                || (!log.database().isShared() && !isOwn(unfinished))) {
            return true;
        }
        // One of this server's own is left when its outcome could not be stored.
        return isOwn(unfinished) ? !runner.isMaking(unfinished.run()) : isGone(unfinished.server(), now);
    }

    private boolean isOwn(RunLog.Unfinished unfinished) {
        return unfinished.server() == log.database().server();
    }

    private boolean isGone(int server, long now) {
        absences.values().removeIf(absence -> now - absence.last() > LONGEST_GAP.toMillis());
        if (log.isConnected(server)) {
            absences.remove(server);
            return false;
        }
        long first = absences.getOrDefault(server, new Absence(now, now)).first();
        absences.put(server, new Absence(first, now));
        return now - first >= RECONNECT.toMillis();
    }
}
