package io.lakeport.session.state;

import io.lakeport.catalog.Database;
import io.lakeport.catalog.Snapshots;
import io.lakeport.catalog.activity.Request;
import io.lakeport.catalog.activity.SessionInfo;
import io.lakeport.catalog.security.Access;
import io.lakeport.catalog.security.Caller;
import io.lakeport.catalog.security.Disclosure;
import io.lakeport.catalog.state.State;
import io.lakeport.catalog.state.store.AuditEvent;
import io.lakeport.session.checks.CheckRunCollector;
import io.lakeport.session.cursor.ServerCursors;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.error.server.AccessError;
import io.lakeport.tsql.memory.MemoryContext;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What a connection remembers from one statement to the next. */
public final class SessionState implements AutoCloseable {
    private final Services services;
    private final SessionInfo info;
    private final Identity identity;
    private final Changes changes;
    private final ScratchSpace scratch;
    private final GlobalSpace globalTables;
    private final Map<String, Cursor> cursors = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Status status = new Status();
    private final MemoryContext memory;
    private final Transaction transaction;
    private final PreparedStatements prepared;
    private final Deque<SqlException> caughtErrors = new ArrayDeque<>();
    private final ServerCursors serverCursors;
    private final HeldLocks sessionLocks;
    private final HeldLocks transactionLocks;
    private PointInTime pointInTime = PointInTime.PRESENT;
    private Database database;
    private Options options;
    private boolean rightsAreConfirmed;
    private long rowCount;
    private int lastError;
    private @Nullable SqlException lastFailure;
    private @Nullable CheckRunCollector collector;
    private @Nullable Comparing comparing;
    private @Nullable DefaultSchema defaultSchema;

    private record DefaultSchema(State state, Caller caller, String database, String name) {}

    public SessionState(Services services, SessionInfo info, Identity identity, Database database) {
        this.services = services;
        this.info = info;
        this.identity = identity;
        this.database = database;
        options = Options.atLogin(info.client().driver().language());
        memory = services.heap().open(info.login());
        transaction = new Transaction(memory);
        prepared = new PreparedStatements(memory);
        changes = new Changes(services.store(), transaction);
        scratch = new ScratchSpace(services.scratch(), transaction, memory);
        globalTables = new GlobalSpace(services, transaction, identity, memory);
        serverCursors = new ServerCursors(services.scratch(), memory);
        sessionLocks = new HeldLocks(services.activity().locks());
        transactionLocks = new HeldLocks(services.activity().locks());
    }

    /** Makes this the session of a check's run. */
    public SessionState reportingTo(CheckRunCollector run) {
        collector = run;
        return this;
    }

    /** What the statements of a procedure share with the comparison that calls it. */
    public record Comparing(Snapshots snapshots, Disclosure disclosure) {}

    public Optional<Comparing> comparing() {
        return Optional.ofNullable(comparing);
    }

    public void whileComparing(Comparing shared, Runnable work) {
        Comparing outer = comparing;
        comparing = shared;
        try {
            changes().refusing(work);
        } finally {
            comparing = outer;
        }
    }

    public Optional<CheckRunCollector> collector() {
        return Optional.ofNullable(collector);
    }

    public Identity identity() {
        return identity;
    }

    /** Counts what outlasts a request. */
    public MemoryContext memory() {
        return memory;
    }

    public ScratchSpace scratch() {
        return scratch;
    }

    public GlobalSpace globalTables() {
        return globalTables;
    }

    /** The cursors that outlast their batch. */
    public Map<String, Cursor> cursors() {
        return cursors;
    }

    public ServerCursors serverCursors() {
        return serverCursors;
    }

    public HeldLocks sessionLocks() {
        return sessionLocks;
    }

    /** Call only in an open transaction. */
    public HeldLocks transactionLocks() {
        transaction.enlist(transactionLocks);
        return transactionLocks;
    }

    public PointInTime pointInTime() {
        return pointInTime;
    }

    public void moveTo(PointInTime other) {
        pointInTime = pointInTime.movedTo(other);
    }

    public Status status() {
        return status;
    }

    public Changes changes() {
        return changes;
    }

    /** What the present caller may do, by the newest state. */
    public Access access() {
        confirmRights();
        return new Access(services.catalog(), changes.state(), identity.current());
    }

    /** The caller's, in the present database. Each statement of a loop asks. */
    @SuppressWarnings("ReferenceEquality") // A change makes a new state.
    public String defaultSchema(Access access) {
        DefaultSchema known = defaultSchema;
        if (known == null
                || known.state() != access.state()
                || !known.caller().equals(access.caller())
                || !known.database().equals(database.name())) {
            known = new DefaultSchema(
                    access.state(),
                    access.caller(),
                    database.name(),
                    access.in(database.name()).defaultSchema());
            defaultSchema = known;
        }
        return known.name();
    }

    /** Learns what other servers have acknowledged, once after each {@link #invalidateRights}. */
    public void confirmRights() {
        if (!rightsAreConfirmed) {
            services.store().refreshed();
            if (!isValid()) {
                throw AccessError.SESSION_ENDED.with();
            } else if (identity.hasExpired()) {
                throw AccessError.TOKEN_EXPIRED.with();
            }
            rightsAreConfirmed = true;
        }
    }

    /** Call when time has passed: between requests, and after each statement. */
    public void invalidateRights() {
        rightsAreConfirmed = false;
    }

    /** Whether whoever signed in still could. Any thread may ask. */
    public boolean isValid() {
        return new Access(services.catalog(), services.store().current(), identity.original()).isValid();
    }

    public AuditEvent event(AuditEvent.Action action, String detail) {
        return new AuditEvent(
                Instant.now(),
                action,
                identity.loginName(),
                identity.actingAs(),
                identity.address(),
                database.name(),
                detail);
    }

    public void audit(AuditEvent.Action action, String detail) {
        services.audit().record(event(action, detail));
    }

    /** Puts a refusal into the audit log, once however many frames it passes through. */
    @SuppressWarnings("ReferenceEquality")
    public void noteFailure(SqlException error) {
        if (error != lastFailure && Failures.isRefusal(error)) {
            audit(AuditEvent.Action.REFUSED, "error " + error.number() + ": " + error.getMessage());
        }
        lastFailure = error;
    }

    /** Starts a procedure or dynamic SQL, and returns what undoes its options, its database and its impersonations. */
    public Runnable enterScope() {
        Options outerOptions = options;
        Database outerDatabase = database;
        Runnable revert = identity.enterScope();
        Runnable dropTables = scratch.enterScope();
        return () -> {
            options = outerOptions;
            database = outerDatabase;
            revert.run();
            dropTables.run();
        };
    }

    public Services services() {
        return services;
    }

    public int id() {
        return info.id();
    }

    public SessionInfo info() {
        return info;
    }

    /** The request that is running, if any is. */
    public Optional<Request> request() {
        return info.running();
    }

    /** Lets the views of sessions show the present settings. */
    public void publish() {
        info.setSettings(new SessionInfo.Settings(database.name(), options.values(), transaction.count()));
    }

    public Transaction transaction() {
        return transaction;
    }

    public PreparedStatements prepared() {
        return prepared;
    }

    /** The errors of the {@code CATCH} blocks that are running, innermost first. */
    public Deque<SqlException> caughtErrors() {
        return caughtErrors;
    }

    public Database database() {
        return database;
    }

    public void setDatabase(Database current) {
        database = current;
    }

    public Options options() {
        return options;
    }

    public void setOptions(Options current) {
        options = current;
    }

    public long rowCount() {
        return rowCount;
    }

    public void setRowCount(long rows) {
        rowCount = rows;
    }

    public int lastError() {
        return lastError;
    }

    public void setLastError(int number) {
        lastError = number;
    }

    /** Forgets what a pool's last user left, except for the open transaction and its isolation level. */
    public void resetAroundTransaction(Database first) {
        identity.reset(memory);
        database = first;
        options = Options.atLogin(info.client().driver().language()).withIsolationOf(options);
        pointInTime = pointInTime.afterPoolReset();
        scratch.all().forEach(scratch::drop);
        sessionLocks.releaseAll();
        closeCursors();
        status.setContextInfo(null);
        rowCount = 0;
        lastError = 0;
    }

    private void closeCursors() {
        serverCursors.closeAll();
        cursors.values().forEach(Cursor::deallocate);
        cursors.clear();
    }

    @Override
    public void close() {
        try (memory) {
            transaction.abandon();
            sessionLocks.releaseAll();
            globalTables.close();
            scratch.dropAll();
            closeCursors();
        }
    }
}
