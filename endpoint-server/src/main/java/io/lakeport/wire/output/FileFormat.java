package io.lakeport.wire.output;

import io.lakeport.tsql.result.Column;
import java.io.OutputStream;
import java.util.List;

/**
 * The formats that keep types. Their printers throw an {@link java.io.UncheckedIOException} if the stream fails or a value
 * does not fit the format, and never close the stream. No program opens a file that was not finished.
 */
public enum FileFormat {
    XLSX,
    PARQUET;

    public ResultFile open(OutputStream out) {
        return this == XLSX ? new XlsxFile(out) : new ParquetFile(out);
    }

    /** A file of one result, which the printer's {@link RowPrinter#end} finishes. */
    public RowPrinter start(OutputStream out, List<Column> columns) {
        ResultFile file = open(out);
        RowPrinter rows = file.add(columns);
        return new RowPrinter() {
            @Override
            public void row(List<Cell> cells) {
                rows.row(cells);
            }

            @Override
            public void end() {
                rows.end();
                file.finish();
            }
        };
    }
}
