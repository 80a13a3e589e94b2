package io.lakeport.remote.linked;

import io.lakeport.config.Link;
import io.lakeport.remote.Dialect;
import io.lakeport.remote.RemoteQuery;
import io.lakeport.remote.RemoteSource;
import io.lakeport.remote.Term;
import io.lakeport.remote.linked.source.SourceCall;
import io.lakeport.remote.linked.source.SourceKind;
import io.lakeport.remote.linked.source.SourceTable;
import io.lakeport.sync.TableName;
import io.lakeport.tsql.error.ServerError;
import io.lakeport.tsql.error.server.LinkError;
import io.lakeport.tsql.result.Cancellation;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.result.HeldRows;
import io.lakeport.tsql.result.RowFeed;
import io.lakeport.tsql.types.Collation;
import io.lakeport.tsql.types.Names;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A JDBC source, as a read-only database. Nothing of its catalog is kept: each question goes to the source. */
public final class LinkedDatabase implements RemoteSource, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(LinkedDatabase.class);
    private static final Duration CATALOG_TIMEOUT = Duration.ofSeconds(30);

    private final String name;
    private final Link link;
    private final SourceKind kind;
    private final SourcePool pool;
    private final @Nullable Answers answers;

    private record Answers(Map<String, List<SourceTable>> described, Map<String, List<TableName>> listed) {}

    private interface Question<T> {
        T ask(Connection connection) throws SQLException;
    }

    public LinkedDatabase(String name, Link link) {
        this.name = name;
        this.link = link;
        kind = SourceKind.of(link);
        pool = new SourcePool("the linked database '" + name + "'", link, kind);
        answers = null;
    }

    private LinkedDatabase(LinkedDatabase source) {
        name = source.name;
        link = source.link;
        kind = source.kind;
        pool = source.pool;
        answers = new Answers(new HashMap<>(), new HashMap<>());
    }

    /** The same source for one change of the state, which is made again under a lock: it asks for each name only once. */
    public LinkedDatabase remembering() {
        return new LinkedDatabase(this);
    }

    @Override
    public String name() {
        return name;
    }

    /** That of literals and variables. Columns have their own. */
    public Collation collation() {
        return Objects.requireNonNullElse(link.collation(), Collation.BINARY);
    }

    /** Where a name without a schema is looked for last. */
    public String defaultSchema() {
        return kind.defaultSchema();
    }

    /** Whether a four-part name can start so. */
    public boolean isOnServer(String server) {
        return server.equalsIgnoreCase(name) || server.equalsIgnoreCase(link.server());
    }

    /** What the source itself calls this database, or empty. */
    public String ownName() {
        return ask(connection -> Objects.toString(connection.getCatalog(), ""));
    }

    public List<TableName> tableNames() {
        return answers == null ? ask(kind::tables) : answers.listed().computeIfAbsent(name, all -> ask(kind::tables));
    }

    /** All tables, with their columns. */
    public List<SourceTable> tables() {
        return ask(connection -> kind.describe(connection, null));
    }

    public Optional<SourceTable> table(String schema, String table) {
        List<SourceTable> similar =
                answers == null ? describe(table) : answers.described().computeIfAbsent(table, this::describe);
        List<SourceTable> found =
                Names.match(table, Names.match(schema, similar, SourceTable::schema), SourceTable::name);
        return found.size() == 1 ? Optional.of(found.get(0)) : Optional.empty();
    }

    public RemoteQuery scan(SourceTable table) {
        return RemoteQuery.of(
                this,
                table.sql(),
                table.sourceColumns().stream()
                        .map(source -> new Term(
                                "the column '" + source.column().name() + "' of '" + table.schema() + "." + table.name()
                                        + "'",
                                source.sql(),
                                source.column().type(),
                                source.faithful()))
                        .toList(),
                List.of());
    }

    @Override
    public Dialect dialect() {
        return link.pushDown() ? kind : Dialect.NOTHING;
    }

    @Override
    public RowFeed run(RemoteQuery query, List<Integer> wanted, Cancellation cancellation) {
        String sql = query.sql(wanted);
        LOG.trace("{}: {}", name, sql);
        return pool.run(sql, query.columns(wanted), cancellation);
    }

    /** A procedure that the configuration names, as it is spelled there. */
    public SourceCall procedure(String schema, String procedure, List<SourceCall.Argument> arguments) {
        String written = (schema.isEmpty() ? defaultSchema() : schema) + "." + procedure;
        String[] parts = link.procedures().stream()
                .filter(written::equalsIgnoreCase)
                .findFirst()
                .orElseThrow(() -> LinkError.PROCEDURE_NOT_LISTED.with(written, name))
                .split("\\.", 2);
        return new SourceCall(parts[0], parts[1], arguments);
    }

    /** See {@link SourceCall#run}. A call that fails or is cancelled loses its connection, which rolls it back too. */
    public List<Column> call(SourceCall call, HeldRows rows, Cancellation cancellation) {
        return ask(connection -> call.run(connection, kind, pool.name(), rows), link.queryTimeout(), cancellation);
    }

    private List<SourceTable> describe(String table) {
        return ask(connection -> kind.describe(connection, table));
    }

    private <T> T ask(Question<T> question) {
        return ask(question, Collections.min(List.of(CATALOG_TIMEOUT, link.queryTimeout())), new Cancellation());
    }

    private <T> T ask(Question<T> question, Duration limit, Cancellation cancellation) {
        Connection connection = pool.borrow();
        CompletableFuture<T> answer = new CompletableFuture<>();
        pool.threads().execute(() -> {
            try {
                kind.begin(connection);
                answer.complete(question.ask(connection));
            } catch (SQLException | RuntimeException | LinkageError e) {
                answer.completeExceptionally(e);
            }
        });
        Cancellation.Registration registration =
                cancellation.onCancel(() -> answer.completeExceptionally(ServerError.CANCELLED.with()));
        try (registration) {
            T found = answer.get(limit.toMillis(), TimeUnit.MILLISECONDS);
            pool.giveBack(connection);
            return found;
        } catch (ExecutionException | SQLException | TimeoutException | InterruptedException e) {
            pool.threads().execute(() -> pool.discard(connection));
            if (e instanceof InterruptedException) {
                Thread.currentThread().interrupt();
                throw ServerError.CANCELLED.with();
            }
            throw e instanceof TimeoutException
                    ? pool.timedOut(limit)
                    : pool.failure(Objects.requireNonNullElse(e.getCause(), e));
        }
    }

    @Override
    public void close() {
        pool.close();
    }
}
