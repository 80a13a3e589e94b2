package io.lakeport.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeport.testing.TestServer;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** SQLite's sqllogictest on Delta tables: a seeded slice, or with {@code -Dsqllogictest=whole} the long run. */
@Tag("long")
class SqlLogicTest {
    private static final boolean WHOLE = "whole".equals(System.getProperty("sqllogictest"));

    /** SQLite lets a grouped query name any column. T-SQL does not, in the select list or in HAVING. */
    private static final Set<Integer> NOT_GROUPED = Set.of(8120, 8121);

    private final Random random = new Random(5);
    private final Map<String, Integer> outcomes = new TreeMap<>();
    private final List<String> failures = new ArrayList<>();

    @TempDir
    Path folder;

    @Test
    void select1To5() throws IOException, SQLException {
        run(LogicScript.names("test/select\\d.test"), WHOLE ? Integer.MAX_VALUE : 40, Integer.MAX_VALUE);
    }

    /** The folders left out change rows or define views between their queries. */
    @Test
    void aSampleOfTheOthers() throws IOException, SQLException {
        List<String> names = new ArrayList<>(LogicScript.names("test/(random|index/(?!delete|view)).*\\.test"));
        Collections.shuffle(names, random);
        run(names, WHOLE ? 1000 : 125, WHOLE ? 100_000 : 1000);
    }

    private void run(List<String> names, int perScript, int total) throws IOException, SQLException {
        int count = 0;
        try (TestServer server = TestServer.start();
                Connection connection = server.connect()) {
            for (int i = 0; i < names.size() && count < total; i++) {
                LogicScript script = LogicScript.read(names.get(i));
                load(script, server);
                Collections.shuffle(script.queries(), random);
                int size = Math.min(script.queries().size(), Math.min(perScript, total - count));
                for (LogicScript.Query query : script.queries().subList(0, size)) {
                    outcomes.merge(outcome(connection, script, query), 1, Integer::sum);
                }
                count += size;
            }
        }
        System.out.println("sqllogictest, " + count + " queries: " + outcomes);
        assertThat(failures).isEmpty();
        assertThat(outcomes.get("same answer")).isGreaterThan(count * 99 / 100);
    }

    private String outcome(Connection connection, LogicScript script, LogicScript.Query query) {

        try {
            List<String> answer = LogicAnswer.of(connection, query);
            if (answer.equals(query.expected())) {
                return "same answer";
            }

            failures.add(script.name() + ": " + query.sql() + "\ngave " + answer + ", not " + query.expected() + "\n");
        } catch (SQLException e) {
            if (NOT_GROUPED.contains(e.getErrorCode())) {
                return "refused: a column is not grouped";
            }
            failures.add(
                    script.name() + ": " + query.sql() + "\nerror " + e.getErrorCode() + " " + e.getMessage() + "\n");
        }
        return "unexplained";
    }

    /** DuckDB runs the script's statements, and the tables that result are written as Delta. */
    private void load(LogicScript script, TestServer server) throws SQLException {
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = duck.createStatement()) {
            for (String sql : script.statements()) {
                if (!sql.matches("(?s)CREATE (UNIQUE )?INDEX.*")) {
                    statement.execute(sql.replace(" FLOAT", " DOUBLE").replace(" PRIMARY KEY", ""));
                }
            }
            List<String> tables = new ArrayList<>();
            try (ResultSet names = statement.executeQuery("SHOW TABLES")) {
                while (names.next()) {
                    tables.add(names.getString(1));
                }
            }
            for (String table : tables) {
                String file = "'" + folder.resolve(table + ".parquet") + "'";
                statement.execute("COPY " + table + " TO " + file);
                server.table(table).overwrite("FROM " + file);
            }
        }
    }
}
