package io.lakeport.session.state;

import io.lakeport.bind.scope.ScratchTable;
import io.lakeport.execution.duckdb.ScratchStore;
import io.lakeport.tsql.error.DefinitionError;
import io.lakeport.tsql.error.ProgramError;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.memory.MemoryContext;
import io.lakeport.tsql.memory.Sizes;
import io.lakeport.tsql.result.Cancellation;
import io.lakeport.tsql.syntax.tree.Name;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * A session's {@code #temp} tables. Each belongs to the scope that made it and is seen by all that it calls. In a
 * transaction a table is copied before its first change, and a rollback goes back to the original.
 */
public final class ScratchSpace implements TemporaryTables, Transaction.Participant {
    private static final long BYTES_PER_REFERENCE = 32;

    private final ScratchStore store;
    private final Transaction transaction;

    /** The outermost first. */
    private final List<Map<String, ScratchTable>> scopes = new ArrayList<>(List.of(new HashMap<>()));

    /** What the transaction and each of its savepoints go back to. */
    private final List<Checkpoint> checkpoints = new ArrayList<>();

    private final MemoryContext memory;

    /** What the definition of each stored table takes. */
    private final Map<String, MemoryContext> storages = new HashMap<>();

    private record Checkpoint(List<Map<String, ScratchTable>> scopes, List<Map<String, ScratchTable>> contents) {
        boolean holds(String storage) {
            return contents.stream()
                    .flatMap(scope -> scope.values().stream())
                    .anyMatch(table -> table.storage().equals(storage));
        }
    }

    public ScratchSpace(ScratchStore store, Transaction transaction, MemoryContext memory) {
        this.memory = memory;
        this.store = store;
        this.transaction = transaction;
    }

    @Override
    public Optional<ScratchTable> find(Name name) {
        return scopeOf(name.last()).map(scope -> scope.get(key(name.last())));
    }

    @Override
    public void checkFree(Name name) {
        join();
        if (innermost().containsKey(key(name.last()))) {
            throw DefinitionError.OBJECT_EXISTS.with(name.last());
        }
    }

    @Override
    public void add(ScratchTable table) {
        own(table);
        join();
        innermost().put(key(table.name()), table);
    }

    @Override
    public ScratchTable writable(ScratchTable table) {
        join();
        if (checkpoints.stream().noneMatch(checkpoint -> checkpoint.holds(table.storage()))) {
            return table;
        }
        ScratchTable copy = table.storedAs(store.copy(table.storage()));
        replace(copy);
        return copy;
    }

    @Override
    public void replace(ScratchTable table) {
        own(table);
        join();
        scopeOf(table.name()).orElseThrow().put(key(table.name()), table);
        sweep();
    }

    @Override
    public void drop(ScratchTable table) {
        join();
        scopeOf(table.name()).orElseThrow().remove(key(table.name()));
        sweep();
    }

    @Override
    public List<ScratchTable> all() {
        return scopes.stream().flatMap(scope -> scope.values().stream()).toList();
    }

    /** Nobody else can reach them. */
    @Override
    public void lock(Name name, Cancellation cancellation) {}

    /** Starts a procedure or dynamic SQL, and returns what drops the tables that it leaves. */
    public Runnable enterScope() {
        scopes.add(new HashMap<>());
        return () -> {
            if (!scopes.remove(scopes.size() - 1).isEmpty()) {
                sweep();
            }
        };
    }

    public void dropAll() {
        scopes.forEach(Map::clear);
        commit();
    }

    @Override
    public void commit() {
        checkpoints.clear();
        sweep();
    }

    @Override
    public void rollBack() {
        if (!checkpoints.isEmpty()) {
            restore(checkpoints.get(0));
        }
        commit();
    }

    @Override
    public Runnable savepoint() {
        Checkpoint checkpoint = checkpoint();
        return () -> restore(checkpoint);
    }

    private void own(ScratchTable table) {
        try {
            storages.computeIfAbsent(
                    table.storage(), storage -> memory.child(ScratchStore.BYTES_PER_TABLE + Sizes.of(table)));
        } catch (SqlException e) {
            store.drop(table.storage());
            throw e;
        }
    }

    private void join() {
        if (transaction.state() < 0) {
            throw ProgramError.UNCOMMITTABLE.with();
        }
        if (transaction.isOpen() && checkpoints.isEmpty()) {
            checkpoint();
            transaction.enlist(this);
        }
    }

    private Checkpoint checkpoint() {
        transaction.hold(BYTES_PER_REFERENCE * (scopes.size() + storages.size()));
        checkpoints.add(new Checkpoint(
                List.copyOf(scopes), scopes.stream().map(Map::copyOf).toList()));
        return checkpoints.get(checkpoints.size() - 1);
    }

    /** Scopes that began later lose their tables, and those that have ended stay so. */
    private void restore(Checkpoint checkpoint) {
        scopes.forEach(Map::clear);
        for (int i = 0; i < checkpoint.scopes().size(); i++) {
            checkpoint.scopes().get(i).putAll(checkpoint.contents().get(i));
        }
    }

    /** Frees the rows that neither a table nor a way back needs any more. */
    private void sweep() {
        Checkpoint present = new Checkpoint(scopes, scopes);
        List<String> unused = storages.keySet().stream()
                .filter(storage -> !present.holds(storage)
                        && checkpoints.stream().noneMatch(checkpoint -> checkpoint.holds(storage)))
                .toList();
        unused.forEach(
                storage -> Objects.requireNonNull(storages.remove(storage)).close());
        unused.forEach(store::drop);
    }

    private Optional<Map<String, ScratchTable>> scopeOf(String name) {
        return scopes.stream().filter(scope -> scope.containsKey(key(name))).reduce((outer, inner) -> inner);
    }

    private Map<String, ScratchTable> innermost() {
        return scopes.get(scopes.size() - 1);
    }

    private static String key(String name) {
        return name.toLowerCase(Locale.ROOT);
    }
}
