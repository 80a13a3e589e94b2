package io.lakeport.tsql.syntax.tree;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An entry of {@code FROM}. Table and join hints leave no trace, and a list of column aliases may be empty. */
public sealed interface TableSource extends Node {
    /** A table, view or CTE. A table variable is a name of one part that starts with {@code @}. */
    record Table(
            Name name,
            @Nullable AsOf asOf,
            @Nullable String alias,
            @Nullable Sample sample) implements TableSource {
        public Table(Name name, @Nullable AsOf asOf, @Nullable String alias) {
            this(name, asOf, alias, null);
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    record Derived(Query query, String alias, List<String> columns) implements TableSource {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** A table-valued function; {@code schema} is the {@code WITH} of {@code OPENJSON}, or empty. */
    record Function(
            Name name,
            List<Expression> arguments,
            List<JsonColumn> schema,
            @Nullable String alias,
            List<String> columns)
            implements TableSource {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** {@code OPENROWSET(BULK …)}. The options' names are in upper case, and {@code schema} is its {@code WITH}, or empty. */
    record Bulk(String path, Map<String, String> options, List<BulkColumn> schema, Name alias, List<String> columns)
            implements TableSource {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** Cross joins and applies have no condition. */
    record Join(
            JoinKind kind,
            TableSource left,
            TableSource right,
            @Nullable Condition on) implements TableSource {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    record Pivot(TableSource source, Expression.Call aggregate, Name column, List<String> values, String alias)
            implements TableSource {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    record Unpivot(TableSource source, String valueColumn, String nameColumn, List<String> columns, String alias)
            implements TableSource {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** Time travel: to a version number, or else to a moment. */
    record AsOf(boolean version, Expression point) implements Node {
        /** {@code FOR SYSTEM_TIME ALL}, which names no point. */
        public static final AsOf ALL = new AsOf(true, new Expression.Default());
    }

    /** {@code TABLESAMPLE}: a percentage, or else a number of rows. */
    record Sample(
            Expression size, boolean percent, @Nullable Expression seed) implements Node {}

    record JsonColumn(
            String name,
            TypeName type,
            @Nullable String collation,
            @Nullable String path,
            boolean asJson) implements Node {}

    /** @param ordinal its place in the file, from 1; 0 if none is given */
    record BulkColumn(
            String name,
            TypeName type,
            @Nullable String collation,
            @Nullable String path,
            int ordinal) implements Node {}

    enum JoinKind {
        INNER,
        LEFT,
        RIGHT,
        FULL,
        CROSS,
        CROSS_APPLY,
        OUTER_APPLY
    }

    <R> R accept(Visitor<R> visitor);

    interface Visitor<R> {
        R visit(Table node);

        R visit(Derived node);

        R visit(Function node);

        R visit(Bulk node);

        R visit(Join node);

        R visit(Pivot node);

        R visit(Unpivot node);
    }
}
