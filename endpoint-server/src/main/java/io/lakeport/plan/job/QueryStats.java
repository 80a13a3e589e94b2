package io.lakeport.plan.job;

import io.lakeport.tsql.result.Counts;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** What it took to answer a request. Its own threads write, and any other may read. */
public final class QueryStats {
    private final List<Scan> scans = new ArrayList<>();
    private final Set<Saving> savings = EnumSet.noneOf(Saving.class);
    private final Set<String> tablesOnSpark = new TreeSet<>();
    private volatile boolean queued;
    private volatile long queuedNanos;
    private volatile long fetchedBytes;

    /** @param copied how many of the files are read from merged copies */
    public record Scan(String table, long version, int files, int skipped, int copied, long bytes, long rows) {
        public String counts() {
            return String.format(
                    Locale.ROOT,
                    "%s read%s, %,d skipped; %s, %,.1f MiB",
                    Counts.of(files, "file"),
                    copied == 0 ? "" : String.format(Locale.ROOT, " (%,d from merged copies)", copied),
                    skipped,
                    Counts.of(rows, "row"),
                    bytes / 1048576.0);
        }
    }

    public enum Saving {
        RESULT_STORED("result stored"),
        RESULT("stored result"),
        LOG("answer from the log"),
        ROLLUP("rollup"),
        PARTIAL_RESULTS("partial results"),
        MERGED_COPIES("merged copies"),
        PLAN("stored plan");

        private final String text;

        Saving(String text) {
            this.text = text;
        }

        /** Whether its use shows that a condition left some files, which may hold only rows that are hidden. */
        boolean tellsOfFiles() {
            return this == ROLLUP || this == PARTIAL_RESULTS || this == MERGED_COPIES;
        }

        @Override
        public String toString() {
            return text;
        }
    }

    /** A loop can scan without end, so scans of one table are added up. */
    public synchronized void note(Scan scan) {
        if (scan.copied() > 0) {
            savings.add(Saving.MERGED_COPIES);
        }
        Scan earlier = scans.stream()
                .filter(other -> other.table().equals(scan.table()))
                .findAny()
                .orElse(null);
        scans.remove(earlier);
        scans.add(
                earlier == null
                        ? scan
                        : new Scan(
                                scan.table(),
                                scan.version(),
                                earlier.files() + scan.files(),
                                earlier.skipped() + scan.skipped(),
                                earlier.copied() + scan.copied(),
                                earlier.bytes() + scan.bytes(),
                                earlier.rows() + scan.rows()));
    }

    public synchronized void noteOnSpark(Scan scan) {
        note(scan);
        tablesOnSpark.add(scan.table());
    }

    public synchronized List<String> tablesOnSpark() {
        return List.copyOf(tablesOnSpark);
    }

    public synchronized void note(Saving saving) {
        savings.add(saving);
    }

    /** Adds one statement's figures to its request's. */
    public void add(QueryStats part) {
        part.scans().forEach(this::note);
        part.savings().forEach(this::note);
        List<String> sent = part.tablesOnSpark();
        synchronized (this) {
            tablesOnSpark.addAll(sent);
        }
        noteWait(part.queuedNanos);
        noteFetched(part.fetchedBytes);
    }

    public void setQueued(boolean isWaiting) {
        queued = isWaiting;
    }

    public synchronized void noteWait(long nanos) {
        queuedNanos += nanos;
    }

    public synchronized void noteFetched(long bytes) {
        fetchedBytes += bytes;
    }

    /** What came from object stores. */
    public long fetchedBytes() {
        return fetchedBytes;
    }

    public synchronized List<Scan> scans() {
        return List.copyOf(scans);
    }

    public synchronized Set<Saving> savings() {
        return EnumSet.copyOf(savings);
    }

    /** Whether anything in it depends on which files the conditions left. */
    public synchronized boolean tellsOfFiles() {
        return !scans.isEmpty() || savings.stream().anyMatch(Saving::tellsOfFiles);
    }

    /** The savings, for people. */
    public String reused(boolean showsCounts) {
        return savings().stream()
                .filter(saving -> saving != Saving.RESULT_STORED && (showsCounts || !saving.tellsOfFiles()))
                .map(Saving::toString)
                .collect(Collectors.joining(", "));
    }

    public boolean isQueued() {
        return queued;
    }

    public Duration timeQueued() {
        return Duration.ofNanos(queuedNanos);
    }
}
