package io.lakeport.session.frame;

import io.lakeport.bind.Binder;
import io.lakeport.catalog.Catalog;
import io.lakeport.catalog.Database;
import io.lakeport.catalog.security.Caller;
import io.lakeport.catalog.security.PasswordHash;
import io.lakeport.catalog.state.Draft;
import io.lakeport.catalog.state.Principal;
import io.lakeport.catalog.state.store.AuditEvent;
import io.lakeport.session.admin.Edit;
import io.lakeport.session.admin.Editor;
import io.lakeport.session.state.SessionState;
import io.lakeport.session.state.SetOption;
import java.util.function.Consumer;

/** Lets one statement change definitions and rights, as the session's caller and in its transaction. */
public record SessionEditor(Frame frame, Binder binder, boolean quotedIdentifier, boolean ansiNulls) implements Editor {
    public static void run(Frame frame, Consumer<Editor> statement) {
        frame.beginImplicitTransaction();
        frame.evaluate(execution -> {
            statement.accept(new SessionEditor(
                    frame,
                    execution.binder(),
                    frame.session().options().isOn(SetOption.QUOTED_IDENTIFIER),
                    frame.session().options().ansi().nulls()));
            return execution;
        });
    }

    @Override
    public Edit present() {
        SessionState session = frame.session();
        return new Edit(
                session.services().catalog(),
                session.identity().current(),
                session.database(),
                new Draft(session.changes().state()));
    }

    @Override
    public boolean isPassword(Principal principal, String password) {
        SessionState session = frame.session();
        return principal.type() == Principal.Type.PASSWORD
                && session.services()
                        .passwords()
                        .check(
                                principal.name(),
                                session.identity().address(),
                                new PasswordHash(principal.credential()),
                                password);
    }

    @Override
    public void change(String description, Consumer<Edit> change) {
        SessionState session = frame.session();
        Catalog catalog = session.services().catalog();
        Caller caller = session.identity().current();
        Database database = session.database().remembering();
        if (database.link().isPresent()) {
            // A rehearsal asks the source now, so that nobody waits for it under the state's lock.
            change.accept(new Edit(
                    catalog, caller, database, new Draft(session.changes().state())));
        }
        session.changes()
                .apply(
                        draft -> change.accept(new Edit(catalog, caller, database, draft)),
                        session.event(AuditEvent.Action.CHANGE, description));
    }

    @Override
    public void notice(int number, String text) {
        frame.response().message(number, 10, 1, text, 1);
    }
}
