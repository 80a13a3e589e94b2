package io.lakeport.session.checks;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.lakeport.catalog.state.Check;
import io.lakeport.catalog.state.CheckRun;
import io.lakeport.catalog.state.CheckRun.Status;
import io.lakeport.catalog.state.store.RunLog;
import io.lakeport.catalog.state.store.RunLog.Delivery;
import io.lakeport.config.CheckSettings;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells the configured URL of each run, at least once. It is never sent a query, a row or an error's message. */
final class Webhook {
    private static final Logger LOG = LoggerFactory.getLogger(Webhook.class);
    private static final Duration TIMEOUT = Duration.ofSeconds(10);
    private static final Duration FIRST_WAIT = Duration.ofSeconds(10);
    private static final Duration LONGEST_WAIT = Duration.ofHours(1);

    /** These waits add up to about a day. */
    private static final int MOST_ATTEMPTS = 32;

    private static final int BATCH = 100;

    private final CheckSettings settings;
    private final RunLog log;
    private @Nullable HttpClient client;

    Webhook(CheckSettings settings, RunLog log) {
        this.settings = settings;
        this.log = log;
    }

    /** Empty if there is no webhook. */
    String report(Check check, CheckRun run, Optional<CheckRun> previous) {
        if (settings.webhook() == null) {
            return "";
        }
        boolean isError = run.status() == Status.ERROR;
        ObjectNode report = JsonNodeFactory.instance
                .objectNode()
                .put("id", check.id() + "/" + run.number())
                .put("database", check.database())
                .put("check_name", check.name())
                .put("status", word(run.status()))
                .put(
                        "previous_status",
                        previous.map(last -> word(last.status())).orElse(null))
                .put("triggered_by", word(run.trigger()))
                .put("missed_runs", run.missed())
                .put("started_at", Instant.ofEpochMilli(run.started()).toString())
                .put("ended_at", Instant.ofEpochMilli(run.ended()).toString())
                .put("row_count", isError ? null : Long.valueOf(run.outcome().rows()))
                .put("error_number", isError ? Integer.valueOf(run.outcome().error()) : null)
                .put("is_limited", run.outcome().wasLimited());
        ObjectNode versions = report.putObject("versions");
        run.outcome().versions().forEach(versions::put);
        return report.toString();
    }

    synchronized void sendDue() throws InterruptedException {
        Supplier<URI> url = settings.webhook();
        if (url == null) {
            return;
        }
        for (RunLog.Report report : log.dueReports(settings.clock().millis(), BATCH)) {
            long wait = Math.min(FIRST_WAIT.toMillis() << report.attempts(), LONGEST_WAIT.toMillis());
            if (!log.claim(report, settings.clock().millis() + wait)) {
                continue;
            }
            Optional<String> failure = post(url.get(), report.json());
            if (failure.isEmpty()) {
                log.settle(report, Delivery.SENT);
            } else if (report.attempts() + 1 >= MOST_ATTEMPTS) {
                LOG.error("The webhook never took this report ({}): {}", failure.get(), report.json());
                log.settle(report, Delivery.ABANDONED);
            } else {
                LOG.warn("The webhook did not take a report ({}). It will be sent again.", failure.get());
            }
        }
    }

    /** Gives the cause of a failure, without the URL. */
    private Optional<String> post(URI url, String json) throws InterruptedException {
        if (client == null) {
            client = HttpClient.newBuilder()
                    .version(HttpClient.Version.HTTP_1_1)
                    .connectTimeout(TIMEOUT)
                    .build();
        }
        HttpRequest.Builder request = HttpRequest.newBuilder(url)
                .timeout(TIMEOUT)
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(json));
        Optional.ofNullable(settings.authorization()).ifPresent(value -> request.header("Authorization", value.get()));
        try {
            // The time limit ends with the headers, so the body is not waited for.
            HttpResponse<InputStream> response =
                    client.send(request.build(), HttpResponse.BodyHandlers.ofInputStream());
            response.body().close();
            return response.statusCode() / 100 == 2 ? Optional.empty() : Optional.of("HTTP " + response.statusCode());
        } catch (IOException e) {
            return Optional.of(e.getClass().getSimpleName());
        }
    }

    private static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
