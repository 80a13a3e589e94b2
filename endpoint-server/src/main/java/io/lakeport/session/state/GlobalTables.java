package io.lakeport.session.state;

import io.lakeport.bind.scope.ScratchTable;
import io.lakeport.catalog.security.Caller;
import io.lakeport.tsql.memory.MemoryContext;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The {@code ##global} tables of all sessions, as they were last committed, and who is changing each. */
public final class GlobalTables {
    /**
     * A table may hold rows that only its creator may see, so each identity has names of its own.
     *
     * @param actingAs who the login is under {@code EXECUTE AS}, or else the same
     */
    record Key(Caller login, Caller actingAs, String name) {}

    /** @param memory what the table takes of its creator's heap */
    record Version(ScratchTable table, GlobalSpace creator, MemoryContext memory) {}

    private final Map<Key, Version> tables = new HashMap<>();
    private final Map<Key, GlobalSpace> locks = new HashMap<>();

    synchronized Optional<Version> find(Key key) {
        return Optional.ofNullable(tables.get(key));
    }

    synchronized List<Key> keys() {
        return List.copyOf(tables.keySet());
    }

    synchronized boolean tryLock(Key key, GlobalSpace session) {
        return locks.putIfAbsent(key, session) == null;
    }

    synchronized void unlock(Key key, Optional<Version> result) {
        tables.compute(key, (same, before) -> result.orElse(null));
        locks.remove(key);
    }

    /** Takes out the tables whose creator has gone, and that nobody is changing. */
    synchronized List<Version> takeOrphans() {
        List<Key> orphans = tables.entrySet().stream()
                .filter(entry -> entry.getValue().creator().isClosed() && !locks.containsKey(entry.getKey()))
                .map(Map.Entry::getKey)
                .toList();
        return orphans.stream().map(tables::remove).toList();
    }
}
