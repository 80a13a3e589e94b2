package io.lakeport.remote.linked;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import io.lakeport.config.Link;
import io.lakeport.remote.Term;
import io.lakeport.remote.linked.source.SourceDriver;
import io.lakeport.storage.Daemons;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.error.server.LinkError;
import io.lakeport.tsql.result.Cancellation;
import io.lakeport.tsql.result.RowFeed;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One source's connections, and the threads that wait on them. It connects only when it is asked to. */
public final class SourcePool implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(SourcePool.class);
    private static final int SQL_SERVER_LOGIN_FAILED = 18456;

    private final String name;
    private final SourceDriver kind;
    private final Duration timeout;
    private final Connector connector;
    private final HikariDataSource pool;
    private final ExecutorService threads;

    /** @param name what a message calls the source */
    public SourcePool(String name, Link link, SourceDriver kind) {
        timeout = link.queryTimeout();
        this.name = name;
        this.kind = kind;
        connector = new Connector(link, kind);
        HikariConfig config = new HikariConfig();
        config.setPoolName(name);
        config.setDataSource(connector);
        config.setReadOnly(kind.hasReadOnlyConnections());
        config.setMinimumIdle(0);
        config.setMaximumPoolSize(link.poolSize());
        config.setInitializationFailTimeout(-1);
        config.setConnectionTimeout(link.connectTimeout().toMillis());
        config.setValidationTimeout(Math.max(1, link.connectTimeout().toSeconds() / 2) * 1000);
        pool = new HikariDataSource(config);
        threads = Executors.newCachedThreadPool(Daemons.named(name));
    }

    /** The rows of a query, which is sent when the first are asked for. */
    public RowFeed run(String sql, List<Term> columns, Cancellation cancellation) {
        return new SourceFeed(this, kind, sql, columns, timeout, cancellation);
    }

    String name() {
        return name;
    }

    /** A driver may block for ever, so it is called from these, and never from a session's thread. */
    ExecutorService threads() {
        return threads;
    }

    Connection borrow() {
        try {
            return pool.getConnection();
        } catch (SQLException e) {
            SQLException cause = e.getCause() instanceof SQLException last ? last : e;
            LOG.warn("Cannot connect to {}: {}", name, connector.discreet(cause));
            throw LinkError.UNAVAILABLE.with(name, reason(cause));
        }
    }

    void giveBack(Connection connection) throws SQLException {
        if (kind.reusesConnections()) {
            connection.close();
        } else {
            pool.evictConnection(connection);
        }
    }

    /** For a connection that has failed, or may still be at work. */
    void discard(Connection connection) {
        try {
            connection.abort(Runnable::run);
        } catch (SQLException | RuntimeException | AbstractMethodError e) {
            LOG.debug("A connection to {} could not be aborted: {}", name, connector.discreet(e));
        }
        pool.evictConnection(connection);
    }

    /** What the client is told. The source's own words may quote rows that the caller may not see. */
    SqlException failure(Throwable cause) {
        if (cause instanceof SqlException known) {
            return known;
        }
        Optional<SqlException> ofData = cause instanceof SQLException e ? kind.dataError(e) : Optional.empty();
        if (ofData.isPresent()) {
            return ofData.get();
        }
        LOG.warn("A query failed at {}: {}: {}", name, cause.getClass().getSimpleName(), connector.discreet(cause));
        return LinkError.FAILED.with(
                name,
                cause instanceof SQLException e
                        ? "SQLSTATE " + e.getSQLState() + ", error " + e.getErrorCode()
                        : "in its driver");
    }

    SqlException timedOut(Duration limit) {
        return LinkError.TIMED_OUT.with(name, limit.toSeconds());
    }

    private String reason(SQLException cause) {
        String state = Objects.toString(cause.getSQLState(), "");
        if (state.equals(Connector.NO_DRIVER)) {
            return "no JDBC driver accepts its URL. Check the URL, or put the driver's jar in its driverPath or the drivers folder";
        } else if (state.startsWith("28") || cause.getErrorCode() == SQL_SERVER_LOGIN_FAILED) {
            return "it refused the login";
        } else if (pool.isRunning() && pool.getHikariPoolMXBean().getActiveConnections() >= pool.getMaximumPoolSize()) {
            return "all " + pool.getMaximumPoolSize() + " connections of its poolSize are in use";
        }
        return "it is down, or cannot be opened. The server's log has the details";
    }

    @Override
    public void close() {
        pool.close();
        threads.shutdownNow();
    }
}
