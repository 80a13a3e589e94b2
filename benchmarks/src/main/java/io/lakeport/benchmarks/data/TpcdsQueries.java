package io.lakeport.benchmarks.data;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** TPC-DS's 103 queries, respelled from Spark's SQL into standard SQL and T-SQL. */
final class TpcdsQueries {
    private static final Set<Integer> IN_TWO_PARTS = Set.of(14, 23, 24, 39);

    /** T-SQL would cut their quotients to an integer, or to four digits. */
    private static final Set<String> NEEDING_FRACTIONS = Set.of("21", "34", "58", "66", "73", "78", "83");

    private TpcdsQueries() {}

    static List<Workload.Question> all() throws IOException {
        List<Workload.Question> questions = new ArrayList<>();
        for (int number = 1; number <= 99; number++) {
            for (String part : IN_TWO_PARTS.contains(number) ? List.of("a", "b") : List.of("")) {
                String name = number + part;
                String standard = standard(name);
                questions.add(new Workload.Question("Q" + name, tsql(name, standard), standard));
            }
        }
        return questions;
    }

    private static String standard(String name) throws IOException {
        try (InputStream in = TpcdsQueries.class.getResourceAsStream("/tpcds/q" + name + ".sql")) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8)
                    .replaceAll("(?m)--.*", "")
                    .replace('`', '"')
                    .replace("c_last_review_date", "c_last_review_date_sk")
                    .replaceAll("(?i)\\b(returns|at)\\b", "\"$1\"")
                    .strip();
        }
    }

    private static String tsql(String name, String standard) {
        String text = standard.replaceAll(
                        "(?i)(cast\\([^()]*\\)) ([-+]) interval (\\d+) days?", "DATEADD(day, $2$3, $1)")
                .replaceAll("(?i)substr\\(", "SUBSTRING(")
                .replaceAll("(?i)stddev_samp\\(", "STDEV(")
                // An expression in ORDER BY cannot name an alias.
                .replaceFirst(
                        "(?s)(grouping\\(\\w+\\) \\+ grouping\\(\\w+\\))( AS lochierarchy.*WHEN )lochierarchy",
                        "$1$2$1")
                // T-SQL's average of integers is an integer.
                .replaceAll("avg\\((\\w+_(?:quantity|count|hand))\\)", "AVG(1e0 * $1)")
                .replaceFirst(
                        "(?is)(ORDER BY(?!.*ORDER BY)(?![^(]*\\)).*)LIMIT 100$",
                        "$1OFFSET 0 ROWS FETCH NEXT 100 ROWS ONLY")
                .replaceFirst("(?s)(.*)(?m:^)SELECT(.*)LIMIT 100$", "$1SELECT TOP 100$2");
        return NEEDING_FRACTIONS.contains(name) ? text.replace(" / ", " * 1e0 / ") : text;
    }
}
