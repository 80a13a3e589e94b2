package io.lakeport.tsql.syntax.tree;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Statements that define schemas and modules. A module's {@code text} is its whole batch, as typed. */
public sealed interface Definition extends Statement {
    record CreateSchema(int line, String name, @Nullable String owner) implements Definition {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** {@code ALTER SCHEMA schema TRANSFER object}. */
    record Transfer(int line, String schema, Name object) implements Definition {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    record View(int line, Mode mode, Name name, List<String> columns, Options options, Query query, String text)
            implements Definition {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    record InlineFunction(
            int line, Mode mode, Name name, List<Parameter> parameters, Options options, Query query, String text)
            implements Definition {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    record ScalarFunction(
            int line,
            Mode mode,
            Name name,
            List<Parameter> parameters,
            TypeName returns,
            Options options,
            List<Statement> body,
            String text)
            implements Definition {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** A multi-statement function, which returns the table variable that it fills. */
    record TableFunction(
            int line,
            Mode mode,
            Name name,
            List<Parameter> parameters,
            String variable,
            TableDefinition table,
            Options options,
            List<Statement> body,
            String text)
            implements Definition {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    record Procedure(
            int line,
            Mode mode,
            Name name,
            List<Parameter> parameters,
            Options options,
            List<Statement> body,
            String text)
            implements Definition {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    record Synonym(int line, Name name, Name base) implements Definition {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** An alias type has a {@code base}, and a table type a {@code table}. The text is what follows the name. */
    record CreateType(
            int line,
            Name name,
            @Nullable TypeName base,
            boolean nullable,
            @Nullable TableDefinition table,
            String text)
            implements Definition {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    record Drop(int line, Kind kind, List<Name> names, boolean ifExists) implements Definition {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** A module's {@code WITH} clause; {@code executeAs} is null for the caller. */
    record Options(
            boolean schemaBinding,
            boolean encryption,
            boolean nullOnNullInput,
            @Nullable ExecuteAs executeAs) implements Node {}

    /** {@code OWNER}, {@code SELF}, or else the named user. */
    record ExecuteAs(boolean owner, boolean self, @Nullable String user) implements Node {}

    enum Mode {
        CREATE,
        ALTER,
        CREATE_OR_ALTER
    }

    enum Kind {
        SCHEMA,
        VIEW,
        FUNCTION,
        PROCEDURE,
        SYNONYM,
        TYPE
    }

    /** Those of a procedure or a function. */
    default List<Parameter> parameters() {
        return List.of();
    }

    <R> R accept(Visitor<R> visitor);

    @Override
    default <R> R accept(Statement.Visitor<R> visitor) {
        return visitor.visit(this);
    }

    interface Visitor<R> {
        R visit(CreateSchema node);

        R visit(Transfer node);

        R visit(View node);

        R visit(InlineFunction node);

        R visit(ScalarFunction node);

        R visit(TableFunction node);

        R visit(Procedure node);

        R visit(Synonym node);

        R visit(CreateType node);

        R visit(Drop node);
    }
}
