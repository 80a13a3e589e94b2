package io.lakeport.tsql.syntax.tree;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement of a batch. Variable names include their {@code @}. */
public sealed interface Statement extends Node
        permits Statement.Select,
                Statement.Declare,
                Statement.DeclareTable,
                Statement.Assign,
                Statement.SetOption,
                Statement.Print,
                Statement.Throw,
                Statement.RaiseError,
                Statement.Execute,
                Statement.ExecuteString,
                Statement.Transaction,
                Statement.Use,
                Statement.WaitFor,
                Statement.Describe,
                Diagnosis,
                ControlFlow,
                CursorStatement,
                Modification,
                Definition,
                SecurityStatement {
    /** The line of the batch on which the statement starts, from 1. */
    int line();

    /** A query, with the table of {@code SELECT INTO} if it has one. */
    record Select(int line, Query query, @Nullable Name into) implements Statement {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** Variables exist from here to the end of the batch, even if the statement never runs; only their values are set by running it. */
    record Declare(int line, List<Declaration> variables) implements Statement {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** @param type the table type, if the definition is one's */
    record DeclareTable(
            int line,
            String name,
            TableDefinition definition,
            @Nullable TypeName type) implements Statement {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** {@code SET @v = x}; {@code SET @v += x} is {@code SET @v = @v + x}. */
    record Assign(int line, Expression.Variable variable, Expression value) implements Statement {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /**
     * {@code SET} for options that SQL Server has. Names are in upper case with single spaces, such as {@code NOCOUNT},
     * {@code STATISTICS IO} or {@code TRANSACTION ISOLATION LEVEL}. The value is a literal or a variable; words become a
     * string in upper case, such as {@code ON}, {@code DMY} or {@code READ COMMITTED}.
     */
    record SetOption(int line, List<String> options, Expression value) implements Statement {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    record Print(int line, Expression message) implements Statement {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** Number, message and state; or none, to throw the caught error again. */
    record Throw(int line, List<Expression> arguments) implements Statement {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** Options are {@code LOG}, {@code NOWAIT} and {@code SETERROR}. */
    record RaiseError(
            int line,
            Expression message,
            Expression severity,
            Expression state,
            List<Expression> arguments,
            List<String> options)
            implements Statement {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** Calls the {@code procedure}, or else the one whose name {@code procedureVariable} holds. */
    record Execute(
            int line,
            @Nullable String returnVariable,
            @Nullable Name procedure,
            @Nullable String procedureVariable,
            List<Argument> arguments,
            @Nullable ResultSets results)
            implements Statement {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** {@code EXEC (a + b)}: the parts are joined with no limit on length. */
    record ExecuteString(
            int line,
            List<Expression> parts,
            SecurityStatement.@Nullable Impersonation runAs,
            @Nullable ResultSets results)
            implements Statement {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** The name of the transaction or savepoint is a string literal or a variable. */
    record Transaction(
            int line, TransactionAction action, @Nullable Expression name) implements Statement {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    record Use(int line, String database) implements Statement {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** {@code WAITFOR DELAY}. */
    record WaitFor(int line, Expression delay) implements Statement {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** {@code DESCRIBE HISTORY}, or else {@code DESCRIBE DETAIL}. */
    record Describe(
            int line, boolean history, Name table, @Nullable Long limit) implements Statement {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** {@code WITH RESULT SETS}: the columns of each result that a call must give. */
    record ResultSets(List<List<TableDefinition.Column>> definitions) implements Node {}

    record Declaration(String name, TypeName type, @Nullable Expression value) implements Node {}

    /** The value is a literal, a variable, an {@code @@} function or {@code DEFAULT}; a bare word is a string. */
    record Argument(@Nullable String name, Expression value, boolean output) implements Node {}

    enum TransactionAction {
        BEGIN,
        COMMIT,
        ROLLBACK,
        SAVE
    }

    <R> R accept(Visitor<R> visitor);

    interface Visitor<R> {
        R visit(Select node);

        R visit(Declare node);

        R visit(DeclareTable node);

        R visit(Assign node);

        R visit(SetOption node);

        R visit(Print node);

        R visit(Throw node);

        R visit(RaiseError node);

        R visit(Execute node);

        R visit(ExecuteString node);

        R visit(Transaction node);

        R visit(Use node);

        R visit(WaitFor node);

        R visit(Describe node);

        R visit(Diagnosis node);

        R visit(ControlFlow node);

        R visit(CursorStatement node);

        R visit(Modification node);

        R visit(Definition node);

        R visit(SecurityStatement node);
    }
}
