package io.lakeport.tsql.syntax.tree;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Statements that would change a table. Only scratch tables allow them; the parser leaves that check to its caller. */
public sealed interface Modification extends Statement {
    /** Rows come from the {@code query}, which holds the statement's {@code WITH}, or from {@code execute}; with neither, it is {@code DEFAULT VALUES}. */
    record Insert(
            int line,
            Name target,
            QueryBody.@Nullable Top top,
            List<String> columns,
            @Nullable Query query,
            @Nullable Statement execute,
            List<Output> output)
            implements Modification {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /**
     * {@code INSERT BULK} into a {@code #temp} table. Its rows follow in a message of their own.
     *
     * @param keepNulls otherwise a NULL stands for the column's default
     */
    record InsertBulk(int line, Name target, List<String> columns, boolean keepNulls) implements Modification {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** The target may be an alias of {@code from}, or a CTE. {@code c += x} is {@code c = c + x}. {@code @v = c = x} is {@code @v = x, c = @v}. */
    record Update(
            int line,
            List<Query.CommonTable> with,
            Name target,
            QueryBody.@Nullable Top top,
            List<SelectItem.Assignment> variables,
            List<SetColumn> assignments,
            List<TableSource> from,
            @Nullable Condition where,
            List<Output> output)
            implements Modification {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    record Delete(
            int line,
            List<Query.CommonTable> with,
            Name target,
            QueryBody.@Nullable Top top,
            List<TableSource> from,
            @Nullable Condition where,
            List<Output> output)
            implements Modification {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    record Merge(
            int line,
            List<Query.CommonTable> with,
            TableSource.Table target,
            QueryBody.@Nullable Top top,
            TableSource source,
            Condition on,
            List<MergeClause> clauses,
            List<Output> output,
            Query.Hints hints)
            implements Modification {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    record Truncate(int line, Name target) implements Modification {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    record CreateTable(int line, Name target, TableDefinition definition) implements Modification {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    record DropTable(int line, List<Name> targets, boolean ifExists) implements Modification {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /**
     * {@code ALTER TABLE} or {@code DROP INDEX} on a {@code #temp} table.
     *
     * @param filled the added columns whose default goes into the existing rows too: {@code WITH VALUES}
     */
    record AlterTable(
            int line,
            Name target,
            TableDefinition added,
            List<String> filled,
            List<Dropped> dropped,
            TableDefinition.@Nullable Column altered)
            implements Modification {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    record IdentityInsert(int line, Name target, boolean on) implements Modification {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    record CreateIndex(int line, Name target, TableDefinition.Key index) implements Modification {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /**
     * A statement that is read only far enough to refuse it.
     *
     * @param verb such as {@code BULK INSERT}, {@code ALTER TABLE} or {@code VACUUM}
     * @param changesRows whether it is DML, which error 24559 refuses
     */
    record Refused(int line, String verb, Name target, boolean changesRows) implements Modification {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    record SetColumn(Name column, Expression value) implements Node {}

    /**
     * A {@code WHEN} of {@code MERGE}.
     *
     * @param columns those that it sets or inserts, which an {@code INSERT} need not list
     * @param values empty for {@code DELETE} and for {@code DEFAULT VALUES}
     */
    record MergeClause(
            Match match, @Nullable Condition condition, Action action, List<String> columns, List<Expression> values)
            implements Node {}

    enum Match {
        MATCHED,
        NOT_MATCHED_BY_TARGET,
        NOT_MATCHED_BY_SOURCE
    }

    /** What happens to a row, in the order in which the changes of one statement are made. */
    enum Action {
        DELETE,
        UPDATE,
        INSERT
    }

    record Dropped(Kind kind, String name, boolean ifExists) implements Node {
        public enum Kind {
            COLUMN,
            CONSTRAINT,
            INDEX
        }
    }

    /** An {@code OUTPUT} clause. A statement can have one with {@code INTO}, and then one without. */
    record Output(List<SelectItem> items, @Nullable Name into, List<String> columns) implements Node {}

    <R> R accept(Visitor<R> visitor);

    @Override
    default <R> R accept(Statement.Visitor<R> visitor) {
        return visitor.visit(this);
    }

    interface Visitor<R> {
        R visit(Insert node);

        R visit(InsertBulk node);

        R visit(Update node);

        R visit(Delete node);

        R visit(Merge node);

        R visit(Truncate node);

        R visit(AlterTable node);

        R visit(IdentityInsert node);

        R visit(CreateTable node);

        R visit(DropTable node);

        R visit(CreateIndex node);

        R visit(Refused node);
    }
}
