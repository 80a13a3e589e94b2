package io.lakeport.catalog.state;

import java.util.List;
import java.util.Optional;

/**
 * A declared key of a Delta table. Nothing checks that the rows keep it, so only the catalog reads it, and no plan.
 *
 * @param index the {@code index_id} of a primary or unique key; 0 for a foreign key
 * @param target the id of the key that a foreign key refers to; else 0
 * @param targetColumns those of the target, in the order in which they pair with the foreign key's own
 */
public record Constraint(
        int id,
        Securable table,
        String name,
        boolean systemNamed,
        Kind kind,
        List<ColumnKey> columns,
        int index,
        int target,
        List<ColumnKey> targetColumns,
        long created)
        implements Entity {

    public enum Kind {
        PRIMARY_KEY,
        UNIQUE,
        FOREIGN_KEY
    }

    public static final State.Index<Integer, Constraint> BY_ID = new State.Index<>(Constraint.class, Constraint::id);
    public static final State.Index<Securable, Constraint> BY_TABLE =
            new State.Index<>(Constraint.class, Constraint::table);
    public static final State.Index<Integer, Constraint> BY_TARGET =
            new State.Index<>(Constraint.class, Constraint::target);

    @Override
    public String key() {
        return Module.key(table.database(), table.schema(), name);
    }

    public Optional<Constraint> targetIn(State state) {
        return state.find(BY_ID, target).stream().findFirst();
    }
}
