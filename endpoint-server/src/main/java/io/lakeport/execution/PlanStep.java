package io.lakeport.execution;

import io.lakeport.plan.job.QueryStats;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One step of a plan, as it is shown to people.
 *
 * @param physical SQL Server's name for the nearest of its operators
 * @param logical SQL Server's name for what the step computes
 * @param table the three-part name of the table that it reads, or empty
 * @param scan what the step reads, if it reads a table and the caller may know how much
 */
public record PlanStep(
        String physical,
        String logical,
        String text,
        String table,
        QueryStats.@Nullable Scan scan,
        List<PlanStep> inputs) {
    /** The top of a plan, which no line shows unless it has a text. */
    static PlanStep result(String text, List<PlanStep> inputs) {
        return new PlanStep("Compute Scalar", "Compute Scalar", text, "", null, inputs);
    }

    /** The whole plan below this, its top, as indented lines. */
    public List<String> lines() {
        List<String> lines = new ArrayList<>(text.isEmpty() ? List.of() : List.of(text));
        inputs.forEach(input -> input.addLines(lines, 0));
        return lines;
    }

    private void addLines(List<String> lines, int depth) {
        lines.add("  " + "     ".repeat(depth) + "|--" + text);
        inputs.forEach(input -> input.addLines(lines, depth + 1));
    }
}
