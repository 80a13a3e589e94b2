package io.lakeport.tsql.syntax;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.Modification;
import io.lakeport.tsql.syntax.tree.Parameter;
import io.lakeport.tsql.syntax.tree.Statement;
import java.util.List;
import java.util.Random;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ParserTest {
    @ParameterizedTest
    @CsvFileSource(resources = "batches.txt", delimiter = '|', quoteCharacter = '`')
    void acceptsOrRefusesAsSqlServerDoes(String expected, String sql) {
        assertThat(outcome(sql)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvFileSource(resources = "batches.txt", delimiter = '|', quoteCharacter = '`')
    void damagedBatchesEndInATreeOrANumberedError(String ignored, String sql) {
        Random random = new Random(sql.hashCode());
        for (int cut = 0; cut < sql.length(); cut++) {
            assertThat(outcome(sql.substring(0, cut))).matches("ok|\\d+");
            assertThat(outcome(sql.substring(0, cut) + sql.substring(random.nextInt(sql.length()))))
                    .matches("ok|\\d+");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            SELECT a + b * c & d | SELECT (a + (b * c)) & d
            SELECT 100 / -a * 10 | SELECT 100 / (-(a * 10))
            SELECT IIF(a = 1, 2, 3) | SELECT CASE WHEN a = 1 THEN 2 ELSE 3 END
            SELECT TRIM(LEADING 'x' FROM a) | SELECT LTRIM(a, 'x')
            SELECT 1 WHERE NOT a = 1 OR b !< 2 AND c NOT IN (1) | SELECT 1 WHERE (NOT (a = 1)) OR (b >= 2 AND NOT c IN (1))
            SELECT 1 UNION SELECT 2 INTERSECT SELECT 3 | SELECT 1 UNION (SELECT 2 INTERSECT SELECT 3)
            SELECT 1 FROM s.t@v5 x, [u]@v6 | SELECT 1 FROM s.t VERSION AS OF 5 x, u VERSION AS OF 6
            SELECT a FROM t GROUP BY a, b WITH ROLLUP | SELECT a FROM t GROUP BY ROLLUP (a, b)
            SET @a *= 1 + 2 | SET @a = @a * (1 + 2)
            """)
    void readsTwoSpellingsAlike(String sql, String same) {
        assertThat(parse(sql)).isEqualTo(parse(same));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            2147483647 | int
            2147483648 | decimal(10,0)
            001.50 | decimal(3,2)
            0.05 | decimal(2,2)
            1e | float
            $1.5 | money
            'é''' | varchar(2)
            N'ab' | nvarchar(2)
            '' | varchar(1)
            0xABC | varbinary(2)
            """)
    void typesLiterals(String literal, String type) {
        assertThat(parse("SELECT " + literal)
                        .get(0)
                        .findAll(Expression.Literal.class)
                        .get(0)
                        .value()
                        .type())
                .hasToString(type);
    }

    @Test
    void findsTheEndOfRefusedStatements() {
        List<Statement> batch = parse(
                "MERGE t USING s ON 1 = 1 WHEN MATCHED THEN UPDATE SET a = CASE WHEN 1 = 1 THEN 1 ELSE 2 END;"
                        + " ALTER TABLE t DROP COLUMN IF EXISTS c IF 1 = 1 VACUUM t RETAIN 1 HOURS ELSE COPY INTO t FROM 'x' PRINT 1");
        assertThat(batch).hasSize(4);
        assertThat(batch.stream().flatMap(statement -> statement.findAll(Modification.Refused.class).stream()))
                .extracting(Modification.Refused::verb)
                .containsExactly("MERGE", "ALTER TABLE", "VACUUM", "COPY INTO");
    }

    @Test
    void countsLines() {
        assertThat(parse("PRINT 'a\r\nb' /*\n*/\nPRINT 2"))
                .extracting(Statement::line)
                .containsExactly(1, 4);
        assertThat(catchThrowableOfType(SqlException.class, () -> parse("SELECT 1\n\n,,"))
                        .line())
                .isEqualTo(3);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CREATE LOGIN l WITH PASSWORD 'hunter2'",
                "ALTER LOGIN l WITH PASSWORD = 'hunter2",
                "CREATE USER u WITH PASSWORD = hunter2"
            })
    void neverQuotesAPassword(String sql) {
        assertThat(catchThrowableOfType(SqlException.class, () -> parse(sql))).hasMessageNotContaining("hunter2");
    }

    @Test
    void keepsLongChainsFlat() {
        assertThat(outcome("SELECT 1 WHERE a IN (0" + ", -1".repeat(100_000) + ")"))
                .isEqualTo("ok");
        assertThat(outcome("SELECT 1" + " UNION ALL SELECT 1".repeat(10_000))).isEqualTo("ok");
        assertThat(outcome("SELECT 1 WHERE a = 1" + " OR (a = 1 AND b = 2)".repeat(10_000)))
                .isEqualTo("ok");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            'SELECT '|(|1|)
            'IF '|(|1 = 1|) PRINT 1
            'SELECT '|''|1|+ 1
            'SELECT '|'- '|a|''
            'SELECT 1 FROM '|''|t|' CROSS JOIN t'
            ''|'BEGIN '|PRINT 1|' END'
            ''|(|SELECT 1|)
            """)
    void limitsDepth(String start, String before, String middle, String after) throws Exception {
        FutureTask<String> task =
                new FutureTask<>(() -> outcome(start + before.repeat(50_000) + middle + after.repeat(50_000)));
        new Thread(null, task, "parser", 64 << 20).start();
        assertThat(task.get()).isEqualTo("191");
    }

    @Test
    void readsNamesAndParametersFromStrings() {
        assertThat(Parser.parseName("db..[a.]]b]").parts()).containsExactly("db", "", "a.]b");
        assertThat(Parser.parseName("dbo.order lines").parts()).containsExactly("dbo", "order lines");
        assertThat(Parser.parseParameters("@a int,@b nvarchar(max) OUTPUT"))
                .extracting(Parameter::output)
                .containsExactly(false, true);
    }

    private static List<Statement> parse(String sql) {
        return Parser.parseBatch(sql, true);
    }

    private static String outcome(String sql) {
        try {
            parse(sql);
            return "ok";
        } catch (SqlException e) {
            return String.valueOf(e.number());
        }
    }
}
