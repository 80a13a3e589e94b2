package io.lakeport.plan.functions.library.date;

import io.lakeport.plan.Carrier;
import io.lakeport.plan.Expr;
import io.lakeport.plan.functions.Call;
import io.lakeport.plan.operators.NativeDates;
import io.lakeport.tsql.convert.Moment;
import io.lakeport.tsql.error.FunctionError;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import java.time.LocalDate;

/** The date and time arguments of a call. */
final class Moments {
    static final TsqlType EXACT = TsqlType.datetimeoffset(7);

    private Moments() {}

    /** A string is read as the given type, and a number counts days as a {@code datetime} does. */
    static Expr argument(Call call, int index, TsqlType forStrings) {
        TsqlType type = call.type(index);
        return type.isTemporal()
                ? call.argument(index)
                : call.as(index, type.isString() ? forStrings : TsqlType.DATETIME);
    }

    /** Whether DuckDB holds the type as one of its own dates, which its date functions take. */
    static boolean isNative(TsqlType type) {
        return Carrier.of(type) == Carrier.DATE || Carrier.of(type) == Carrier.TIMESTAMP;
    }

    static boolean isLegacy(TsqlType type) {
        return type.is(TypeKind.DATETIME) || type.is(TypeKind.SMALLDATETIME);
    }

    static Expr firstDayOfWeek(Call call) {
        return Expr.integer(call.session().dateFirst());
    }

    /** The days since the week began. */
    static int intoWeek(LocalDate date, long firstDay) {
        return Math.floorMod(date.getDayOfWeek().getValue() - firstDay, 7);
    }

    /** Counts months from the start of the year 0. */
    static long month(Moment moment) {
        LocalDate date = moment.local().toLocalDate();
        return date.getYear() * 12L + date.getMonthValue() - 1;
    }

    /** The moment as a value of the type, or else the error, with the type's name in it. */
    static Object value(Moment moment, TsqlType type, FunctionError outOfRange) {
        try {
            return moment.toValue(type, type);
        } catch (SqlException e) {
            throw outOfRange.with(type.kind().sqlName()).causedBy(e);
        }
    }

    /** As a type that DuckDB's date functions take, if a function needs no offset and no part of a second. */
    static Expr local(Expr moment) {
        return NativeDates.localTime(moment.type())
                .filter(template -> moment.value().isEmpty())
                .map(template -> Expr.sql(TsqlType.datetime2(6), template, moment))
                .orElse(moment);
    }
}
