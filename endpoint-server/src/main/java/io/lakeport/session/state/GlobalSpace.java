package io.lakeport.session.state;

import io.lakeport.bind.scope.ScratchTable;
import io.lakeport.execution.duckdb.ScratchStore;
import io.lakeport.session.state.GlobalTables.Version;
import io.lakeport.tsql.error.DefinitionError;
import io.lakeport.tsql.error.ProgramError;
import io.lakeport.tsql.error.ScratchError;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.memory.MemoryContext;
import io.lakeport.tsql.memory.Sizes;
import io.lakeport.tsql.result.Cancellation;
import io.lakeport.tsql.syntax.tree.Name;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A session's view of the {@code ##global} tables. It locks a table that it changes, until its statement or transaction
 * ends. In a transaction it changes a copy, so that other sessions go on reading what was committed.
 */
public final class GlobalSpace implements TemporaryTables, Transaction.Participant {
    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final Duration BETWEEN_TRIES = Duration.ofMillis(5);

    private final GlobalTables shared;
    private final ScratchStore store;
    private final Transaction transaction;
    private final Identity identity;
    private final MemoryContext memory;

    /** What this session has made of the tables that it has locked; empty for one that does not exist. */
    private final Map<GlobalTables.Key, Optional<Version>> locked = new HashMap<>();

    /** All that those tables have been since they were locked. */
    private final Set<Version> versions = new HashSet<>();

    /** The rows that a rollback may go back to. */
    private final Set<String> frozen = new HashSet<>();

    private volatile boolean isClosed;

    GlobalSpace(Services services, Transaction transaction, Identity identity, MemoryContext memory) {
        shared = services.globalTables();
        store = services.scratch();
        this.transaction = transaction;
        this.identity = identity;
        this.memory = memory;
    }

    @Override
    public Optional<ScratchTable> find(Name name) {
        return entry(key(name.last())).map(Version::table);
    }

    @Override
    public List<ScratchTable> all() {
        return Stream.concat(shared.keys().stream(), locked.keySet().stream())
                .distinct()
                .filter(key -> key.equals(key(key.name())))
                .flatMap(key -> entry(key).stream().map(Version::table))
                .toList();
    }

    @Override
    public void lock(Name name, Cancellation cancellation) {
        if (transaction.state() < 0) {
            throw ProgramError.UNCOMMITTABLE.with();
        }
        GlobalTables.Key key = key(name.last());
        if (!locked.containsKey(key)) {
            long end = System.nanoTime() + PATIENCE.toNanos();
            while (!shared.tryLock(key, this)) {
                if (System.nanoTime() - end > 0) {
                    throw ScratchError.LOCK_TIMEOUT.with(name);
                }
                cancellation.sleep(BETWEEN_TRIES);
            }
            locked.put(key, shared.find(key));
            shared.find(key).ifPresent(versions::add);
            if (transaction.isOpen()) {
                shared.find(key).ifPresent(entry -> frozen.add(entry.table().storage()));
                transaction.enlist(this);
            }
        }
    }

    @Override
    public void checkFree(Name name) {
        if (find(name).isPresent()) {
            throw DefinitionError.OBJECT_EXISTS.with(name.last());
        }
    }

    @Override
    public void add(ScratchTable table) {
        put(table, this);
    }

    @Override
    public ScratchTable writable(ScratchTable table) {
        if (!frozen.contains(table.storage())) {
            return table;
        }
        ScratchTable copy = table.storedAs(store.copy(table.storage()));
        replace(copy);
        return copy;
    }

    @Override
    public void replace(ScratchTable table) {
        put(table, entry(key(table.name())).orElseThrow().creator());
    }

    @Override
    public void drop(ScratchTable table) {
        locked.put(key(table.name()), Optional.empty());
    }

    public void statementEnded() {
        if (!locked.isEmpty() && !transaction.isOpen()) {
            commit();
        }
    }

    @Override
    public void commit() {
        Set<Version> kept = locked.values().stream().flatMap(Optional::stream).collect(Collectors.toSet());
        locked.forEach(shared::unlock);
        List<Version> unused = new ArrayList<>(versions);
        unused.removeAll(kept);
        locked.clear();
        versions.clear();
        frozen.clear();
        discard(unused, kept);
        discard(shared.takeOrphans(), Set.of());
    }

    @Override
    public void rollBack() {
        locked.replaceAll((key, changed) -> shared.find(key));
        commit();
    }

    @Override
    public Runnable savepoint() {
        Map<GlobalTables.Key, Optional<Version>> saved = Map.copyOf(locked);
        versions.forEach(entry -> frozen.add(entry.table().storage()));
        return () -> locked.replaceAll((key, changed) -> saved.getOrDefault(key, shared.find(key)));
    }

    boolean isClosed() {
        return isClosed;
    }

    /** Drops the tables that this session created. */
    void close() {
        isClosed = true;
        commit();
    }

    private void put(ScratchTable table, GlobalSpace creator) {
        try {
            Version entry =
                    new Version(table, creator, creator.memory.child(ScratchStore.BYTES_PER_TABLE + Sizes.of(table)));
            versions.add(entry);
            locked.put(key(table.name()), Optional.of(entry));
        } catch (SqlException e) {
            if (versions.stream().noneMatch(version -> version.table().storage().equals(table.storage()))) {
                store.drop(table.storage());
            }
            throw e;
        }
    }

    /** A new index leaves the rows where they were, so versions can share them. */
    private void discard(List<Version> unused, Set<Version> kept) {
        unused.forEach(entry -> entry.memory().close());
        unused.stream()
                .map(entry -> entry.table().storage())
                .distinct()
                .filter(storage ->
                        kept.stream().noneMatch(entry -> entry.table().storage().equals(storage)))
                .forEach(store::drop);
    }

    private Optional<Version> entry(GlobalTables.Key key) {
        return locked.getOrDefault(key, shared.find(key));
    }

    private GlobalTables.Key key(String name) {
        return new GlobalTables.Key(identity.original(), identity.current(), name.toLowerCase(Locale.ROOT));
    }
}
