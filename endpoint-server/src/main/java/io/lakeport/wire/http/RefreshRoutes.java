package io.lakeport.wire.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.lakeport.execution.threads.WorkerThreads;
import io.lakeport.session.api.Argument;
import io.lakeport.session.api.Endpoint;
import io.lakeport.session.api.Login;
import io.lakeport.session.api.Session;
import io.lakeport.sync.TableName;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.error.server.AccessError;
import io.lakeport.tsql.error.server.LimitError;
import io.lakeport.tsql.error.server.StateError;
import io.lakeport.tsql.types.Names;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.Value;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Fabric's {@code refreshMetadata}. It signs in and calls {@code sp_refresh_metadata}, so the rights are those of SQL. */
public record RefreshRoutes(Endpoint endpoint) {
    private static final JsonNodeFactory JSON = JsonNodeFactory.instance;
    private static final Executor SESSION_THREADS = WorkerThreads.named("refresh");

    public void addTo(Routes routes) {
        routes.add("POST", "/v1/lakehouses/{name}/refreshMetadata", this::answer);
        routes.add("POST", "/v1/workspaces/{workspace}/sqlEndpoints/{name}/refreshMetadata", this::answer);
    }

    private HttpReply answer(HttpRequest request) {
        String lakehouse = request.path().getOrDefault("name", "");
        Login login = HttpLogin.of(request, lakehouse).orElse(null);
        if (login == null) {
            return failure(401, "Unauthorized", "Sign in with Basic or Bearer authentication.");
        } else if (lakehouse.isEmpty()) {
            return notFound(lakehouse);
        }
        RefreshRequest body;
        try {
            body = RefreshRequest.parse(request.body());
        } catch (IllegalArgumentException invalid) {
            return failure(400, "InvalidInput", String.valueOf(invalid.getMessage()));
        }
        return CompletableFuture.supplyAsync(() -> refresh(login, body.tables()), SESSION_THREADS)
                .completeOnTimeout(
                        failure(504, "Timeout", "The refresh did not end within its timeout."),
                        body.timeoutMillis(),
                        TimeUnit.MILLISECONDS)
                .join();
    }

    private HttpReply refresh(Login login, List<TableName> tables) {
        Session session;
        try {
            session = endpoint.open(login);
        } catch (SqlException refusal) {
            return switch (HttpLogin.statusOf(refusal)) {
                case 401 -> failure(401, "Unauthorized", refusal.getMessage());
                case 404 -> notFound(login.database());
                default -> failure(503, "Unavailable", refusal.getMessage());
            };
        }
        ObjectNode reply = JSON.objectNode();
        ArrayNode outcomes = reply.putArray("value");
        try (session) {
            if (tables.isEmpty()) {
                call(session, List.of(), outcomes);
            }
            tables.forEach(table -> refreshOne(session, table, outcomes));
            return HttpReply.json(200, reply);
        } catch (SqlException error) {
            return error.is(AccessError.NOT_PERMITTED)
                    ? failure(403, "InsufficientPrivileges", error.getMessage())
                    : failure(503, "Unavailable", error.getMessage());
        }
    }

    private static void refreshOne(Session session, TableName table, ArrayNode outcomes) {
        Instant start = Instant.now();
        Value name = new Value(
                TsqlType.NVARCHAR_MAX, Names.bracketed(table.schema()) + "." + Names.bracketed(table.table()));
        try {
            call(session, List.of(new Argument("", name, false, false)), outcomes);
        } catch (SqlException error) {
            // These are no fault of the table's.
            if (error.is(StateError.UNAVAILABLE)
                    || Stream.of(LimitError.values()).anyMatch(error::is)) {
                throw error;
            }
            outcomes.add(outcome(table.toString(), start, error.getMessage()));
        }
    }

    private static void call(Session session, List<Argument> arguments, ArrayNode outcomes) {
        Instant start = Instant.now();
        List<Map<String, @Nullable Object>> rows = CollectedRows.of(
                (response, cancellation) -> session.call("sys.sp_refresh_metadata", arguments, response, cancellation));
        for (Map<String, @Nullable Object> row : rows) {
            outcomes.add(
                    outcome(row.get("schema_name") + "." + row.get("table_name"), start, (String) row.get("error")));
        }
    }

    private static JsonNode outcome(String table, Instant start, @Nullable String error) {
        String end = Instant.now().toString();
        ObjectNode outcome = JSON.objectNode()
                .put("tableName", table)
                .put("status", error == null ? "Success" : "Failure")
                .put("startDateTime", start.toString())
                .put("endDateTime", end)
                .put("lastSuccessfulSyncDateTime", error == null ? end : null);
        return error == null ? outcome : outcome.set("error", error("TableSyncFailed", error));
    }

    private static HttpReply notFound(String lakehouse) {
        return failure(404, "ItemNotFound", "There is no lakehouse '" + lakehouse + "' that this login may use.");
    }

    private static HttpReply failure(int status, String code, String message) {
        HttpReply reply = HttpReply.json(status, error(code, message));
        return status == 401
                ? reply.with("WWW-Authenticate", "Basic realm=\"Lakeport\", charset=\"UTF-8\", Bearer")
                : reply;
    }

    private static JsonNode error(String code, String message) {
        return JSON.objectNode().put("errorCode", code).put("message", message);
    }
}
