package io.lakeport.catalog.activity;

import io.lakeport.config.Retention;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/** What the server is doing, and what it did of late. The history is kept in memory, and the oldest gives way. */
public final class Activity {
    private static final long CHARACTERS_EACH = 800;
    private static final long FEWEST_CHARACTERS = 8_000_000;

    private final Retention.Kept kept;
    private final long mostCharacters;

    private final Map<Integer, SessionInfo> open = new ConcurrentSkipListMap<>();
    private final Deque<Ended> ended = new ArrayDeque<>();
    private final Deque<Request> requests = new ArrayDeque<>();
    private final List<Consumer<Request>> listeners = new CopyOnWriteArrayList<>();
    private final ApplicationLocks locks = new ApplicationLocks();
    private long characters;
    private long endedCharacters;

    /** @param characters those of its last request, which it keeps */
    private record Ended(SessionInfo info, int characters) {}

    public Activity(Retention.Kept kept) {
        this.kept = kept;
        mostCharacters = Math.max(FEWEST_CHARACTERS, CHARACTERS_EACH * kept.count());
    }

    public void opened(SessionInfo info) {
        open.put(info.id(), info);
    }

    public synchronized void closed(SessionInfo info) {
        if (open.remove(info.id(), info)) {
            info.end();
            int held = info.latest().map(request -> request.text().length()).orElse(0);
            ended.add(new Ended(info, held));
            endedCharacters += held;
            forget();
        }
    }

    /** What tools send to look at the catalog, or to set options, is left out unless it fails. */
    public void finished(Request request) {
        if (request.readsData() || request.outcome() != Request.Outcome.SUCCEEDED) {
            keep(request);
            listeners.forEach(listener -> listener.accept(request));
        }
    }

    /** The listener hears of each request that enters the history, on that request's thread. */
    public void onQueryEnded(Consumer<Request> listener) {
        listeners.add(listener);
    }

    public List<SessionInfo> open() {
        return List.copyOf(open.values());
    }

    public Optional<SessionInfo> open(int id) {
        return Optional.ofNullable(open.get(id));
    }

    public synchronized List<SessionInfo> ended() {
        forget();
        return ended.stream().map(Ended::info).toList();
    }

    /** Oldest first. */
    public synchronized List<Request> history() {
        forget();
        return List.copyOf(requests);
    }

    private synchronized void keep(Request request) {
        requests.add(request);
        characters += request.text().length();
        forget();
    }

    private void forget() {
        Instant oldest = Instant.now().minus(kept.time());
        while (ended.size() > kept.count()
                || endedCharacters > mostCharacters
                || (!ended.isEmpty()
                        && ended.element().info().ending().orElseThrow().isBefore(oldest))) {
            endedCharacters -= ended.remove().characters();
        }
        while (requests.size() > kept.count()
                || characters > mostCharacters
                || (!requests.isEmpty() && requests.element().end().isBefore(oldest))) {
            characters -= requests.remove().text().length();
        }
    }

    public ApplicationLocks locks() {
        return locks;
    }
}
