package io.lakeport.app.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags of a command that prints rows. */
final class OutputOptions {
    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description = "table, csv, json, xlsx or parquet. The default is what --output ends in, else table.")
    private Output.@Nullable Kind format;

    @Option(names = "--output", paramLabel = "FILE", description = "Writes the rows to a file, if the run succeeds.")
    private @Nullable Path file;

    @Option(names = "--raw", description = "Writes CSV without the ' that keeps a spreadsheet from running text.")
    private boolean raw;

    Output open(Terminal terminal) throws IOException {
        Output.Kind byName = Arrays.stream(Output.Kind.values())
                .filter(kind -> String.valueOf(file).toUpperCase(Locale.ROOT).endsWith("." + kind.name()))
                .findAny()
                .orElse(Output.Kind.TABLE);
        return new Output(terminal, Objects.requireNonNullElse(format, byName), raw, file);
    }
}
