package io.lakeport.session.state;

import io.lakeport.bind.scope.ScratchTable;
import io.lakeport.tsql.error.QueryError;
import io.lakeport.tsql.memory.MemoryContext;
import io.lakeport.tsql.memory.Sizes;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.Statement;
import io.lakeport.tsql.types.Value;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What belongs to one batch or module while it runs: its variables and parameters, and its local cursors. */
public final class Variables {
    private final Map<String, Value> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Map<String, ScratchTable> tables;
    private final Set<String> readOnly = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    private final Map<String, Cursor> cursors = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    /** That of the request, or of the statement that calls the module. */
    private final MemoryContext memory = MemoryContext.current();

    private @Nullable Long lastIdentity;

    public Variables() {
        this(new TreeMap<>(String.CASE_INSENSITIVE_ORDER));
    }

    private Variables(Map<String, ScratchTable> tables) {
        this.tables = tables;
    }

    /** A cursor variable exists only once it is set. */
    public void declare(Statement.Declaration variable) {
        if (!variable.type().name().equalsIgnoreCase("cursor")) {
            put(variable.name(), new Value(variable.type().declared(), null));
        }
    }

    /** Declares a variable, or sets one to a value of its type. */
    public void put(String name, Value value) {
        memory.add(Sizes.of(value) - Sizes.of(values.get(name)));
        values.put(name, value);
    }

    public Value get(Expression.Variable variable) {
        Value value = values.get(variable.name());
        if (value == null) {
            throw QueryError.UNKNOWN_VARIABLE.with(variable.name()).atLine(variable.line());
        }
        return value;
    }

    public Value get(String name) {
        return get(new Expression.Variable(name, 0));
    }

    /** The heap that their values take. */
    public long size() {
        return Sizes.of(values.values()) + Sizes.of(values.keySet());
    }

    public void putTable(ScratchTable table) {
        tables.put(table.name(), table);
    }

    public void makeReadOnly(String table) {
        readOnly.add(table);
    }

    public boolean isReadOnly(String table) {
        return readOnly.contains(table);
    }

    public Optional<ScratchTable> table(String name) {
        return Optional.ofNullable(tables.get(name));
    }

    public Collection<ScratchTable> tables() {
        return tables.values();
    }

    public Map<String, Cursor> cursors() {
        return cursors;
    }

    @Nullable
    public Long lastIdentity() {
        return lastIdentity;
    }

    public void setLastIdentity(@Nullable Long value) {
        lastIdentity = value;
    }

    /** A copy that later assignments leave alone. It shares the table variables, and so loses them when they end. */
    public Variables frozen() {
        Variables copy = new Variables(tables);
        copy.values.putAll(values);
        return copy;
    }
}
