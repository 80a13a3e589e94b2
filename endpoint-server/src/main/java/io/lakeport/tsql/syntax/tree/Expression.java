package io.lakeport.tsql.syntax.tree;

import io.lakeport.tsql.types.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A scalar expression. Parentheses leave no node. */
public sealed interface Expression extends Node {
    /** A constant. A minus sign directly before a number is part of it. */
    record Literal(Value value) implements Expression {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** A local variable or parameter; the name includes its {@code @}. */
    record Variable(String name, int line) implements Expression {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** A column, or a bare word that a function reads itself, such as the {@code day} of {@code DATEADD}. */
    record ColumnReference(Name name) implements Expression {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /**
     * A call of a built-in or user's function. Forms with a syntax of their own are plain calls too:
     *
     * <ul>
     *   <li>{@code @@ROWCOUNT} and its like, {@code CURRENT_TIMESTAMP}, {@code CURRENT_USER}, {@code SESSION_USER},
     *       {@code SYSTEM_USER} and {@code USER}: that name in upper case, with no arguments.
     *   <li>{@code TRIM([BOTH] c FROM s)} is {@code TRIM(s, c)}; {@code LEADING} and {@code TRAILING} give {@code
     *       LTRIM(s, c)} and {@code RTRIM(s, c)}.
     *   <li>{@code x AT TIME ZONE z} is {@code [AT TIME ZONE](x, z)}.
     *   <li>{@code a << b} and {@code a >> b} are {@code LEFT_SHIFT(a, b)} and {@code RIGHT_SHIFT(a, b)}.
     *   <li>{@code JSON_OBJECT(k: v, ...)} is {@code JSON_OBJECT(k, v, ...)}. For it and {@code JSON_ARRAY}, {@code
     *       ignoreNulls} means {@code ABSENT ON NULL}, which is the array's default.
     *   <li>ODBC's {@code fn} escapes become the T-SQL that means the same.
     * </ul>
     */
    record Call(
            Name name,
            List<Expression> arguments,
            boolean distinct,
            boolean star,
            List<SortKey> withinGroup,
            boolean ignoreNulls,
            @Nullable Window over)
            implements Expression {
        /** Whether it has the form of {@code r.filepath(1)} or {@code r.filename()}, where r may be an {@code OPENROWSET}. */
        public boolean mayNameFile() {
            return name.size() <= 2
                    && (name.last().equalsIgnoreCase("filepath") || name.last().equalsIgnoreCase("filename"));
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    record Unary(UnaryOperator operator, Expression operand) implements Expression {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    record Binary(BinaryOperator operator, Expression left, Expression right) implements Expression {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** A searched {@code CASE}, or {@code IIF}. */
    record Case(List<When> arms, @Nullable Expression otherwise) implements Expression {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** {@code CASE operand WHEN value THEN ...}. */
    record SimpleCase(
            Expression operand,
            List<WhenValue> arms,
            @Nullable Expression otherwise) implements Expression {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** {@code CAST} or {@code CONVERT}; with {@code orNull}, their {@code TRY_} forms. */
    record Cast(Expression operand, TypeName type, @Nullable Expression style, boolean orNull) implements Expression {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** {@code PARSE}; with {@code orNull}, {@code TRY_PARSE}. */
    record Parse(
            Expression operand, TypeName type, @Nullable Expression culture, boolean orNull) implements Expression {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** The collation may be {@code DATABASE_DEFAULT} or {@code CATALOG_DEFAULT}. */
    record Collate(Expression operand, String collation) implements Expression {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    record Subquery(Query query) implements Expression {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /**
     * A method of the {@code xml} type.
     *
     * @param query XQuery, with the statement's namespaces declared, and {@code $sql0}, {@code $sql1}… for the arguments
     * @param arguments what its {@code sql:variable} and {@code sql:column} name
     * @param type that of {@code value}
     */
    record XmlMethod(
            Expression target,
            Kind kind,
            String query,
            List<Expression> arguments,
            @Nullable TypeName type) implements Expression {
        public enum Kind {
            VALUE,
            QUERY,
            EXIST,
            NODES
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** The word {@code DEFAULT}, as an argument or as a value to store. */
    record Default() implements Expression {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    record When(Condition condition, Expression result) implements Node {}

    record WhenValue(Expression value, Expression result) implements Node {}

    enum UnaryOperator {
        PLUS,
        MINUS,
        BITWISE_NOT
    }

    enum BinaryOperator {
        ADD,
        SUBTRACT,
        MULTIPLY,
        DIVIDE,
        MODULO,
        BITWISE_AND,
        BITWISE_OR,
        BITWISE_XOR
    }

    /** A plain call of a built-in function. */
    static Call call(String function, int line, List<Expression> arguments) {
        return new Call(Name.of(function, line), arguments, false, false, List.of(), false, null);
    }

    <R> R accept(Visitor<R> visitor);

    interface Visitor<R> {
        R visit(Literal node);

        R visit(Variable node);

        R visit(ColumnReference node);

        R visit(Call node);

        R visit(Unary node);

        R visit(Binary node);

        R visit(Case node);

        R visit(SimpleCase node);

        R visit(Cast node);

        R visit(Parse node);

        R visit(Collate node);

        R visit(Subquery node);

        R visit(XmlMethod node);

        R visit(Default node);
    }
}
