package io.lakeport.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Runs the commands of the tutorial against the demo. In what the page says they print, an ellipsis is any text. */
class TutorialTest {
    /** A command goes on after a backslash and inside quotes. What it prints follows, up to the next. */
    private static final Pattern STEP =
            Pattern.compile("^\\$ ((?:\"[^\"]*+\"|\\\\\n|[^\"\n])++)\n((?:(?!\\$ |```).*\n)*+)", Pattern.MULTILINE);

    private static final Pattern WORD = Pattern.compile("\"([^\"]*)\"|([^\\s\\\\]+)");
    private static final String QUIETLY = " > /dev/null";

    @TempDir
    Path folder;

    private int status;

    @Test
    @Timeout(300)
    void eachCommandPrintsWhatThePageSays() throws IOException, InterruptedException {
        String page = Page.read(Page.ROOT.resolve("docs/tutorial.md")).text();
        Map<String, String> environment = Map.of(
                "LAKEPORT_SA_PASSWORD", find("LAKEPORT_SA_PASSWORD=(\\S+) bin/lakeport demo\n", page),
                "LAKEPORT_PASSWORD", find("export LAKEPORT_PASSWORD=(\\S+)", page));
        try (RunningDemo demo = RunningDemo.start(folder, environment)) {
            String flags = find("DEMO=\"(.*)\"", page).replace("1433", demo.port());
            var steps = STEP.matcher(page).results().toList();
            assertThat(steps).isNotEmpty().hasSize((int)
                    page.lines().filter(line -> line.startsWith("$ ")).count());
            for (var step : steps) {
                assertThat(run(step.group(1).replace("$DEMO", flags), environment))
                        .as(step.group(1))
                        .matches(Arrays.stream(step.group(2).strip().split("…", -1))
                                .map(Pattern::quote)
                                .collect(Collectors.joining(".*")));
            }
        }
    }

    private String run(String command, Map<String, String> environment) {
        if (command.equals("echo $?")) {
            return String.valueOf(status);
        }
        List<String> words = new ArrayList<>();
        WORD.matcher(command.replace(QUIETLY, ""))
                .results()
                .forEach(word -> words.add(word.group(word.group(1) == null ? 2 : 1)));
        assertThat(words.remove(0)).isEqualTo("bin/lakeport");
        words.replaceAll(word -> word.endsWith(".xlsx") ? folder.resolve(word).toString() : word);
        StringWriter printed = new StringWriter();
        PrintWriter terminal = new PrintWriter(printed);
        PrintWriter out = command.endsWith(QUIETLY) ? new PrintWriter(new StringWriter()) : terminal;
        status = Lakeport.run(environment, out, terminal, words.toArray(String[]::new));
        return printed.toString().replace("\r\n", "\n").strip();
    }

    private static String find(String pattern, String text) {
        var found = Pattern.compile(pattern).matcher(text);
        assertThat(found.find()).as("%s in %s", pattern, text).isTrue();
        return found.group(1);
    }
}
