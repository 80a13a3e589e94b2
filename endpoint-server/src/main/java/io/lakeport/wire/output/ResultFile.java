package io.lakeport.wire.output;

import io.lakeport.tsql.result.Column;
import java.util.List;

/** A file that results are written to, one after the other. */
public interface ResultFile {
    RowPrinter add(List<Column> columns);

    /** Writes the end of the file. Called only if there was a result, and all were complete. */
    void finish();
}
