package io.lakeport.session.cursor;

import io.lakeport.bind.scope.Relation;
import io.lakeport.execution.duckdb.ScratchStore;
import io.lakeport.tsql.error.CursorError;
import io.lakeport.tsql.memory.MemoryContext;
import java.util.HashMap;
import java.util.Map;
import java.util.function.ToLongFunction;

/** A connection's open server cursors, by their handles. */
public final class ServerCursors {
    private static final int MAX_OPEN = 1000;

    private final ScratchStore store;
    private final Map<Integer, ServerCursor> byHandle = new HashMap<>();
    private final MemoryContext memory;
    private int lastHandle;

    public ServerCursors(ScratchStore store, MemoryContext memory) {
        this.memory = memory;
        this.store = store;
    }

    public int open(Relation result, CursorKind kind, ToLongFunction<ScratchStore.Write> writer) {
        if (byHandle.size() == MAX_OPEN) {
            throw CursorError.TOO_MANY.with(MAX_OPEN);
        }
        byHandle.put(++lastHandle, new ServerCursor(new CursorRows(store, result, writer, memory), kind));
        return lastHandle;
    }

    public ServerCursor get(int handle) {
        ServerCursor cursor = byHandle.get(handle);
        if (cursor == null) {
            throw CursorError.UNKNOWN_HANDLE.with(handle);
        }
        return cursor;
    }

    public void close(int handle) {
        get(handle).close();
        byHandle.remove(handle);
    }

    public void closeAll() {
        byHandle.values().forEach(ServerCursor::close);
        byHandle.clear();
    }
}
