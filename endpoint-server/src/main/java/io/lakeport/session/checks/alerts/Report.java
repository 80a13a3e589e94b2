package io.lakeport.session.checks.alerts;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.lakeport.catalog.state.Check;
import io.lakeport.catalog.state.CheckRun;
import io.lakeport.catalog.state.store.Outbox;
import io.lakeport.catalog.system.CatalogView;
import io.lakeport.tsql.result.Counts;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What a destination is told of a run. It never holds the query or an error's message.
 *
 * @param json as a webhook gets it
 */
record Report(ObjectNode json) {
    private static final int LONGEST_LINE = 400;
    private static final int MOST_TABLES = 10;
    private static final ObjectMapper JSON = JsonMapper.builder()
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .build();

    /** The part that is stored. */
    static ObjectNode of(Check check, CheckRun run, Optional<CheckRun> previous) {
        boolean isError = run.status() == CheckRun.Status.ERROR;
        ObjectNode report = JSON.createObjectNode()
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
        return report;
    }

    /** @param rows how many of the sample's to add */
    static Report read(Outbox.Message message, String console, String sample, int rows) {
        try {
            ObjectNode json = (ObjectNode) JSON.readTree(message.report());
            json.put("run_number", message.number());
            if (!console.isEmpty()) {
                json.put(
                        "link",
                        console + "/#check/" + encoded(json.path("database")) + "/" + encoded(json.path("check_name"))
                                + "/" + message.number());
            }
            if (!sample.isEmpty()) {
                json.putArray("rows")
                        .addAll(JSON.readTree(sample).valueStream().limit(rows).toList());
            }
            return new Report(json);
        } catch (JsonProcessingException e) {
            throw new IllegalStateException(e);
        }
    }

    Instant ended() {
        return Instant.parse(text("ended_at"));
    }

    Optional<String> link() {
        return Optional.ofNullable(json.path("link").textValue());
    }

    /** One line. */
    String headline() {
        long rows = json.path("row_count").asLong();
        String news = switch (text("status")) {
            case "failed" -> "failed with " + Counts.of(rows, "row");
            case "error" -> "ended with error " + text("error_number");
            default -> Set.of("failed", "error").contains(text("previous_status")) ? "has recovered" : "passed";
        };
        return plain("The check " + text("check_name") + " in " + text("database") + " " + news);
    }

    List<String> details() {
        List<String> lines = new ArrayList<>();
        String started = Instant.parse(text("started_at"))
                .truncatedTo(ChronoUnit.SECONDS)
                .toString();
        lines.add("Run " + text("run_number") + " started at "
                + started.replace("T", " ").replace("Z", " UTC."));
        json.path("versions")
                .propertyStream()
                .limit(MOST_TABLES)
                .forEach(read -> lines.add("It read version " + read.getValue() + " of " + read.getKey() + "."));
        if (json.path("is_limited").asBoolean()) {
            lines.add("A security predicate or a mask limited what it saw.");
        }
        json.path("rows")
                .forEach(row -> lines.add(row.propertyStream()
                        .map(cell -> cell.getKey() + " = "
                                + (cell.getValue().isNull()
                                        ? "NULL"
                                        : cell.getValue().asText()))
                        .collect(Collectors.joining(", "))));
        return lines.stream().map(Report::plain).toList();
    }

    private String text(String field) {
        return json.path(field).asText();
    }

    /** Readers' programs make links of whatever looks like one, so a word joiner, which has no width, breaks those up. */
    private static String plain(String line) {
        String cut = line.length() > LONGEST_LINE ? CatalogView.cut(line, LONGEST_LINE) + "…" : line;
        return cut.replaceAll("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]", " ")
                .replaceAll("(?i):(?=//)|www(?=\\.)|@|<(?=/?at>)", "$0\u2060");
    }

    private static String encoded(JsonNode name) {
        return URLEncoder.encode(name.asText(), StandardCharsets.UTF_8)
                .replace("+", "%20")
                .replace("*", "%2A");
    }

    private static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
