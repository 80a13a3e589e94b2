package io.lakeport.background;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Starts all of a server's recurring background work, and knows which of it has stalled. */
public final class Supervisor {
    private final List<BackgroundJob> jobs = new CopyOnWriteArrayList<>();

    /** One round of a job. Whatever it throws, the next round follows. */
    @FunctionalInterface
    public interface Round {
        void run() throws InterruptedException;
    }

    /**
     * Starts a job whose first round follows the first pause.
     *
     * @param name a label in metrics, so never a user's name
     * @param patience how late a completed round may be before the job counts as stalled
     */
    public BackgroundJob every(Duration pause, String name, Duration patience, Round round) {
        return add(new BackgroundJob(name, pause, pause, patience, round));
    }

    /** As {@link #every}, with the first round at once. */
    public BackgroundJob nowAndEvery(Duration pause, String name, Duration patience, Round round) {
        return add(new BackgroundJob(name, Duration.ZERO, pause, patience, round));
    }

    public List<BackgroundJob> jobs() {
        return List.copyOf(jobs);
    }

    /** The names of the jobs that have stalled. */
    public List<String> stalled() {
        return jobs.stream()
                .filter(BackgroundJob::isStalled)
                .map(BackgroundJob::name)
                .toList();
    }

    private BackgroundJob add(BackgroundJob job) {
        jobs.add(job);
        job.start();
        return job;
    }
}
