package io.lakeport.session.frame;

import io.lakeport.bind.table.HistoryGuard;
import io.lakeport.catalog.CatalogObject;
import io.lakeport.catalog.Database;
import io.lakeport.catalog.Modules;
import io.lakeport.catalog.security.Access;
import io.lakeport.catalog.security.Caller;
import io.lakeport.catalog.security.ExecutionContext;
import io.lakeport.catalog.security.Rights;
import io.lakeport.catalog.state.Principal;
import io.lakeport.session.state.Identity;
import io.lakeport.session.state.SessionState;
import io.lakeport.tsql.error.server.AccessError;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.SecurityStatement;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.Value;
import java.security.SecureRandom;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;

/** {@code EXECUTE AS} and {@code REVERT}. */
public record Impersonations(Frame frame) {
    private static final int COOKIE_BYTES = 50;

    public void run(SecurityStatement.ExecuteAs statement) {
        if (statement.as().name() instanceof Expression.Default) {
            frame.module()
                    .filter(module -> Modules.options(module).executeAs() != null)
                    .ifPresent(module -> frame.session().identity().pushCallerOfModule());
            return;
        }
        String variable = statement.cookieVariable();
        byte[] cookie = new byte[variable == null ? 0 : COOKIE_BYTES];
        if (variable != null) {
            new SecureRandom().nextBytes(cookie);
            frame.assign(variable, new Value(TsqlType.varbinary(COOKIE_BYTES), cookie));
        }
        begin(statement.as(), !statement.noRevert(), cookie);
    }

    public void run(SecurityStatement.Revert statement) {
        Expression written = statement.cookie();
        Object cookie = written == null
                ? null
                : frame.evaluate(execution -> execution.value(written, TsqlType.VARBINARY_MAX))
                        .content();
        frame.session().identity().revert(cookie instanceof byte[] bytes ? bytes : new byte[0]);
    }

    public void begin(SecurityStatement.Impersonation as, boolean revertible, byte[] cookie) {
        SessionState session = frame.session();
        String name = Objects.toString(
                frame.evaluate(execution -> execution.value(as.name(), TsqlType.NVARCHAR_MAX))
                        .content(),
                "");
        Database database = session.database();
        Access access = session.access();
        Rights rights = as.login() ? access.onServer() : access.enter(database);
        Principal target = rights.principals()
                .named(name)
                .filter(found -> ExecutionContext.canBeImpersonated(found) && ExecutionContext.mayBe(rights, found))
                .orElseThrow(() -> (as.login() ? AccessError.CANNOT_BE_LOGIN : AccessError.CANNOT_BE_USER).with(name));
        // A user that a module's user switches to is lent by the module too.
        Caller caller = as.login()
                ? new Caller.Login(target.id())
                : new Caller.User(database.name(), target.id(), access.caller().isForModule());
        new Access(access.catalog(), access.state(), caller).enter(database);
        session.identity().push(new Identity.Impersonation(caller, target.name(), revertible, cookie));
    }

    /** Does a procedure's work as the user of its {@code WITH EXECUTE AS}, if it has one. */
    public <T> T inside(CatalogObject.Defined procedure, Supplier<T> work) {
        SessionState session = frame.session();
        Access access = session.access();
        Principal user = ExecutionContext.userOf(access, procedure.module()).orElse(null);
        if (user == null) {
            return work.get();
        }
        if (session.pointInTime().moment() != null) {
            new HistoryGuard(access, List.of()).admit(procedure, frame.environment(access));
        }
        Runnable revert = session.identity().enterScope();
        try {
            session.identity()
                    .push(new Identity.Impersonation(
                            ExecutionContext.callerFor(user), user.name(), false, new byte[0]));
            return work.get();
        } finally {
            revert.run();
        }
    }
}
