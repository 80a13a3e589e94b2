package io.lakeport.catalog.activity;

import io.lakeport.catalog.security.Caller;
import io.lakeport.tsql.result.Cancellation;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** One connection, from its sign-in on, as others may see it. Its own thread writes, and any other may read. */
public final class SessionInfo {
    private final int id;
    private final Caller caller;
    private final String login;
    private final Client client;
    private final UUID connection = Request.newId();
    private final Instant start = Instant.now();
    private volatile Settings settings;
    private volatile @Nullable Request latest;
    private volatile @Nullable Instant end;
    private volatile Duration busy = Duration.ZERO;
    private volatile boolean wasKilled;
    private volatile Runnable disconnect = () -> {};

    public record Client(String address, String host, String program, boolean encrypted, Driver driver) {
        public Client(String address, String host, String program, boolean encrypted) {
            this(address, host, program, encrypted, Driver.NONE);
        }
    }

    /** What a client of TDS says of itself and asks for at its login. */
    public record Driver(String library, int processId, int protocol, int packetSize, int port, String language) {
        public static final Driver NONE = new Driver("", 0, 0, 0, 0, "");
    }

    /** @param options those of {@code SET}, by name */
    public record Settings(String database, Map<String, String> options, int openTransactions) {}

    public SessionInfo(int id, Caller caller, String login, Client client, String database) {
        this.id = id;
        this.caller = caller;
        this.login = login;
        this.client = client;
        settings = new Settings(database, Map.of(), 0);
    }

    public Request begin(String text, Cancellation cancellation) {
        Request request = new Request(this, text, cancellation);
        latest = request;
        return request;
    }

    public void setSettings(Settings current) {
        settings = current;
    }

    public void onKill(Runnable action) {
        disconnect = action;
    }

    public void kill() {
        wasKilled = true;
        // First, or the client could take the end of the cancelled reply for the end of its rows.
        disconnect.run();
        running().ifPresent(Request::cancel);
    }

    synchronized void addBusyTime(Duration time) {
        busy = busy.plus(time);
    }

    void end() {
        end = Instant.now();
        // The history must not hold on to the channel.
        disconnect = () -> {};
    }

    /** Someone with a token is the same person whatever groups a newer token names. */
    public boolean belongsTo(Caller other) {
        return (caller instanceof Caller.External one && other instanceof Caller.External two)
                ? one.subject().equals(two.subject())
                : caller.equals(other);
    }

    public int id() {
        return id;
    }

    public String login() {
        return login;
    }

    public Client client() {
        return client;
    }

    public UUID connection() {
        return connection;
    }

    public Instant start() {
        return start;
    }

    public Optional<Instant> ending() {
        return Optional.ofNullable(end);
    }

    public boolean wasKilled() {
        return wasKilled;
    }

    public Settings settings() {
        return settings;
    }

    public Duration busy() {
        return busy;
    }

    public Optional<Request> latest() {
        return Optional.ofNullable(latest);
    }

    public Optional<Request> running() {
        return latest().filter(request -> request.outcome() == Request.Outcome.RUNNING);
    }
}
