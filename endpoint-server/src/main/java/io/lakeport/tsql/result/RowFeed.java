package io.lakeport.tsql.result;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows that arrive from another system while a statement runs. Closing it early stops that system's work. */
public interface RowFeed extends AutoCloseable {
    /** As many rows as the engine takes at once. */
    int BATCH_ROWS = 2048;

    /** For each column an array of {@code size} values, in the class that its type's family names. */
    record Batch(int size, List<@Nullable Object[]> columns) {}

    /** Waits for the next rows. An empty batch is the end. */
    Batch next();

    @Override
    void close();
}
