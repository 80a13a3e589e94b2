package io.lakeport.catalog.state;

import java.util.List;
import java.util.Map;

/**
 * One run of a check. Its components are its stored form.
 *
 * @param number counts the check's runs from 1
 * @param missed how many earlier times of the schedule this run stands in for
 * @param ended while it runs, when its time is up
 */
public record CheckRun(
        String check,
        long number,
        Trigger trigger,
        int missed,
        long started,
        long ended,
        Outcome outcome,
        Basis basis) {
    public enum Trigger {
        SCHEDULE,
        CHANGE,
        RETRY,
        MANUAL
    }

    public enum Status {
        RUNNING,
        PASSED,
        FAILED,
        ERROR
    }

    /**
     * @param versions by the tables' full names
     * @param message an error's text; else a warning that the run did not see all, or nothing
     */
    public record Outcome(Status status, long rows, Map<String, Long> versions, int error, String message) {
        public static final Outcome RUNNING = new Outcome(Status.RUNNING, 0, Map.of(), 0, "");

        /** Whether a security predicate or a mask limited what the query saw. */
        public boolean wasLimited() {
            return status != Status.ERROR && !message.isEmpty();
        }
    }

    /**
     * What the outcome rests on.
     *
     * @param rights a digest of the owner's rights and of the definitions used; empty if they changed during the run
     */
    public record Basis(List<Source> sources, String rights) {}

    /**
     * A table or module that the query used; or, without a schema, a path of raw files.
     *
     * @param mark tells the contents of a Delta table or of files from earlier and later ones; empty for anything else
     * @param guardsSample whether the sample may be shown only while the contents stay the same
     */
    public record Source(String database, String schema, String name, String mark, boolean guardsSample) {
        public Source marked(String other) {
            return new Source(database, schema, name, other, guardsSample);
        }

        public boolean namesFiles() {
            return schema.isEmpty();
        }

        public Securable asTable() {
            return Securable.table(database, schema, name);
        }
    }

    public Status status() {
        return outcome.status();
    }

    /** An error's message can quote a value of a table. */
    public CheckRun withoutValues() {
        return status() == Status.ERROR
                ? ending(
                        ended,
                        new Outcome(Status.ERROR, outcome.rows(), outcome.versions(), outcome.error(), ""),
                        basis)
                : this;
    }

    public CheckRun ending(long time, Outcome result, Basis used) {
        return new CheckRun(check, number, trigger, missed, started, time, result, used);
    }
}
