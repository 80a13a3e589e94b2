package io.lakeport.remote.spark;

import io.lakeport.plan.AggregateKind;
import io.lakeport.plan.Comparator;
import io.lakeport.plan.Expr;
import io.lakeport.plan.Operation;
import io.lakeport.plan.OperationKind;
import io.lakeport.plan.PlanOperator;
import io.lakeport.remote.Term;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import io.lakeport.tsql.types.TypeKind.Family;
import io.lakeport.tsql.types.Value;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.sql.SqlKind;

/**
 * Writes one call of a plan for Spark. A call is known by its {@link OperationKind}, and one that is not
 * listed here stays local. Case folding is not listed: Spark folds some letters otherwise.
 */
record SparkCall(RexCall call, List<Term> operands, TsqlType type) {
    private static final Pattern PLACE = Pattern.compile("\\{(\\d+)}");

    private static final Set<AggregateKind> RANKINGS =
            Set.of(AggregateKind.ROW_NUMBER, AggregateKind.RANK, AggregateKind.DENSE_RANK);
    private static final int LONGEST_LIST = 1000;

    /** Spark matches by backtracking, whose time grows with the power of this. */
    private static final int MOST_WILDCARDS = 4;

    static Term over(List<Term> operands, String sql, TsqlType type, boolean mayFail) {
        String label = operands.isEmpty() ? "an expression" : operands.get(0).label();
        return new Term(label, sql, type, true, mayFail || operands.stream().anyMatch(Term::mayFail));
    }

    Optional<Term> term() {
        Operation operation = PlanOperator.of(call).orElse(null);
        if (operation == null) {
            return logic();
        } else if (operation instanceof Operation.IsNull) {
            return filled("({0} IS NULL)");
        } else if (operation instanceof Operation.Comparison comparison) {
            return compare(comparison.comparator());
        } else if (operation instanceof Operation.InList list) {
            return among(list.values());
        }
        return operation instanceof Operation.Over over ? ranking(over) : byKind(operation.kind());
    }

    private Optional<Term> byKind(OperationKind kind) {
        return switch (kind) {
            case WIDEN -> widened();
            case CONVERT -> converted();
            case CASE -> convertsNothing() ? cast(choice()) : Optional.empty();
            case COALESCE -> convertsNothing() ? cast("coalesce(" + places(operands.size()) + ")") : Optional.empty();
            case IS_DISTINCT_FROM -> cast("{0} IS DISTINCT FROM {1}");
            case YEAR, QUARTER, MONTH, DAYOFYEAR, DAY, HOUR, MINUTE, SECOND -> cast(name(kind) + "({0})");
            case ADD, SUBTRACT, MULTIPLY, DIVIDE, MODULO -> new SparkArithmetic(call, operands, type).term(kind);
            default -> !operands.isEmpty() && operands.get(0).type().isString() ? ofText(kind) : Optional.empty();
        };
    }

    private Optional<Term> ofText(OperationKind kind) {
        return switch (kind) {
            case TRIM -> filled("rtrim({0})");
            case LEN -> cast("length(rtrim({0}))");
            case CONCAT -> filled("concat({0}, {1})");
            case LIKE -> like();
            case LEFT, RIGHT, SUBSTRING ->
                IntStream.range(1, operands.size()).allMatch(this::isSmallCount)
                        ? filled(name(kind) + "(" + places(operands.size()) + ")")
                        : Optional.empty();
            default -> Optional.empty();
        };
    }

    private Optional<Term> ranking(Operation.Over over) {
        AggregateKind kind = over.function().kind();
        int keys = over.partitionKeys();
        if (!RANKINGS.contains(kind) || over.descending().isEmpty()) {
            return Optional.empty();
        }
        String order = IntStream.range(keys, operands.size())
                .mapToObj(i -> "{" + i + (over.descending().get(i - keys) ? "} DESC" : "}"))
                .collect(Collectors.joining(", "));
        String partition = keys == 0 ? "" : "PARTITION BY " + places(keys) + " ";
        return cast(name(kind) + "() OVER (" + partition + "ORDER BY " + order + ")");
    }

    private String choice() {
        return IntStream.range(0, operands.size() / 2)
                .mapToObj(i -> " WHEN {" + 2 * i + "} THEN {" + (2 * i + 1) + "}")
                .collect(Collectors.joining("", "CASE", " ELSE {" + (operands.size() - 1) + "} END"));
    }

    /** For the kinds that are named as Spark names them. */
    static String name(Enum<?> kind) {
        return kind.name().toLowerCase(Locale.ROOT);
    }

    private static String places(int count) {
        return IntStream.range(0, count).mapToObj(i -> "{" + i + "}").collect(Collectors.joining(", "));
    }

    private Optional<Term> logic() {
        if (call.isA(SqlKind.NOT)) {
            return filled("(NOT {0})");
        }
        return call.isA(SqlKind.AND) || call.isA(SqlKind.OR)
                ? written(operands.stream()
                        .map(Term::sql)
                        .collect(Collectors.joining(" " + call.getKind() + " ", "(", ")")))
                : Optional.empty();
    }

    private Optional<Term> compare(Comparator comparator) {
        String sql = "({0} " + comparator.symbol() + " {1})";
        TsqlType left = operands.get(0).type();
        if (left.family() != operands.get(1).type().family()) {
            return Optional.empty();
        }
        // Spark skips no files by a trimmed string, but does by its beginning.
        if (comparator == Comparator.EQUAL && isTrimmed(0) && constant(1).isPresent()) {
            String trimmed = operands.get(0).sql();
            return filled("(startswith(" + trimmed.substring("rtrim(".length(), trimmed.length() - 1) + ", {1}) AND "
                    + sql + ")");
        }
        return filled(sql);
    }

    /** Spark's long lists are sets, to which 0 and -0 differ. */
    private Optional<Term> among(List<Value> values) {
        if (values.size() > LONGEST_LIST || operands.get(0).type().family() == Family.FLOAT) {
            return Optional.empty();
        }
        List<String> items = values.stream()
                .flatMap(value -> SparkValues.literal(value).stream())
                .toList();
        return items.size() < values.size()
                ? Optional.empty()
                : written("(" + operands.get(0).sql() + " IN (" + String.join(", ", items) + "))");
    }

    /** Some lossless steps only give a carrier another type, which means nothing to Spark. */
    private Optional<Term> widened() {
        TsqlType from = operands.get(0).type();
        if ((from.isString() && type.isString())
                || (from.is(TypeKind.DATETIME2) && type.is(TypeKind.DATETIME2) && type.scale() >= from.scale())) {
            return filled("{0}");
        }
        boolean isWider = (from.isExactNumber() && type.isExactNumber() && type.precision() >= from.precision())
                || (from.is(TypeKind.REAL) && type.is(TypeKind.FLOAT))
                || (from.is(TypeKind.DATE) && type.is(TypeKind.DATETIME2));
        return isWider ? cast("{0}") : Optional.empty();
    }

    private Optional<Term> converted() {
        TsqlType from = operands.get(0).type();
        boolean isAlike = (from.isInteger() && type.is(TypeKind.FLOAT))
                || (from.is(TypeKind.BIT) && type.isInteger())
                || (from.is(TypeKind.DATETIME2) && type.is(TypeKind.DATE));
        return isAlike && operands.size() == 1 ? cast("{0}") : Optional.empty();
    }

    /** To Spark a backslash escapes the next character. */
    private Optional<Term> like() {
        return constant(1)
                .map(String.class::cast)
                .filter(pattern ->
                        pattern.chars().filter(character -> character == '%').count() <= MOST_WILDCARDS)
                .flatMap(pattern -> SparkValues.text(pattern.replace("\\", "\\\\")))
                .flatMap(pattern -> written("(" + operands.get(0).sql() + " LIKE " + pattern + ")"));
    }

    private boolean convertsNothing() {
        return operands.stream()
                .map(Term::type)
                .allMatch(other ->
                        other.is(TypeKind.BIT) || SparkValues.type(other).equals(SparkValues.type(type)));
    }

    private boolean isSmallCount(int operand) {
        return constant(operand).orElse(null) instanceof Long count && count > 0 && count <= Short.MAX_VALUE;
    }

    private boolean isTrimmed(int operand) {
        return PlanOperator.kindOf(call.getOperands().get(operand)) == OperationKind.TRIM;
    }

    private Optional<Object> constant(int operand) {
        return Expr.of(call.getOperands().get(operand)).value().map(Value::content);
    }

    private Optional<Term> cast(String template) {
        return SparkValues.cast(template, type).flatMap(this::filled);
    }

    private Optional<Term> filled(String template) {
        return written(PLACE.matcher(template)
                .replaceAll(place -> Matcher.quoteReplacement(
                        operands.get(Integer.parseInt(place.group(1))).sql())));
    }

    private Optional<Term> written(String sql) {
        return Optional.of(over(operands, sql, type, false));
    }
}
