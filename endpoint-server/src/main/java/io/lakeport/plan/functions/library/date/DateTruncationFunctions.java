package io.lakeport.plan.functions.library.date;

import static io.lakeport.plan.functions.BuiltIn.scalar;
import static io.lakeport.plan.functions.library.operand.Operands.orJava;

import io.lakeport.plan.Carrier;
import io.lakeport.plan.Expr;
import io.lakeport.plan.Operation;
import io.lakeport.plan.functions.BuiltIn;
import io.lakeport.plan.operators.CommonType;
import io.lakeport.tsql.convert.Moment;
import io.lakeport.tsql.error.FunctionError;
import io.lakeport.tsql.types.Ticks;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import java.time.LocalDate;
import java.util.List;

/** Finds the start of the period that a date lies in. */
public final class DateTruncationFunctions {
    private static final Moment DEFAULT_ORIGIN = Moment.of(LocalDate.of(1900, 1, 1), TsqlType.DATE);

    static final BuiltIn DATETRUNC = scalar("DATETRUNC").takes(2).withKeyword().is(call -> {
        DatePart part = DatePart.of(call);
        if (call.type(0).isNumber() && !call.type(0).is(TypeKind.NULL)) {
            throw call.invalidArgument(0);
        }
        Expr date = call.type(0).isTemporal() ? call.argument(0) : call.as(0, TsqlType.datetime2(7));
        TsqlType type = date.type();
        part.check(
                call,
                type,
                switch (part) {
                    case WEEKDAY, NANOSECOND, TZOFFSET -> true;
                    case MILLISECOND -> type.scale() < 3;
                    case MICROSECOND -> type.scale() < 6;
                    default -> false;
                });
        Expr firstDay = part == DatePart.WEEK ? Moments.firstDayOfWeek(call) : Expr.integer(1);
        return call.java(
                type,
                List.of(date, firstDay),
                Moments.isNative(type) ? template(part, type) : Operation.Java.CALL,
                row -> Moments.value(
                        truncated(Moment.of(row.get(0), type), part, row.integer(1)),
                        type,
                        FunctionError.TRUNCATION_UNDERFLOW));
    });

    static final BuiltIn DATE_BUCKET = scalar("DATE_BUCKET")
            .takes(3, 4)
            .withKeyword()
            .is(call -> {
                DatePart part = DatePart.of(call);
                if (!call.type(0).isNumber()) {
                    throw call.invalidArgument(0);
                } else if (!call.type(1).isTemporal()) {
                    throw call.invalidArgument(1);
                } else if (call.size() > 2
                        && !call.type(2).is(call.type(1).kind())
                        && !call.type(2).is(TypeKind.NULL)) {
                    throw call.invalidArgument(2);
                }
                TsqlType type = call.size() > 2 ? CommonType.of(call.type(1), call.type(2)) : call.type(1);
                part.check(
                        call,
                        type,
                        part == DatePart.DAYOFYEAR
                                || part == DatePart.WEEKDAY
                                || part == DatePart.ISO_WEEK
                                || part.compareTo(DatePart.MILLISECOND) > 0);
                List<Expr> operands = List.of(
                        call.as(0, TsqlType.INT),
                        call.as(1, type),
                        call.size() > 2 ? call.as(2, type) : Expr.constant(type, null));
                return call.javaOnNulls(type, operands, row -> {
                    if (row.isNull(0) || row.isNull(1)) {
                        return null;
                    }
                    Moment date = Moment.of(row.get(1), type);
                    Moment origin = row.isNull(2)
                            ? DEFAULT_ORIGIN
                            : Moment.of(row.get(2), type).inUtc();
                    return Moments.value(
                            bucket(date.inUtc(), origin, part, row.integer(0)).atOffset(date.offset()),
                            type,
                            FunctionError.BUCKET_OVERFLOW);
                });
            });

    private DateTruncationFunctions() {}

    private static String template(DatePart part, TsqlType type) {
        String cast = " AS " + Carrier.sqlType(type) + ")";
        return switch (part) {
            case YEAR, QUARTER, MONTH, DAY, HOUR, MINUTE, SECOND -> "date_trunc('" + part.word() + "', {0})";
            case WEEK, ISO_WEEK ->
                orJava(
                        "year({0}) > 1900",
                        "CAST(CAST({0} AS DATE) - CAST((isodow({0}) + 7 - {1}) % 7 AS INTEGER)" + cast);
            default -> Operation.Java.CALL;
        };
    }

    private static Moment truncated(Moment moment, DatePart part, long firstDay) {
        LocalDate date = moment.local().toLocalDate();
        long ticks;
        if (part.months > 0) {
            ticks = Ticks.days(date.withDayOfMonth(1).minusMonths((date.getMonthValue() - 1) % part.months))
                    * Ticks.PER_DAY;
        } else if (part == DatePart.WEEK || part == DatePart.ISO_WEEK) {
            ticks = (Ticks.days(date) - Moments.intoWeek(date, firstDay)) * Ticks.PER_DAY;
        } else {
            ticks = moment.ticks() - moment.ticks() % part.ticks;
        }
        return new Moment(ticks, moment.offset());
    }

    private static Moment bucket(Moment date, Moment origin, DatePart part, long width) {
        if (width <= 0) {
            throw FunctionError.INVALID_BUCKET_WIDTH.with();
        }
        long units = part.months > 0
                ? Math.floorDiv(Moments.month(date) - Moments.month(origin), part.months)
                : Math.floorDiv(date.ticks() - origin.ticks(), part.ticks);
        long whole = Math.floorDiv(units, width) * width;
        Moment start = DateArithmeticFunctions.plus(origin, part, whole, Moments.EXACT);
        return start.ticks() <= date.ticks()
                ? start
                : DateArithmeticFunctions.plus(origin, part, whole - width, Moments.EXACT);
    }
}
