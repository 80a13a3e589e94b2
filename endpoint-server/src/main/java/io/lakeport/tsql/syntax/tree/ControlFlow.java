package io.lakeport.tsql.syntax.tree;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Statements that choose what runs next. The parser has checked that each jump has somewhere to go. */
public sealed interface ControlFlow extends Statement {
    record Block(int line, List<Statement> statements) implements ControlFlow {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    record If(
            int line,
            Condition condition,
            Statement then,
            @Nullable Statement otherwise) implements ControlFlow {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    record While(int line, Condition condition, Statement body) implements ControlFlow {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    record Break(int line) implements ControlFlow {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    record Continue(int line) implements ControlFlow {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    record Return(int line, @Nullable Expression value) implements ControlFlow {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    record Try(int line, List<Statement> body, List<Statement> handler) implements ControlFlow {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** Label names are in upper case. */
    record Label(int line, String name) implements ControlFlow {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    record Goto(int line, String label) implements ControlFlow {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    <R> R accept(Visitor<R> visitor);

    @Override
    default <R> R accept(Statement.Visitor<R> visitor) {
        return visitor.visit(this);
    }

    interface Visitor<R> {
        R visit(Block node);

        R visit(If node);

        R visit(While node);

        R visit(Break node);

        R visit(Continue node);

        R visit(Return node);

        R visit(Try node);

        R visit(Label node);

        R visit(Goto node);
    }
}
