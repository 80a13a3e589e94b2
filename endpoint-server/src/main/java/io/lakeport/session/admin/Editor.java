package io.lakeport.session.admin;

import io.lakeport.bind.Binder;
import io.lakeport.catalog.state.Principal;
import java.util.function.Consumer;

/** What a statement on definitions or rights needs from its session. */
public interface Editor {
    /** The state as the session sees it now, to look things up in. Changing it has no effect. */
    Edit present();

    Binder binder();

    boolean quotedIdentifier();

    boolean ansiNulls();

    /** Whether a password is the right one, at the pace that guessing is held to. */
    boolean isPassword(Principal principal, String password);

    /**
     * Applies a change durably, or as part of the open transaction. In a transaction it runs again whenever another
     * connection commits, so it makes all its checks itself, and has no other effect.
     *
     * @param description for the audit log
     */
    void change(String description, Consumer<Edit> change);

    void notice(int number, String text);
}
