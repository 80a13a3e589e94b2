package io.lakeport.app.cli;

import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import picocli.CommandLine.Option;

/** The flag that gives values to a script's {@code $(NAME)}. */
final class ScriptVariables {
    @Option(
            names = {"-v", "--variable"},
            paramLabel = "NAME=VALUE",
            description = "Replaces $(NAME) in the SQL.")
    private Map<String, String> given = new LinkedHashMap<>();

    /** As in sqlcmd, names know no letter case, and the environment is the last resort. */
    Map<String, String> values(Terminal terminal) {
        Map<String, String> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        values.putAll(terminal.environment());
        // Errors and results can quote the SQL, so the command's own secrets stay out of it.
        values.keySet().removeIf(name -> name.toUpperCase(Locale.ROOT).startsWith("LAKEPORT_"));
        values.putAll(given);
        return values;
    }
}
