package io.lakeport.tsql.syntax.tree;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The columns, constraints and indexes of a table. Those written on a column are listed with the table's. The name of a
 * constraint is empty unless it was given one.
 */
public record TableDefinition(List<Column> columns, List<Key> keys, List<Check> checks, List<Default> defaults)
        implements Node {
    public static final TableDefinition EMPTY = new TableDefinition(List.of(), List.of(), List.of(), List.of());

    /**
     * A column has a type or a {@code computed} expression, or neither if {@code SELECT INTO} made it. {@code nullable} is
     * false for a primary key too.
     */
    public record Column(
            String name,
            @Nullable TypeName type,
            @Nullable String collation,
            boolean nullable,
            @Nullable Identity identity,
            @Nullable Expression computed)
            implements Node {
        public Column notNull() {
            return new Column(name, type, collation, false, identity, computed);
        }
    }

    public record Identity(long seed, long increment) implements Node {}

    /** A key or an index. A {@code filter} limits it to some rows. */
    public record Key(
            String name,
            Kind kind,
            boolean clustered,
            List<KeyColumn> parts,
            boolean ignoresDuplicates,
            @Nullable Condition filter)
            implements Node {
        public enum Kind {
            PRIMARY_KEY,
            UNIQUE_KEY,
            UNIQUE_INDEX,
            INDEX
        }

        public boolean primary() {
            return kind == Kind.PRIMARY_KEY;
        }

        public boolean unique() {
            return kind != Kind.INDEX;
        }

        public List<String> columns() {
            return parts.stream().map(KeyColumn::name).toList();
        }
    }

    public record KeyColumn(String name, boolean descending) implements Node {}

    public record Check(String name, Condition condition) implements Node {}

    public record Default(String name, String column, Expression value) implements Node {}

    /** One that can be added to. */
    public TableDefinition mutableCopy() {
        return new TableDefinition(
                new ArrayList<>(columns), new ArrayList<>(keys), new ArrayList<>(checks), new ArrayList<>(defaults));
    }

    /** The same, unchangeable, with no NULL allowed in its primary key. */
    public TableDefinition settled() {
        List<String> inKey = keys.stream()
                .filter(Key::primary)
                .flatMap(key -> key.columns().stream())
                .toList();
        return new TableDefinition(
                columns.stream()
                        .map(column ->
                                inKey.stream().anyMatch(column.name()::equalsIgnoreCase) ? column.notNull() : column)
                        .toList(),
                List.copyOf(keys),
                List.copyOf(checks),
                List.copyOf(defaults));
    }

    public Optional<Expression> defaultOf(String column) {
        return defaults.stream()
                .filter(given -> given.column().equalsIgnoreCase(column))
                .map(Default::value)
                .findFirst();
    }
}
