package io.lakeport.plan.functions.library.date;

import static io.lakeport.plan.functions.BuiltIn.scalar;
import static io.lakeport.plan.functions.library.operand.Operands.orJava;

import io.lakeport.plan.Carrier;
import io.lakeport.plan.Expr;
import io.lakeport.plan.Operation;
import io.lakeport.plan.functions.BuiltIn;
import io.lakeport.plan.functions.Call;
import io.lakeport.tsql.convert.Moment;
import io.lakeport.tsql.error.FunctionError;
import io.lakeport.tsql.types.Ticks;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.List;
import java.util.Locale;

/** Moves dates, and measures between them. */
public final class DateArithmeticFunctions {
    /** From a date in this range, a step of at most a century stays inside every type but {@code smalldatetime}. */
    private static final String FAR_FROM_ENDS = "{0} BETWEEN DATE '1860-01-01' AND DATE '9890-01-01'";

    private static final long CENTURY_DAYS = 36_525;
    private static final long ALL_MONTHS = 120_000;

    static final BuiltIn DATEADD = scalar("DATEADD").takes(3).withKeyword().is(call -> {
        DatePart part = DatePart.of(call);
        if (!call.type(0).isNumber()) {
            throw call.invalidArgument(0);
        }
        Expr date = Moments.argument(call, 1, TsqlType.DATETIME);
        TsqlType type = date.type();
        boolean tooFine = Moments.isLegacy(type) && part.compareTo(DatePart.MILLISECOND) > 0;
        part.check(call, type, tooFine || part == DatePart.ISO_WEEK || part == DatePart.TZOFFSET);
        return call.java(
                type,
                List.of(date, call.as(0, TsqlType.INT)),
                nativeSum(part, type),
                row -> Moments.value(
                        plus(Moment.of(row.get(0), type), part, row.integer(1), type),
                        type,
                        FunctionError.DATE_OVERFLOW));
    });

    static final BuiltIn DATEDIFF =
            scalar("DATEDIFF").takes(3).withKeyword().is(call -> difference(call, TsqlType.INT));
    static final BuiltIn DATEDIFF_BIG =
            scalar("DATEDIFF_BIG").takes(3).withKeyword().is(call -> difference(call, TsqlType.BIGINT));

    static final BuiltIn EOMONTH = scalar("EOMONTH").takes(1, 2).is(call -> {
        if (call.type(0).is(TypeKind.TIME)
                || (call.type(0).isNumber() && !call.type(0).is(TypeKind.NULL))) {
            throw call.invalidArgument(0);
        }
        List<Expr> operands =
                List.of(call.as(0, TsqlType.DATE), call.size() > 1 ? call.as(1, TsqlType.INT) : Expr.integer(0));
        return call.java(
                TsqlType.DATE,
                operands,
                orJava(FAR_FROM_ENDS + " AND {1} BETWEEN -1200 AND 1200", "last_day({0} + to_months({1}))"),
                row -> {
                    Moment moved =
                            plus(Moment.of(row.get(0), TsqlType.DATE), DatePart.MONTH, row.integer(1), TsqlType.DATE);
                    return YearMonth.from((LocalDate) Moments.value(moved, TsqlType.DATE, FunctionError.DATE_OVERFLOW))
                            .atEndOfMonth();
                });
    });

    private DateArithmeticFunctions() {}

    /** A sum far outside the calendar is cut short, and still lies outside it. */
    static Moment plus(Moment moment, DatePart part, long count, TsqlType type) {
        if (part.months > 0) {
            long months = Math.max(-ALL_MONTHS, Math.min(count * part.months, ALL_MONTHS));
            return new Moment(Ticks.of(moment.local().plusMonths(months)), moment.offset());
        }
        long units = part == DatePart.NANOSECOND ? (count + Long.signum(count) * 50L) / 100 : count;
        if (type.is(TypeKind.TIME)) {
            // A time goes round the clock, and is rounded before it does.
            Moment moved = new Moment(moment.ticks() + units % (Ticks.PER_DAY / part.ticks) * part.ticks, 0);
            return moved.roundedTo(Moment.unit(type.scale()));
        }
        long most = Ticks.LAST / part.ticks + 1;
        return new Moment(moment.ticks() + Math.max(-most, Math.min(units, most)) * part.ticks, moment.offset());
    }

    private static String nativeSum(DatePart part, TsqlType type) {
        if (!Moments.isNative(type) || type.is(TypeKind.SMALLDATETIME) || part.compareTo(DatePart.SECOND) > 0) {
            return Operation.Java.CALL;
        }
        long most = part.months > 0 ? 1200 / part.months : CENTURY_DAYS * Ticks.PER_DAY / part.ticks;
        String step = part.months > 0
                ? "to_months({1} * " + part.months + ")"
                : "to_microseconds(CAST({1} AS BIGINT) * " + part.ticks / Ticks.PER_MICROSECOND + ")";
        return orJava(
                FAR_FROM_ENDS + " AND {1} BETWEEN -" + most + " AND " + most,
                "CAST({0} + " + step + " AS " + Carrier.sqlType(type) + ")");
    }

    private static Expr difference(Call call, TsqlType type) {
        DatePart part = DatePart.of(call);
        String function = call.name().toLowerCase(Locale.ROOT);
        if (part == DatePart.ISO_WEEK || part == DatePart.TZOFFSET) {
            throw FunctionError.PART_NOT_FOR_FUNCTION.with(part.word(), function);
        }
        int factor = part == DatePart.NANOSECOND ? 100 : 1;
        String shortcut = factor > 1
                ? Operation.Java.CALL
                : "coalesce(TRY_CAST({1} - {0} AS " + Carrier.sqlType(type) + "), {java})";
        return call.java(type, List.of(boundaries(call, 0, part), boundaries(call, 1, part)), shortcut, row -> {
            long units = row.integer(1) - row.integer(0);
            long most = (type.is(TypeKind.INT) ? Integer.MAX_VALUE : Long.MAX_VALUE) / factor;
            if (units > most || units < -most - (factor > 1 ? 0 : 1)) {
                throw FunctionError.DIFFERENCE_OVERFLOW.with(function);
            }
            return units * factor;
        });
    }

    /** How many of the unit's boundaries lie before the argument, in UTC. These weeks always start on Sunday. */
    private static Expr boundaries(Call call, int index, DatePart part) {
        Expr date = Moments.argument(call, index, Moments.EXACT);
        TsqlType type = date.type();
        long shift = part == DatePart.WEEK ? Ticks.PER_DAY : 0;
        String shortcut;
        if (!Moments.isNative(type) || (type.is(TypeKind.DATETIME) && part.compareTo(DatePart.MILLISECOND) > 0)) {
            shortcut = Operation.Java.CALL;
        } else if (part == DatePart.YEAR) {
            shortcut = "year({0})";
        } else if (part.months > 0) {
            shortcut = "(year({0}) * 12 + month({0}) - 1) // " + part.months;
        } else {
            shortcut = "(epoch_us({0}) * 10 + " + (Ticks.EPOCH + shift) + ") // " + part.ticks;
        }
        return call.java(TsqlType.BIGINT, List.of(date), shortcut, row -> {
            Moment utc = Moment.of(row.get(0), type).inUtc();
            return part.months > 0 ? Moments.month(utc) / part.months : (utc.ticks() + shift) / part.ticks;
        });
    }
}
