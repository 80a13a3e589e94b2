package io.lakeport.session;

import io.lakeport.background.BackgroundJob;
import io.lakeport.background.Supervisor;
import io.lakeport.config.Limits;
import io.lakeport.session.api.Response;
import io.lakeport.tsql.error.server.LimitError;
import io.lakeport.tsql.result.Cancellation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Stops the requests that run too long, and those whose clients do not read. */
final class Watchdog implements AutoCloseable {
    private static final Duration PERIOD = Duration.ofMillis(200);
    /** A result that has waited less is being read. */
    private static final Duration PAUSE = Duration.ofSeconds(1);

    private final Limits.Requests limits;
    private final BackgroundJob job;

    /** @param start by {@link System#nanoTime} */
    record Running(String login, long start, Response response, Cancellation cancellation) {}

    private record Open(Running request, Duration waited) {}

    Watchdog(Limits.Requests limits, Supplier<List<Running>> running, Supervisor supervisor) {
        this.limits = limits;
        job = supervisor.every(PERIOD, "watchdog", Duration.ofMinutes(1), () -> look(running.get()));
    }

    private void look(List<Running> running) {
        List<Open> open = new ArrayList<>();
        for (Running request : running) {
            Duration waited = request.response().waitingForClient();
            if (Duration.ofNanos(System.nanoTime() - request.start()).compareTo(limits.time()) > 0) {
                request.cancellation().stop(LimitError.QUERY_TIME.after(limits.time()));
            } else if (waited.compareTo(limits.stallTime()) > 0) {
                request.cancellation().stop(LimitError.STALLED.after(limits.stallTime()));
            } else if (waited.compareTo(PAUSE) > 0) {
                open.add(new Open(request, waited));
            }
        }
        while (open.size() > limits.openResults()) {
            Open victim = oldestOfGreediest(open);
            open.remove(victim);
            victim.request().cancellation().stop(LimitError.OPEN_RESULTS.with(limits.openResults()));
        }
    }

    private static Open oldestOfGreediest(List<Open> open) {
        Map<String, Long> byLogin =
                open.stream().collect(Collectors.groupingBy(one -> one.request().login(), Collectors.counting()));
        return Collections.max(
                open,
                Comparator.<Open, Long>comparing(
                                one -> byLogin.getOrDefault(one.request().login(), 0L))
                        .thenComparing(Open::waited));
    }

    @Override
    public void close() {
        job.close();
    }
}
