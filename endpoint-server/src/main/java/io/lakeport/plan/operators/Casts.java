package io.lakeport.plan.operators;

import io.lakeport.plan.Carrier;
import io.lakeport.plan.Expr;
import io.lakeport.plan.Operation;
import io.lakeport.plan.OperationKind;
import io.lakeport.plan.RowFunction;
import io.lakeport.plan.Template;
import io.lakeport.tsql.convert.ConversionOptions;
import io.lakeport.tsql.convert.ConversionRules;
import io.lakeport.tsql.convert.Conversions;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.error.TypeError;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Converts expressions. {@link Conversions} defines each result; {@link NativeCasts} spares most rows the call. */
public record Casts(ConversionOptions options) {
    /** A template's test that operand 0 is the text of a number that DuckDB reads as T-SQL does. */
    public static final String IS_PLAIN_NUMBER = "regexp_full_match({0}, '-?[0-9]{1,18}([.][0-9]{1,18})?')";

    public Expr implicit(Expr value, TsqlType to) {
        if (value.type().equals(to)) {
            return value;
        } else if (!value.type().is(TypeKind.NULL)) {
            ConversionRules.checkImplicit(value.type(), to);
        }
        return convert(value, to, options, false);
    }

    public Expr explicit(Expr value, TsqlType to) {
        return explicit(value, to, null, false);
    }

    /** {@code CAST} and {@code CONVERT}; with {@code orNull}, their {@code TRY_} forms. */
    public Expr explicit(Expr operand, TsqlType to, @Nullable Expr style, boolean orNull) {
        Expr value = orNull ? withinYears(operand) : operand;
        TsqlType from = value.type();
        if (!from.is(TypeKind.NULL)) {
            ConversionRules.checkExplicit(from, to);
        }
        if (style == null) {
            return convert(value, to, options, orNull);
        }
        if (!style.type().isInteger()) {
            throw TypeError.INVALID_ARGUMENT.with(style.type().kind().sqlName(), 3, "convert");
        }
        Expr number = implicit(style, TsqlType.INT);
        if (number.value().isPresent() && number.value().get().content() instanceof Long known) {
            return convert(value, to, options.withStyle(known.intValue()), orNull);
        }
        RowFunction styled = row -> Conversions.convert(row.get(0), from, to, options.withStyle((int) row.integer(1)));
        return Expr.java("convert " + orNull, to, List.of(value, number), orNull ? tolerant(styled) : styled);
    }

    /** Converts all to their {@link CommonType}. */
    public List<Expr> unify(List<Expr> values) {
        TsqlType common = CommonType.of(values);
        return values.stream().map(value -> implicit(value, common)).toList();
    }

    private static Expr convert(Expr value, TsqlType to, ConversionOptions how, boolean orNull) {
        TsqlType from = value.type();
        if (from.is(TypeKind.NULL)) {
            return Expr.constant(to, null);
        } else if (from.equals(to)) {
            return value;
        }
        Optional<String> lossless = NativeCasts.lossless(from, to);
        if (lossless.isPresent() && from.isString()) {
            return value.retyped(to).withNullable(value.value().isEmpty() || value.isNullConstant());
        } else if (lossless.isPresent() && value.value().isEmpty()) {
            return Expr.call(
                    new Operation.Native(OperationKind.WIDEN, new Template(lossless.get())), to, List.of(value));
        }
        RowFunction exact = row -> Conversions.convert(row.get(0), from, to, how);
        String identity = "convert " + how.style() + " " + orNull;
        String sql = NativeCasts.shortcut(from, to, how.style());
        Expr operand = from.isTemporal() && NativeDates.showsOnlyDate(from, to, how.style())
                ? NativeDates.dayOf(value)
                : value;
        return Expr.java(identity, to, List.of(operand), sql, orNull ? tolerant(exact) : exact)
                .as(OperationKind.CONVERT);
    }

    /** A Delta column can hold years that T-SQL lacks, and no conversion of those succeeds. */
    private static Expr withinYears(Expr value) {
        Carrier carrier = Carrier.of(value.type());
        return value.value().isEmpty() && (carrier == Carrier.DATE || carrier == Carrier.TIMESTAMP)
                ? Expr.sql(
                        value.type(),
                        "CASE WHEN {0} >= DATE '0001-01-01' AND {0} < DATE '10000-01-01' THEN {0} END",
                        value)
                : value;
    }

    /** The function, with NULL in place of its errors. */
    static RowFunction tolerant(RowFunction conversion) {
        return row -> {
            try {
                return conversion.apply(row);
            } catch (SqlException e) {
                return null;
            }
        };
    }
}
