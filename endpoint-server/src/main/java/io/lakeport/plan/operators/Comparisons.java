package io.lakeport.plan.operators;

import static io.lakeport.plan.operators.CommonType.wholeDigits;

import io.lakeport.plan.Arguments;
import io.lakeport.plan.Carrier;
import io.lakeport.plan.Comparator;
import io.lakeport.plan.Expr;
import io.lakeport.plan.Logic;
import io.lakeport.plan.Operation;
import io.lakeport.plan.OperationKind;
import io.lakeport.tsql.convert.ConversionOptions;
import io.lakeport.tsql.convert.ConversionRules;
import io.lakeport.tsql.convert.Conversions;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.error.TypeError;
import io.lakeport.tsql.result.BoxedVector;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import io.lakeport.tsql.types.TypeKind.Family;
import io.lakeport.tsql.types.Value;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Compares values of any two types as T-SQL does. */
public record Comparisons(Casts casts) {
    /** Two values as keys of one type, which DuckDB compares rightly. */
    public record Sides(Expr left, Expr right) {}

    public Expr compare(Comparator comparator, Expr left, Expr right) {
        if (left.type().is(TypeKind.NULL) || right.type().is(TypeKind.NULL)) {
            return Expr.constant(TsqlType.BIT, null);
        }
        if (comparator.needsOrder()
                && areTooWideTogether(left.type(), right.type())
                && left.value().isEmpty()
                && right.value().isEmpty()) {
            return left.type().scale() < right.type().scale()
                    ? compareWide(comparator, left, right)
                    : compareWide(comparator.mirrored(), right, left);
        }
        Sides sides = keys(left, right, comparator.needsOrder());
        if (left.isNullConstant() || right.isNullConstant()) {
            return Expr.constant(TsqlType.BIT, null);
        }
        List<Expr> operands = List.of(sides.left(), sides.right());
        Optional<Expr> known = sides.left().type().isExactNumber()
                        || sides.left().type().isTemporal()
                ? Expr.fold(TsqlType.BIT, operands, row -> row.anyIsNull() ? null : comparator.holds(order(row)))
                : Optional.empty();
        return known.orElseGet(() -> Expr.call(new Operation.Comparison(comparator), TsqlType.BIT, operands));
    }

    /** Of two exact numbers, or of two dates or times of one type. */
    private static int order(Arguments sides) {
        if (sides.get(0) instanceof Long || sides.get(0) instanceof BigDecimal) {
            return sides.decimal(0).compareTo(sides.decimal(1));
        }
        BoxedVector moments = new BoxedVector(List.of(sides.get(0), sides.get(1)));
        return Long.compare(moments.longAt(0), moments.longAt(1));
    }

    public Expr isDistinct(Expr left, Expr right) {
        Sides sides = keys(left, right, false);
        return Expr.sql(TsqlType.BIT, "{0} IS DISTINCT FROM {1}", sides.left(), sides.right())
                .as(OperationKind.IS_DISTINCT_FROM);
    }

    /** {@code IN}. Constants go into one list for each type, so that a long list stays one step. */
    public Expr in(Expr operand, List<Expr> candidates) {
        if (candidates.size() == 1 || operand.type().is(TypeKind.NULL)) {
            return compare(Comparator.EQUAL, operand, candidates.get(0));
        }
        Map<Expr, List<Expr>> constants = new LinkedHashMap<>();
        List<Expr> tests = new ArrayList<>();
        for (Expr candidate : candidates) {
            if (candidate.value().isEmpty() || candidate.isNullConstant()) {
                tests.add(compare(Comparator.EQUAL, operand, candidate));
            } else {
                Sides sides = converted(operand, candidate);
                constants
                        .computeIfAbsent(sides.left(), left -> new ArrayList<>())
                        .add(sides.right());
            }
        }
        constants.forEach((left, rights) -> tests.add(InLists.of(left, rights)));
        return Logic.or(tests);
    }

    public Sides keys(Expr left, Expr right, boolean ordered) {
        Sides sides = converted(left, right);
        return ordered
                ? new Sides(Keys.order(sides.left()), Keys.order(sides.right()))
                : new Sides(Keys.equality(sides.left()), Keys.equality(sides.right()));
    }

    /** Both values in the type in which they compare. */
    public Sides converted(Expr left, Expr right) {
        if (areTooWideTogether(left.type(), right.type())) {
            Optional<Sides> narrowed = narrowed(left, right);
            return narrowed.orElseGet(() -> new Sides(asText(left), asText(right)));
        }
        TsqlType common = commonType(left.type(), right.type());
        Expr first = left.value().isPresent() ? casts.implicit(left, common) : left;
        Expr second = right.value().isPresent() ? casts.implicit(right, common) : right;
        return narrowed(first, second)
                .orElseGet(() -> new Sides(casts.implicit(first, common), casts.implicit(second, common)));
    }

    /** Gives a constant the other side's type where it fits exactly, so that no row needs converting. */
    private static Optional<Sides> narrowed(Expr left, Expr right) {
        if (left.value().isPresent() == right.value().isPresent()) {
            return Optional.empty();
        } else if (left.value().isPresent()) {
            return narrowed(right, left).map(sides -> new Sides(/* left= */ sides.right(), /* right= */ sides.left()));
        }
        TsqlType to = left.type();
        Value constant = right.value().orElseThrow();
        TsqlType from = constant.type();
        boolean areNumbers = (to.isExactNumber() || to.is(TypeKind.BIT)) && from.isExactNumber();
        boolean areMoments = (to.is(TypeKind.DATE) || to.family() == Family.DATE_TIME) && from.is(TypeKind.DATETIME2);
        if (constant.content() == null || !(areNumbers || areMoments)) {
            return Optional.empty();
        }
        try {
            Object there = Conversions.convert(constant.content(), from, to, ConversionOptions.DEFAULT);
            Object back = Conversions.convert(there, to, from, ConversionOptions.DEFAULT);
            return back.equals(constant.content())
                    ? Optional.of(new Sides(left, Expr.constant(to, there)))
                    : Optional.empty();
        } catch (SqlException outOfRange) {
            return Optional.empty();
        }
    }

    private static TsqlType commonType(TsqlType left, TsqlType right) {
        TsqlType common = CommonType.of(left, right);
        TsqlType other = left.isTemporal() ? right : left;
        boolean hasString = left.isString() || right.isString();
        if (left.isTemporal() && right.isTemporal() && left.is(TypeKind.TIME) != right.is(TypeKind.TIME)) {
            throw TypeError.INCOMPATIBLE_OPERANDS.with(
                    left.kind().sqlName(), right.kind().sqlName(), "comparison");
        } else if (common.isTemporal() && other.isNumber() && !ConversionRules.allowsImplicit(other, common)) {
            // As in arithmetic, SQL Server names the date first.
            ConversionRules.checkImplicit(common, other);
        } else if (common.isString() || common.isBytes()) {
            return TsqlType.sized(CommonType.varying(common), TsqlType.MAX).collatedLike(common);
        } else if (common.family() == Family.DATE_TIME && (left.is(TypeKind.DATE) || right.is(TypeKind.DATE))) {
            // A date before 1753 compares with a datetime, though it cannot become one.
            return hasString || common.is(TypeKind.DATETIME2) ? common : TsqlType.datetime2(6);
        } else if (common.family() == Family.MONEY && left.isExactNumber() && right.isExactNumber()) {
            return CommonType.of(
                    TsqlType.decimal(common.precision(), common.scale()),
                    CommonType.of(TsqlType.decimal(left.precision(), left.scale()), right));
        }
        boolean needsAllDigits = hasString || left.is(TypeKind.DATETIME) || right.is(TypeKind.DATETIME);
        return switch (common.kind()) {
            case TIME -> needsAllDigits ? TsqlType.time(7) : common;
            case DATETIME2 -> needsAllDigits ? TsqlType.datetime2(7) : common;
            case DATETIMEOFFSET -> TsqlType.datetimeoffset(7);
            default -> common;
        };
    }

    private static boolean areTooWideTogether(TsqlType left, TsqlType right) {
        return CommonType.hasExactDigits(left)
                && CommonType.hasExactDigits(right)
                && Math.max(wholeDigits(left), wholeDigits(right)) + Math.max(left.scale(), right.scale())
                        > TsqlType.MAX_PRECISION;
    }

    /** A number that does not fit the finer type lies beyond all that do, so its sign decides. */
    private static Expr compareWide(Comparator comparator, Expr coarse, Expr fine) {
        String type = Carrier.sqlType(
                TsqlType.decimal(TsqlType.MAX_PRECISION, fine.type().scale()));
        String template =
                "CASE WHEN {1} IS NOT NULL THEN coalesce(TRY_CAST({0} AS %1$s) %2$s CAST({1} AS %1$s), sign({0}) %2$s 0) END";
        return Expr.sql(
                TsqlType.BIT, template.replace("%1$s", type).replace("%2$s", comparator.symbol()), coarse, fine);
    }

    /** No decimal type holds both sides, but their ordered text does. */
    private static Expr asText(Expr number) {
        TsqlType type = number.type();
        return Expr.java(
                "number key", TsqlType.VARCHAR_MAX, List.of(number), row -> VariantKey.of(new Value(type, row.get(0))));
    }
}
