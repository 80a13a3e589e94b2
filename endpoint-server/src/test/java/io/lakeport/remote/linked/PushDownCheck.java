package io.lakeport.remote.linked;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeport.testing.CapturedLog;
import io.lakeport.testing.Sql;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Generated queries give the same rows, or the same error, through a link with push-down and one without. */
final class PushDownCheck {
    private static final String NULL = "NULL";

    /** A column of the table {@code mixed}, its values, and further constants to compare it with. */
    private record Field(String name, List<String> stored, List<String> others) {}

    private static final List<String> WORDS = List.of(
            "'a'", "'A'", "'a '", "'a  '", "''", "' '", "'b'", "'o''k'", "'a\\b'", "'a%'", "'kit'", "'KIT'", "'é'",
            "'É'", "'[a]'");

    private static final List<Field> FIELDS = List.of(
            new Field(
                    "i",
                    List.of("0", "1", "-1", "7", "2147483647", "-2147483648"),
                    List.of("1.5", "3000000000", "'7'")),
            new Field("big", List.of("0", "7", "9223372036854775807", "-5"), List.of("7.0", "6.5e0")),
            new Field("d", List.of("0", "1.50", "-0.01", "7", "9999999999.99"), List.of("1.499", "1.5e0", "$1.5")),
            new Field("f", List.of("0", "0.5", "-2.25", "7"), List.of("1", "0.1e0")),
            new Field("flag", List.of("'true'", "'false'"), List.of("1", "0", "2")),
            new Field(
                    "day",
                    List.of("'2024-02-29'", "'1999-12-31'", "'1582-10-10'"),
                    List.of("CAST('2024-02-29 00:00:01' AS datetime2)")),
            new Field(
                    "moment",
                    List.of("'2024-02-29 00:00:00'", "'2024-02-29 10:00:00.003'", "'1999-12-31 23:59:59.997'"),
                    List.of("CAST('2024-02-29' AS date)", "CAST('2024-02-29 10:00:00.0030001' AS datetime2)")),
            new Field(
                    "id",
                    List.of("'00000000-0000-0000-0000-0000000000ff'", "'ff000000-0000-0000-0000-000000000001'"),
                    List.of()),
            new Field(
                    "s",
                    concat(WORDS, List.of("'K\u0130T'", "'\u212Ait'")),
                    List.of("N'a'", "'a' COLLATE Latin1_General_CI_AS", "'a' COLLATE Latin1_General_BIN2")),
            new Field("c", WORDS, List.of("'A' COLLATE Latin1_General_CI_AI", "'e' COLLATE Latin1_General_CI_AI")));

    private static final List<String> KEYS =
            List.of("i", "big", "d", "flag", "day", "moment", "id", "f", "YEAR(day)", "i % 2", "s", "c");
    private static final List<String> TOTALS = List.of(
            "COUNT(*)",
            "COUNT(s)",
            "COUNT(f)",
            "COUNT(DISTINCT s)",
            "COUNT(DISTINCT i)",
            "SUM(i)",
            "SUM(CAST(i AS bigint))",
            "SUM(big)",
            "SUM(d)",
            "SUM(DISTINCT d)",
            "SUM(f)",
            "AVG(d)",
            "AVG(CAST(i AS bigint))",
            "MIN(i)",
            "MAX(d)",
            "MIN(day)",
            "MAX(moment)",
            "MAX(id)",
            "MAX(CAST(day AS datetime2))",
            "LOWER(RTRIM(MIN(c)))",
            "MAX(1)",
            "SUM(1)");

    private final Random random = new Random(8);

    private PushDownCheck() {}

    /** The rows of {@code mixed}, as a {@code VALUES} list. */
    static String rows(String textPrefix) {
        PushDownCheck check = new PushDownCheck();
        return IntStream.range(0, 120)
                .mapToObj(row -> FIELDS.stream()
                        .map(field -> check.random.nextInt(8) == 0
                                ? NULL
                                : (field.name().matches("[sc]") ? textPrefix : "") + check.pick(field.stored()))
                        .collect(Collectors.joining(", ", "(" + row + ", ", ")")))
                .collect(Collectors.joining(", "));
    }

    static void run(Sql sa, String pushed, String plain, int queries) {
        PushDownCheck check = new PushDownCheck();
        int answered = 0;
        List<String> sent;
        try (CapturedLog log = new CapturedLog()) {
            for (int i = 0; i < queries; i++) {
                String query = check.query();
                List<String> expected = outcome(sa, query.replace("<t>", plain));
                assertThat(outcome(sa, query.replace("<t>", pushed))).as(query).isEqualTo(expected);
                assertThat(expected).as(query).doesNotContain("error 7320", "error 8624");
                answered += expected.isEmpty() || expected.get(0).startsWith("error") ? 0 : 1;
            }
            sent = log.text()
                    .lines()
                    .filter(line -> line.contains("LinkedDatabase: "))
                    .toList();
        }
        assertThat(answered).isGreaterThan(queries / 2);
        assertThat(sent).filteredOn(sql -> sql.contains(" WHERE ")).hasSizeGreaterThan(queries / 4);
        assertThat(sent).filteredOn(sql -> sql.contains(" GROUP BY ")).hasSizeGreaterThan(queries / 8);
        assertThat(sent)
                .filteredOn(sql -> sql.contains(plain.split("\\.", 2)[0] + ": "))
                .noneMatch(sql -> sql.contains(" WHERE "));
    }

    private static List<String> outcome(Sql sa, String query) {
        try {
            return sa.rows(query).stream().sorted().toList();
        } catch (SQLException e) {
            return List.of("error " + e.getErrorCode());
        }
    }

    private String query() {
        String from = " FROM <t> t WHERE " + condition(2);
        String key = pick(KEYS);
        // Any one of a group's equal strings may be shown.
        String shown = key.matches("[sc]") ? "LOWER(RTRIM(" + key + "))" : key;
        String totals = pick(TOTALS) + ", " + pick(TOTALS);
        return switch (random.nextInt(7)) {
            case 0, 1 -> "SELECT n, " + pick(FIELDS).name() + from;
            case 2 -> "SELECT " + totals + from;
            case 3 -> "SELECT " + shown + ", " + totals + from + " GROUP BY ROLLUP (" + key + ")";
            // No total here can overflow: DuckDB may also compute one for a group that no outer row asks for.
            case 4 ->
                "SELECT v, (SELECT " + pick(List.of("COUNT(*)", "SUM(d)", "MAX(day)")) + from
                        + " AND t.i = v) FROM (VALUES (1), (7), (3)) o(v)";
            default -> "SELECT " + shown + ", " + totals + from + " GROUP BY " + key;
        };
    }

    private String condition(int depth) {
        Field field = pick(FIELDS);
        List<String> constants = concat(field.stored(), field.others());
        return switch (random.nextInt(depth == 0 ? 6 : 10)) {
            case 0, 1 -> field.name() + pick(List.of(" = ", " <> ", " < ", " >= ")) + pick(constants);
            case 2 -> pick(constants) + pick(List.of(" = ", " > ", " <= ")) + field.name();
            case 3 ->
                field.name() + pick(List.of(" IN (", " NOT IN (")) + pick(field.stored()) + ", "
                        + pick(concat(field.stored(), List.of(NULL))) + ")";
            case 4 ->
                pick(List.of(
                        field.name() + " IS NULL", field.name() + " IS NOT NULL", "i < big", "d = i", "day < moment"));
            case 5 -> pick(List.of("s", "c")) + " = " + pick(WORDS);
            case 6 -> "NOT (" + condition(depth - 1) + ")";
            case 7 -> "(" + condition(depth - 1) + " AND " + condition(depth - 1) + ")";
            default -> "(" + condition(depth - 1) + " OR " + condition(depth - 1) + ")";
        };
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static List<String> concat(List<String> first, List<String> second) {
        List<String> all = new ArrayList<>(first);
        all.addAll(second);
        return all;
    }
}
