package io.lakeport.wire.output;

import java.io.PrintWriter;
import java.util.List;

public enum Format {
    TABLE,
    CSV,
    JSON;

    /** @param raw whether CSV leaves text as it is, even where a spreadsheet would run it */
    public RowPrinter start(PrintWriter out, List<String> columns, boolean raw) {
        return switch (this) {
            case TABLE -> new TablePrinter(out, columns);
            case CSV -> new CsvPrinter(out, columns, raw);
            case JSON -> new JsonPrinter(out, columns);
        };
    }
}
