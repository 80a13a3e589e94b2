package io.lakeport.plan.operators;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeport.config.Limits;
import io.lakeport.execution.cache.Cache;
import io.lakeport.execution.duckdb.Engine;
import io.lakeport.plan.Expr;
import io.lakeport.plan.Operation;
import io.lakeport.plan.PlanOperator;
import io.lakeport.plan.node.Plans;
import io.lakeport.tsql.convert.ConversionOptions;
import io.lakeport.tsql.convert.Conversions;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.result.Cancellation;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import io.lakeport.tsql.types.Value;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** On constants Java computes an operator; on columns DuckDB does where it can. Both must agree, errors included. */
class NativeAgreementTest {
    private static final Casts CASTS = new Casts(ConversionOptions.DEFAULT);
    private static final int ROUNDS = Integer.getInteger("agreement.rounds", 300);

    private static final List<TsqlType> NUMBERS = List.of(
            TsqlType.BIT,
            TsqlType.TINYINT,
            TsqlType.SMALLINT,
            TsqlType.INT,
            TsqlType.BIGINT,
            TsqlType.SMALLMONEY,
            TsqlType.MONEY,
            TsqlType.REAL,
            TsqlType.FLOAT,
            TsqlType.decimal(4, 4),
            TsqlType.decimal(9, 0),
            TsqlType.decimal(12, 2),
            TsqlType.decimal(18, 9),
            TsqlType.decimal(19, 0),
            TsqlType.decimal(38, 0),
            TsqlType.decimal(38, 18),
            TsqlType.decimal(38, 38));
    private static final List<TsqlType> OTHERS = List.of(
            TsqlType.varchar(4),
            TsqlType.VARCHAR_MAX,
            TsqlType.nvarchar(11),
            TsqlType.sized(TypeKind.CHAR, 12),
            TsqlType.DATE,
            TsqlType.time(3),
            TsqlType.time(7),
            TsqlType.SMALLDATETIME,
            TsqlType.DATETIME,
            TsqlType.datetime2(0),
            TsqlType.datetime2(6),
            TsqlType.datetime2(7),
            TsqlType.datetimeoffset(7));

    /** Each is a sample of every type that it converts to. */
    private static final List<String> EDGES = List.of(
            ("0|1|-1|0.5|-0.5|2.5|0.00005|255|255.5|256|32767|-32768|-32768.5|214748.3647|2147483647|2147483647.9|"
                            + "-2147483648|2147483648|16777217|9007199254740993|922337203685477.5807|9223372036854775807|"
                            + "-9223372036854775808|9223372036854775808|1e-7|1e38|-0|007|+1| 1|1 ||1_0|0x1|é€😀|abcde|"
                            + "0001-01-01|1752-12-31|1753-01-01|1969-12-31 23:59:59.997|2023-02-29|2024-02-29|2024-13-01|"
                            + "2024-03-05 07:08:09|2024-02-30 07:08:09|1899-12-31 23:59:58.5|2024-03-05 07:08:09.006667|2024-03-05 23:30:00 -11:30|2079-06-06 23:59|9999-12-31|9999-12-31 23:59:59.999999|9999-12-31 23:59:59.9999999")
                    .split("\\|"));

    private final Random random = new Random(38);
    private final List<String> disagreements = new ArrayList<>();
    private Engine engine;
    private int compared;

    @BeforeEach
    void start(@TempDir Path spill) throws SQLException {
        engine = new Engine(List.of(), spill, Limits.DEFAULT, new Cache(0, 0));
    }

    @AfterEach
    void check() throws SQLException {
        engine.close();
        System.out.println("Native against Java: " + compared + " values");
        assertThat(disagreements).isEmpty();
        assertThat(compared).isGreaterThan(1000);
    }

    @Test
    void casts() {
        List<TsqlType> types = Stream.concat(NUMBERS.stream(), OTHERS.stream()).toList();
        for (TsqlType from : types) {
            List<List<Value>> rows = samples(from).stream().map(List::of).toList();
            for (TsqlType to : types) {
                if (NativeCasts.lossless(from, to).isPresent()
                        || !NativeCasts.shortcut(from, to, null).equals(Operation.Java.CALL)) {
                    compare("to " + to, rows, row -> CASTS.explicit(row.get(0), to));
                }
            }
        }
    }

    @Test
    void timestampsInEachStyle() {
        for (TsqlType from : List.of(
                TsqlType.SMALLDATETIME,
                TsqlType.DATETIME,
                TsqlType.datetime2(0),
                TsqlType.datetime2(2),
                TsqlType.datetime2(6))) {
            List<List<Value>> rows = samples(from).stream()
                    .filter(value -> !value.isNull())
                    .map(List::of)
                    .toList();
            for (int style : List.of(0, 1, 7, 8, 22, 23, 103, 106, 112, 113, 114, 120, 121, 126, 127)) {
                for (TsqlType to : List.of(
                        TsqlType.varchar(1 + random.nextInt(24)),
                        TsqlType.sized(TypeKind.CHAR, 1 + random.nextInt(30)))) {
                    compare(
                            "style " + style + " to " + to,
                            rows,
                            row -> CASTS.explicit(row.get(0), to, Expr.integer(style), false));
                }
            }
        }
    }

    @Test
    void textsThatAreAlmostNumbers() {
        List<List<Value>> rows = randomTexts(() -> Stream.generate(
                        () -> any(List.of("-", ".", "0", "0", "1", "25", "999", "1234567", " ", "/", ":")))
                .limit(random.nextInt(6))
                .collect(Collectors.joining()));
        for (TsqlType to : List.of(
                TsqlType.TINYINT,
                TsqlType.INT,
                TsqlType.BIGINT,
                TsqlType.SMALLMONEY,
                TsqlType.decimal(4, 4),
                TsqlType.decimal(9, 0),
                TsqlType.decimal(12, 2),
                TsqlType.decimal(38, 6))) {
            compare("to " + to, rows, row -> CASTS.explicit(row.get(0), to));
            compare("tried to " + to, rows, row -> CASTS.explicit(row.get(0), to, null, true));
        }
    }

    @Test
    void textsThatAreAlmostDates() {
        List<String> years = List.of("2024", "2023", "9999", "1582", "0999", "0000", "24");
        List<String> small = List.of("00", "01", "02", "10", "12", "13", "29", "31", "2");
        List<List<Value>> rows = randomTexts(() -> {
            List<String> fields = new ArrayList<>(List.of(any(small), any(small)));
            fields.add(random.nextBoolean() ? 0 : 2, any(years));
            return String.join(any(List.of("/", ".", "-", "")), fields);
        });
        for (int style : List.of(0, 3, 23, 101, 102, 103, 104, 105, 110, 111, 112, 120, 126)) {
            compare(
                    "style " + style,
                    rows,
                    row -> CASTS.explicit(row.get(0), TsqlType.DATE, Expr.integer(style), true));
        }
    }

    private static List<List<Value>> randomTexts(Supplier<String> text) {
        return Stream.generate(text)
                .limit(4L * ROUNDS)
                .distinct()
                .map(one -> List.of(new Value(TsqlType.VARCHAR_MAX, one)))
                .toList();
    }

    @Test
    void exactArithmetic() {
        for (int round = 0; round < ROUNDS; round++) {
            List<Value> left = samples(exactType());
            List<Value> right = samples(exactType());
            List<List<Value>> rows = Stream.generate(() -> List.of(any(left), any(right)))
                    .limit(100)
                    .toList();
            Operator operator = Operator.values()[round % 5];
            compare(operator.name(), rows, row -> new Arithmetic(CASTS).apply(operator, row.get(0), row.get(1)));
        }
    }

    private TsqlType exactType() {
        int precision = 1 + random.nextInt(38);
        return switch (random.nextInt(4)) {
            case 0 -> any(NUMBERS.subList(1, 7));
            case 1 -> any(NUMBERS.subList(9, NUMBERS.size()));
            case 2 -> TsqlType.decimal(precision, random.nextInt(precision + 1));
            default -> any(List.of(TsqlType.decimal(38, 18), TsqlType.decimal(12, 2), TsqlType.INT));
        };
    }

    /** The rows that have a value run together; of those that fail, one runs for each error number. */
    private void compare(String name, List<List<Value>> rows, Function<List<Expr>, Expr> operator) {
        List<List<Value>> good = new ArrayList<>();
        List<String> expected = new ArrayList<>();
        Map<Integer, List<List<Value>>> failing = new HashMap<>();
        for (List<Value> row : rows) {
            Expr folded = operator.apply(row.stream().map(Expr::constant).toList());
            if (folded.value().isPresent()) {
                good.add(row);
                expected.add(String.valueOf(folded.value().get().content()));
            } else if (PlanOperator.of(folded.node()).orElse(null) instanceof Operation.Failure failure) {
                failing.computeIfAbsent(failure.error().number(), number -> new ArrayList<>())
                        .add(row);
            }
        }
        List<String> actual = good.isEmpty() ? List.of() : onColumns(good, operator);
        for (int i = 0; i < good.size(); i++, compared++) {
            String got = actual.size() == good.size()
                    ? actual.get(i)
                    : onColumns(List.of(good.get(i)), operator).get(0);
            if (!agree(name, good.get(i), expected.get(i), got)) {
                break;
            }
        }
        failing.forEach((number, bad) -> {
            List<Value> row = any(bad);
            compared++;
            agree(
                    name,
                    row,
                    "error " + number,
                    onColumns(List.of(row), operator).get(0));
        });
    }

    private boolean agree(String name, List<Value> row, String expected, String actual) {
        if (!expected.equals(actual)) {
            disagreements.add(name + " " + row + ": Java " + expected + ", DuckDB " + actual + "\n");
        }
        return expected.equals(actual);
    }

    private List<String> onColumns(List<List<Value>> rows, Function<List<Expr>, Expr> operator) {
        RelNode source =
                new Plans().rows(rows, rows.get(0).stream().map(Value::type).toList());
        List<String> values = new ArrayList<>();
        try {
            engine.run(
                    Plans.project(source, List.of(operator.apply(Plans.columns(source)))),
                    new Cancellation(),
                    chunk -> {
                        for (int row = 0; row < chunk.size(); row++) {
                            values.add(String.valueOf(chunk.columns().get(0).valueAt(row)));
                        }
                    });
            return values;
        } catch (SqlException e) {
            return List.of("error " + e.number());
        }
    }

    private List<Value> samples(TsqlType type) {
        List<String> texts = new ArrayList<>(EDGES);
        int digits = type.isExactNumber() ? type.precision() : 20;
        BigDecimal largest = new BigDecimal(BigInteger.TEN.pow(digits).subtract(BigInteger.ONE), type.scale());
        List<BigDecimal> numbers = new ArrayList<>(Arrays.asList(largest, largest.negate(), largest.ulp()));
        for (int i = 0; i < Math.min(ROUNDS / 7, 1000); i++) {
            BigDecimal number =
                    new BigDecimal(new BigInteger(1 + random.nextInt(digits * 10 / 3), random), type.scale());
            numbers.add(i % 2 == 0 ? number : number.negate());
        }
        numbers.forEach(number -> texts.add(number.toPlainString()));
        List<Value> values = new ArrayList<>(List.of(new Value(type, null)));
        for (String text : texts) {
            try {
                values.add(new Value(
                        type, Conversions.convert(text, TsqlType.VARCHAR_MAX, type, ConversionOptions.DEFAULT)));
            } catch (SqlException notOfThisType) {
                continue;
            }
        }
        return values;
    }

    private <T> T any(List<T> options) {
        return options.get(random.nextInt(options.size()));
    }
}
