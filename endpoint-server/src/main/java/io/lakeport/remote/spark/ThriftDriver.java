package io.lakeport.remote.spark;

import io.lakeport.remote.Term;
import io.lakeport.remote.linked.source.ExactValues;
import io.lakeport.remote.linked.source.JdbcCursor;
import io.lakeport.remote.linked.source.SourceCursor;
import io.lakeport.remote.linked.source.SourceDriver;
import io.lakeport.tsql.error.DataError;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.error.server.LinkError;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Spark's Thrift server, through Hive's JDBC driver. */
final class ThriftDriver implements SourceDriver {
    /** Each of these could change an answer, so none is left to the cluster's own configuration. */
    private static final List<String> SETTINGS = List.of(
            "spark.sql.variable.substitute=false",
            "spark.sql.ansi.enabled=true",
            "spark.sql.session.timeZone=UTC",
            "spark.sql.timestampType=TIMESTAMP_LTZ",
            "spark.sql.decimalOperations.allowPrecisionLoss=true",
            "spark.sql.readSideCharPadding=false",
            "spark.sql.files.ignoreMissingFiles=false",
            "spark.sql.files.ignoreCorruptFiles=false",
            "spark.sql.parquet.datetimeRebaseModeInRead=CORRECTED",
            "spark.sql.parquet.int96RebaseModeInRead=CORRECTED",
            "spark.databricks.delta.stalenessLimit=0ms",
            "spark.databricks.delta.optimizeMetadataQuery.enabled=false");

    private static final int MOST_ASKED = 100;
    private static final Duration BETWEEN_ASKING = Duration.ofMillis(20);

    /** A cancel has to wait for the end of the driver's poll. */
    @Override
    public Map<String, String> properties() {
        return Map.of("hiveconf:hive.server2.long.polling.timeout", "500ms");
    }

    @Override
    public boolean needsOwnClasses() {
        return true;
    }

    @Override
    public boolean hasReadOnlyConnections() {
        return false;
    }

    @Override
    public void prepare(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            for (String setting : SETTINGS) {
                statement.execute("SET " + setting);
            }
        }
    }

    @Override
    public SourceCursor query(Connection connection, String sql, List<TsqlType> types) throws SQLException {
        return new JdbcCursor(connection, statement -> execute(statement, sql), types, false);
    }

    /** Spark marks a statement as failed a moment before it notes why. The driver's update count asks again. */
    static ResultSet execute(Statement statement, String sql) throws SQLException {
        try {
            return statement.executeQuery(sql);
        } catch (SQLException failure) {
            SQLException known = failure;
            for (int asked = 0; known.getMessage() == null && asked < MOST_ASKED; asked++) {
                LockSupport.parkNanos(BETWEEN_ASKING.toNanos());
                try {
                    statement.getUpdateCount();
                } catch (SQLException again) {
                    known = again;
                }
            }
            throw known;
        }
    }

    /** Reads what {@link SparkDialect#fetched} asked for. A date outside T-SQL's years fails later, as a local one does. */
    @Override
    public @Nullable Object value(Object raw, Term term) {
        TsqlType type = term.type();
        if (type.is(TypeKind.DATE)) {
            return LocalDate.ofEpochDay(((Number) raw).longValue());
        } else if (type.is(TypeKind.DATETIME2)) {
            return LocalDateTime.ofInstant(
                    Instant.EPOCH.plus(((Number) raw).longValue(), ChronoUnit.MICROS), ZoneOffset.UTC);
        }
        Object value = ExactValues.of(raw, type);
        if (value == null && (type.isString() || type.isBytes())) {
            throw LinkError.TOO_LONG.with(term.label(), type.length());
        }
        return value;
    }

    @Override
    public Optional<SqlException> dataError(SQLException failure) {
        return switch (String.valueOf(failure.getSQLState())) {
            case "22012" -> Optional.of(DataError.DIVIDE_BY_ZERO.with());
            case "22003" -> Optional.of(DataError.ARITHMETIC_OVERFLOW.with("expression", overflown(failure)));
            default -> Optional.empty();
        };
    }

    private static String overflown(SQLException failure) {
        String message = String.valueOf(failure.getMessage());
        if (message.contains("integer overflow") || message.contains("cast to \"INT\"")) {
            return "int";
        } else if (message.contains("long overflow") || message.contains("cast to \"BIGINT\"")) {
            return "bigint";
        }
        return message.contains("short overflow") ? "smallint" : "numeric";
    }
}
