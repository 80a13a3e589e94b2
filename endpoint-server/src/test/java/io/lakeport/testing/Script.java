package io.lakeport.testing;

import io.lakeport.config.Configuration;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A {@code .test} file: steps with blank lines between them. A line that starts with {@code #} before a step is a
 * comment.
 *
 * <pre>
 * query [unordered]             SQL; then, for each result, ----, a header of "name type" cells, and the rows
 * expressions                   a line for each {@link ExpressionCheck}
 * query rows, query types       the same without the header, or with only types in it
 * statement                     SQL that must succeed
 * error N [text]                SQL that must fail with this number, and a message that contains the text
 * connect NAME PASSWORD [DB]    opens a connection and uses it from here on; "error N" at the end expects a refusal
 * user NAME                     goes back to NAME's connection; the first is sa's, to lh_raw
 * table NAME [overwrite] [partitioned A,B]    commits the rows of a DuckDB query to a Delta table in lh_raw
 * file NAME                     writes the lines to Files/NAME in lh_raw; for NAME.parquet, the rows of a DuckDB query
 * linked NAME                   runs SQLite statements, with semicolons between them, in a file that is linked as NAME
 * </pre>
 *
 * {@link ResultText} says how values are written.
 */
record Script(List<Step> steps) {
    static final String DIVIDER = "----";

    /** @param expected the lines from the first divider on */
    record Step(int line, String directive, List<String> arguments, String sql, List<String> expected) {}

    static Script parse(List<String> lines) {
        List<Step> steps = new ArrayList<>();
        int at = 0;
        while (at < lines.size()) {
            if (lines.get(at).isBlank() || lines.get(at).startsWith("#")) {
                at++;
                continue;
            }
            List<String> block =
                    lines.stream().skip(at).takeWhile(line -> !line.isBlank()).toList();
            List<String> words = List.of(block.get(0).strip().split(" +"));
            int divider = block.contains(DIVIDER) ? block.indexOf(DIVIDER) : block.size();
            steps.add(new Step(
                    at + 1,
                    words.get(0),
                    words.subList(1, words.size()),
                    String.join("\n", block.subList(1, divider)),
                    block.subList(divider, block.size())));
            at += block.size();
        }
        return new Script(steps);
    }

    /** Links the databases that its steps fill. */
    void link(Configuration.Builder builder, Path folder) {
        steps.stream()
                .filter(step -> step.directive().equals("linked"))
                .map(step -> step.arguments().get(0))
                .distinct()
                .forEach(name -> Links.add(builder, folder, name, "url: 'jdbc:sqlite:" + name + ".db'"));
    }

    /** Whether it may leave something behind, and so needs a server of its own. */
    boolean changesServer() {
        return steps.stream()
                .anyMatch(step -> List.of("statement", "table", "file", "linked", "expressions")
                        .contains(step.directive()));
    }
}
