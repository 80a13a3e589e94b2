package io.lakeport.app.cli;

import io.lakeport.tsql.result.Column;
import io.lakeport.wire.output.Format;
import io.lakeport.wire.output.RowPrinter;
import io.lakeport.wire.output.RowReader;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.List;
import java.util.function.Function;

/** Prints the results and messages of batches as they arrive. */
final class BatchPrinter {
    private static final int ROWS_BETWEEN_CHECKS = 4096;

    private final Terminal terminal;
    private final Function<List<Column>, RowPrinter> printers;
    private long rows;

    BatchPrinter(Terminal terminal, Format format) {
        this(
                terminal,
                columns -> format.start(
                        terminal.out(), columns.stream().map(Column::name).toList(), false));
    }

    /** @param printers starts one for a result with these columns */
    BatchPrinter(Terminal terminal, Function<List<Column>, RowPrinter> printers) {
        this.terminal = terminal;
        this.printers = printers;
    }

    /** The number of rows in all results so far. */
    long rows() {
        return rows;
    }

    /** The first error ends the batch. */
    void run(Connection connection, String batch) throws SQLException, IOException {
        // After a failure it stays open: closing it would wait for the rest of the batch.
        Statement statement = connection.createStatement();
        statement.setEscapeProcessing(false);
        try {
            boolean isResult = statement.execute(batch);
            while (isResult || statement.getLargeUpdateCount() != -1) {
                printMessages(statement);
                if (isResult) {
                    print(statement.getResultSet());
                }
                isResult = statement.getMoreResults();
            }
        } finally {
            if (!statement.isClosed()) {
                printMessages(statement);
            }
        }
        statement.close();
    }

    private void print(ResultSet result) throws SQLException, IOException {
        RowReader reader = new RowReader(result);
        RowPrinter printer = printers.apply(reader.columns());
        try {
            while (result.next()) {
                printer.row(reader.row());
                if (++rows % ROWS_BETWEEN_CHECKS == 0) {
                    terminal.checkOutput();
                }
            }
        } catch (SQLException e) {
            printer.abandon();
            throw e;
        }
        printer.end();
        terminal.checkOutput();
    }

    private void printMessages(Statement statement) throws SQLException {
        for (SQLWarning message = statement.getWarnings(); message != null; message = message.getNextWarning()) {
            terminal.note(String.valueOf(message.getMessage()));
        }
        statement.clearWarnings();
    }
}
