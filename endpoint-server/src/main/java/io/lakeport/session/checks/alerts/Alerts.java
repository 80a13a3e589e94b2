package io.lakeport.session.checks.alerts;

import com.fasterxml.jackson.databind.JsonNode;
import io.lakeport.catalog.state.Check;
import io.lakeport.catalog.state.CheckRun;
import io.lakeport.catalog.state.store.Outbox;
import io.lakeport.catalog.state.store.RunLog;
import io.lakeport.config.AlertDestination;
import io.lakeport.config.CheckSettings;
import io.lakeport.config.MailSettings;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells destinations of runs, at least once. */
public final class Alerts {
    private static final Logger LOG = LoggerFactory.getLogger(Alerts.class);
    private static final Duration TIMEOUT = Duration.ofSeconds(10);
    private static final Duration FIRST_WAIT = Duration.ofSeconds(10);
    private static final Duration LONGEST_WAIT = Duration.ofHours(1);

    /** These waits add up to about a day. */
    private static final int MOST_ATTEMPTS = 32;

    private static final Duration LONGEST_QUEUED = Duration.ofDays(1);

    private static final int BATCH = 100;

    private final CheckSettings settings;
    private final RunLog log;
    private @Nullable HttpClient client;

    public Alerts(CheckSettings settings, RunLog log) {
        this.settings = settings;
        this.log = log;
    }

    /** What is to be sent of a run. */
    public List<Outbox.Message> messages(Check check, CheckRun run, Optional<CheckRun> previous) {
        boolean isNews = run.status() != previous.map(CheckRun::status).orElse(CheckRun.Status.PASSED);
        String report = Report.of(check, run, previous).toString();
        Stream<String> webhook = Stream.of(CheckSettings.WEBHOOK).filter(settings.destinations()::containsKey);
        return Stream.concat(webhook, check.destinations().stream())
                .filter(name -> isNews
                        || destination(name).filter(AlertDestination::everyRun).isPresent())
                .map(name -> new Outbox.Message(check.id(), run.number(), name, report, 0))
                .toList();
    }

    /** A destination that is slow to fail holds up the others only once in a round. */
    public synchronized void sendDue() throws InterruptedException {
        Set<String> slow = new HashSet<>();
        for (Outbox.Message message : log.outbox().due(settings.clock().millis(), BATCH)) {
            long wait = Math.min(FIRST_WAIT.toMillis() << message.attempts(), LONGEST_WAIT.toMillis());
            long started = System.nanoTime();
            if (slow.contains(message.destination())
                    || !log.outbox().claim(message, settings.clock().millis() + wait)) {
                continue;
            }
            Optional<String> failure = send(message);
            String name = message.destination().equals(CheckSettings.WEBHOOK)
                    ? "The webhook"
                    : "The destination " + message.destination();
            if (failure.isEmpty()) {
                log.outbox().settle(message, Outbox.Delivery.SENT);
            } else if (isLastAttempt(message)) {
                LOG.error("{} never took this report ({}): {}", name, failure.get(), message.report());
                log.outbox().settle(message, Outbox.Delivery.ABANDONED);
            } else {
                LOG.warn("{} did not take a report ({}). It will be sent again.", name, failure.get());
            }
            if (failure.isPresent() && System.nanoTime() - started >= TIMEOUT.toNanos()) {
                slow.add(message.destination());
            }
        }
    }

    /** If each message took its day of retries in turn, those behind a dead destination would pile up without end. */
    private boolean isLastAttempt(Outbox.Message message) {
        return message.attempts() == 0
                ? Report.read(message, "", "", 0)
                        .ended()
                        .plus(LONGEST_QUEUED)
                        .isBefore(settings.clock().instant())
                : message.attempts() + 1 >= MOST_ATTEMPTS;
    }

    private Optional<AlertDestination> destination(String name) {
        return Optional.ofNullable(settings.destinations().get(name));
    }

    /** Gives the cause of a failure, without the URL. */
    private Optional<String> send(Outbox.Message message) throws InterruptedException {
        AlertDestination destination = destination(message.destination()).orElse(null);
        if (destination == null) {
            return Optional.of("it is no longer in the configuration");
        }
        Report report = Report.read(message, settings.consoleUrl(), sample(message, destination), destination.rows());
        if (destination.address() instanceof MailSettings server) {
            return new Mailer(server, TIMEOUT).send(report);
        }
        return post(
                (AlertDestination.Http) destination.address(),
                switch (destination.kind()) {
                    case SLACK -> ChatMessages.slack(report);
                    case TEAMS -> ChatMessages.teams(report);
                    default -> report.json();
                });
    }

    /** Looked up at each attempt, so that rows which have been purged are not sent. */
    private String sample(Outbox.Message message, AlertDestination destination) {
        return destination.rows() == 0
                ? ""
                : log.ended(message.check(), log.kept().count()).stream()
                        .filter(entry -> entry.run().number() == message.number())
                        .map(RunLog.Entry::sample)
                        .findAny()
                        .orElse("");
    }

    private Optional<String> post(AlertDestination.Http address, JsonNode body) throws InterruptedException {
        if (client == null) {
            client = HttpClient.newBuilder()
                    .version(HttpClient.Version.HTTP_1_1)
                    .connectTimeout(TIMEOUT)
                    .build();
        }
        HttpRequest.Builder request = HttpRequest.newBuilder(address.url().get())
                .timeout(TIMEOUT)
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(body.toString()));
        Optional.ofNullable(address.authorization()).ifPresent(value -> request.header("Authorization", value.get()));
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
}
