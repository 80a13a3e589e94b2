package io.lakeport.remote.linked.source;

import io.lakeport.remote.Term;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.types.TsqlType;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How one product's JDBC driver is talked to. */
public interface SourceDriver {
    /** For the driver; the URL's own win. */
    default Map<String, String> properties() {
        return Map.of();
    }

    /** Whether the driver comes with so many libraries that it must not see the server's. */
    default boolean needsOwnClasses() {
        return false;
    }

    default boolean hasReadOnlyConnections() {
        return true;
    }

    /** Readies a new connection. */
    default void prepare(Connection connection) throws SQLException {}

    /** Readies a borrowed connection for one use. The pool rolls back a transaction that this starts. */
    default void begin(Connection connection) throws SQLException {}

    /** Whether a connection that has been used still sees the source as it is now. */
    default boolean reusesConnections() {
        return true;
    }

    default SourceCursor query(Connection connection, String sql, List<TsqlType> types) throws SQLException {
        return new JdbcCursor(connection, sql, types, true);
    }

    /** What a cursor gave, as a value of the term's type. Null if the type has no such value. */
    default @Nullable Object value(Object raw, Term term) {
        return ExactValues.of(raw, term.type());
    }

    /** The error of T-SQL's own that a query's failure stands for. */
    default Optional<SqlException> dataError(SQLException failure) {
        return Optional.empty();
    }
}
