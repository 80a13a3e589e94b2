package io.lakeport.tsql.syntax.tree;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Statements on cursors. A cursor's name starts with {@code @} if it is a variable. */
public sealed interface CursorStatement extends Statement {
    /**
     * {@code DECLARE c CURSOR FOR} or {@code SET @c = CURSOR FOR}. Options are upper-case words, such as {@code LOCAL}
     * and {@code SCROLL}. The variable itself is an ordinary declaration of the type {@code cursor}.
     */
    record DeclareCursor(int line, String cursor, List<String> options, Query query) implements CursorStatement {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    record Open(int line, String cursor) implements CursorStatement {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** {@code ABSOLUTE} and {@code RELATIVE} have an offset. */
    record Fetch(
            int line,
            String cursor,
            Direction direction,
            @Nullable Expression offset,
            List<String> into) implements CursorStatement {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    record Close(int line, String cursor) implements CursorStatement {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    record Deallocate(int line, String cursor) implements CursorStatement {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    enum Direction {
        NEXT,
        PRIOR,
        FIRST,
        LAST,
        ABSOLUTE,
        RELATIVE
    }

    <R> R accept(Visitor<R> visitor);

    @Override
    default <R> R accept(Statement.Visitor<R> visitor) {
        return visitor.visit(this);
    }

    interface Visitor<R> {
        R visit(DeclareCursor node);

        R visit(Open node);

        R visit(Fetch node);

        R visit(Close node);

        R visit(Deallocate node);
    }
}
