package io.lakeport.wire.output;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/** Aligned columns for people. The first rows set the widths, so that a result of any size streams. */
final class TablePrinter implements RowPrinter {
    private static final int MEASURED_ROWS = 1000;
    /** A longer value is printed whole, but widens no other row. */
    private static final int MAX_WIDTH = 80;

    private static final Pattern CONTROL = Pattern.compile("\\p{Cc}");

    private final PrintWriter out;
    private final List<Cell> header;
    private final List<List<Cell>> held = new ArrayList<>();
    private final int[] widths;
    private long rows;

    TablePrinter(PrintWriter out, List<String> columns) {
        this.out = out;
        header = columns.stream().map(name -> new Cell(Cell.Kind.TEXT, name)).toList();
        widths = columns.stream()
                .mapToInt(name -> Math.max(1, width(visible(name))))
                .toArray();
    }

    @Override
    public void row(List<Cell> cells) {
        if (++rows > MEASURED_ROWS) {
            print(cells);
            return;
        }
        held.add(cells);
        for (int i = 0; i < widths.length; i++) {
            widths[i] = Math.max(
                    widths[i], Math.min(MAX_WIDTH, width(visible(cells.get(i).text()))));
        }
        if (rows == MEASURED_ROWS) {
            printHeld();
        }
    }

    @Override
    public void end() {
        if (rows < MEASURED_ROWS) {
            printHeld();
        }
        out.println("(" + rows + (rows == 1 ? " row)" : " rows)"));
    }

    @Override
    public void abandon() {
        if (!held.isEmpty()) {
            printHeld();
        }
    }

    private void printHeld() {
        print(header);
        out.println(
                String.join("  ", Arrays.stream(widths).mapToObj("-"::repeat).toList()));
        held.forEach(this::print);
        held.clear();
    }

    private void print(List<Cell> cells) {
        StringJoiner line = new StringJoiner("  ");
        for (int i = 0; i < widths.length; i++) {
            String text = visible(cells.get(i).text());
            String padding = " ".repeat(Math.max(0, widths[i] - width(text)));
            line.add(cells.get(i).kind() == Cell.Kind.NUMBER ? padding + text : text + padding);
        }
        out.println(line.toString().stripTrailing());
    }

    /** Data must not break the lines, or give orders to the terminal. */
    private static String visible(String text) {
        return CONTROL.matcher(text).replaceAll(match -> switch (match.group()) {
            case "\n" -> "\\\\n";
            case "\r" -> "\\\\r";
            case "\t" -> "\\\\t";
            default ->
                String.format(Locale.ROOT, "\\\\x%02X", (int) match.group().charAt(0));
        });
    }

    private static int width(String text) {
        return text.codePointCount(0, text.length());
    }
}
