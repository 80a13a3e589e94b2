package io.lakeport.app.cli;

import io.lakeport.plan.compare.RowStatus;
import io.lakeport.wire.output.Cell;
import io.lakeport.wire.output.RowPrinter;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Counts a comparison's rows on their way to the output, and keeps back the one with the totals. */
final class Findings {
    private final Map<String, Long> counts = new TreeMap<>();
    private String sizes = "";

    RowPrinter through(RowPrinter printer) {
        return new RowPrinter() {
            @Override
            public void row(List<Cell> cells) {
                String status = cells.get(0).text();
                if (status.equals(RowStatus.TOTAL.label())) {
                    sizes = " Rows: " + cells.get(cells.size() - 2).text() + " on the left, "
                            + cells.get(cells.size() - 1).text() + " on the right.";
                } else {
                    counts.merge(status, 1L, Long::sum);
                    printer.row(cells);
                }
            }

            @Override
            public void end() {
                printer.end();
            }

            @Override
            public void abandon() {
                printer.abandon();
            }
        };
    }

    boolean isMatch() {
        return counts.isEmpty();
    }

    String summary() {
        if (isMatch()) {
            return "The sides match." + sizes;
        } else if (counts.containsKey(RowStatus.BOTH_EMPTY.label())) {
            return "Both sides are empty, which is no match.";
        }
        return counts.entrySet().stream()
                .map(count -> count.getValue() + " " + count.getKey())
                .collect(Collectors.joining(", ", "The sides differ: ", "." + sizes));
    }
}
