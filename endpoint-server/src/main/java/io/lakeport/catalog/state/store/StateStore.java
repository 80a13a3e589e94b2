package io.lakeport.catalog.state.store;

import io.lakeport.catalog.state.Draft;
import io.lakeport.catalog.state.Entity;
import io.lakeport.catalog.state.State;
import io.lakeport.config.StartException;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.error.server.StateError;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The current {@link State}, and the one way to change it. A change is on disk before anyone sees it. */
public final class StateStore {
    private static final Logger LOG = LoggerFactory.getLogger(StateStore.class);

    /** No revision is negative. */
    private static final long UNKNOWN = -1;

    /** @param revision no newer than the state */
    private record Version(State state, long revision) {}

    private final StateDatabase database;
    private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
    private final AtomicBoolean isAvailable = new AtomicBoolean(true);
    private volatile Version known = new Version(State.EMPTY, UNKNOWN);

    public StateStore(StateDatabase database) {
        this.database = database;
        try {
            reload();
        } catch (SQLException e) {
            throw new StartException("The state cannot be read: " + e.getMessage() + ".", e);
        }
    }

    /** The newest state that this server knows of. */
    public State current() {
        return known.state();
    }

    /**
     * The state with all that any server has acknowledged by now.
     *
     * @throws SqlException 40613 if that cannot be known
     */
    public State refreshed() {
        try {
            if (database.revision() != known.revision()) {
                reload();
                listeners.forEach(Runnable::run);
            }
        } catch (SQLException e) {
            if (isAvailable.getAndSet(false)) {
                LOG.error("The state is not available, and statements fail until it is: {}", e.getMessage());
            }
            throw StateError.UNAVAILABLE.with().causedBy(e);
        }
        if (!isAvailable.get() && !isAvailable.getAndSet(true)) {
            LOG.info("The state is available again");
        }
        return current();
    }

    /** Whether the latest refresh succeeded. */
    public boolean isAvailable() {
        return isAvailable.get();
    }

    /** Runs after each commit, on the thread that made it or that learned of it. */
    public void onCommit(Runnable listener) {
        listeners.add(listener);
    }

    public void commit(Consumer<Draft> change) {
        commit(change, List.of());
    }

    /**
     * Applies the change to the newest state, wholly or not at all, and together with its entries in the audit log.
     *
     * @param change runs a second time if another server has committed meanwhile
     */
    public void commit(Consumer<Draft> change, List<AuditEvent> events) {
        try {
            commitInTurn(change, events);
        } finally {
            listeners.forEach(Runnable::run);
        }
    }

    private synchronized void commitInTurn(Consumer<Draft> change, List<AuditEvent> events) {
        // A change may wait for storage, so it is first worked out while it keeps no other server waiting.
        Draft drafted = changed(change);
        AtomicReference<Version> stored = new AtomicReference<>(known);
        try (Connection connection = database.connect()) {
            Transactions.run(connection, () -> {
                long revision = database.lock(connection);
                Draft after = drafted;
                if (revision != known.revision()) {
                    load(connection, revision);
                    after = changed(change);
                }
                write(connection, after);
                AuditLog.insert(connection, events);
                stored.set(new Version(after.state(), database.advance(connection)));
            });
            known = Objects.requireNonNull(stored.get());
        } catch (Transactions.CommitFailed e) {
            known = new Version(current(), UNKNOWN);
            throw (database.isShared() ? StateError.PERHAPS_STORED : StateError.NOT_STORED)
                    .with(e.getMessage())
                    .causedBy(e);
        } catch (SQLException e) {
            throw StateError.NOT_STORED.with(e.getMessage()).causedBy(e);
        }
    }

    private Draft changed(Consumer<Draft> change) {
        Draft draft = new Draft(current());
        change.accept(draft);
        return draft;
    }

    /** Of many who find the state outdated, the first reads it. */
    private synchronized void reload() throws SQLException {
        long revision = database.revision();
        if (revision != known.revision()) {
            try (Connection connection = database.connect()) {
                load(connection, revision);
            }
        }
    }

    private void load(Connection connection, long revision) throws SQLException {
        Draft loaded = new Draft(State.EMPTY);
        loaded.putAll(read(connection));
        known = new Version(loaded.state(), revision);
    }

    static List<Entity> read(Connection connection) throws SQLException {
        List<Entity> entities = new ArrayList<>();
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery("SELECT kind, body FROM entity ORDER BY kind, name")) {
            while (rows.next()) {
                entities.add(EntityCodec.decode(rows.getString(1), rows.getString(2)));
            }
        }
        return entities;
    }

    private void write(Connection connection, Draft draft) throws SQLException {
        try (PreparedStatement put = connection.prepareStatement(
                        "INSERT INTO entity VALUES (?, ?, ?) ON CONFLICT (kind, name) DO UPDATE SET body = excluded.body");
                PreparedStatement remove =
                        connection.prepareStatement("DELETE FROM entity WHERE kind = ? AND name = ?")) {
            for (Draft.Slot slot : draft.changes()) {
                Entity entity = draft.state().get(slot.type(), slot.key()).orElse(null);
                PreparedStatement statement = entity == null ? remove : put;
                statement.setString(1, slot.type().getSimpleName());
                statement.setString(2, database.storable(slot.key()));
                if (entity != null) {
                    statement.setString(3, EntityCodec.encode(entity));
                }
                statement.executeUpdate();
            }
        }
    }
}
