package io.lakeport.session.state;

import io.lakeport.delta.Snapshot;
import io.lakeport.session.api.Response;
import io.lakeport.session.api.Response.TransactionEvent;
import io.lakeport.tsql.error.BatchError;
import io.lakeport.tsql.error.ProgramError;
import io.lakeport.tsql.memory.MemoryContext;
import io.lakeport.tsql.memory.Sizes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A session's transaction, if it has one: how deeply it is nested, and what takes part in it. */
public final class Transaction {
    /** Something that a transaction changes, and can change back. */
    public interface Participant {
        void commit();

        void rollBack();

        /** Returns the way back to the present state. */
        Runnable savepoint();
    }

    private static final int BYTES_PER_SAVEPOINT = 256;

    private record Savepoint(String name, List<Runnable> waysBack) {}

    private final Map<String, Snapshot> keptVersions = new HashMap<>();
    private final List<Participant> participants = new ArrayList<>();
    private final List<Savepoint> savepoints = new ArrayList<>();
    private final MemoryContext session;
    private MemoryContext memory;
    private String name = "";
    private int count;
    private boolean doomed;

    Transaction(MemoryContext session) {
        this.session = session;
        memory = session.child();
    }

    /** Counts bytes that stay on the heap until the open transaction ends. */
    public void hold(long bytes) {
        memory.add(bytes);
    }

    public int count() {
        return count;
    }

    public boolean isOpen() {
        return count > 0;
    }

    /** As {@code XACT_STATE}. */
    public int state() {
        return doomed ? -1 : Math.min(count, 1);
    }

    /** From here on it can only be rolled back. */
    public void doom() {
        doomed = isOpen();
    }

    public Map<String, Snapshot> keptVersions() {
        return keptVersions;
    }

    /** Call before its first change inside an open transaction; calling again does no harm. */
    public void enlist(Participant participant) {
        if (!participants.contains(participant)) {
            participants.add(participant);
        }
    }

    public void begin(String given, Response response) {
        if (count == 0) {
            hold(Sizes.of(given));
            name = given;
            response.transactionChanged(TransactionEvent.BEGAN);
        }
        count++;
    }

    public void commit(Response response) {
        if (!isOpen()) {
            throw BatchError.COMMIT_WITHOUT_BEGIN.with();
        } else if (doomed) {
            throw ProgramError.UNCOMMITTABLE.with();
        } else if (count > 1) {
            count--;
            return;
        }
        try {
            // Locks go last, so that whoever waits for one finds what it guarded.
            participants.stream()
                    .sorted(Comparator.comparing(HeldLocks.class::isInstance))
                    .forEach(Participant::commit);
        } catch (RuntimeException e) {
            rollBack("", response);
            throw e;
        }
        end();
        response.transactionChanged(TransactionEvent.COMMITTED);
    }

    public void save(String savepoint) {
        if (!isOpen()) {
            throw BatchError.SAVE_WITHOUT_BEGIN.with();
        }
        hold(BYTES_PER_SAVEPOINT + Sizes.of(savepoint));
        savepoints.add(new Savepoint(
                savepoint, participants.stream().map(Participant::savepoint).toList()));
    }

    /** @param target a savepoint, the transaction's name, or empty */
    public void rollBack(String target, Response response) {
        if (!isOpen()) {
            throw BatchError.ROLLBACK_WITHOUT_BEGIN.with();
        }
        int savepoint = savepoints.stream().map(Savepoint::name).toList().lastIndexOf(target);
        if (savepoint >= 0) {
            List<Runnable> waysBack = savepoints.get(savepoint).waysBack();
            waysBack.forEach(Runnable::run);
            List<Participant> later = participants.subList(waysBack.size(), participants.size());
            later.forEach(Participant::rollBack);
            later.clear();
            savepoints.subList(savepoint + 1, savepoints.size()).clear();
        } else if (target.isEmpty() || target.equals(name)) {
            abandon();
            response.transactionChanged(TransactionEvent.ROLLED_BACK);
        } else {
            throw BatchError.UNKNOWN_SAVEPOINT.with(target);
        }
    }

    /** Rolls back with no client to tell. */
    public void abandon() {
        participants.forEach(Participant::rollBack);
        end();
    }

    private void end() {
        count = 0;
        doomed = false;
        keptVersions.clear();
        participants.clear();
        savepoints.clear();
        name = "";
        memory.close();
        memory = session.child();
    }
}
