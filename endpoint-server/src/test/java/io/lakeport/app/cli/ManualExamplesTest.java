package io.lakeport.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Runs the manual's SQL examples against the demo, by the rules in docs/testing.md. */
@Tag("long")
class ManualExamplesTest {
    /** A block of SQL, perhaps with a reason not to run it before, and with what it prints after. */
    private static final Pattern EXAMPLE = Pattern.compile(
            "^(<!-- not run: [^\n]+ -->\n)?```sql\n(.*?)^```\n(?:\n```text\n(.*?)^```)?",
            Pattern.MULTILINE | Pattern.DOTALL);

    private static final Pattern ERROR = Pattern.compile("-- error (\\d+)");
    private static final String PASSWORD = "Manual-examples-1";
    private static final Map<String, String> ENVIRONMENT =
            Map.of("LAKEPORT_SA_PASSWORD", PASSWORD, "LAKEPORT_PASSWORD", PASSWORD);

    @TempDir
    Path folder;

    @Test
    @Timeout(300)
    void eachExampleDoesWhatItsPageSays() throws IOException, InterruptedException {
        SoftAssertions softly = new SoftAssertions();
        int examples = 0;
        try (RunningDemo demo = RunningDemo.start(folder, ENVIRONMENT)) {
            for (Page page : Page.all()) {
                for (MatchResult example :
                        EXAMPLE.matcher(page.text()).results().toList()) {
                    if (example.group(1) == null) {
                        check(softly, page, example, run(demo, example.group(2)));
                        examples++;
                    }
                }
            }
        }
        assertThat(examples).isPositive();
        softly.assertAll();
    }

    private static void check(SoftAssertions softly, Page page, MatchResult example, Run run) {
        String where = page.file().getFileName() + ":\n" + example.group(2) + run.err();
        Matcher error = ERROR.matcher(example.group(2));
        if (error.find()) {
            softly.assertThat(run.status()).as("%s", where).isEqualTo(2);
            softly.assertThat(run.err()).as("%s", where).containsPattern("\\b" + error.group(1) + "\\b");
        } else {
            softly.assertThat(run.status()).as("%s", where).isZero();
        }
        if (example.group(3) != null) {
            softly.assertThat(run.out()).as("%s", where).isEqualToNormalizingNewlines(example.group(3));
        }
    }

    /** Signs in as the manual tells its reader to, with the exported certificate. */
    private Run run(RunningDemo demo, String sql) throws IOException {
        Path certificate = folder.resolve("lakeport.pem");
        if (!Files.exists(certificate)) {
            Run export =
                    lakeport("certificate", "--state", folder.resolve("state").toString());
            Files.write(certificate, export.lines(0));
        }
        Path script = Files.writeString(folder.resolve("example.sql"), sql);
        return lakeport(
                "query",
                "--server=127.0.0.1:" + demo.port(),
                "--database=lh_raw",
                "--server-certificate=" + certificate,
                "--file=" + script);
    }

    private static Run lakeport(String... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int status = Lakeport.run(ENVIRONMENT, new PrintWriter(out), new PrintWriter(err), arguments);
        return new Run(status, out.toString(), err.toString());
    }
}
