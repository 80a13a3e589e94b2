package io.lakeport.app.cli;

import io.lakeport.catalog.script.ScriptBatches;
import io.lakeport.config.StartException;
import io.lakeport.jdbc.LakeportDriver;
import io.lakeport.storage.Daemons;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** A command's connection, and the time that it has left. */
final class SqlClient implements AutoCloseable {
    @FunctionalInterface
    interface Work {
        void on(Connection connection) throws SQLException, IOException;
    }

    private final Connection connection;
    private final int timeoutSeconds;
    private final long deadline;
    private boolean abandoned;

    /** @param timeoutSeconds 0 for none */
    SqlClient(Connection connection, int timeoutSeconds, Duration spent) {
        this.connection = connection;
        this.timeoutSeconds = timeoutSeconds;
        deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(timeoutSeconds) - spent.toNanos();
    }

    void run(String batch, BatchPrinter printer) throws SQLException, IOException {
        run(open -> printer.run(open, batch));
    }

    /** An error names its line in the script. */
    void run(ScriptBatches.Batch batch, BatchPrinter printer) throws IOException {
        try {
            for (int i = 0; i < batch.times(); i++) {
                run(batch.sql(), printer);
            }
        } catch (SQLException e) {
            throw new StartException(LakeportDriver.describe(e, batch.firstLine()), e);
        }
    }

    /** Nothing interrupts the driver's wait for a silent server, so with a timeout another thread does the waiting. */
    void run(Work work) throws SQLException, IOException {
        if (timeoutSeconds == 0) {
            work.on(connection);
            return;
        }
        FutureTask<Boolean> task = new FutureTask<>(() -> {
            work.on(connection);
            return true;
        });
        inBackground(task);
        try {
            task.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
        } catch (TimeoutException e) {
            abandoned = true;
            throw new StartException("The timeout of " + timeoutSeconds + " s has passed.", e);
        } catch (InterruptedException e) {
            abandoned = true;
            Thread.currentThread().interrupt();
            throw new StartException("Interrupted.", e);
        } catch (ExecutionException e) {
            if (e.getCause() instanceof SQLException failure) {
                throw failure;
            } else if (e.getCause() instanceof IOException failure) {
                throw failure;
            } else if (e.getCause() instanceof UncheckedIOException failure) {
                throw failure;
            }
            throw new IllegalStateException(e);
        }
    }

    /** The server ends what still runs, and rolls back an open transaction. The process's end closes the socket too. */
    @Override
    public void close() throws SQLException {
        if (abandoned) {
            connection.abort(SqlClient::inBackground);
        } else {
            connection.close();
        }
    }

    private static void inBackground(Runnable task) {
        Daemons.named("client").newThread(task).start();
    }
}
