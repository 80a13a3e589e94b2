package io.lakeport.wire.output;

import java.io.PrintWriter;
import java.util.List;

/** CSV with RFC 4180's quoting. NULL is an empty field, and the empty string is a quoted one. */
final class CsvPrinter implements RowPrinter {
    private final PrintWriter out;
    private final boolean raw;
    private final StringBuilder line = new StringBuilder();

    CsvPrinter(PrintWriter out, List<String> columns, boolean raw) {
        this.out = out;
        this.raw = raw;
        row(columns.stream().map(name -> new Cell(Cell.Kind.TEXT, name)).toList());
    }

    @Override
    public void row(List<Cell> cells) {
        line.setLength(0);
        for (int i = 0; i < cells.size(); i++) {
            Cell cell = cells.get(i);
            if (i > 0) {
                line.append(',');
            }
            if (cell.kind() == Cell.Kind.TEXT) {
                text(cell.text());
            } else if (cell.kind() != Cell.Kind.NULL) {
                line.append(cell.text());
            }
        }
        out.append(line.append(System.lineSeparator()));
    }

    @Override
    public void end() {}

    /** An apostrophe keeps a spreadsheet from running the text as a formula. */
    private void text(String text) {
        String safe = !raw && isFormula(text) ? "'" + text : text;
        if (needsQuotes(safe)) {
            line.append('"').append(safe.replace("\"", "\"\"")).append('"');
        } else {
            line.append(safe);
        }
    }

    private static boolean isFormula(String text) {
        String visible = text.stripLeading();
        return text.startsWith("\t")
                || text.startsWith("\r")
                || (!visible.isEmpty() && "=+-@".indexOf(visible.charAt(0)) >= 0);
    }

    /** Spreadsheets in some locales split at semicolons or tabs. */
    private static boolean needsQuotes(String text) {
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c == ',' || c == ';' || c == '"' || c < ' ') {
                return true;
            }
        }
        return text.isEmpty() || text.startsWith(" ") || text.endsWith(" ");
    }
}
