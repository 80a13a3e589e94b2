package io.lakeport.app.cli;

import io.lakeport.wire.output.Format;
import io.lakeport.wire.output.RowPrinter;
import java.util.List;
import picocli.CommandLine.Option;

/** The flags of a command that prints rows. */
final class OutputOptions {
    @Option(names = "--format", paramLabel = "table|csv|json", description = "How rows are printed (table).")
    private Format format = Format.TABLE;

    @Option(names = "--raw", description = "Writes CSV without the ' that keeps a spreadsheet from running text.")
    private boolean raw;

    RowPrinter start(Terminal terminal, List<String> columns) {
        return format.start(terminal.out(), columns, raw);
    }
}
