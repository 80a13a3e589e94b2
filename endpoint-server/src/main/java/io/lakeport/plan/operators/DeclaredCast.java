package io.lakeport.plan.operators;

import io.lakeport.plan.Carrier;
import io.lakeport.plan.Expr;
import io.lakeport.plan.Operation;
import io.lakeport.plan.OperationKind;
import io.lakeport.tsql.convert.ConversionOptions;
import io.lakeport.tsql.convert.ConversionRules;
import io.lakeport.tsql.convert.Conversions;
import io.lakeport.tsql.convert.Moment;
import io.lakeport.tsql.error.ErrorCode;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.error.server.LakehouseError;
import io.lakeport.tsql.types.Ticks;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import java.util.List;
import java.util.Optional;

/**
 * Gives a stored value its column's declared type. Unlike {@code CAST} it never cuts a value. Only the fraction of a
 * time and the last digits of a float are rounded.
 */
public record DeclaredCast(TsqlType from, TsqlType to) {
    private static final int GUID_BYTES = 16;
    private static final int GUID_CHARACTERS = 36;

    /** Whether a column of the one type can be declared as the other. */
    public boolean isAllowed() {
        return ConversionRules.allowsExplicit(from, to)
                && switch (to.family()) {
                    case BIT, INTEGER, DECIMAL, MONEY, FLOAT -> from.isNumber() || from.is(TypeKind.BIT);
                    case DATE, DATE_TIME -> from.isTemporal();
                    case TIME, OFFSET_DATE_TIME -> from.isTemporal() || from.isString();
                    case GUID -> from.isString() || from.isBytes();
                    case BYTES -> from.isBytes();
                    case VARIANT -> false;
                    default -> from.isString();
                };
    }

    /** The error names the column and never the value, which its caller may not be allowed to see. */
    public Expr apply(Expr stored, String table, String column) {
        if (from.equals(to) || NativeCasts.lossless(from, to).isPresent()) {
            return new Casts(ConversionOptions.DEFAULT).implicit(stored, to);
        }
        ErrorCode error = to.isString() || to.isBytes()
                ? LakehouseError.LONGER_THAN_DECLARED
                : to.isTemporal()
                        ? LakehouseError.NOT_THE_DECLARED_TIME
                        : to.is(TypeKind.UNIQUEIDENTIFIER)
                                ? LakehouseError.NOT_THE_DECLARED_GUID
                                : LakehouseError.NOT_THE_DECLARED_TYPE;
        Expr declared = Expr.java(
                "declared " + table.length() + " " + table + column,
                to,
                List.of(stored),
                template(),
                row -> fitted(row.get(0)).orElseThrow(() -> error.with(table, column, to)));
        return isAllowed() && keepsOrder() ? declared.as(OperationKind.DECLARED) : declared;
    }

    private boolean keepsOrder() {
        return switch (to.family()) {
            case INTEGER, DECIMAL, MONEY -> from.isExactNumber();
            case STRING, GUID -> from.isString();
            case DATE, DATE_TIME -> true;
            default -> false;
        };
    }

    private Optional<Object> fitted(Object value) {
        try {
            return Optional.of(value)
                    .filter(stored -> isAllowed())
                    .map(stored -> Conversions.convert(stored, from, to, ConversionOptions.DEFAULT))
                    .filter(converted -> isWhole(value, converted));
        } catch (SqlException doesNotFit) {
            return Optional.empty();
        }
    }

    private boolean isWhole(Object value, Object converted) {
        return switch (to.family()) {
            case STRING -> Keys.trim((String) converted).equals(Keys.trim((String) value));
            case BYTES -> ((byte[]) converted).length >= ((byte[]) value).length;
            case GUID ->
                value instanceof byte[] bytes
                        ? bytes.length == GUID_BYTES
                        : ((String) value).length() == GUID_CHARACTERS;
            case BIT, INTEGER, DATE -> convertsBack(value, converted);
            case DECIMAL, MONEY, FLOAT -> value instanceof Double || convertsBack(value, converted);
            default -> true;
        };
    }

    private boolean convertsBack(Object value, Object converted) {
        Object back = Conversions.convert(converted, to, from, ConversionOptions.DEFAULT);
        return value instanceof Double number ? number == ((Double) back).doubleValue() : back.equals(value);
    }

    /** Computes the rows that plainly fit, and leaves the others to Java. */
    private String template() {
        if (!isAllowed()) {
            return Operation.Java.CALL;
        } else if (to.isString()) {
            return NativeCasts.when(
                    "strlen({0}) <= " + to.length(),
                    to.isFixedLength() ? "rpad({0}, " + to.length() + ", ' ')" : "{0}");
        } else if (to.is(TypeKind.UNIQUEIDENTIFIER) && from.isString()) {
            return NativeCasts.when("lower({0}) = CAST(TRY_CAST({0} AS UUID) AS VARCHAR)", "upper({0})");
        } else if (to.isExactNumber() && from.isExactNumber()) {
            return exactNumber();
        } else if (to.is(TypeKind.BIT) && from.isInteger()) {
            return NativeCasts.when("{0} IN (0, 1)", "{0} = 1");
        } else if (to.is(TypeKind.DATETIME)) {
            return NativeCasts.shortcut(from, to, null);
        } else if (from.is(TypeKind.DATETIME2) && Carrier.of(to) == Carrier.TIMESTAMP) {
            long unit = (to.is(TypeKind.SMALLDATETIME) ? Ticks.PER_MINUTE : Moment.unit(to.scale()))
                    / Ticks.PER_MICROSECOND;
            return NativeCasts.when(
                    "epoch_us({0}) % " + unit + " = 0 AND {0} BETWEEN DATE '1900-01-01' AND DATE '2079-06-06'", "{0}");
        }
        return from.is(TypeKind.DATETIME2) && to.is(TypeKind.DATE)
                ? NativeCasts.when("CAST({0} AS DATE) = {0}", "{0}")
                : Operation.Java.CALL;
    }

    private String exactNumber() {
        String cast = "TRY_CAST({0} AS " + Carrier.sqlType(to) + ")";
        String fits = to.family() != TypeKind.Family.MONEY
                ? cast + " IS NOT NULL"
                : "abs(" + cast + ") < " + (to.is(TypeKind.MONEY) ? Long.MAX_VALUE : Integer.MAX_VALUE) / 10_000;
        return NativeCasts.when(
                from.scale() > to.scale() ? fits + " AND trunc({0}, " + to.scale() + ") = {0}" : fits, cast);
    }
}
