package io.lakeport.wire.output;

import java.util.List;

/** Prints one result. */
public interface RowPrinter {
    void row(List<Cell> cells);

    /** Called only for a result that is complete. */
    void end();

    /** Called when an error cuts the result short. The rows so far are printed, but nothing that marks an end. */
    default void abandon() {}
}
