package io.lakeport.app.cli;

import io.lakeport.catalog.script.ScriptBatches;
import io.lakeport.config.StartException;
import io.lakeport.plan.compare.Rules;
import io.lakeport.tsql.syntax.lexer.Literals;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "compare",
        description = "Matches two queries' rows by key, and prints those that differ.",
        footer = {
            "%nThe status is 0 if the sides match, 1 if they differ, and 2 if they could not be compared.",
            ConnectionOptions.SIGN_IN_HELP
        })
final class CompareCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    private ConnectionOptions server = new ConnectionOptions();

    @Option(names = "--left", paramLabel = "SQL", description = "One query.")
    private @Nullable String left;

    @Option(names = "--left-file", paramLabel = "F", description = "Reads it from a file.")
    private @Nullable Path leftFile;

    @Option(names = "--right", paramLabel = "SQL", description = "The other query.")
    private @Nullable String right;

    @Option(names = "--right-file", paramLabel = "F", description = "Reads it from a file.")
    private @Nullable Path rightFile;

    @Option(
            names = "--key",
            required = true,
            paramLabel = "COLUMNS",
            description = "The names or positions of the columns that identify a row, with commas between them.")
    private List<String> keys = new ArrayList<>();

    @Option(names = "--tolerance", paramLabel = "X", description = "Numbers this far apart still match.")
    private String tolerance = "";

    @Option(
            names = "--relative-tolerance",
            paramLabel = "X",
            description = "The same, as a share of the larger number: 0.01 is one percent.")
    private String relativeTolerance = "";

    @Option(names = "--ignore-case", description = "Text matches in any letter case.")
    private boolean ignoreCase;

    @Mixin
    private ScriptVariables variables = new ScriptVariables();

    @Mixin
    private ScriptFiles scripts = new ScriptFiles();

    @Mixin
    private OutputOptions output = new OutputOptions();

    CompareCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws SQLException, IOException {
        String sql = statement(query("left", left, leftFile), query("right", right, rightFile));
        Findings findings = new Findings();
        try (Output results = output.open(terminal);
                SqlClient client = server.connect(terminal)) {
            client.run(sql, new BatchPrinter(terminal, columns -> findings.through(results.start(columns))));
            results.finish();
        }
        terminal.note(findings.summary());
        return findings.isMatch() ? Lakeport.FINE : Lakeport.ROWS_FOUND;
    }

    private String query(String side, @Nullable String sql, @Nullable Path file) {
        if ((sql == null) == (file == null)) {
            throw new StartException("Give either --" + side + " or --" + side + "-file.");
        }
        String script = file == null ? Objects.requireNonNull(sql) : scripts.read(file);
        List<ScriptBatches.Batch> batches = ScriptBatches.split(script, variables.values(terminal));
        if (batches.size() != 1) {
            throw new StartException("The " + side + " side must be one query.");
        }
        return batches.get(0).sql();
    }

    /** The keys follow the status, from the second column on. */
    private String statement(String leftQuery, String rightQuery) {
        String key = String.join(",", keys);
        String options = ignoreCase ? "totals, ignore case" : "totals";
        String arguments = Stream.of(leftQuery, rightQuery, key, tolerance, relativeTolerance, options)
                .map(Literals::unicode)
                .collect(Collectors.joining(", "));
        String order = IntStream.range(0, Rules.keys(key).size())
                .mapToObj(i -> (i + 2) + ", ")
                .collect(Collectors.joining());
        return "SELECT * FROM sys.compare(" + arguments + ") ORDER BY " + order + "1";
    }
}
