package io.lakeport.wire.console;

import io.lakeport.session.api.Ticket;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** One browser's sign-in, with the query tabs that it has open. */
final class SignIn {
    private static final int MOST_TABS = 30;

    private final Ticket ticket;
    private final Map<String, QueryTab> tabs = new HashMap<>();
    private volatile long lastUse = System.nanoTime();
    private boolean isOver;

    SignIn(Ticket ticket) {
        this.ticket = ticket;
    }

    Ticket ticket() {
        return ticket;
    }

    void noteUse() {
        lastUse = System.nanoTime();
    }

    /** None while a query runs. */
    synchronized Duration idleTime() {
        return Duration.ofNanos(
                tabs.values().stream().map(QueryTab::idleNanos).reduce(System.nanoTime() - lastUse, Math::min));
    }

    synchronized Optional<QueryTab> tab(String id) {
        return Optional.ofNullable(tabs.get(id));
    }

    /** Empty if it has too many. */
    synchronized Optional<QueryTab> openTab(String id, Supplier<QueryTab> maker) {
        if (!isOver && !tabs.containsKey(id) && tabs.size() < MOST_TABS) {
            tabs.put(id, maker.get());
        }
        return tab(id);
    }

    void closeTab(String id) {
        QueryTab tab;
        synchronized (this) {
            tab = tabs.remove(id);
        }
        if (tab != null) {
            tab.close();
        }
    }

    /** Ends the sessions that were killed, and closes the tabs that nobody has used for that long. */
    void tidy(Duration idleLimit) {
        openTabs().forEach((id, tab) -> {
            if (tab.idleNanos() > idleLimit.toNanos()) {
                closeTab(id);
            } else {
                tab.tidy();
            }
        });
    }

    void end() {
        synchronized (this) {
            isOver = true;
        }
        openTabs().keySet().forEach(this::closeTab);
    }

    private synchronized Map<String, QueryTab> openTabs() {
        return Map.copyOf(tabs);
    }
}
