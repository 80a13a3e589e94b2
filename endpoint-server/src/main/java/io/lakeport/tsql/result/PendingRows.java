package io.lakeport.tsql.result;

import io.lakeport.tsql.memory.MemoryContext;
import io.lakeport.tsql.memory.Sizes;
import io.lakeport.tsql.types.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Rows of a scratch table that are not in the engine yet, and the keys of all its rows while those are known. */
public final class PendingRows implements AutoCloseable {
    private static final long MOST_ROW_BYTES = 1 << 20;
    private static final long MOST_KEY_BYTES = 32 << 20;

    private final List<List<Value>> rows = new ArrayList<>();
    private final Set<Object> keys = new HashSet<>();
    private final MemoryContext memory;
    private final boolean knowsKeys;
    private long rowBytes;
    private long keyBytes;

    /** @param isEmpty whether the table has no rows so far */
    public PendingRows(MemoryContext session, boolean isEmpty) {
        memory = session.child();
        knowsKeys = isEmpty;
    }

    public List<List<Value>> rows() {
        return rows;
    }

    public boolean isFull() {
        return rowBytes >= MOST_ROW_BYTES;
    }

    /**
     * Takes a row, if there is heap to spare and its keys are known to be new.
     *
     * @param charge runs last before the row is taken, and may refuse it
     */
    public boolean add(List<Value> row, List<Object> itsKeys, Runnable charge) {
        long forRow = Sizes.of(row);
        long forKeys = itsKeys.isEmpty() ? 0 : Sizes.of(itsKeys);
        boolean isNew = itsKeys.isEmpty() || (knowsKeys && Collections.disjoint(keys, itsKeys));
        if (!isNew
                || forRow > MOST_ROW_BYTES
                || keyBytes + forKeys > MOST_KEY_BYTES
                || !memory.canSpare(forRow + forKeys)) {
            return false;
        }
        memory.add(forRow + forKeys);
        rowBytes += forRow;
        keyBytes += forKeys;
        charge.run();
        rows.add(row);
        keys.addAll(itsKeys);
        return true;
    }

    /** The rows have been stored. */
    public void clear() {
        rows.clear();
        memory.add(-rowBytes);
        rowBytes = 0;
    }

    @Override
    public void close() {
        memory.close();
    }
}
