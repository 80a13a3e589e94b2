package io.lakeport.session.checks;

import io.lakeport.background.BackgroundJob;
import io.lakeport.background.Supervisor;
import io.lakeport.catalog.Catalog;
import io.lakeport.catalog.Database;
import io.lakeport.catalog.checks.Owners;
import io.lakeport.catalog.checks.Schedule;
import io.lakeport.catalog.checks.TableFingerprint;
import io.lakeport.catalog.checks.VisibleChecks;
import io.lakeport.catalog.security.Access;
import io.lakeport.catalog.security.Caller;
import io.lakeport.catalog.state.Check;
import io.lakeport.catalog.state.CheckRun;
import io.lakeport.catalog.state.CheckRun.Status;
import io.lakeport.catalog.state.CheckRun.Trigger;
import io.lakeport.catalog.state.State;
import io.lakeport.catalog.state.store.RunLog;
import io.lakeport.catalog.state.store.StateStore;
import io.lakeport.config.CheckSettings;
import io.lakeport.execution.threads.WorkerThreads;
import io.lakeport.session.api.Session;
import io.lakeport.session.checks.alerts.Alerts;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.error.server.CheckError;
import io.lakeport.tsql.error.server.StateError;
import io.lakeport.tsql.result.Cancellation;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs the checks that are due. It looks once a second, and remembers nothing that a restart would lose. */
public final class Checks implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Checks.class);
    private static final int WORKERS = 4;

    private static final Duration SWEEP = Duration.ofMinutes(10);

    /** Opens a session for a check's owner, which tells the collector what it uses. */
    public interface Sessions {
        Session open(Access owner, Database database, CheckRunCollector collector);
    }

    private interface Chore {
        void run() throws InterruptedException;
    }

    private final StateStore store;
    private final RunLog log;
    private final InstantSource clock;
    private final Alerts alerts;
    private final CheckSettings settings;
    private final Runner runner;
    private final Orphans orphans;
    private final SampleErasure erasure;
    private final Catalog catalog;
    private final Map<String, CompletableFuture<?>> started = new HashMap<>();

    /** A job for each chore, so that slow storage or a slow destination holds up nothing else. */
    private volatile List<BackgroundJob> timers = List.of();

    private final ExecutorService workers = Executors.newFixedThreadPool(WORKERS, WorkerThreads.factory("check"));
    private volatile @Nullable Sessions sessions;
    private volatile boolean isStopping;
    private State swept = State.EMPTY;
    private long sweptAt;

    public Checks(Catalog catalog, StateStore store, RunLog log, CheckSettings settings) {
        this.catalog = catalog;
        this.store = store;
        this.log = log;
        clock = settings.clock();
        this.settings = settings;
        alerts = new Alerts(settings, log);
        runner = new Runner(catalog, store, log, alerts, settings);
        orphans = new Orphans(log, runner);
        erasure = new SampleErasure(catalog, log, clock);
    }

    /** @param purgeInterval how long a sample may outlast its rows */
    public void start(Sessions opener, Duration purgeInterval, Supervisor supervisor) {
        sessions = opener;

        store.current().all(Check.class).forEach(check -> guarded(() -> orphans.abandonAny(check, clock.millis())));
        Duration second = Duration.ofSeconds(1);
        Chore stopOverdue = () -> runner.stopOverdue(clock.millis());
        timers = List.of(
                supervisor.every(second, "check-timer", Duration.ofMinutes(30), () -> guarded(this::startDue)),
                supervisor.every(second, "check-deadlines", Duration.ofMinutes(1), () -> guarded(stopOverdue)),
                supervisor.every(
                        purgeInterval, "sample-erasure", Duration.ofHours(1), () -> guarded(this::eraseSamples)),
                supervisor.every(second, "alerts", Duration.ofHours(1), () -> guarded(alerts::sendDue)));
    }

    public Instant now() {
        return clock.instant();
    }

    public void onRunEnded(Consumer<CheckRun> listener) {
        runner.onRunEnded(listener);
    }

    /** How the last run ended, for each check that has had one. */
    public List<Status> lastStatuses() {
        return store.current().all(Check.class).stream()
                .flatMap(check -> log.ended(check.id(), 1).stream())
                .map(entry -> entry.run().status())
                .toList();
    }

    public VisibleChecks visibleTo(Access access, boolean isCheck) {
        return new VisibleChecks(log, access, isCheck, settings);
    }

    /** Runs a check on this thread, after any run that is under way, and returns the run's number. */
    public long runNow(Check check, Cancellation caller) {
        while (true) {
            Check stored = store.refreshed()
                    .get(Check.class, check.id())
                    .orElseThrow(() -> CheckError.NOT_COMMITTED.with(check.name()));
            Cancellation own = new Cancellation();
            Cancellation.Registration registration = caller.onCancel(own::cancel);
            try (registration) {
                Optional<Long> number = run(schedule(stored), Trigger.MANUAL, own);
                if (number.isPresent()) {
                    return number.get();
                }
            }
            orphans.abandonAny(stored, clock.millis());
            caller.sleep(Duration.ofMillis(100));
        }
    }

    /** @param admit is shown the failed run and the tables that will be searched, and throws if the caller may not know of them */
    public Bisection.Answer bisect(
            Check check, Cancellation caller, BiConsumer<CheckRun, List<CheckRun.Source>> admit) {
        return new Bisection(
                        catalog,
                        check,
                        versions -> runner.tryOn(versions, check, Objects.requireNonNull(sessions), caller))
                .search(
                        log.ended(check.id(), log.kept().count()).stream()
                                .map(RunLog.Entry::run)
                                .toList(),
                        admit);
    }

    /** A token is the only news that there is of its bearer: of their groups, and that they have not left. */
    public void noteSignIn(Caller.External bearer) {
        if (!Owners.changedBy(bearer, store.current(), clock.millis()).isEmpty()) {
            store.commit(draft -> draft.putAll(Owners.changedBy(bearer, draft.state(), clock.millis())));
        }
    }

    /** Does at once all that is due by the clock, and waits for it. */
    public void catchUp() throws InterruptedException {
        runner.stopOverdue(clock.millis());
        awaitRuns();
        startDue();
        awaitRuns();
        eraseSamples();
        alerts.sendDue();
    }

    private void eraseSamples() {
        erasure.run(List.copyOf(store.current().all(Check.class)));
    }

    /** A server that is stopping would fail the runs that it claims, which another or its next start can make. */
    public void startNoMore() {
        isStopping = true;
    }

    @Override
    public void close() {
        startNoMore();
        timers.forEach(BackgroundJob::close);
        workers.shutdown();
        try {
            // A run that is stopped still has to record that.
            for (int i = 0; i < 100 && !workers.isTerminated(); i++) {
                runner.stopOverdue(Long.MAX_VALUE);
                workers.awaitTermination(100, TimeUnit.MILLISECONDS);
            }
            for (BackgroundJob timer : timers) {
                timer.awaitEnd(Duration.ofSeconds(3));
            }
        } catch (InterruptedException e) {
            runner.stopOverdue(Long.MAX_VALUE);
            Thread.currentThread().interrupt();
        }
    }

    @SuppressWarnings("ReferenceEquality") // Each commit makes a new state.
    private void sweep(State state) {
        if (state != swept) {
            log.forgetDroppedChecks();
            swept = state;
        }
        if (Math.abs(clock.millis() - sweptAt) >= SWEEP.toMillis()) {
            state.all(Check.class).forEach(check -> log.forgetOld(check.id(), clock.millis()));
            log.outbox().sweep();
            sweptAt = clock.millis();
        }
    }

    private synchronized void startDue() {
        State state = store.refreshed();
        guarded(() -> sweep(state));
        started.values().removeIf(CompletableFuture::isDone);
        for (Check check : state.all(Check.class)) {
            guarded(() -> {
                Schedule schedule = schedule(check);
                if (schedule.isRunning()) {
                    orphans.abandonAny(check, clock.millis());
                } else if (!started.containsKey(check.id()) && due(schedule).isPresent()) {
                    started.put(check.id(), CompletableFuture.runAsync(() -> guarded(() -> runIfDue(check)), workers));
                }
            });
        }
    }

    /**
     * Much can happen while a check waits for a worker. And its latest run may be another server's, which saw rights and
     * commits that this one has yet to see, and must not take for a change.
     */
    private void runIfDue(Check queued) {
        Optional<CheckRun> latest = log.latest(queued.id());
        if (Schedule.isOnChange(queued)) {
            latest.ifPresent(
                    run -> TableFingerprint.lookAgain(catalog, run.basis().sources()));
        }
        store.refreshed()
                .get(Check.class, queued.id())
                .filter(check -> !isStopping)
                .map(check -> new Schedule(check, latest))
                .ifPresent(schedule -> due(schedule).ifPresent(why -> run(schedule, why, new Cancellation())));
    }

    private Optional<Long> run(Schedule schedule, Trigger trigger, Cancellation cancellation) {
        return schedule.isRunning()
                ? Optional.empty()
                : runner.run(schedule, trigger, Objects.requireNonNull(sessions), cancellation);
    }

    private Schedule schedule(Check check) {
        return new Schedule(check, log.latest(check.id()));
    }

    private Optional<Trigger> due(Schedule schedule) {
        return schedule.due(clock.instant(), runner.owner(schedule.check()));
    }

    private void awaitRuns() {
        List<CompletableFuture<?>> runs;
        synchronized (this) {
            runs = List.copyOf(started.values());
        }
        runs.forEach(CompletableFuture::join);
    }

    /** One check's failure must neither hold up the others nor pass without a word. */
    private void guarded(Chore chore) {
        try {
            chore.run();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (RuntimeException | Error e) {
            // That the state is away is logged once, by its store.
            if (!isStopping && !(e instanceof SqlException error && error.is(StateError.UNAVAILABLE))) {
                LOG.error("Work on checks failed, and will be tried again", e);
            }
        }
    }
}
