package io.lakeport.testing;

import io.lakeport.app.demo.DeltaWriter;
import io.lakeport.testing.Script.Step;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Runs a script's steps through real connections. */
final class ScriptRunner {
    private final TestServer server;
    private final Map<String, Connection> users = new HashMap<>();
    private final List<Connection> opened = new ArrayList<>();
    private Connection current;

    private interface Action {
        void run() throws SQLException;
    }

    private ScriptRunner(TestServer server) {
        this.server = server;
    }

    /** Describes each step that failed. */
    static List<String> failures(Script script, TestServer server) throws SQLException {
        ScriptRunner runner = new ScriptRunner(server);
        runner.connect(List.of("sa", TestServer.PASSWORD));
        List<String> failures = new ArrayList<>();
        for (Step step : script.steps()) {
            try {
                runner.run(step);
            } catch (SQLException | RuntimeException | AssertionError e) {
                String number = e instanceof SQLException sql ? "error " + sql.getErrorCode() + ": " : "";
                failures.add("line " + step.line() + ": " + step.sql() + "\n" + number + e.getMessage());
            }
        }
        for (Connection connection : runner.opened) {
            connection.close();
        }
        return failures;
    }

    private void run(Step step) throws SQLException {
        List<String> words = step.arguments();
        boolean takesSql = !List.of("connect", "user").contains(step.directive());
        if (takesSql == step.sql().isBlank()
                || step.directive().equals("query") == step.expected().isEmpty()) {
            throw new AssertionError("a step lacks a part, or has one too many; is a blank line missing?");
        }
        switch (step.directive()) {
            case "query" -> query(step);
            case "expressions" -> expressions(step);
            case "statement" -> ResultText.results(current, step.sql());
            case "error" -> expectError(words, () -> ResultText.results(current, step.sql()));
            case "user" -> current = Objects.requireNonNull(users.get(words.get(0)), "no such connection");
            case "table" -> table(words, step.sql());
            case "file" -> file(words.get(0), step.sql());
            case "linked" -> linked(words.get(0), step.sql());
            case "connect" -> {
                int error = words.indexOf("error");
                if (error < 0) {
                    connect(words);
                } else {
                    expectError(words.subList(error + 1, words.size()), () -> connect(words.subList(0, error)));
                }
            }
            default -> throw new AssertionError("unknown directive " + step.directive());
        }
    }

    private void connect(List<String> words) throws SQLException {
        current = server.connect(words.get(0), words.get(1), words.size() > 2 ? words.get(2) : TestServer.DATABASE);
        users.put(words.get(0), current);
        opened.add(current);
    }

    private void table(List<String> words, String query) {
        DeltaWriter table = server.table(words.get(0));
        if (words.contains("partitioned")) {
            table = table.partitionedBy(
                    words.get(words.indexOf("partitioned") + 1).split(","));
        }
        if (words.contains("overwrite")) {
            table.overwrite(query);
        } else {
            table.append(query);
        }
    }

    private void file(String name, String content) {
        try {
            Path file = server.lakehouse().resolve("Files").resolve(name);
            Files.createDirectories(file.getParent());
            if (name.endsWith(".parquet")) {
                try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
                        Statement statement = duck.createStatement()) {
                    statement.execute("COPY (" + content + ") TO '" + file + "'");
                }
            } else {
                Files.writeString(file, content + "\n");
            }
        } catch (IOException | SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private void linked(String name, String statements) throws SQLException {
        try (Connection file = DriverManager.getConnection(
                        server.configuration().links().get(name).url());
                Statement statement = file.createStatement()) {
            statement.executeUpdate(statements);
        }
    }

    private void expressions(Step step) {
        server.table(ExpressionCheck.TABLE).overwrite(ExpressionCheck.ROWS);
        List<String> failures = step.sql()
                .lines()
                .flatMap(line -> ExpressionCheck.parse(line).failures(current).stream())
                .toList();
        if (!failures.isEmpty()) {
            throw new AssertionError(String.join("\n", failures));
        }
    }

    private void query(Step step) throws SQLException {
        List<List<String>> expected = new ArrayList<>();
        for (String line : step.expected()) {
            if (line.equals(Script.DIVIDER)) {
                expected.add(new ArrayList<>());
            } else {
                expected.get(expected.size() - 1).add(ResultText.unpadded(line));
            }
        }
        List<List<String>> actual = ResultText.results(current, step.sql());
        if (step.arguments().contains("rows")) {
            expected.forEach(lines -> lines.add(0, ""));
            actual.forEach(lines -> lines.set(0, ""));
        } else if (step.arguments().contains("types")) {
            actual.forEach(lines -> lines.set(0, lines.get(0).replaceAll("(^|(?<=\\| ))[^|]* (?=[^| ]+( \\||$))", "")));
        }
        if (step.arguments().contains("unordered")) {
            expected.forEach(lines -> lines.subList(1, lines.size()).sort(null));
            actual.forEach(lines -> lines.subList(1, lines.size()).sort(null));
        }
        if (!actual.equals(expected)) {
            throw new AssertionError("expected " + expected + "\n but got " + actual);
        }
    }

    private static void expectError(List<String> words, Action action) throws SQLException {
        try {
            action.run();
        } catch (SQLException e) {
            String text = String.join(" ", words.subList(1, words.size()));
            if (e.getErrorCode() == Integer.parseInt(words.get(0))
                    && e.getMessage().contains(text)) {
                return;
            }
            throw new AssertionError("expected error " + String.join(" ", words) + "\n but got " + e.getErrorCode()
                    + " " + e.getMessage());
        }
        throw new AssertionError("expected error " + words.get(0) + ", but it succeeded");
    }
}
