package io.lakeport.catalog.activity;

import io.lakeport.plan.job.QueryStats;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.result.Cancellation;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One batch or call. Its own thread writes, and any other may read. */
public final class Request {
    private static final int LONGEST_TEXT = 8000;

    /** A password can be put together in any number of ways, so the whole text goes. */
    private static final Pattern SECRET = Pattern.compile("(?i)(password|passwd|pwd|secret|cookie)\\b");

    private static final String WITHHELD = "-- The text is withheld, as it may hold a password.";
    private static final Pattern LITERAL = Pattern.compile("N?(?:'[^']*+')++|(?<![\\w@#])\\d[\\w.]*+");

    private final UUID id = newId();
    private final SessionInfo info;
    private final String database;
    private final Instant start = Instant.now();
    private final QueryStats stats = new QueryStats();
    private volatile @Nullable Cancellation cancellation;
    private volatile String text;
    private volatile QueryStats statement = stats;
    private volatile String label = "";
    private volatile String command = "";
    private volatile boolean readsData;
    private volatile boolean withholdsSizes;
    private volatile long rows;
    private volatile int error;
    private volatile String errorDescription = "";
    private volatile Outcome outcome = Outcome.RUNNING;
    private volatile Instant end = start;

    public enum Outcome {
        RUNNING,
        SUCCEEDED,
        FAILED,
        CANCELED
    }

    Request(SessionInfo info, String text, Cancellation cancellation) {
        this.info = info;
        this.cancellation = cancellation;
        this.text = shown(text);
        database = info.settings().database();
    }

    /** These are names and no secrets, so they need not be costly to make. */
    static UUID newId() {
        return new UUID(
                ThreadLocalRandom.current().nextLong(),
                ThreadLocalRandom.current().nextLong());
    }

    private static String shown(String sql) {
        if (SECRET.matcher(sql).find()) {
            return WITHHELD;
        }
        return sql.length() <= LONGEST_TEXT
                ? sql
                : sql.substring(
                        0, Character.isLowSurrogate(sql.charAt(LONGEST_TEXT)) ? LONGEST_TEXT - 1 : LONGEST_TEXT);
    }

    /** For a call that only carries a statement, as drivers' calls do. The values of parameters are not kept. */
    public void setText(String sql) {
        text = shown(sql);
    }

    /** @param verb such as {@code SELECT} */
    public void setCommand(String verb) {
        command = verb;
    }

    public void setLabel(String given) {
        label = shown(given);
    }

    public void noteRead() {
        readsData = true;
    }

    public void noteRows(long count) {
        rows = count;
    }

    public void noteError(SqlException failure) {
        error = failure.number();
        errorDescription = failure.description();
    }

    public void statementBegan(QueryStats its) {
        statement = its;
    }

    /** @param isRestricted whether sizes would tell of rows that the caller may not see */
    public void statementEnded(QueryStats its, boolean isRestricted) {
        stats.add(its);
        if (isRestricted) {
            withholdsSizes = true;
        }
    }

    public void finish() {
        Cancellation signal = cancellation;
        end = Instant.now();
        outcome = signal != null && signal.isCancelled() && signal.reason().isEmpty()
                ? Outcome.CANCELED
                : error != 0 ? Outcome.FAILED : Outcome.SUCCEEDED;
        cancellation = null;
        info.addBusyTime(elapsed());
    }

    public void stop(SqlException reason) {
        Optional.ofNullable(cancellation).ifPresent(signal -> signal.stop(reason));
    }

    void cancel() {
        Optional.ofNullable(cancellation).ifPresent(Cancellation::cancel);
    }

    public UUID id() {
        return id;
    }

    public SessionInfo info() {
        return info;
    }

    public String database() {
        return database;
    }

    public String text() {
        return text;
    }

    /** Equal for texts that differ only in their literals and spacing. */
    public String shape() {
        String bare =
                LITERAL.matcher(text).replaceAll("?").replaceAll("\\s+", " ").strip();
        return String.format(
                Locale.ROOT,
                "0x%016X",
                UUID.nameUUIDFromBytes(bare.getBytes(StandardCharsets.UTF_8)).getLeastSignificantBits());
    }

    public String command() {
        return command;
    }

    public String label() {
        return label;
    }

    public Instant start() {
        return start;
    }

    public Instant end() {
        return end;
    }

    public Duration elapsed() {
        return Duration.between(start, outcome == Outcome.RUNNING ? Instant.now() : end);
    }

    public Outcome outcome() {
        return outcome;
    }

    public boolean isQueued() {
        return statement.isQueued();
    }

    public QueryStats stats() {
        return stats;
    }

    /** Whether only an administrator may learn how much it read. */
    public boolean withholdsSizes() {
        return withholdsSizes;
    }

    boolean readsData() {
        return readsData;
    }

    public long rows() {
        return rows;
    }

    public int error() {
        return error;
    }

    public String errorDescription() {
        return errorDescription;
    }
}
