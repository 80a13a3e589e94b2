package io.lakeport.catalog.activity;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The locks that sessions take by name with {@code sp_getapplock}. They are one server's, and not shared by replicas. */
public final class ApplicationLocks {
    public enum Mode {
        INTENTSHARED,
        SHARED,
        UPDATE,
        INTENTEXCLUSIVE,
        EXCLUSIVE;

        /** SQL Server's table of lock compatibility. */
        boolean allows(Mode other) {
            return switch (this) {
                case INTENTSHARED -> other != EXCLUSIVE;
                case SHARED -> other == INTENTSHARED || other == SHARED || other == UPDATE;
                case UPDATE -> other == INTENTSHARED || other == SHARED;
                case INTENTEXCLUSIVE -> other == INTENTSHARED || other == INTENTEXCLUSIVE;
                case EXCLUSIVE -> false;
            };
        }
    }

    public record Resource(String database, String name) {}

    public record Lock(Resource resource, Mode mode, int session) {}

    private final Map<Resource, List<Lock>> held = new HashMap<>();

    public synchronized boolean tryLock(Lock wanted) {
        List<Lock> locks = held.computeIfAbsent(wanted.resource(), free -> new ArrayList<>());
        return locks.stream()
                        .allMatch(lock -> lock.session() == wanted.session()
                                || lock.mode().allows(wanted.mode()))
                && locks.add(wanted);
    }

    public synchronized void unlock(Lock lock) {
        held.computeIfPresent(lock.resource(), (resource, locks) -> {
            locks.remove(lock);
            return locks.isEmpty() ? null : locks;
        });
    }
}
