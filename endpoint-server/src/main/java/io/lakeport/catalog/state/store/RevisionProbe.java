package io.lakeport.catalog.state.store;

import java.net.SocketTimeoutException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/**
 * Asks PostgreSQL for the state's revision, on a connection that waits for no other work. Those who come while a question
 * is under way share the next one, since the answer to this one may be older than their statement.
 */
final class RevisionProbe implements AutoCloseable {
    static final int ANSWER_SECONDS = 5;

    private final PostgresConnector connector;
    private final StateFormat format;
    private final int server;
    private final Runnable onConnect;

    private CompletableFuture<Long> next = new CompletableFuture<>();
    private boolean isAsking;
    private volatile boolean isClosed;
    private volatile @Nullable Connection connection;

    RevisionProbe(PostgresConnector connector, StateFormat format, int server, Runnable onConnect) {
        this.onConnect = onConnect;
        this.connector = connector;
        this.format = format;
        this.server = server;
    }

    long revision() throws SQLException {
        try {
            CompletableFuture<Long> answer;
            boolean isMine;
            synchronized (this) {
                answer = next;
                while (isAsking && !answer.isDone()) {
                    wait();
                }
                isMine = !answer.isDone();
                if (isMine) {
                    isAsking = true;
                    next = new CompletableFuture<>();
                }
            }
            if (isMine) {
                complete(answer);
            }
            return answer.join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new SQLException("the wait for an answer was interrupted", e);
        } catch (CompletionException e) {
            throw e.getCause() instanceof SQLException failure ? failure : new SQLException(e.getCause());
        }
    }

    private void complete(CompletableFuture<Long> answer) {
        try {
            answer.complete(ask());
        } catch (SQLException | RuntimeException | Error e) {
            answer.completeExceptionally(e);
        } finally {
            synchronized (this) {
                isAsking = false;
                notifyAll();
            }
        }
    }

    private long ask() throws SQLException {
        Connection open = connection;
        if (open != null && !open.isClosed()) {
            try {
                return PostgresState.revision(open, format, "");
            } catch (SQLException e) {
                open.close();
                // A connection that was merely cut is worth another try at once.
                if (e.getCause() instanceof SocketTimeoutException) {
                    throw e;
                }
            }
        }
        open = connector.getConnection();
        connection = open;
        onConnect.run();
        try {
            if (isClosed) {
                throw new SQLException("the server is stopping");
            }
            // The lock lasts as long as the connection, and so tells others that this server lives.
            PostgresConnector.holdLock(open, "'lakeport'::regclass::oid::int, " + server);
            return PostgresState.revision(open, format, "");
        } catch (SQLException e) {
            open.close();
            throw e;
        }
    }

    @Override
    public void close() throws SQLException {
        isClosed = true;
        Connection open = connection;
        if (open != null) {
            open.close();
        }
    }
}
