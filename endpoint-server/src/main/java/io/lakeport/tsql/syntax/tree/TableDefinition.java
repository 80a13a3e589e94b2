package io.lakeport.tsql.syntax.tree;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The columns and constraints of a table. Constraints written on a column are listed with the table's.
 *
 * @param keys primary and unique keys; other indexes leave no trace
 */
public record TableDefinition(List<Column> columns, List<Key> keys, List<Condition> checks) implements Node {
    /** A column has either a type or a {@code computed} expression. {@code nullable} is false for a primary key too. */
    public record Column(
            String name,
            @Nullable TypeName type,
            @Nullable String collation,
            boolean nullable,
            @Nullable Expression defaultValue,
            @Nullable Identity identity,
            @Nullable Expression computed)
            implements Node {}

    public record Identity(long seed, long increment) implements Node {}

    public record Key(boolean primary, List<String> columns) implements Node {}
}
