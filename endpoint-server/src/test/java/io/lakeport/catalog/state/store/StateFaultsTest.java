package io.lakeport.catalog.state.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.lakeport.background.Supervisor;
import io.lakeport.catalog.state.CheckRun;
import io.lakeport.catalog.state.Counter;
import io.lakeport.catalog.state.Draft;
import io.lakeport.catalog.state.Principal;
import io.lakeport.config.Retention;
import io.lakeport.testing.CapturedLog;
import io.lakeport.testing.Patience;
import io.lakeport.tsql.error.SqlException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Wrapper;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A state in SQLite whose calls fail, or whose disk is full. */
class StateFaultsTest {
    private static final Retention.Kept KEPT = new Retention.Kept(Duration.ofDays(1), 1000);

    private final Thread tester = Thread.currentThread();

    @TempDir
    Path folder;

    private int untilFailure;

    @Test
    void failingAnyOneCallGivesAnErrorOrTheRightAnswerAndTheNextTrySucceeds() {
        int errors = 0;
        try (StateDatabase real = SqliteState.open(folder)) {
            StateDatabase database = failing(StateDatabase.class, real);
            StateStore store = new StateStore(database);
            RunLog runs = new RunLog(database, KEPT);
            try (AuditLog audit = new AuditLog(database, KEPT, new Supervisor())) {
                int n = 0;
                do {
                    String name = "n" + ++n;
                    untilFailure = n;
                    Throwable failure = catchThrowable(() -> typicalRun(name, store, runs, audit));
                    if (failure != null) {
                        errors++;
                        assertThat(failure)
                                .isInstanceOfSatisfying(
                                        SqlException.class,
                                        error -> assertThat(error.number()).isIn(9001, 40613));
                        typicalRun(name, store, runs, audit);
                    }
                    assertThat(new StateStore(real).current().all(Principal.class))
                            .hasSize(2 * n)
                            .hasSameElementsAs(store.current().all(Principal.class));
                } while (untilFailure <= 0);
                untilFailure = 0;
                assertThat(audit.newest())
                        .as("each change and each read, once")
                        .hasSize(2 * n)
                        .doesNotHaveDuplicates();
            }
        }
        assertThat(errors).isGreaterThan(20);
    }

    private static void typicalRun(String name, StateStore store, RunLog runs, AuditLog audit) {
        if (store.refreshed().all(Principal.class).stream()
                .noneMatch(role -> role.name().equals(name))) {
            store.commit(
                    draft -> addRoles(draft, name, name + "b"),
                    List.of(event(AuditEvent.Action.CHANGE, name, Instant.now())));
            audit.record(event(AuditEvent.Action.READ, name, Instant.now()));
        }
        CheckRun run = run(name, 1, 0);
        runs.claim(run);
        runs.finish(run, new RunLog.Found("[]", 0, "[]"), List.of(new Outbox.Message(name, 1, "", "{}", 0)));
        assertThat(runs.ended(name, 5)).containsExactly(new RunLog.Entry(run, "[]", 0));
        assertThat(runs.outbox().deliveries(name)).containsEntry(1L, Map.of("", Outbox.Delivery.PENDING));
        assertThat(audit.newest()).extracting(AuditEvent::detail).contains(name);
    }

    @Test
    void aFullDatabaseTakesNoPartOfAChangeAndHoldsItsEventsUntilThereIsRoom() throws Exception {
        String large = "x".repeat(100_000);
        try (StateDatabase database = SqliteState.open(folder);
                AuditLog audit = new AuditLog(database, KEPT, new Supervisor())) {
            StateStore store = new StateStore(database);
            store.commit(draft -> addRoles(draft, "before"));
            limitPages(database, 1);

            audit.record(event(AuditEvent.Action.READ, large, Instant.now()));
            for (int i = 0; i < 3; i++) {
                assertThatThrownBy(() -> store.commit(draft -> addRoles(draft, "lost", large)))
                        .hasMessageContainingAll("nothing was changed", "disk is full");
                assertThat(new StateStore(database).current().all(Counter.class))
                        .containsExactly(new Counter(20_001));
            }
            assertThat(audit.newest()).isEmpty();

            limitPages(database, 100_000);
            store.commit(draft -> addRoles(draft, "after"));
            assertThat(audit.newest()).hasSize(1);
        }
        assertThat(StateFormatTest.entities(folder))
                .filteredOn(Principal.class::isInstance)
                .extracting("name")
                .containsExactly("before", "after");
    }

    @Test
    void eventsThatTheStateDoesNotTakeGoToTheServersLog() throws Exception {
        try (StateDatabase database = SqliteState.open(folder);
                CapturedLog log = new CapturedLog()) {
            String large = "x".repeat(100_000);
            AuditLog audit = new AuditLog(database, KEPT, new Supervisor());
            limitPages(database, 1);
            audit.record(event(
                    AuditEvent.Action.READ, "overdue " + large, Instant.now().minusSeconds(61)));
            Patience.until(() -> audit.diverted() == 1);
            audit.record(event(AuditEvent.Action.READ, "at the stop " + large, Instant.now()));
            audit.close();
            audit.record(event(AuditEvent.Action.READ, "after the stop " + large, Instant.now()));

            assertThat(audit.diverted()).isEqualTo(3);
            assertThat(log.text().replace(large, "")).containsSubsequence("overdue", "at the stop", "after the stop");
        }
    }

    private static void addRoles(Draft draft, String... names) {
        for (String name : names) {
            draft.put(Principal.of(draft.newId(), "", name, Principal.Type.ROLE));
        }
    }

    static AuditEvent event(AuditEvent.Action action, String detail, Instant time) {
        return new AuditEvent(time, action, "", "", "", "", detail);
    }

    static CheckRun run(String check, long number, long time) {
        CheckRun.Outcome passed = new CheckRun.Outcome(CheckRun.Status.PASSED, 0, Map.of(), 0, "");
        return new CheckRun(
                check, number, CheckRun.Trigger.MANUAL, 0, time, time, passed, new CheckRun.Basis(List.of(), ""));
    }

    /** SQLite raises a limit that is too low to the present size. */
    private static void limitPages(StateDatabase database, int pages) throws SQLException {
        try (Connection connection = database.connect()) {
            Transactions.execute(connection, "PRAGMA max_page_count = " + pages);
        }
    }

    /** Counts this thread's calls that may fail, on the database, its connections and their statements. */
    private <T> T failing(Class<T> type, Object real) {
        return type.cast(Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {type}, (self, method, arguments) -> {
                    boolean mayFail = List.of(method.getExceptionTypes()).contains(SQLException.class)
                            && !method.getName().matches("close|get[A-Z].*|set[A-Z].*|next");
                    if (mayFail && Thread.currentThread() == tester && --untilFailure == 0) {
                        throw new SQLException("injected");
                    }
                    try {
                        Object result = method.invoke(real, arguments);
                        return result instanceof Wrapper ? failing(method.getReturnType(), result) : result;
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                }));
    }
}
