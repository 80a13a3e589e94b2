package io.lakeport.plan.functions.library.date;

import static io.lakeport.plan.functions.BuiltIn.scalar;

import io.lakeport.plan.Expr;
import io.lakeport.plan.Operation;
import io.lakeport.plan.OperationKind;
import io.lakeport.plan.functions.BuiltIn;
import io.lakeport.plan.functions.Call;
import io.lakeport.plan.functions.library.operand.Operands;
import io.lakeport.tsql.convert.Language;
import io.lakeport.tsql.convert.Moment;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import java.time.LocalDateTime;
import java.time.temporal.IsoFields;
import java.util.List;

/** Takes dates apart. */
public final class DatePartFunctions {
    static final BuiltIn YEAR = scalar("YEAR").takes(1).is(call -> number(call, DatePart.YEAR));
    static final BuiltIn MONTH = scalar("MONTH").takes(1).is(call -> number(call, DatePart.MONTH));
    static final BuiltIn DAY = scalar("DAY").takes(1).is(call -> number(call, DatePart.DAY));
    static final BuiltIn DATEPART =
            scalar("DATEPART").takes(2).withKeyword().is(call -> number(call, DatePart.of(call)));

    static final BuiltIn DATENAME = scalar("DATENAME").takes(2).withKeyword().is(call -> {
        DatePart part = DatePart.of(call);
        TsqlType name = TsqlType.nvarchar(30);
        if (part != DatePart.MONTH && part != DatePart.WEEKDAY && part != DatePart.TZOFFSET) {
            return call.casts().explicit(number(call, part), name);
        }
        Expr date = moment(call, part);
        Language language = call.casts().options().language();
        String shortcut = !Moments.isNative(date.type()) || part == DatePart.TZOFFSET || !language.hasEnglishNames()
                ? Operation.Java.CALL
                : part == DatePart.MONTH ? "monthname({0})" : "dayname({0})";
        return call.java(
                name, List.of(date), shortcut, row -> name(part, Moment.of(row.get(0), date.type()), language));
    });

    static final BuiltIn ISDATE = scalar("ISDATE").takes(1).is(call -> {
        if (call.type(0).isTemporal() && !Moments.isLegacy(call.type(0))) {
            throw call.invalidArgument(0);
        }
        Expr text = Operands.text(call, 0);
        Expr date = call.casts().explicit(text, TsqlType.DATETIME, null, true);
        return call.javaOnNulls(
                        TsqlType.INT,
                        List.of(text, date),
                        row -> row.anyIsNull() || row.text(0).isBlank() ? 0L : 1L)
                .withNullable(false);
    });

    private DatePartFunctions() {}

    private static Expr moment(Call call, DatePart part) {
        Expr date = Moments.argument(call, 0, Moments.EXACT);
        part.check(call, date.type(), false);
        return date;
    }

    private static Expr number(Call call, DatePart part) {
        Expr date = template(part).equals(Operation.Java.CALL) ? moment(call, part) : Moments.local(moment(call, part));
        TsqlType type = date.type();
        boolean ofWeek = part == DatePart.WEEK || part == DatePart.WEEKDAY;
        return call.java(
                        TsqlType.INT,
                        ofWeek ? List.of(date, Moments.firstDayOfWeek(call)) : List.of(date),
                        Moments.isNative(type) ? template(part) : Operation.Java.CALL,
                        row -> (long) number(part, Moment.of(row.get(0), type), type, ofWeek ? row.integer(1) : 0))
                .as(Moments.isNative(type) ? kind(part) : OperationKind.OPAQUE);
    }

    private static OperationKind kind(DatePart part) {
        return switch (part) {
            case YEAR, QUARTER, MONTH, DAYOFYEAR, DAY, HOUR, MINUTE, SECOND -> OperationKind.valueOf(part.name());
            default -> OperationKind.OPAQUE;
        };
    }

    private static String template(DatePart part) {
        return switch (part) {
            case YEAR, QUARTER, MONTH, DAYOFYEAR, DAY, HOUR, MINUTE, SECOND -> part.word() + "({0})";
            case ISO_WEEK -> "week({0})";
            case WEEKDAY -> "(isodow({0}) + 7 - {1}) % 7 + 1";
            case WEEK -> "(dayofyear({0}) + 12 - (isodow({0}) + 7 - {1}) % 7) // 7";
            case MILLISECOND, MICROSECOND, NANOSECOND, TZOFFSET -> Operation.Java.CALL;
        };
    }

    private static int number(DatePart part, Moment moment, TsqlType type, long firstDay) {
        LocalDateTime local = moment.local();
        return switch (part) {
            case YEAR -> local.getYear();
            case QUARTER -> local.get(IsoFields.QUARTER_OF_YEAR);
            case MONTH -> local.getMonthValue();
            case DAYOFYEAR -> local.getDayOfYear();
            case DAY -> local.getDayOfMonth();
            case WEEK -> (local.getDayOfYear() + 12 - Moments.intoWeek(local.toLocalDate(), firstDay)) / 7;
            case ISO_WEEK -> local.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR);
            case WEEKDAY -> Moments.intoWeek(local.toLocalDate(), firstDay) + 1;
            case HOUR -> local.getHour();
            case MINUTE -> local.getMinute();
            case SECOND -> local.getSecond();
            // A datetime shows its 1/300 second to the nearest millisecond.
            case MILLISECOND -> (local.getNano() + (type.is(TypeKind.DATETIME) ? 500_000 : 0)) / 1_000_000;
            case MICROSECOND -> local.getNano() / 1000;
            case NANOSECOND -> local.getNano();
            case TZOFFSET -> moment.offset();
        };
    }

    private static String name(DatePart part, Moment moment, Language language) {
        if (part == DatePart.TZOFFSET) {
            return moment.offsetText();
        }
        return part == DatePart.MONTH
                ? language.months().get(moment.local().getMonthValue() - 1)
                : language.days().get(moment.local().getDayOfWeek().getValue() - 1);
    }
}
