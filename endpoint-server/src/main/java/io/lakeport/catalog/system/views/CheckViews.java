package io.lakeport.catalog.system.views;

import static io.lakeport.tsql.types.TsqlType.BIGINT;
import static io.lakeport.tsql.types.TsqlType.BIT;
import static io.lakeport.tsql.types.TsqlType.INT;
import static io.lakeport.tsql.types.TsqlType.NVARCHAR_MAX;
import static io.lakeport.tsql.types.TsqlType.SYSNAME;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.lakeport.catalog.checks.VisibleChecks.Listed;
import io.lakeport.catalog.checks.VisibleChecks.Run;
import io.lakeport.catalog.state.CheckRun;
import io.lakeport.catalog.state.CheckRun.Outcome;
import io.lakeport.catalog.state.CheckRun.Status;
import io.lakeport.catalog.state.store.Outbox;
import io.lakeport.catalog.system.CatalogView;
import io.lakeport.catalog.system.VisibleCatalog;
import io.lakeport.catalog.system.reports.TableReports;
import io.lakeport.config.AlertDestination;
import io.lakeport.config.CheckSettings;
import io.lakeport.tsql.types.TsqlType;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Checks and their runs. Times are in UTC. */
public final class CheckViews {
    private static final TsqlType TIME = TsqlType.datetime2(3);
    private static final TsqlType WORD = TsqlType.varchar(20);

    static final CatalogView<?> CHECKS = CatalogView.<Listed>over(
                    "sys", "checks", catalog -> catalog.checks().list(catalog.database()))
            .column("name", SYSNAME, row -> row.check().name())
            .column("query", NVARCHAR_MAX, row -> row.check().query())
            .column("schedule", TsqlType.nvarchar(400), row -> row.check().schedule())
            .column("time_zone", SYSNAME, row -> row.check().timeZone())
            .column("timeout_seconds", INT, row -> row.check().timeout())
            .column("owner_name", NVARCHAR_MAX, row -> row.check().owner().name())
            .column("created_at", TIME, row -> time(row.check().created()))
            .nullableColumn(
                    "next_run_at",
                    TIME,
                    row -> row.nextTime().map(TableReports::utc).orElse(null))
            .column("is_running", BIT, Listed::isRunning)
            .nullableColumn(
                    "last_run_at",
                    TIME,
                    row -> row.lastEnded().map(run -> time(run.started())).orElse(null))
            .nullableColumn(
                    "last_status",
                    WORD,
                    row -> row.lastEnded().map(run -> word(run.status())).orElse(null))
            .column("is_enabled", BIT, row -> row.check().enabled())
            .column("notify", NVARCHAR_MAX, row -> String.join(",", row.check().destinations()));

    static final CatalogView<?> DESTINATIONS = CatalogView.<Map.Entry<String, AlertDestination>>over(
                    "sys", "alert_destinations", catalog -> catalog.checks().destinations(catalog.database()))
            .column("name", SYSNAME, Map.Entry::getKey)
            .column("kind", WORD, row -> word(row.getValue().kind()));

    static final CatalogView<?> RUNS = runs(catalog -> catalog.checks().runs(catalog.database()));

    private CheckViews() {}

    /** These runs in the form of {@code sys.check_runs}. */
    public static CatalogView<?> runs(Function<VisibleCatalog, List<Run>> source) {
        return CatalogView.over("sys", "check_runs", source)
                .column("check_name", SYSNAME, row -> row.check().name())
                .column("started_at", TIME, row -> time(run(row).started()))
                .column("status", WORD, row -> word(run(row).status()))
                .nullableColumn("row_count", BIGINT, row -> finding(row, !isError(row), Outcome::rows))
                .nullableColumn("versions", NVARCHAR_MAX, row -> finding(row, true, CheckViews::versions))
                .nullableColumn(
                        "sample",
                        NVARCHAR_MAX,
                        row -> finding(
                                row,
                                !row.entry().sample().isEmpty(),
                                outcome -> row.entry().sample()))
                .column("run_number", BIGINT, row -> run(row).number())
                .column("ended_at", TIME, row -> time(run(row).ended()))
                .column("triggered_by", WORD, row -> word(run(row).trigger()))
                .column("missed_runs", INT, row -> run(row).missed())
                .nullableColumn(
                        "error_number",
                        INT,
                        row -> isError(row) ? run(row).outcome().error() : null)
                .nullableColumn(
                        "error_message",
                        NVARCHAR_MAX,
                        row -> finding(
                                row,
                                isError(row) && !run(row).outcome().message().isEmpty(),
                                Outcome::message))
                .column("webhook_status", WORD, row -> delivery(row, true))
                .column("is_limited", BIT, row -> run(row).outcome().wasLimited())
                .nullableColumn(
                        "warning",
                        NVARCHAR_MAX,
                        row -> finding(row, run(row).outcome().wasLimited(), Outcome::message))
                .nullableColumn(
                        "kept_rows",
                        INT,
                        row -> finding(
                                row,
                                row.entry().keptRows() >= 0,
                                outcome -> row.entry().keptRows()))
                .column("alert_status", WORD, row -> delivery(row, false));
    }

    /** The worst among the run's messages to the webhook, or else to the named destinations. */
    private static String delivery(Run row, boolean toWebhook) {
        return word(row.deliveries().entrySet().stream()
                .filter(sent -> sent.getKey().equals(CheckSettings.WEBHOOK) == toWebhook)
                .map(Map.Entry::getValue)
                .max(Comparator.naturalOrder())
                .orElse(Outbox.Delivery.NONE));
    }

    private static @Nullable Object finding(Run row, boolean exists, Function<Outcome, Object> value) {
        return Optional.of(run(row).outcome())
                .filter(outcome -> exists && row.showsFindings())
                .map(value)
                .orElse(null);
    }

    private static String versions(Outcome outcome) {
        ObjectNode json = JsonNodeFactory.instance.objectNode();
        outcome.versions().forEach(json::put);
        return json.toString();
    }

    private static boolean isError(Run row) {
        return run(row).status() == Status.ERROR;
    }

    private static CheckRun run(Run row) {
        return row.entry().run();
    }

    private static LocalDateTime time(long millis) {
        return TableReports.utc(Instant.ofEpochMilli(millis));
    }

    private static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
