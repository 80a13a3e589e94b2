package io.lakeport.catalog.security;

import io.lakeport.catalog.state.ColumnKey;
import io.lakeport.catalog.state.DroppedColumn;
import io.lakeport.catalog.state.Mask;
import io.lakeport.catalog.state.Policy;
import io.lakeport.catalog.state.Securable;
import io.lakeport.catalog.state.State;
import io.lakeport.catalog.state.State.Index;
import java.util.List;
import java.util.Optional;

/** The security predicates and masks on tables. */
public record Protections(State state) {
    private static final Index<Securable, Mask> MASKS = new Index<>(Mask.class, Mask::table);
    private static final Index<String, Policy> POLICIES = new Index<>(Policy.class, Policy::database);

    public List<Mask> masks(Securable table) {
        return state.find(MASKS, table);
    }

    /** The one policy that has a filter on the table, switched on or not. */
    public Optional<Policy> policy(Securable table) {
        return state.find(POLICIES, table.database()).stream()
                .filter(policy -> policy.filters().stream()
                        .anyMatch(filter -> filter.table().equals(table)))
                .findFirst();
    }

    public Optional<Policy.Filter> activeFilter(Securable table) {
        return policy(table)
                .filter(Policy::enabled)
                .flatMap(policy -> policy.filters().stream()
                        .filter(filter -> filter.table().equals(table))
                        .findFirst());
    }

    /** Whether the column was already dropped when it was last denied or masked. */
    public boolean isDropped(Securable table, ColumnKey column) {
        return state.get(DroppedColumn.class, new DroppedColumn(table, column).key())
                .isPresent();
    }

    /** The masks that the rights do not see through. */
    public List<Mask> masksFor(Rights rights, Securable table) {
        return masks(table).stream()
                .filter(mask -> !rights.hasOnColumn(
                        Permission.UNMASK,
                        table,
                        granted -> granted.physicalName().equals(mask.column().physicalName()),
                        mask.column()::mayBe))
                .toList();
    }

    /** Whether the log's counts and predicates could tell of something that the rights may not read. */
    public boolean withholdCounts(Rights rights, Securable table) {
        return restrict(rights, table) || !rights.has(Permission.SELECT, table);
    }

    /** Whether anything of the table is kept from the rights by a DENY, a filter or a mask. */
    public boolean restrict(Rights rights, Securable table) {
        return activeFilter(table).isPresent()
                || !masksFor(rights, table).isEmpty()
                || rights.denials(Permission.SELECT, table).findAny().isPresent();
    }
}
