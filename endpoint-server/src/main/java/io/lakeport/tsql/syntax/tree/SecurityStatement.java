package io.lakeport.tsql.syntax.tree;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Statements on principals, rights, security predicates, masks and keys. Option names and permissions are in upper case. */
public sealed interface SecurityStatement extends Statement {
    /**
     * Options are those of {@code WITH} but for passwords, such as {@code DEFAULT_DATABASE}.
     *
     * @param external {@code FROM EXTERNAL PROVIDER}
     */
    record CreateLogin(
            int line, String name, @Nullable Password password, boolean external, Map<String, String> options)
            implements SecurityStatement {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** {@code enabled} is set by {@code ENABLE} and {@code DISABLE}; a new name is the option {@code NAME}. */
    record AlterLogin(
            int line,
            String name,
            @Nullable Boolean enabled,
            @Nullable Password password,
            @Nullable Password oldPassword,
            Map<String, String> options)
            implements SecurityStatement {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** {@code login} is set for the source {@code LOGIN} alone: the user's own name, unless another is given. */
    record CreateUser(
            int line,
            String name,
            UserSource source,
            @Nullable String login,
            @Nullable Password password,
            Map<String, String> options)
            implements SecurityStatement {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** Options such as {@code NAME}, {@code DEFAULT_SCHEMA} and {@code LOGIN}. */
    record AlterUser(
            int line,
            String name,
            @Nullable Password password,
            @Nullable Password oldPassword,
            Map<String, String> options)
            implements SecurityStatement {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    record CreateRole(int line, String name, @Nullable String owner) implements SecurityStatement {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    record RenameRole(int line, String name, String newName) implements SecurityStatement {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** {@code ALTER [SERVER] ROLE role ADD MEMBER}, or else {@code DROP MEMBER}. */
    record Membership(int line, boolean serverRole, String role, boolean add, String member)
            implements SecurityStatement {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    record DropPrincipal(int line, PrincipalKind kind, String name, boolean ifExists) implements SecurityStatement {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /**
     * {@code GRANT}, {@code DENY} or {@code REVOKE}; without {@code on}, for the current database or the server.
     *
     * @param grantOption {@code WITH GRANT OPTION}, or {@code REVOKE GRANT OPTION FOR}
     */
    record Permit(
            int line,
            Verb verb,
            List<Permission> permissions,
            @Nullable Securable on,
            List<String> principals,
            boolean grantOption,
            boolean cascade,
            @Nullable String grantor)
            implements SecurityStatement {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** No owner stands for {@code SCHEMA OWNER}. */
    record AlterAuthorization(
            int line, Securable on, @Nullable String owner) implements SecurityStatement {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** {@code CREATE} or else {@code ALTER SECURITY POLICY}; {@code enabled} is its {@code STATE}, if given. */
    record Policy(
            int line,
            boolean create,
            Name name,
            List<PredicateChange> changes,
            @Nullable Boolean enabled,
            boolean schemaBinding)
            implements SecurityStatement {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    record DropPolicy(int line, Name name, boolean ifExists) implements SecurityStatement {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** {@code ALTER TABLE t ALTER COLUMN c ADD MASKED}; with no function, {@code DROP MASKED}. */
    record Mask(
            int line, Name table, String column, @Nullable String function) implements SecurityStatement {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** @param target the table that a foreign key refers to */
    record AddKey(
            int line,
            Name table,
            @Nullable String name,
            boolean primary,
            List<String> columns,
            @Nullable Name target,
            List<String> targetColumns)
            implements SecurityStatement {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    record DropKey(int line, Name table, String name, boolean ifExists) implements SecurityStatement {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    record ExecuteAs(
            int line,
            Impersonation as,
            boolean noRevert,
            @Nullable String cookieVariable) implements SecurityStatement {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    record Revert(int line, @Nullable Expression cookie) implements SecurityStatement {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** {@code LOGIN = name}, or else {@code USER = name}. The name of {@code CALLER} is {@code DEFAULT}. */
    record Impersonation(boolean login, Expression name) implements Node {}

    /** Such as {@code SELECT} or {@code VIEW DEFINITION}. Columns listed after the object are given to each permission. */
    record Permission(String name, List<String> columns) implements Node {}

    /** The kind is what precedes {@code ::}, such as {@code SCHEMA}; {@code OBJECT} by default. */
    record Securable(String kind, Name name) implements Node {}

    /** A filter predicate; dropping one names no function. The arguments are also kept as typed. */
    record PredicateChange(Change change, Expression.@Nullable Call function, String arguments, Name table)
            implements Node {}

    /** Keeps a password out of whatever prints a statement. */
    record Password(String text) {
        @Override
        public String toString() {
            return "***";
        }
    }

    enum UserSource {
        LOGIN,
        WITHOUT_LOGIN,
        EXTERNAL_PROVIDER,
        PASSWORD
    }

    enum PrincipalKind {
        LOGIN,
        USER,
        ROLE
    }

    enum Verb {
        GRANT,
        DENY,
        REVOKE
    }

    enum Change {
        ADD,
        ALTER,
        DROP
    }

    <R> R accept(Visitor<R> visitor);

    @Override
    default <R> R accept(Statement.Visitor<R> visitor) {
        return visitor.visit(this);
    }

    interface Visitor<R> {
        R visit(CreateLogin node);

        R visit(AlterLogin node);

        R visit(CreateUser node);

        R visit(AlterUser node);

        R visit(CreateRole node);

        R visit(RenameRole node);

        R visit(Membership node);

        R visit(DropPrincipal node);

        R visit(Permit node);

        R visit(AlterAuthorization node);

        R visit(Policy node);

        R visit(DropPolicy node);

        R visit(Mask node);

        R visit(AddKey node);

        R visit(DropKey node);

        R visit(ExecuteAs node);

        R visit(Revert node);
    }
}
