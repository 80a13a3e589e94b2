package io.lakeport.remote.linked.source;

import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** One query's rows, as they arrive. */
public interface SourceCursor extends AutoCloseable {
    /** Moves to the next row. The first call sends the query. */
    boolean next() throws SQLException;

    /** The value as the driver has it, for {@link ExactValues} to check. */
    @Nullable
    Object value(int column) throws SQLException;

    /** Asks the source to stop. Any thread may call it. */
    void cancel() throws SQLException;

    @Override
    void close() throws SQLException;
}
