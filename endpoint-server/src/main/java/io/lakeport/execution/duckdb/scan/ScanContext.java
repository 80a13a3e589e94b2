package io.lakeport.execution.duckdb.scan;

import io.lakeport.storage.Demand;

/** What a scan needs from the statement that it is part of. */
public interface ScanContext {
    /** Binds a string parameter, and returns its placeholder, such as {@code $3}. */
    String bind(String value);

    /** Runs the action when the statement has ended, however it ends. */
    void onClose(Runnable release);

    Demand demand();
}
