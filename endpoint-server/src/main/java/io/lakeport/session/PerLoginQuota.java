package io.lakeport.session;

import io.lakeport.session.state.SessionState;
import io.lakeport.tsql.error.server.LimitError;
import java.util.HashMap;
import java.util.Map;

/** How many of something each login holds. */
final class PerLoginQuota {
    /** An administrator must get in to end what has used a limit up. */
    private static final int KEPT_FOR_ADMINISTRATORS = 10;

    private final int share;
    private final LimitError error;
    private final Map<String, Integer> held = new HashMap<>();

    PerLoginQuota(int share, LimitError error) {
        this.share = share;
        this.error = error;
    }

    static boolean hasRoom(int taken, int limit, SessionState session) {
        return taken < limit
                || (taken < limit + KEPT_FOR_ADMINISTRATORS && session.access().isSysadmin());
    }

    /** Takes one, and returns what gives it back. */
    Runnable take(SessionState session) {
        String login = session.info().login();
        Runnable giveBack = () -> add(login, -1);
        boolean isTaken = false;
        try {
            isTaken = hasRoom(add(login, 1) - 1, share, session);
        } finally {
            if (!isTaken) {
                giveBack.run();
            }
        }
        if (!isTaken) {
            throw error.with(share);
        }
        return giveBack;
    }

    private synchronized int add(String login, int change) {
        int count = held.merge(login, change, Integer::sum);
        held.remove(login, 0);
        return count;
    }
}
