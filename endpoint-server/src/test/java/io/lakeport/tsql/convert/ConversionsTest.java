package io.lakeport.tsql.convert;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.lakeport.tsql.collation.Collations;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.syntax.Parser;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind.Family;
import io.lakeport.tsql.types.Value;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;

class ConversionsTest {
    private static final List<String> TYPES = List.of(
            "bit",
            "tinyint",
            "smallint",
            "int",
            "bigint",
            "smallmoney",
            "money",
            "decimal(38,10)",
            "real",
            "float",
            "date",
            "time(2)",
            "smalldatetime",
            "datetime",
            "datetime2",
            "datetimeoffset(3)",
            "char(5)",
            "nvarchar(max)",
            "binary(8)",
            "varbinary(max)",
            "uniqueidentifier",
            "sql_variant");

    @ParameterizedTest
    @CsvFileSource(resources = "conversions.txt", delimiter = '|', quoteCharacter = '`')
    void convertsAsDocumented(String expression, String expected) {
        assertThat(outcome(expression)).isEqualTo(expected);
    }

    @Test
    void anyChainEndsInAValueOrANumberedError() {
        List<String> starts = List.of(
                "0",
                "-1",
                "1e308",
                "99999999999999999999.5",
                "''",
                "'9999-12-31 23:59:59.9999999 -01:00'",
                "'0001-01-01 00:00 +01:00'",
                "0x",
                "0xFFFFFFFFFFFFFFFFFF",
                "0x0700000000000000000000",
                "'1/2/3 4:5'");
        Random random = new Random(1);
        for (int i = 0; i < 20_000; i++) {
            String expression = starts.get(random.nextInt(starts.size()));
            for (int link = random.nextInt(3); link >= 0; link--) {
                expression = "CAST(" + expression + " AS " + TYPES.get(random.nextInt(TYPES.size())) + ")";
            }
            assertThat(outcome(expression)).as(expression).isNotNull();
        }
    }

    @Test
    void dateFormatReordersAnIsoDateForDatetimeAlone() {
        ConversionOptions dayFirst = new ConversionOptions(null, DateOrder.DMY, Language.ENGLISH);
        assertThat(Conversions.convert("2022-06-11", TsqlType.VARCHAR_MAX, TsqlType.DATE, dayFirst))
                .isEqualTo(LocalDate.of(2022, 6, 11));
        assertThat(Conversions.convert("2022-06-11", TsqlType.VARCHAR_MAX, TsqlType.DATETIME, dayFirst))
                .isEqualTo(LocalDateTime.of(2022, 11, 6, 0, 0));
    }

    @Test
    void tellsAClashFromAMissingCast() {
        assertThat(errorOf(() -> ConversionRules.checkImplicit(TsqlType.INT, TsqlType.DATE)))
                .isEqualTo(206);
        assertThat(errorOf(() -> ConversionRules.checkImplicit(TsqlType.DATETIME, TsqlType.INT)))
                .isEqualTo(257);
    }

    @Test
    void readsCollationNames() {
        assertThat(Collations.named("sql_latin1_general_cp1_ci_as"))
                .matches(found -> found.ignoresCase() && !found.ignoresAccents() && !found.binary());
        assertThat(errorOf(() -> Collations.named("Plain"))).isEqualTo(448);
    }

    private static int errorOf(Runnable action) {
        return catchThrowableOfType(SqlException.class, action::run).number();
    }

    private static String outcome(String expression) {
        try {
            Value value = evaluate(Parser.parseBatch("SELECT " + expression, true)
                    .get(0)
                    .findAll(Expression.class)
                    .get(0));
            int style = value.type().isTemporal()
                    ? 121
                    : value.type().isBytes() ? 1 : value.type().family() == Family.MONEY ? 2 : 0;
            return (String) Conversions.convert(
                    value.content(), value.type(), TsqlType.VARCHAR_MAX, ConversionOptions.DEFAULT.withStyle(style));
        } catch (SqlException e) {
            return "error " + e.number();
        }
    }

    private static Value evaluate(Expression expression) {
        if (!(expression instanceof Expression.Cast cast)) {
            return ((Expression.Literal) expression).value();
        }
        Value operand = evaluate(cast.operand());
        TsqlType type = TypeNames.resolve(cast.type().name(), cast.type().arguments(), TypeNames.CAST_LENGTH);
        Integer style =
                cast.style() == null ? null : ((Long) evaluate(cast.style()).content()).intValue();
        return new Value(
                type,
                Conversions.convert(
                        operand.content(), operand.type(), type, ConversionOptions.DEFAULT.withStyle(style)));
    }
}
