package io.lakeport.catalog.system.views;

import static io.lakeport.tsql.types.TsqlType.BIGINT;
import static io.lakeport.tsql.types.TsqlType.BIT;
import static io.lakeport.tsql.types.TsqlType.DATETIME;
import static io.lakeport.tsql.types.TsqlType.INT;
import static io.lakeport.tsql.types.TsqlType.SMALLINT;
import static io.lakeport.tsql.types.TsqlType.SYSNAME;
import static io.lakeport.tsql.types.TsqlType.UNIQUEIDENTIFIER;
import static io.lakeport.tsql.types.TsqlType.nvarchar;

import io.lakeport.catalog.activity.Request;
import io.lakeport.catalog.activity.SessionInfo;
import io.lakeport.catalog.activity.VisibleActivity;
import io.lakeport.catalog.system.CatalogView;
import io.lakeport.catalog.system.VisibleCatalog;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Who is connected, and what they are running now. Times are in UTC. */
public final class SessionViews {
    private static final List<String> ISOLATION_LEVELS =
            List.of("", "READ UNCOMMITTED", "READ COMMITTED", "REPEATABLE READ", "SERIALIZABLE", "SNAPSHOT");
    private static final DateTimeFormatter LAST_BATCH = DateTimeFormatter.ofPattern("MM/dd HH:mm:ss", Locale.ROOT);

    static final CatalogView<?> SESSIONS = CatalogView.over(
                    "sys", "dm_exec_sessions", catalog -> catalog.activity().open())
            .column("session_id", SMALLINT, SessionInfo::id)
            .column("login_time", DATETIME, info -> moment(info.start()))
            .nullableColumn("host_name", SYSNAME, info -> name(info.client().host()))
            .nullableColumn("program_name", SYSNAME, info -> name(info.client().program()))
            .nullableColumn(
                    "host_process_id", INT, info -> info.client().driver().processId())
            .fixedColumns("client_version int NULL = 7")
            .nullableColumn(
                    "client_interface_name",
                    nvarchar(32),
                    info -> CatalogView.cut(info.client().driver().library(), 32))
            .column("security_id", TsqlType.varbinary(85), info -> new byte[0])
            .column("login_name", SYSNAME, info -> name(info.login()))
            .fixedColumns("nt_domain sysname NULL, nt_user_name sysname NULL")
            .column("status", nvarchar(30), SessionViews::status)
            .fixedColumns("context_info varbinary(128) NULL, cpu_time int, memory_usage int, total_scheduled_time int")
            .column("total_elapsed_time", INT, info -> millis(info.busy()))
            .fixedColumns("endpoint_id int = 4")
            .column(
                    "last_request_start_time",
                    DATETIME,
                    info -> moment(info.latest().map(Request::start).orElse(info.start())))
            .nullableColumn(
                    "last_request_end_time",
                    DATETIME,
                    info -> moment(info.latest().map(Request::end).orElse(info.start())))
            .fixedColumns("reads bigint, writes bigint, logical_reads bigint, is_user_process bit = 1")
            .with(view -> options(view, Function.identity()))
            .column(
                    "row_count",
                    BIGINT,
                    info -> info.latest().map(Request::rows).orElse(0L))
            .column("prev_error", INT, info -> info.latest().map(Request::error).orElse(0))
            .column("original_security_id", TsqlType.varbinary(85), info -> new byte[0])
            .column("original_login_name", SYSNAME, info -> name(info.login()))
            .fixedColumns(
                    "last_successful_logon datetime NULL, last_unsuccessful_logon datetime NULL, unsuccessful_logons bigint NULL, group_id int = 2")
            .computedColumn(
                    "database_id",
                    SMALLINT,
                    (catalog, info) -> databaseId(catalog, info.settings().database()))
            .fixedColumns("authenticating_database_id int NULL = 1")
            .column("open_transaction_count", INT, info -> info.settings().openTransactions())
            .fixedColumns("page_server_reads bigint");

    static final CatalogView<?> REQUESTS = CatalogView.over(
                    "sys", "dm_exec_requests", catalog -> catalog.activity().running())
            .column("session_id", SMALLINT, request -> request.info().id())
            .fixedColumns("request_id int")
            .column("start_time", DATETIME, request -> moment(request.start()))
            .column("status", nvarchar(30), SessionViews::status)
            .column("command", nvarchar(32), Request::command)
            .nullableColumn("sql_handle", TsqlType.varbinary(64), SessionViews::handle)
            .fixedColumns("statement_start_offset int NULL = 0")
            .nullableColumn("statement_end_offset", INT, request -> -1)
            .fixedColumns("plan_handle varbinary(64) NULL")
            .computedColumn("database_id", SMALLINT, (catalog, request) -> databaseId(catalog, request.database()))
            .fixedColumns("user_id int")
            .nullableColumn(
                    "connection_id", UNIQUEIDENTIFIER, request -> request.info().connection())
            .fixedColumns("blocking_session_id smallint NULL = 0")
            .nullableColumn("wait_type", nvarchar(60), request -> request.isQueued() ? "RESOURCE_SEMAPHORE" : null)
            .column("wait_time", INT, request -> request.isQueued() ? millis(request.elapsed()) : 0)
            .column("last_wait_type", nvarchar(60), request -> "MISCELLANEOUS")
            .column("wait_resource", nvarchar(256), request -> "")
            .column(
                    "open_transaction_count",
                    INT,
                    request -> request.info().settings().openTransactions())
            .fixedColumns("open_resultset_count int = 1, transaction_id bigint, context_info varbinary(128) NULL")
            .column("percent_complete", TsqlType.REAL, request -> 0.0)
            .fixedColumns("estimated_completion_time bigint, cpu_time int")
            .column("total_elapsed_time", INT, request -> millis(request.elapsed()))
            .fixedColumns(
                    "scheduler_id int NULL = 0, task_address varbinary(8) NULL, reads bigint, writes bigint, logical_reads bigint")
            .with(view -> options(view, Request::info))
            .column("row_count", BIGINT, Request::rows)
            .column("prev_error", INT, Request::error)
            .fixedColumns("""
                    nest_level int, granted_query_memory int, executing_managed_code bit, group_id int = 2,
                    query_hash binary(8) NULL, query_plan_hash binary(8) NULL, statement_sql_handle varbinary(64) NULL,
                    statement_context_id bigint NULL, dop int = 1, parallel_worker_count int NULL,
                    external_script_request_id uniqueidentifier NULL, is_resumable bit, page_resource varbinary(8) NULL,
                    page_server_reads bigint""")
            .nullableColumn("dist_statement_id", UNIQUEIDENTIFIER, Request::id)
            .nullableColumn(
                    "label",
                    nvarchar(255),
                    request -> request.label().isEmpty() ? null : CatalogView.cut(request.label(), 255));

    static final CatalogView<?> CONNECTIONS = CatalogView.over(
                    "sys", "dm_exec_connections", catalog -> catalog.activity().open())
            .nullableColumn("session_id", INT, SessionInfo::id)
            .nullableColumn("most_recent_session_id", INT, SessionInfo::id)
            .column("connect_time", DATETIME, info -> moment(info.start()))
            .fixedColumns("net_transport nvarchar(40) = TCP, protocol_type nvarchar(40) NULL = TSQL")
            .nullableColumn(
                    "protocol_version", INT, info -> info.client().driver().protocol())
            .fixedColumns("endpoint_id int NULL = 4")
            .column("encrypt_option", nvarchar(40), info -> info.client().encrypted() ? "TRUE" : "FALSE")
            .fixedColumns(
                    "auth_scheme nvarchar(40) = SQL, node_affinity smallint, num_reads int NULL = 0, num_writes int NULL = 0")
            .nullableColumn(
                    "last_read",
                    DATETIME,
                    info -> moment(info.latest().map(Request::start).orElse(info.start())))
            .nullableColumn(
                    "last_write",
                    DATETIME,
                    info -> moment(info.latest().map(Request::end).orElse(info.start())))
            .nullableColumn(
                    "net_packet_size", INT, info -> info.client().driver().packetSize())
            .nullableColumn(
                    "client_net_address",
                    nvarchar(48),
                    info -> CatalogView.cut(info.client().address(), 48))
            .nullableColumn(
                    "client_tcp_port", INT, info -> info.client().driver().port())
            .fixedColumns(" local_net_address nvarchar(48) NULL, local_tcp_port int NULL")
            .column("connection_id", UNIQUEIDENTIFIER, SessionInfo::connection)
            .fixedColumns("parent_connection_id uniqueidentifier NULL")
            .nullableColumn(
                    "most_recent_sql_handle",
                    TsqlType.varbinary(64),
                    info -> info.latest().map(SessionViews::handle).orElse(null));

    private SessionViews() {}

    /** SQL Server 2000's list of sessions. */
    static CatalogView<SessionInfo> processes(String name) {
        return CatalogView.over("sys", name, catalog -> catalog.activity().open())
                .column("spid", SMALLINT, SessionInfo::id)
                .fixedColumns("kpid smallint, blocked smallint, waittime bigint")
                .column("lastwaittype", nvarchar(32), info -> "MISCELLANEOUS")
                .column("waitresource", nvarchar(256), info -> "")
                .computedColumn(
                        "dbid",
                        SMALLINT,
                        (catalog, info) -> databaseId(catalog, info.settings().database()))
                .fixedColumns("uid smallint NULL, cpu int, physical_io bigint, memusage int")
                .column("login_time", DATETIME, info -> moment(info.start()))
                .column(
                        "last_batch",
                        DATETIME,
                        info -> moment(info.latest().map(Request::start).orElse(info.start())))
                .fixedColumns("ecid smallint")
                .column("open_tran", SMALLINT, info -> Math.min(info.settings().openTransactions(), Short.MAX_VALUE))
                .column("status", nvarchar(30), SessionViews::status)
                .column("hostname", SYSNAME, info -> name(info.client().host()))
                .column("program_name", SYSNAME, info -> name(info.client().program()))
                .column(
                        "hostprocess",
                        nvarchar(11),
                        info -> String.valueOf(info.client().driver().processId()))
                .column("cmd", nvarchar(26), SessionViews::command)
                .column("loginame", SYSNAME, info -> name(info.login()))
                .nullableColumn(
                        "sql_handle",
                        TsqlType.varbinary(64),
                        info -> info.latest().map(SessionViews::handle).orElse(null))
                .fixedColumns("stmt_start int, stmt_end int, request_id int");
    }

    /** The result of {@code sp_who}. */
    public static CatalogView<SessionInfo> who(List<SessionInfo> visits) {
        return CatalogView.result(visits)
                .column("spid", SMALLINT, SessionInfo::id)
                .fixedColumns("ecid smallint")
                .column(
                        "status",
                        nvarchar(30),
                        info -> info.running().map(SessionViews::status).orElse("sleeping"))
                .column("loginame", SYSNAME, info -> name(info.login()))
                .column("hostname", SYSNAME, info -> name(info.client().host()))
                .fixedColumns("blk varchar(5) = 0")
                .nullableColumn("dbname", SYSNAME, info -> info.settings().database())
                .column("cmd", nvarchar(26), SessionViews::command)
                .fixedColumns("request_id int");
    }

    /** The result of {@code sp_who2}, which has its numbers as text, and the session's twice. */
    public static CatalogView<SessionInfo> whoInDetail(List<SessionInfo> visits) {
        TsqlType number = TsqlType.sized(TypeKind.CHAR, 5);
        Function<SessionInfo, Object> id = info -> String.format(Locale.ROOT, "%-5d", info.id());
        return CatalogView.result(visits)
                .column("SPID", number, id)
                .column(
                        "Status",
                        nvarchar(30),
                        info -> info.running()
                                .map(request -> status(request).toUpperCase(Locale.ROOT))
                                .orElse("sleeping"))
                .column("Login", SYSNAME, info -> name(info.login()))
                .column("HostName", SYSNAME, info -> name(info.client().host()))
                .column("BlkBy", number, info -> "  .  ")
                .nullableColumn("DBName", SYSNAME, info -> info.settings().database())
                .column("Command", nvarchar(26), SessionViews::command)
                .fixedColumns("CPUTime varchar(30) = 0, DiskIO varchar(30) = 0")
                .column(
                        "LastBatch",
                        TsqlType.varchar(14),
                        info -> LAST_BATCH.format(
                                moment(info.latest().map(Request::start).orElse(info.start()))))
                .column("ProgramName", SYSNAME, info -> name(info.client().program()))
                .column("SPID", number, id)
                .column("REQUESTID", number, info -> "0    ");
    }

    /** The text that a {@code sql_handle} stands for, if the caller may see it. */
    public static Optional<String> text(VisibleActivity activity, byte[] handle) {
        ByteBuffer id = ByteBuffer.wrap(Arrays.copyOf(handle, 2 * Long.BYTES));
        return activity.latest(new UUID(id.getLong(), id.getLong())).map(Request::text);
    }

    /** The {@code SET} options, which several views show in this order. */
    static <T> CatalogView<T> options(CatalogView<T> view, Function<T, SessionInfo> info) {
        BiFunction<T, String, String> option =
                (row, name) -> info.apply(row).settings().options().getOrDefault(name, "");
        BiFunction<T, String, Integer> number =
                (row, name) -> number(info.apply(row).settings().options(), name);
        return view.column("text_size", INT, row -> number.apply(row, "TEXTSIZE"))
                .nullableColumn(
                        "language",
                        SYSNAME,
                        row -> info.apply(row).settings().options().getOrDefault("LANGUAGE", "us_english"))
                .nullableColumn(
                        "date_format",
                        nvarchar(3),
                        row -> option.apply(row, "DATEFORMAT").toLowerCase(Locale.ROOT))
                .column("date_first", SMALLINT, row -> number.apply(row, "DATEFIRST"))
                .column(
                        "quoted_identifier",
                        BIT,
                        row -> option.apply(row, "QUOTED_IDENTIFIER").equals("ON"))
                .column(
                        "arithabort",
                        BIT,
                        row -> option.apply(row, "ARITHABORT").equals("ON"))
                .fixedColumns("ansi_null_dflt_on bit = 1, ansi_defaults bit")
                .column(
                        "ansi_warnings",
                        BIT,
                        row -> !"OFF"
                                .equals(info.apply(row).settings().options().get("ANSI_WARNINGS")))
                .column(
                        "ansi_padding",
                        BIT,
                        row -> !"OFF"
                                .equals(info.apply(row).settings().options().get("ANSI_PADDING")))
                .column(
                        "ansi_nulls",
                        BIT,
                        row -> !"OFF"
                                .equals(info.apply(row).settings().options().get("ANSI_NULLS")))
                .column(
                        "concat_null_yields_null",
                        BIT,
                        row -> !"OFF"
                                .equals(info.apply(row).settings().options().get("CONCAT_NULL_YIELDS_NULL")))
                .column(
                        "transaction_isolation_level",
                        SMALLINT,
                        row -> ISOLATION_LEVELS.indexOf(option.apply(row, "TRANSACTION ISOLATION LEVEL")))
                .column("lock_timeout", INT, row -> number.apply(row, "LOCK_TIMEOUT"))
                .fixedColumns("deadlock_priority int");
    }

    /** The value of a numeric {@code SET} option, or -1 if it has none. */
    public static int number(Map<String, String> options, String name) {
        String value = options.getOrDefault(name, "");
        return value.matches("-?\\d{1,10}") ? (int) Math.min(Long.parseLong(value), Integer.MAX_VALUE) : -1;
    }

    static int millis(Duration time) {
        return (int) Math.min(Integer.MAX_VALUE, time.toMillis());
    }

    static @Nullable Integer databaseId(VisibleCatalog catalog, String database) {
        return catalog.databaseIds().get(database);
    }

    private static String command(SessionInfo info) {
        return info.running().map(Request::command).orElse("AWAITING COMMAND");
    }

    private static String status(SessionInfo info) {
        return info.running().isPresent() ? "running" : "sleeping";
    }

    private static String status(Request request) {
        return request.isQueued() ? "suspended" : "running";
    }

    private static byte[] handle(Request request) {
        return ByteBuffer.allocate(2 * Long.BYTES)
                .putLong(request.id().getMostSignificantBits())
                .putLong(request.id().getLeastSignificantBits())
                .array();
    }

    private static String name(String text) {
        return CatalogView.cut(text, SYSNAME.length());
    }

    /** A {@code datetime} holds every hundredth of a second. */
    private static LocalDateTime moment(Instant time) {
        return LocalDateTime.ofEpochSecond(
                time.getEpochSecond(), time.getNano() / 10_000_000 * 10_000_000, ZoneOffset.UTC);
    }
}
