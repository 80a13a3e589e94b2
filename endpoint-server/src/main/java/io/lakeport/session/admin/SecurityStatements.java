package io.lakeport.session.admin;

import io.lakeport.tsql.syntax.tree.SecurityStatement;

/** Hands each statement on principals, rights, filters, masks and keys to the class of its subject. */
public record SecurityStatements(Editor editor) {
    public void run(SecurityStatement statement) {
        if (statement instanceof SecurityStatement.CreateLogin create) {
            new LoginStatements(editor).create(create);
        } else if (statement instanceof SecurityStatement.AlterLogin alter) {
            new LoginStatements(editor).alter(alter);
        } else if (statement instanceof SecurityStatement.CreateUser create) {
            new UserStatements(editor).create(create);
        } else if (statement instanceof SecurityStatement.AlterUser alter) {
            new UserStatements(editor).alter(alter);
        } else if (statement instanceof SecurityStatement.CreateRole create) {
            new RoleStatements(editor).create(create);
        } else if (statement instanceof SecurityStatement.RenameRole rename) {
            new RoleStatements(editor).rename(rename);
        } else if (statement instanceof SecurityStatement.Membership membership) {
            new RoleStatements(editor).changeMember(membership);
        } else if (statement instanceof SecurityStatement.DropPrincipal drop) {
            drop(drop);
        } else if (statement instanceof SecurityStatement.Permit permit) {
            new PermissionStatements(editor).run(permit);
        } else if (statement instanceof SecurityStatement.AlterAuthorization change) {
            new OwnerStatements(editor).run(change);
        } else if (statement instanceof SecurityStatement.Policy policy) {
            new PolicyStatements(editor).define(policy);
        } else if (statement instanceof SecurityStatement.DropPolicy drop) {
            new PolicyStatements(editor).drop(drop);
        } else if (statement instanceof SecurityStatement.Mask mask) {
            new MaskStatements(editor).run(mask);
        } else if (statement instanceof SecurityStatement.AddKey add) {
            new KeyStatements(editor).add(add);
        } else if (statement instanceof SecurityStatement.DropKey drop) {
            new KeyStatements(editor).drop(drop);
        } else {
            throw new IllegalArgumentException("the session runs " + statement);
        }
    }

    private void drop(SecurityStatement.DropPrincipal drop) {
        if (drop.kind() == SecurityStatement.PrincipalKind.LOGIN) {
            new LoginStatements(editor).drop(drop.name(), drop.ifExists());
        } else {
            new UserStatements(editor).drop(drop);
        }
    }
}
