package io.lakeport.wire.tds;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.microsoft.sqlserver.jdbc.SQLServerConnectionPoolDataSource;
import com.microsoft.sqlserver.jdbc.SQLServerException;
import io.lakeport.session.api.Response;
import io.lakeport.tsql.error.ServerError;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.result.BoxedVector;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.result.RowChunk;
import io.lakeport.tsql.types.Collation;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.Value;
import java.nio.file.Path;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import javax.sql.PooledConnection;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class RequestTest {
    private static final List<Column> TEXT = List.of(new Column("s", TsqlType.varchar(100), false));
    private static final RowChunk THOUSAND =
            new RowChunk(1000, List.of(new BoxedVector(Collections.nCopies(1000, "x".repeat(100)))));

    @TempDir
    static Path state;

    private final FakeEndpoint endpoint = new FakeEndpoint(state);
    private final CompletableFuture<Thread> producer = new CompletableFuture<>();
    private final CompletableFuture<SqlException> stopped = new CompletableFuture<>();
    private Connection connection;
    private Statement statement;

    @BeforeEach
    void connect() throws SQLException {
        connection = endpoint.connect();
        statement = connection.createStatement();
        endpoint.batches.put("endless", (response, cancellation) -> {
            producer.complete(Thread.currentThread());
            response.columns(TEXT);
            try {
                while (true) {
                    response.rows(THOUSAND);
                }
            } catch (SqlException e) {
                stopped.complete(e);
                response.error(e);
            }
        });
    }

    @AfterEach
    void stop() {
        endpoint.close();
    }

    @Test
    void aBatchGivesMessagesCountsErrorsAndResultsInOrder() throws SQLException {
        endpoint.batches.put("mixed", (response, cancellation) -> {
            response.message(0, 0, 1, "hello", 1);
            response.statementDone(Response.Command.INSERT, OptionalLong.of(3));
            response.error(ServerError.UNSUPPORTED.with("This").atLine(7));
            FakeEndpoint.select(response, List.of(Value.ofInt(5)));
            response.databaseChanged("lake", "other", Collation.CASE_INSENSITIVE);
        });

        assertThat(statement.execute("mixed")).isFalse();
        assertThat(statement.getUpdateCount()).isEqualTo(3);
        assertThat(statement.getWarnings().getMessage()).isEqualTo("hello");
        assertThatThrownBy(statement::getMoreResults).isInstanceOfSatisfying(SQLServerException.class, e -> {
            assertThat(e.getErrorCode()).isEqualTo(40517);
            assertThat(e.getSQLServerError().getLineNumber()).isEqualTo(7);
        });
        assertThat(statement.getMoreResults()).isTrue();
        assertThat(statement.getMoreResults()).isFalse();
        assertThat(connection.getCatalog()).isEqualTo("other");
    }

    @Test
    void anErrorInsideARowArrivesAfterTheRowsBeforeIt() throws SQLException {
        endpoint.batches.put("late", (response, cancellation) -> {
            response.columns(TEXT);
            for (int i = 0; i < 20; i++) {
                response.rows(THOUSAND);
            }
            response.rows(new RowChunk(1, List.of(new BoxedVector(List.of("x".repeat(401))))));
        });
        ResultSet rows = statement.executeQuery("late");
        for (int i = 0; i < 20_000; i++) {
            assertThat(rows.next()).isTrue();
        }

        assertFailsAndLivesOn(rows::next, 8152);
    }

    @Test
    void aClientThatStopsReadingHoldsTheQueryBackAndCanCancelIt() throws Exception {
        ResultSet rows = statement.executeQuery("endless");
        assertThat(rows.next()).isTrue();
        while (producer.get().getState() != Thread.State.WAITING) {
            Thread.sleep(10);
        }

        statement.cancel();

        assertThat(stopped.get().is(ServerError.CANCELLED)).isTrue();
        statement.close();
        assertUsable();
    }

    @Test
    void aTimeoutCancelsARequestThatHasSentNothing() throws SQLException {
        endpoint.batches.put("slow", (response, cancellation) -> {
            CompletableFuture<Void> cancelled = new CompletableFuture<>();
            cancellation.onCancel(() -> cancelled.complete(null));
            cancelled.join();
        });
        statement.setQueryTimeout(1);

        assertThatThrownBy(() -> statement.execute("slow")).hasMessageContaining("timed out");
        assertUsable();
    }

    @Test
    void aClientThatLeavesStopsItsQueryAndClosesItsSession() throws Exception {
        statement.executeQuery("endless");

        connection.close();

        assertThat(stopped.get().is(ServerError.CANCELLED)).isTrue();
        assertThat(endpoint.closedSessions.tryAcquire(60, TimeUnit.SECONDS)).isTrue();
    }

    @Test
    void aKilledSessionLosesItsConnection() {
        assertThatThrownBy(() -> statement.execute("kill"))
                .isInstanceOfSatisfying(
                        SQLException.class, e -> assertThat(e.getSQLState()).startsWith("08"));
    }

    @Test
    void aPreparedStatementUsesTheHandleThatItWasGiven() throws SQLException {
        endpoint.procedure = (arguments, response) ->
                FakeEndpoint.select(response, List.of(arguments.get(0).value()));
        PreparedStatement prepared = connection.prepareStatement("SELECT ?");
        prepared.setInt(1, 1);
        prepared.executeQuery().close();
        prepared.executeQuery().close();
        ResultSet third = prepared.executeQuery();

        assertThat(third.next()).isTrue();
        assertThat(third.getInt(1)).isEqualTo(100);
        assertThat(endpoint.events).containsExactly("sp_executesql", "sp_prepexec", "sp_execute");
    }

    @Test
    void outputParametersComeBackByPosition() throws SQLException {
        CallableStatement call = connection.prepareCall("{call p(?, ?)}");
        call.setInt(1, 1);
        call.registerOutParameter(2, Types.INTEGER);
        call.execute();

        // The statement and its declarations come first.
        assertThat(call.getInt(2)).isEqualTo(103);
    }

    @Test
    void aBatchOfCallsGetsACountForEach() throws SQLException {
        endpoint.procedure =
                (arguments, response) -> response.statementDone(Response.Command.INSERT, OptionalLong.of((Long)
                        arguments.get(arguments.size() - 1).value().content()));
        PreparedStatement prepared = connection.prepareStatement("INSERT #t VALUES (?)");
        for (int i = 1; i <= 5; i++) {
            prepared.setInt(1, i);
            prepared.addBatch();
        }

        assertThat(prepared.executeBatch()).containsExactly(1, 2, 3, 4, 5);
    }

    @Test
    void aPoolResetsTheSessionBeforeItsNextRequest() throws SQLException {
        SQLServerConnectionPoolDataSource source = new SQLServerConnectionPoolDataSource();
        // With no retries, this driver fails on any server's acknowledgement of a reset.
        source.setURL(endpoint.url() + "encrypt=false;connectRetryCount=1");
        PooledConnection pooled = source.getPooledConnection("sa", FakeEndpoint.PASSWORD);
        pooled.getConnection().close();

        pooled.getConnection().createStatement().execute("one");

        assertThat(endpoint.events).containsSubsequence("reset", "one");
    }

    @Test
    void aRequestOverTheLimitIsRefused() throws SQLException {
        assertFailsAndLivesOn(() -> statement.execute(" ".repeat(33 << 20)), 4002);
    }

    private void assertFailsAndLivesOn(ThrowingCallable action, int number) throws SQLException {
        assertThatThrownBy(action)
                .isInstanceOfSatisfying(
                        SQLException.class, e -> assertThat(e.getErrorCode()).isEqualTo(number));
        assertUsable();
    }

    private void assertUsable() throws SQLException {
        ResultSet rows = connection.createStatement().executeQuery("one");
        assertThat(rows.next()).isTrue();
        assertThat(rows.getInt(1)).isEqualTo(1);
    }
}
