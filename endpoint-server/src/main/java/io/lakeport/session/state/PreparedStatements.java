package io.lakeport.session.state;

import io.lakeport.tsql.error.BatchError;
import io.lakeport.tsql.memory.MemoryContext;
import io.lakeport.tsql.memory.Sizes;
import io.lakeport.tsql.syntax.tree.Parameter;
import io.lakeport.tsql.syntax.tree.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A connection's prepared statements. They keep only syntax, so each run sees the tables and rights of its moment. */
public final class PreparedStatements {
    private static final int MAX_HANDLES = 10_000;

    public record Prepared(String sql, List<Parameter> parameters, List<Statement> statements) {}

    private final Map<Integer, Prepared> byHandle = new HashMap<>();
    private final MemoryContext memory;
    private int lastHandle;

    PreparedStatements(MemoryContext memory) {
        this.memory = memory;
    }

    public int add(Prepared statement) {
        if (byHandle.size() == MAX_HANDLES) {
            throw BatchError.TOO_MANY_HANDLES.with(MAX_HANDLES);
        }
        memory.add(Sizes.of(statement));
        byHandle.put(++lastHandle, statement);
        return lastHandle;
    }

    public Prepared get(int handle) {
        Prepared statement = byHandle.get(handle);
        if (statement == null) {
            throw BatchError.UNKNOWN_HANDLE.with(handle);
        }
        return statement;
    }

    public void remove(int handle) {
        memory.add(-Sizes.of(get(handle)));
        byHandle.remove(handle);
    }
}
