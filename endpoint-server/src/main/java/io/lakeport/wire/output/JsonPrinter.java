package io.lakeport.wire.output;

import com.fasterxml.jackson.databind.node.TextNode;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;

/** An array with an object for each row. A column without a name of its own gets its position added. */
final class JsonPrinter implements RowPrinter {
    private final PrintWriter out;
    private final List<String> keys = new ArrayList<>();
    private boolean empty = true;

    JsonPrinter(PrintWriter out, List<String> columns) {
        this.out = out;
        Set<String> taken = new HashSet<>(Set.of(""));
        for (String column : columns) {
            String key = column;
            while (!taken.add(key)) {
                key += "_" + (keys.size() + 1);
            }
            keys.add(quoted(key));
        }
        out.print('[');
    }

    @Override
    public void row(List<Cell> cells) {
        StringJoiner object = new StringJoiner(", ", empty ? "\n  {" : ",\n  {", "}");
        for (int i = 0; i < cells.size(); i++) {
            object.add(keys.get(i) + ": " + value(cells.get(i)));
        }
        out.print(object);
        empty = false;
    }

    @Override
    public void end() {
        out.println(empty ? "]" : "\n]");
    }

    private static String value(Cell cell) {
        return switch (cell.kind()) {
            case NULL -> "null";
            case BIT -> Boolean.toString(cell.text().equals("1"));
            case NUMBER -> cell.text();
            case TEXT -> quoted(cell.text());
        };
    }

    private static String quoted(String text) {
        return TextNode.valueOf(text).toString();
    }
}
