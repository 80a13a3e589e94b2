package io.lakeport.catalog.system.views;

import static io.lakeport.tsql.types.TsqlType.BIGINT;
import static io.lakeport.tsql.types.TsqlType.INT;
import static io.lakeport.tsql.types.TsqlType.SMALLINT;
import static io.lakeport.tsql.types.TsqlType.UNIQUEIDENTIFIER;
import static io.lakeport.tsql.types.TsqlType.varchar;

import io.lakeport.catalog.activity.Request;
import io.lakeport.catalog.activity.SessionInfo;
import io.lakeport.catalog.system.CatalogView;
import io.lakeport.catalog.system.VisibleCatalog;
import io.lakeport.plan.job.QueryStats;
import io.lakeport.tsql.types.TsqlType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CodingErrorAction;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/** Fabric's views of the requests that have ended in this database. Times are in UTC. */
final class QueryInsights {
    static final String SCHEMA = "queryinsights";
    private static final TsqlType MOMENT = TsqlType.datetime2(6);
    private static final TsqlType MEGABYTES = TsqlType.decimal(18, 3);
    private static final int COMMAND = 8000;

    /** The requests of one shape, oldest first. */
    private record Runs(String shape, List<Request> requests) {
        Request last() {
            return requests.get(requests.size() - 1);
        }

        int[] times() {
            return requests.stream()
                    .mapToInt(request -> SessionViews.millis(request.elapsed()))
                    .sorted()
                    .toArray();
        }

        double median() {
            int[] times = times();
            return (times[(times.length - 1) / 2] + (double) times[times.length / 2]) / 2;
        }

        long count(Request.Outcome outcome) {
            return requests.stream()
                    .filter(request -> request.outcome() == outcome)
                    .count();
        }
    }

    static final CatalogView<?> REQUESTS = CatalogView.over(SCHEMA, "exec_requests_history", QueryInsights::history)
            .column("distributed_statement_id", UNIQUEIDENTIFIER, Request::id)
            .column("database_name", varchar(200), request -> cut(request.database(), 200))
            .column("submit_time", MOMENT, request -> moment(request.start()))
            .column(
                    "start_time",
                    MOMENT,
                    request -> moment(request.start().plus(request.stats().timeQueued())))
            .column("end_time", MOMENT, request -> moment(request.end()))
            .requiredColumn(
                    "is_distributed",
                    INT,
                    (catalog, request) -> tablesOnSpark(catalog, request).isPresent() ? 1 : 0)
            .column("statement_type", varchar(128), Request::command)
            .column("total_elapsed_time_ms", INT, request -> SessionViews.millis(request.elapsed()))
            .column("login_name", varchar(128), request -> cut(request.info().login(), 128))
            .column("row_count", BIGINT, Request::rows)
            .column(
                    "status",
                    varchar(30),
                    request -> request.outcome().name().charAt(0)
                            + request.outcome().name().substring(1).toLowerCase(Locale.ROOT))
            .column("session_id", SMALLINT, request -> request.info().id())
            .column("connection_id", UNIQUEIDENTIFIER, request -> request.info().connection())
            .column(
                    "program_name",
                    varchar(128),
                    request -> cut(request.info().client().program(), 128))
            .column("batch_id", UNIQUEIDENTIFIER, Request::id)
            .column("root_batch_id", UNIQUEIDENTIFIER, Request::id)
            .column("query_hash", varchar(200), Request::shape)
            .nullableColumn(
                    "label",
                    varchar(COMMAND),
                    request -> request.label().isEmpty() ? null : cut(request.label(), COMMAND))
            .column("result_cache_hit", INT, QueryInsights::cacheHit)
            .fixedColumns("sql_pool_name varchar(128) NULL, allocated_cpu_time_ms bigint NULL")
            .computedColumn(
                    "data_scanned_remote_storage_mb",
                    MEGABYTES,
                    (catalog, request) -> total(catalog, request, QueryStats.Scan::bytes)
                            .map(shown -> megabytes(request.stats().fetchedBytes()))
                            .orElse(null))
            .nullColumn("data_scanned_memory_mb", MEGABYTES)
            .computedColumn(
                    "data_scanned_disk_mb",
                    MEGABYTES,
                    (catalog, request) -> total(catalog, request, QueryStats.Scan::bytes)
                            .map(QueryInsights::megabytes)
                            .orElse(null))
            .column("command", varchar(COMMAND), request -> cut(request.text(), COMMAND))
            .column("error_code", INT, Request::error)
            .computedColumn(
                    "files_read",
                    BIGINT,
                    (catalog, request) ->
                            total(catalog, request, QueryStats.Scan::files).orElse(null))
            .computedColumn(
                    "files_skipped",
                    BIGINT,
                    (catalog, request) ->
                            total(catalog, request, QueryStats.Scan::skipped).orElse(null))
            .requiredColumn(
                    "work_reused",
                    varchar(200),
                    (catalog, request) -> request.stats().reused(showsCounts(catalog, request)))
            .computedColumn(
                    "tables_on_spark",
                    varchar(COMMAND),
                    (catalog, request) -> tablesOnSpark(catalog, request).orElse(null))
            .nullableColumn(
                    "error_description",
                    TsqlType.NVARCHAR_MAX,
                    request -> request.error() == 0 ? null : request.errorDescription());

    static final CatalogView<?> SESSIONS = CatalogView.over(
                    SCHEMA,
                    "exec_sessions_history",
                    catalog -> catalog.activity().ended(catalog.database().name()))
            .column("session_id", SMALLINT, SessionInfo::id)
            .column("connection_id", UNIQUEIDENTIFIER, SessionInfo::connection)
            .column("session_start_time", MOMENT, info -> moment(info.start()))
            .column("session_end_time", MOMENT, info -> moment(info.ending().orElseThrow()))
            .column("program_name", varchar(256), info -> cut(info.client().program(), 256))
            .column("login_name", varchar(256), info -> cut(info.login(), 256))
            .column("status", varchar(100), info -> info.wasKilled() ? "Killed" : "Succeeded")
            .fixedColumns("context_info varbinary(128) NULL")
            .column("total_query_elapsed_time_ms", INT, info -> SessionViews.millis(info.busy()))
            .nullableColumn(
                    "last_request_start_time",
                    MOMENT,
                    info -> info.latest()
                            .map(request -> moment(request.start()))
                            .orElse(null))
            .nullableColumn(
                    "last_request_end_time",
                    MOMENT,
                    info -> info.latest().map(request -> moment(request.end())).orElse(null))
            .fixedColumns("is_user_process bit = 1")
            .column("prev_error", INT, info -> info.latest().map(Request::error).orElse(0))
            .fixedColumns("group_id int = 2")
            .computedColumn(
                    "database_id",
                    SMALLINT,
                    (catalog, info) ->
                            SessionViews.databaseId(catalog, info.settings().database()))
            .fixedColumns("authenticating_database_id int NULL = 1")
            .column("open_transaction_count", INT, info -> info.settings().openTransactions())
            .with(view -> SessionViews.options(view, Function.identity()))
            .fixedColumns("original_security_id varbinary(85) NULL")
            .column("database_name", varchar(200), info -> cut(info.settings().database(), 200));

    static final CatalogView<?> LONG_RUNNING = lastRuns("long_running_queries")
            .column("median_total_elapsed_time_ms", TsqlType.FLOAT, Runs::median)
            .column("number_of_runs", INT, runs -> runs.requests().size())
            .with(QueryInsights::lastRun)
            .column("query_hash", varchar(200), Runs::shape);

    static final CatalogView<?> FREQUENTLY_RUN = lastRuns("frequently_run_queries")
            .column("number_of_runs", INT, runs -> runs.requests().size())
            .column("avg_total_elapsed_time_ms", INT, runs ->
                    (int) Arrays.stream(runs.times()).average().orElseThrow())
            .with(QueryInsights::lastRun)
            .column("min_run_total_elapsed_time_ms", INT, runs -> runs.times()[0])
            .column(
                    "max_run_total_elapsed_time_ms",
                    INT,
                    runs -> runs.times()[runs.requests().size() - 1])
            .column("number_of_successful_runs", INT, runs -> runs.count(Request.Outcome.SUCCEEDED))
            .column("number_of_failed_runs", INT, runs -> runs.count(Request.Outcome.FAILED))
            .column("number_of_canceled_runs", INT, runs -> runs.count(Request.Outcome.CANCELED))
            .column("query_hash", varchar(200), Runs::shape);

    static final CatalogView<?> POOLS = CatalogView.empty(SCHEMA, "sql_pool_insights", """
            sql_pool_name varchar(128) NULL, timestamp datetime2 NULL, max_resource_percentage int,
            is_optimized_for_reads bit, current_workspace_capacity varchar(16) NULL, is_pool_under_pressure bit""");

    private QueryInsights() {}

    private static List<Request> history(VisibleCatalog catalog) {
        return catalog.activity().history(catalog.database().name());
    }

    private static CatalogView<Runs> lastRuns(String name) {
        return CatalogView.over(
                        SCHEMA,
                        name,
                        catalog ->
                                history(catalog).stream()
                                        .collect(Collectors.groupingBy(Request::shape))
                                        .entrySet()
                                        .stream()
                                        .map(group -> new Runs(group.getKey(), group.getValue()))
                                        .toList())
                .column(
                        "last_run_start_time",
                        MOMENT,
                        runs -> moment(runs.last().start()))
                .column(
                        "last_run_command",
                        varchar(COMMAND),
                        runs -> cut(runs.last().text(), COMMAND));
    }

    private static CatalogView<Runs> lastRun(CatalogView<Runs> view) {
        return view.column(
                        "last_run_total_elapsed_time_ms",
                        INT,
                        runs -> SessionViews.millis(runs.last().elapsed()))
                .column(
                        "last_dist_statement_id",
                        UNIQUEIDENTIFIER,
                        runs -> runs.last().id());
    }

    /** As in Fabric: 2 for a result that was used, and 1 for one that was stored. */
    private static int cacheHit(Request request) {
        Set<QueryStats.Saving> savings = request.stats().savings();
        return savings.contains(QueryStats.Saving.RESULT)
                ? 2
                : savings.contains(QueryStats.Saving.RESULT_STORED) ? 1 : 0;
    }

    private static Optional<Long> total(
            VisibleCatalog catalog, Request request, ToLongFunction<QueryStats.Scan> measure) {
        return !showsCounts(catalog, request)
                ? Optional.empty()
                : Optional.of(
                        request.stats().scans().stream().mapToLong(measure).sum());
    }

    /** That a scan was sent tells how much its conditions left, as the counts do. */
    private static Optional<String> tablesOnSpark(VisibleCatalog catalog, Request request) {
        return Optional.of(request.stats().tablesOnSpark())
                .filter(tables -> !tables.isEmpty() && showsCounts(catalog, request))
                .map(tables -> cut(String.join(", ", tables), COMMAND));
    }

    private static BigDecimal megabytes(long bytes) {
        return BigDecimal.valueOf(bytes).divide(BigDecimal.valueOf(1 << 20), 3, RoundingMode.UP);
    }

    private static boolean showsCounts(VisibleCatalog catalog, Request request) {
        return !request.withholdsSizes() || catalog.access().isSysadmin();
    }

    private static LocalDateTime moment(Instant time) {
        return LocalDateTime.ofInstant(time.truncatedTo(ChronoUnit.MICROS), ZoneOffset.UTC);
    }

    /** A {@code varchar} counts bytes. */
    private static String cut(String text, int bytes) {
        CharBuffer characters = CharBuffer.wrap(text);
        StandardCharsets.UTF_8
                .newEncoder()
                .onMalformedInput(CodingErrorAction.REPLACE)
                .encode(characters, ByteBuffer.allocate(Math.min(bytes, 3 * text.length())), true);
        return text.substring(0, characters.position());
    }
}
