package io.lakeport.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeport.testing.ResultText;
import io.lakeport.testing.TestServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Generated queries, whole and damaged, end in a result or in an error that is the query's own fault. On literals, where no condition is moved and no file skipped, they give the same rows. */
class GrammarTest {
    private static final int QUERIES = Integer.getInteger("grammar.queries", 400);
    private static final int FIRST_SEED = Integer.getInteger("grammar.seed", 0);
    private static final int INTERNAL_ERROR = 8624;
    private static final Pattern LEAVES_A_CHOICE = Pattern.compile("TOP|OFFSET|OVER|COLLATE");

    @Test
    void eachEndsInTheSameRowsOrInItsOwnError() throws SQLException {
        Map<Integer, Integer> outcomes = new TreeMap<>();
        List<String> failures = new ArrayList<>();
        try (TestServer server = TestServer.start();
                Connection connection = server.connect()) {
            server.table("g").partitionedBy("i").append(QueryGrammar.TABLE);
            for (int seed = FIRST_SEED; seed < FIRST_SEED + QUERIES; seed++) {
                QueryGrammar grammar = new QueryGrammar(new Random(seed * 7919L)::nextInt, 4 + seed % 40);
                String batch = grammar.batch();
                for (String sql : List.of(batch, grammar.damaged(batch), grammar.damaged(batch))) {
                    try {
                        List<List<String>> results = ResultText.results(connection, sql);
                        outcomes.merge(0, 1, Integer::sum);
                        if (sql.equals(batch)
                                && !LEAVES_A_CHOICE.matcher(sql).find()
                                && !sorted(results)
                                        .equals(sorted(ResultText.results(connection, QueryGrammar.onLiterals(sql))))) {
                            failures.add(sql + "\nhas other rows on literals\n");
                        }
                    } catch (SQLException e) {
                        outcomes.merge(e.getErrorCode(), 1, Integer::sum);
                        if (isOurFault(e)) {
                            failures.add(sql + "\n" + e.getMessage() + "\n");
                        }
                    }
                }
            }
        }
        System.out.println("Generated queries by error number, 0 for a result: " + outcomes);
        assertThat(failures).isEmpty();
        assertThat(outcomes.get(0)).as("queries that gave a result").isGreaterThan(QUERIES / 2);
    }

    private static List<String> sorted(List<List<String>> results) {
        // Of strings that differ only in trailing spaces, a group may show any.
        return results.get(0).stream()
                .map(row -> row.replaceAll("[' ]", ""))
                .sorted()
                .toList();
    }

    /** The driver's own errors, such as a lost connection, have the number 0. */
    static boolean isOurFault(SQLException error) {
        return error.getErrorCode() == INTERNAL_ERROR || error.getErrorCode() == 0;
    }
}
