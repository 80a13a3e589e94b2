package io.lakeport.spark;

import io.lakeport.plan.Expr;
import io.lakeport.plan.Operation;
import io.lakeport.remote.Term;
import io.lakeport.types.TsqlType;
import io.lakeport.types.TypeKind;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.rex.RexCall;

/** The arithmetic in which Spark's ANSI mode loses no digit that T-SQL keeps, and fails where T-SQL does. */
record SparkArithmetic(RexCall call, List<Term> operands, TsqlType type) {
    private static final Pattern BASIC = Pattern.compile("\\{0} ([-+*]) \\{1}");
    private static final String QUOTIENT = "{0} // {1}";
    private static final String REMAINDER = "{0} % CASE {1} WHEN -1 THEN 1 ELSE {1} END";
    private static final Map<String, String> SYMBOLS = Map.of("ADD", "+", "SUBTRACT", "-", "MULTIPLY", "*");

    /** Spark keeps this many decimal places of a result that outgrows 38 digits. */
    private static final int KEPT_SCALE = 6;

    Optional<Term> term(Operation operation, String template) {
        if (operands.size() != 2) {
            return Optional.empty();
        } else if (operation instanceof Operation.Java java) {
            return Optional.ofNullable(SYMBOLS.get(java.identity())).flatMap(this::decimal);
        }
        Matcher basic = BASIC.matcher(template);
        if (type.is(TypeKind.FLOAT) && areAll(type::equals) && basic.matches()) {
            return apply(basic.group(1), false);
        } else if (!type.isInteger() || !areAll(TsqlType::isInteger)) {
            return Optional.empty();
        } else if (template.equals(QUOTIENT) || template.equals(REMAINDER)) {
            return apply(template.equals(QUOTIENT) ? "DIV" : "%", !dividesByPositiveConstant());
        }
        return basic.matches() && areAll(type::equals) ? apply(basic.group(1), true) : Optional.empty();
    }

    private Optional<Term> decimal(String symbol) {
        TsqlType left = operands.get(0).type();
        TsqlType right = operands.get(1).type();
        int scale = symbol.equals("*") ? left.scale() + right.scale() : Math.max(left.scale(), right.scale());
        int digits = symbol.equals("*")
                ? left.precision() + right.precision() + 1
                : Math.max(left.precision() - left.scale(), right.precision() - right.scale()) + scale + 1;
        boolean mayOverflow = digits > TsqlType.MAX_PRECISION;
        return areAll(operand -> operand.is(TypeKind.DECIMAL))
                        && type.is(TypeKind.DECIMAL)
                        && type.scale() == scale
                        && (!mayOverflow || scale <= KEPT_SCALE)
                ? apply(symbol, mayOverflow)
                : Optional.empty();
    }

    private boolean dividesByPositiveConstant() {
        return Expr.of(call.getOperands().get(1))
                .value()
                .filter(value -> value.content() instanceof Long divisor && divisor > 0)
                .isPresent();
    }

    private boolean areAll(Predicate<TsqlType> test) {
        return operands.stream().map(Term::type).allMatch(test);
    }

    private Optional<Term> apply(String symbol, boolean mayFail) {
        return SparkValues.cast(
                        operands.get(0).sql() + " " + symbol + " "
                                + operands.get(1).sql(),
                        type)
                .map(sql -> SparkCall.over(operands, sql, type, mayFail));
    }
}
