package io.lakeport.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeport.testing.TestServer;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What one command printed, and its exit status. */
record Run(int status, String out, String err) {
    static Run on(TestServer server, String command, String... arguments) {
        return with(Map.of("LAKEPORT_PASSWORD", TestServer.PASSWORD), new StringWriter(), server, command, arguments);
    }

    static Run with(
            Map<String, String> environment, Writer out, TestServer server, String command, String... arguments) {
        StringWriter err = new StringWriter();
        Stream<String> start = Stream.of(
                command,
                "--server",
                "127.0.0.1:" + server.port(),
                "--database",
                "lh_raw",
                "--trust-server-certificate");
        int status = Lakeport.run(
                environment,
                new PrintWriter(out),
                new PrintWriter(err),
                Stream.concat(start, Stream.of(arguments)).toArray(String[]::new));
        return new Run(status, out.toString(), err.toString());
    }

    /** The lines of the output, of a command that must have ended with this status. */
    List<String> lines(int expected) {
        assertThat(status).as(err).isEqualTo(expected);
        return out.lines().toList();
    }
}
