package io.lakeport.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeport.testing.TestServer;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Microsoft's {@code sqlcmd}, the one in Go. Its parameters are its scripting variables. */
final class SqlcmdClient implements Client {
    private static final Pattern ERROR = Pattern.compile("Msg (\\d+),");
    private static final String END = "end of the batch";

    private final int port;
    private final Conversation sqlcmd;

    SqlcmdClient(int port) throws Exception {
        this.port = port;
        sqlcmd = start();
    }

    @Override
    public List<List<String>> query(String sql, Object... parameters) throws IOException, SQLException {
        String text = sql;
        for (int i = 0; i < parameters.length; i++) {
            Object value = parameters[i];
            sqlcmd.say(":setvar p" + i + " \"" + (value instanceof String ? "N'" + value + "'" : value) + "\"");
            text = text.replaceFirst("\\?", "\\$(p" + i + ")");
        }
        List<String> lines = run(sqlcmd, text);
        Matcher error = ERROR.matcher(String.join("\n", lines));
        if (error.lookingAt()) {
            throw Client.error(Integer.parseInt(error.group(1)), String.join("\n", lines));
        }
        return lines.stream()
                .map(line -> Arrays.stream(line.split("\\|", -1))
                        .map(value -> value.replaceFirst("^0x", ""))
                        .map(value -> value.equals("NULL") ? null : value)
                        .toList())
                .toList();
    }

    /** It cancels at its time-out, which holds for all of a connection's queries; so this takes a second connection. */
    @Override
    public void cancel(String endless) throws Exception {
        try (Conversation impatient = start("-t", "1")) {
            assertThat(run(impatient, "WAITFOR DELAY '01:00'")).containsExactly("Timeout expired");
        }
    }

    @Override
    public void close() throws IOException {
        sqlcmd.close();
    }

    private Conversation start(String... more) throws Exception {
        Stream<String> usual = Stream.of("-U", "sa", "-d", TestServer.DATABASE, "-h", "-1", "-W", "-s", "|", "-y", "0");
        return new Conversation(Toolbox.SQLCMD.command(
                port, Stream.concat(usual, Stream.of(more)).toArray(String[]::new)));
    }

    private static List<String> run(Conversation sqlcmd, String sql) throws IOException {
        sqlcmd.say("SET NOCOUNT ON; " + sql + "\nGO\nPRINT '" + END + "'\nGO");
        List<String> lines = new ArrayList<>();
        for (String line = sqlcmd.hear(); !line.equals(END); line = sqlcmd.hear()) {
            if (!line.isEmpty()) {
                lines.add(line);
            }
        }
        return lines;
    }
}
