package io.lakeport.conformance;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Writes queries from a series of choices. Every table and derived table has the columns {@code i}, {@code d}, {@code
 * s} and {@code t}, so that most names resolve and most types fit; now and then they do not.
 */
final class QueryGrammar {
    /** The rows of the Delta table {@code g}, for DuckDB. */
    static final String TABLE = """
            SELECT i::INTEGER i, d::DECIMAL(9,2) d, s, t::DATE t FROM (VALUES
              (1, 1.5, 'a', '2024-01-31'), (2, -2.25, 'A ', '2024-02-29'), (2, NULL, '7', NULL), (NULL, 3, NULL, '1999-12-31')
            ) v(i, d, s, t)""";

    /** The same rows, as a CTE. */
    private static final String LITERAL_TABLE = """
            WITH g AS (SELECT i, CAST(d AS decimal(9,2)) d, CAST(s AS varchar(max)) s, CAST(t AS date) t FROM (VALUES
              (1, 1.5, 'a', '2024-01-31'), (2, -2.25, 'A ', '2024-02-29'), (2, NULL, '7', NULL), (NULL, 3, NULL, '1999-12-31')
            ) v(i, d, s, t))""";

    private static final String[] COLUMNS = {"i", "d", "s", "t"};
    private static final String[][] LITERALS = {
        {"1", "2", "3", "-1", "CAST(NULL AS int)", "CAST(1 AS tinyint)", "CAST(5 AS bigint)", "@n"},
        {"1.5", "0.001", "$2.5", "2e0", "CAST(1 AS decimal(38,18))", "CAST(NULL AS decimal(5,1))"},
        {"'a'", "N'é'", "''", "'7'", "'a%'", "'{0}'", "CAST('a' AS char(3))", "CAST(NULL AS varchar(5))"},
        {"CAST('20240131' AS date)", "CAST('2024-02-29 12:00' AS datetime2)", "CAST('20000101' AS datetime)"}
    };
    private static final String[] TYPES = ("bit,tinyint,int,bigint,decimal(38),money,real,float,char(2),varchar(max),"
                    + "nvarchar(9),binary(2),varbinary(max),date,time,smalldatetime,datetime,datetime2(3),"
                    + "datetimeoffset,uniqueidentifier,sql_variant")
            .split(",");
    private static final String[] COMPARATORS = {"=", "=", "<>", "<", ">="};

    private final IntUnaryOperator choice;
    private final List<String> visible = new ArrayList<>();
    private final List<String> tables = new ArrayList<>(List.of("g"));
    private int fuel;
    private int names;

    /** @param choice gives a number from 0 to below its argument */
    QueryGrammar(IntUnaryOperator choice, int fuel) {
        this.choice = choice;
        this.fuel = fuel;
    }

    String batch() {
        String with = chance(5) ? commonTable() : "";
        return "DECLARE @n int = 2; " + with + query() + (chance(3) ? " ORDER BY 3, 1 DESC" : "");
    }

    static String onLiterals(String batch) {
        return batch.replace("; WITH ", "; , ").replaceFirst(";", ";" + LITERAL_TABLE);
    }

    private String commonTable() {
        String rows = chance(2)
                ? query()
                : "SELECT i, d, s, t FROM g UNION ALL SELECT c.i + 1, c.d, c.s, c.t FROM c"
                        + within("c", () -> " WHERE c.i < 3 AND " + condition());
        tables.add("c");
        return "WITH c AS (" + rows + ") ";
    }

    private String query() {
        return fuel-- > 0 && chance(6)
                ? select(false) + " " + pick("UNION", "UNION ALL", "EXCEPT", "INTERSECT") + " " + select(false)
                : select(false);
    }

    private String limited() {
        return fuel-- > 0 && chance(3) ? select(true) : query();
    }

    private String select(boolean limited) {
        int outer = visible.size();
        String top =
                limited && chance(2) ? "TOP (" + pick("1", "2", "@n", "ISNULL(ABS(" + value(0) + "), 1)") + ") " : "";
        top += top.isEmpty() ? "" : pick("", "", "PERCENT ", "WITH TIES ");
        String from = " FROM " + from();
        String where = chance(2) ? " WHERE " + condition() : "";
        String own = visible.get(visible.size() - 1);
        String list;
        String grouping = "";
        if (chance(4)) {
            String keys = own + ".i, " + own + ".s";
            grouping = " GROUP BY "
                    + pick(keys, keys, "ROLLUP(%s)", "CUBE(%s)", "GROUPING SETS((%s), (), ())")
                            .formatted(keys)
                    + (chance(3) ? " HAVING " + aggregate(0) + " > 0" : "");
            list = pick(own + ".i", "GROUPING(" + own + ".s)", aggregate(0), "RANK() OVER (ORDER BY COUNT(*))") + " i, "
                    + aggregate(1) + " d, " + own + ".s s, " + aggregate(3) + " t";
        } else {
            list = IntStream.range(0, COLUMNS.length)
                    .mapToObj(kind -> (chance(12) ? window(kind) : value(kind)) + " " + COLUMNS[kind])
                    .collect(Collectors.joining(", "));
        }
        visible.subList(outer, visible.size()).clear();
        String order = !limited
                ? ""
                : " ORDER BY " + pick(COLUMNS) + pick("", " DESC")
                        + (top.isEmpty() ? " OFFSET 1 ROWS" + pick("", " FETCH NEXT @n ROWS ONLY") : "");
        return "SELECT " + (chance(6) ? "DISTINCT " : "") + top + list + from + where + grouping + order;
    }

    private String from() {
        String left = source();
        while (fuel-- > 0 && chance(3)) {
            String join = pick("JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL JOIN", "CROSS APPLY", "OUTER APPLY");
            if (join.endsWith("APPLY")) {
                left += " " + join + " " + source();
            } else {
                List<String> before = List.copyOf(visible);
                visible.clear();
                left += " " + join + " " + source();
                visible.addAll(0, before);
                left += " ON " + condition();
            }
        }
        return left;
    }

    private String source() {
        String alias = "a" + names++;
        String source = switch (fuel-- > 0 ? choice.applyAsInt(10) : 0) {
            case 1, 2 -> "(" + limited() + ") " + alias;
            case 3 -> "(VALUES " + row() + (chance(2) ? ", " + row() : "") + ") " + alias + "(i, d, s, t)";
            case 4 ->
                chance(2)
                        ? "(SELECT i k, i v, g.* FROM g) y PIVOT (SUM(v) FOR k IN ([1], [2])) " + alias
                        : "(SELECT i p, i q, d, t FROM g) y UNPIVOT (i FOR s IN (p, q)) " + alias;
            default -> pick(tables.toArray(String[]::new)) + " " + alias;
        };
        visible.add(alias);
        return source;
    }

    private String row() {
        return "(" + value(0) + ", " + value(1) + ", " + value(2) + ", " + value(3) + ")";
    }

    private String condition() {
        int kind = choice.applyAsInt(COLUMNS.length);
        String not = pick("", "NOT ");
        return switch (fuel-- > 0 ? choice.applyAsInt(14) : 0) {
            case 1, 2 -> not + "(" + condition() + pick(" AND ", " OR ") + condition() + ")";
            case 3 -> value(kind) + " IS " + not + "NULL";
            case 4 -> value(kind) + " " + not + "BETWEEN " + value(kind) + " AND " + value(kind);
            case 5 -> value(kind) + " " + not + "IN (" + value(kind) + ", " + pick(LITERALS[kind]) + ")";
            case 6 -> value(kind) + " " + not + "IN (" + (pick(LITERALS[kind]) + ", ").repeat(70) + "NULL)";
            case 7 -> value(kind) + " " + not + "IN (" + column(kind, "") + ")";
            case 8 -> value(kind) + " " + pick(COMPARATORS) + pick(" ALL (", " ANY (") + column(kind, "") + ")";
            case 9 -> not + "EXISTS (" + limited() + ")";
            case 10 -> value(2) + " " + not + "LIKE " + value(2) + pick("", " ESCAPE '!'");
            case 11 -> value(kind) + " IS " + not + "DISTINCT FROM " + value(kind);
            default -> value(kind) + " " + pick(COMPARATORS) + " " + value(kind);
        };
    }

    private String column(int kind, String aggregate) {
        return "SELECT " + aggregate + "(" + COLUMNS[kind] + ") FROM (" + limited() + ") q";
    }

    private String value(int wanted) {
        int kind = chance(150) ? choice.applyAsInt(COLUMNS.length) : wanted;
        return switch (fuel-- > 0 ? choice.applyAsInt(24) : 0) {
            case 1 -> "CASE WHEN " + condition() + " THEN " + value(kind) + " ELSE " + value(kind) + " END";
            case 2 -> "CASE " + value(0) + " WHEN " + value(0) + " THEN " + value(kind) + " END";
            case 3 -> pick("COALESCE(", "ISNULL(", "NULLIF(", "GREATEST(") + value(kind) + ", " + value(kind) + ")";
            case 4 -> "(" + column(kind, pick("MAX", "MIN", "TOP 1 ")) + ")";
            case 5, 6 -> operation(kind);
            case 7 ->
                "TRY_CAST(" + (chance(4) ? "TRY_CAST(" + value(2) + " AS " + pick(TYPES) + ")" : value(2)) + " AS "
                        + List.of("int", "decimal(9,3)", "varchar(4)", "date").get(kind) + ")";
            default ->
                visible.isEmpty() || chance(5)
                        ? pick(LITERALS[kind])
                        : pick(visible.toArray(String[]::new)) + "." + COLUMNS[kind];
        };
    }

    private String operation(int kind) {
        return switch (kind) {
            case 0 -> "(" + value(0) + pick(" + ", " - ", " * ", " / ", " % ", " & ") + value(0) + ")";
            case 1 -> "(" + value(1) + pick(" + ", " - ", " * ", " / ") + value(choice.applyAsInt(2)) + ")";
            case 2 -> "(" + value(2) + (chance(4) ? " COLLATE Latin1_General_CI_AI" : " + " + value(2)) + ")";
            default -> "DATEADD(day, " + value(0) + ", " + value(3) + ")";
        };
    }

    private String aggregate(int kind) {
        String function = kind == 0 ? pick("COUNT", "SUM", "AVG") : kind == 1 ? pick("SUM", "AVG", "MIN") : "MAX";
        return function + pick("(", "(", "(DISTINCT ") + visible.get(visible.size() - 1) + "." + COLUMNS[kind] + ")";
    }

    private String window(int kind) {
        String over = " OVER (" + (chance(2) ? "PARTITION BY " + value(2) + " " : "") + "ORDER BY "
                + pick("(SELECT NULL)", value(1) + " + 0", value(2) + " + ''");
        return switch (choice.applyAsInt(3)) {
            case 0 -> pick("LAG(", "FIRST_VALUE(") + value(kind) + ")" + over + ")";
            case 1 -> "MAX(" + value(kind) + ")" + over + pick(")", " ROWS BETWEEN 1 PRECEDING AND 1 FOLLOWING)");
            default -> (kind < 2 ? pick("ROW_NUMBER()", "NTILE(2)") : "LEAD(" + value(kind) + ", @n)") + over + ")";
        };
    }

    private String within(String alias, Supplier<String> text) {
        visible.add(alias);
        String result = text.get();
        visible.remove(alias);
        return result;
    }

    /** The choice 0 says no, so that a query ends when a fuzzer's bytes do. */
    private boolean chance(int oneIn) {
        return choice.applyAsInt(oneIn) == 1;
    }

    private String pick(String... options) {
        return options[choice.applyAsInt(options.length)];
    }

    /** The batch with a few words dropped, repeated or swapped for others of its own. */
    String damaged(String batch) {
        List<String> words = new ArrayList<>(List.of(batch.split("(?=[ (),])|(?<=[(,])")));
        for (int i = choice.applyAsInt(2); i >= 0; i--) {
            int at = choice.applyAsInt(words.size());
            String other = words.get(choice.applyAsInt(words.size()));
            words.set(at, pick("", " " + other, words.get(at) + " " + other, " NULL", " *", " COUNT(*)"));
        }
        return String.join("", words);
    }
}
