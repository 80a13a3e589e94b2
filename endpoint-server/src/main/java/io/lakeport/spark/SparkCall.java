package io.lakeport.spark;

import io.lakeport.plan.Carrier;
import io.lakeport.plan.Comparator;
import io.lakeport.plan.Expr;
import io.lakeport.plan.Operation;
import io.lakeport.plan.PlanOperator;
import io.lakeport.remote.Term;
import io.lakeport.types.TsqlType;
import io.lakeport.types.TypeKind;
import io.lakeport.types.TypeKind.Family;
import io.lakeport.types.Value;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.sql.SqlKind;

/**
 * Writes one call of a plan for Spark. A call is known by its DuckDB template, which says exactly what it computes;
 * one that is not listed here stays local. Case folding is not listed: Spark folds some letters otherwise.
 */
record SparkCall(RexCall call, List<Term> operands, TsqlType type) {
    private static final Pattern PLACE = Pattern.compile("\\{(\\d+)}");
    private static final String TRIMMED = "rtrim({0}, ' ')";
    private static final String LIKE = " LIKE {1}";
    private static final int LONGEST_LIST = 1000;

    /** Spark matches by backtracking, whose time grows with the power of this. */
    private static final int MOST_WILDCARDS = 4;

    private static final Pattern CHOICE = templates("CASE(?: WHEN @ THEN @)++ ELSE @ END", "coalesce\\((?:@, )*+@\\)");

    /** Further templates that read and mean the same in both engines. */
    private static final Pattern ALIKE = templates(
            "@ IS DISTINCT FROM @",
            "(?:year|quarter|month|dayofyear|day|hour|minute|second)\\(@\\)",
            "(?:row_number|rank|dense_rank)\\(\\) OVER \\((?:PARTITION BY (?:@,? )++)?ORDER BY (?:@(?: DESC)?,? )++\\)");

    private static final Map<String, String> OF_TEXT = Map.of(
            TRIMMED, "rtrim({0})", "length(" + TRIMMED + ")", "length(rtrim({0}))", "{0} || {1}", "concat({0}, {1})");

    /** These leave only negative and huge numbers to Java. */
    private static final Pattern SLICE =
            Pattern.compile("CASE WHEN [^()]+ THEN ((?:left|right|substring)\\([{}0-2, ]+\\)) ELSE \\{java} END");

    /** @param patterns with {@code @} for any operand */
    private static Pattern templates(String... patterns) {
        return Pattern.compile(String.join("|", patterns).replace("@", "\\{\\d+}"));
    }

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
        } else if (operation instanceof Operation.Lossless lossless) {
            return lossless.sql().equals(TRIMMED) ? byTemplate(operation, TRIMMED) : widened();
        } else if (operation instanceof Operation.Java java) {
            return java.identity().startsWith("convert ") ? converted() : byTemplate(java, uncast(java.sql()));
        }
        return operation instanceof Operation.Template template && template.stable()
                ? byTemplate(template, uncast(template.sql()))
                : Optional.empty();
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

    private Optional<Term> byTemplate(Operation operation, String template) {
        boolean isOnText = !operands.isEmpty() && operands.get(0).type().isString();
        Matcher slice = SLICE.matcher(template);
        if (ALIKE.matcher(template).matches() || (CHOICE.matcher(template).matches() && convertsNothing())) {
            return cast(template);
        } else if (isOnText && OF_TEXT.containsKey(template)) {
            return type.isString() ? filled(OF_TEXT.get(template)) : cast(OF_TEXT.get(template));
        } else if (isOnText && (template.equals("{0}" + LIKE) || template.equals(TRIMMED + LIKE))) {
            return like(template.startsWith(TRIMMED) ? "rtrim({0})" : "{0}");
        } else if (isOnText && slice.matches()) {
            return IntStream.range(1, operands.size()).allMatch(this::isSmallCount)
                    ? filled(slice.group(1))
                    : Optional.empty();
        }
        return new SparkArithmetic(call, operands, type).term(operation, template);
    }

    /** To Spark a backslash escapes the next character. */
    private Optional<Term> like(String text) {
        return constant(1)
                .map(String.class::cast)
                .filter(pattern ->
                        pattern.chars().filter(character -> character == '%').count() <= MOST_WILDCARDS)
                .flatMap(pattern -> SparkValues.text(pattern.replace("\\", "\\\\")))
                .flatMap(pattern -> filled("(" + text + " LIKE " + pattern + ")"));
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
        return PlanOperator.of(call.getOperands().get(operand)).equals(Optional.of(new Operation.Lossless(TRIMMED)));
    }

    private Optional<Object> constant(int operand) {
        return Expr.of(call.getOperands().get(operand)).value().map(Value::content);
    }

    /** The template without the cast to its carrier that most have. */
    private String uncast(String template) {
        String end = " AS " + Carrier.sqlType(type) + ")";
        return template.startsWith("CAST(") && template.endsWith(end)
                ? template.substring("CAST(".length(), template.length() - end.length())
                : template;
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
