package io.lakeport.session.checks;

import io.lakeport.catalog.Catalog;
import io.lakeport.catalog.Database;
import io.lakeport.catalog.checks.CheckDefinition;
import io.lakeport.catalog.checks.Owners;
import io.lakeport.catalog.checks.RightsDigest;
import io.lakeport.catalog.checks.Schedule;
import io.lakeport.catalog.checks.TableFingerprint;
import io.lakeport.catalog.security.Access;
import io.lakeport.catalog.state.Check;
import io.lakeport.catalog.state.CheckRun;
import io.lakeport.catalog.state.CheckRun.Basis;
import io.lakeport.catalog.state.CheckRun.Outcome;
import io.lakeport.catalog.state.CheckRun.Source;
import io.lakeport.catalog.state.CheckRun.Status;
import io.lakeport.catalog.state.CheckRun.Trigger;
import io.lakeport.catalog.state.store.RunLog;
import io.lakeport.catalog.state.store.StateStore;
import io.lakeport.config.CheckSettings;
import io.lakeport.session.api.Session;
import io.lakeport.session.checks.alerts.Alerts;
import io.lakeport.tsql.error.ServerError;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.error.server.AccessError;
import io.lakeport.tsql.error.server.CheckError;
import io.lakeport.tsql.result.Cancellation;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes one run of a check: claims it, runs the query as its owner, and records the outcome. */
final class Runner {
    private static final Logger LOG = LoggerFactory.getLogger(Runner.class);

    private final Catalog catalog;
    private final StateStore store;
    private final RunLog log;
    private final Alerts alerts;
    private final InstantSource clock;
    private final Duration ownerSignInTime;
    private final List<Consumer<CheckRun>> listeners = new CopyOnWriteArrayList<>();
    private final Map<Cancellation, CheckRun> running = new ConcurrentHashMap<>();

    Runner(Catalog catalog, StateStore store, RunLog log, Alerts alerts, CheckSettings settings) {
        this.catalog = catalog;
        this.store = store;
        this.log = log;
        this.alerts = alerts;
        clock = settings.clock();
        ownerSignInTime = settings.ownerSignInTime();
    }

    /** Returns the run's number; or nothing, if another run has come since the schedule's latest. */
    Optional<Long> run(Schedule schedule, Trigger trigger, Checks.Sessions sessions, Cancellation cancellation) {
        Check check = schedule.check();
        Instant now = clock.instant();
        CheckRun claim = new CheckRun(
                check.id(),
                schedule.latest().map(CheckRun::number).orElse(0L) + 1,
                trigger,
                schedule.missed(now),
                now.toEpochMilli(),
                now.plusSeconds(check.timeout()).toEpochMilli(),
                Outcome.RUNNING,
                carriedOver(schedule));
        running.put(cancellation, claim);
        try {
            if (!log.claim(claim)) {
                return Optional.empty();
            }
            Access owner = owner(check);
            CheckRunCollector collector = new CheckRunCollector(Map.of());
            query(check, owner, sessions, collector, cancellation);
            if (cancellation.isCancelled()) {
                collector.error(
                        clock.millis() >= claim.ended()
                                ? CheckError.TIMED_OUT.with(check.timeout())
                                : CheckError.INTERRUPTED.with());
            } else if (Schedule.isOnChange(check)
                    && collector.versions().isEmpty()
                    && collector.sources().stream().noneMatch(Source::namesFiles)) {
                collector.error(CheckError.NOTHING_TO_WATCH.with());
            }
            CheckRun run =
                    claim.ending(clock.millis(), outcome(collector), basis(check, owner, collector, claim.basis()));
            record(check, run, collector.found());
            return Optional.of(run.number());
        } finally {
            running.remove(cancellation);
        }
    }

    /** Runs the query as its owner over earlier versions, within its time limit, and records nothing. */
    CheckRunCollector tryOn(Map<String, Long> versions, Check check, Checks.Sessions sessions, Cancellation caller) {
        CheckRunCollector collector = new CheckRunCollector(versions);
        Cancellation own = new Cancellation();
        long now = clock.millis();
        running.put(
                own,
                new CheckRun(
                        check.id(),
                        0,
                        Trigger.MANUAL,
                        0,
                        now,
                        now + Duration.ofSeconds(check.timeout()).toMillis(),
                        Outcome.RUNNING,
                        new Basis(List.of(), "")));
        Cancellation.Registration registration = caller.onCancel(own::cancel);
        try (registration) {
            query(check, owner(check), sessions, collector, own);
        } finally {
            running.remove(own);
        }
        caller.throwIfCancelled();
        if (own.isCancelled()) {
            throw CheckError.TIMED_OUT.with(check.timeout());
        }
        return collector;
    }

    boolean isMaking(CheckRun run) {
        return running.values().stream()
                .anyMatch(own -> own.check().equals(run.check()) && own.number() == run.number());
    }

    /** Ends a run that nobody is making any longer. */
    void abandon(Check check, CheckRun run) {
        CheckRunCollector collector = new CheckRunCollector(Map.of());
        collector.error(CheckError.INTERRUPTED.with());
        record(check, run.ending(clock.millis(), outcome(collector), run.basis()), RunLog.Found.NOTHING);
    }

    /** Stops the runs whose time is up by then, and those whose check is gone. */
    void stopOverdue(long time) {
        running.forEach((cancellation, run) -> {
            if (run.ended() <= time
                    || store.current().get(Check.class, run.check()).isEmpty()) {
                cancellation.cancel();
            }
        });
    }

    void onRunEnded(Consumer<CheckRun> listener) {
        listeners.add(listener);
    }

    Access owner(Check check) {
        return Owners.access(check, catalog, store.current());
    }

    private void query(
            Check check,
            Access owner,
            Checks.Sessions sessions,
            CheckRunCollector collector,
            Cancellation cancellation) {
        try {
            if (!Owners.isActive(owner, check)) {
                throw CheckError.NO_OWNER.with(check.owner().name());
            }
            Owners.lastVouchedFor(check, owner.state())
                    .filter(last -> last.plus(ownerSignInTime).isBefore(clock.instant()))
                    .ifPresent(last -> {
                        throw CheckError.OWNER_IS_AWAY.with(check.owner().name(), last);
                    });
            Database database = catalog.database(check.database())
                    .orElseThrow(() -> ServerError.UNKNOWN_DATABASE.with(check.database()));
            owner.enter(database);
            // An imported check has not been through sp_add_check.
            CheckDefinition.parse(check.query());
            try (Session session = sessions.open(owner, database, collector)) {
                session.onKill(cancellation::cancel);
                session.runBatch(check.query(), collector, cancellation);
            }
        } catch (SqlException e) {
            collector.error(e);
        }
    }

    /** What the latest run used, as it is now. A run that gets nowhere goes on watching that. */
    private Basis carriedOver(Schedule schedule) {
        List<Source> sources = schedule.latest().stream()
                .flatMap(run -> run.basis().sources().stream())
                .map(source ->
                        source.mark().isEmpty() ? source : source.marked(TableFingerprint.lastSeen(catalog, source)))
                .toList();
        return new Basis(sources, RightsDigest.of(owner(schedule.check()), schedule.check(), sources));
    }

    private Basis basis(Check check, Access before, CheckRunCollector collector, Basis earlier) {
        List<Source> sources = new ArrayList<>(collector.sources());
        // After a refusal, runs would tell the owner when a table changes that they may no longer read.
        if (collector.failure().filter(error -> !isRefusal(error)).isPresent()) {
            for (Source old : earlier.sources()) {
                sources.removeIf(used -> used.mark().isEmpty() && used.asTable().equals(old.asTable()));
                if (sources.stream().noneMatch(used -> used.asTable().equals(old.asTable()))) {
                    sources.add(old);
                }
            }
        }
        String rights = RightsDigest.of(before, check, sources);
        return new Basis(sources, rights.equals(RightsDigest.of(owner(check), check, sources)) ? rights : "");
    }

    static boolean isRefusal(SqlException error) {
        return Arrays.stream(AccessError.values()).anyMatch(error::is);
    }

    private static Outcome outcome(CheckRunCollector collector) {
        Status status = collector.rowCount() == 0 ? Status.PASSED : Status.FAILED;
        return collector
                .failure()
                .map(error -> new Outcome(Status.ERROR, 0, collector.versions(), error.number(), error.getMessage()))
                .orElseGet(
                        () -> new Outcome(status, collector.rowCount(), collector.versions(), 0, collector.warning()));
    }

    private void record(Check check, CheckRun run, RunLog.Found found) {
        Optional<CheckRun> previous =
                log.ended(check.id(), 1).stream().findAny().map(RunLog.Entry::run);
        if (!log.finish(run, found, alerts.messages(check, run, previous))) {
            return;
        }
        listeners.forEach(listener -> listener.accept(run));
        if (run.status() == Status.ERROR) {
            LOG.warn("The check {} ended with error {}", check, run.outcome().error());
        } else if (run.status() == Status.FAILED) {
            LOG.warn("The check {} failed", check);
        }
    }
}
