package io.lakeport.plan.functions.library.date;

import static io.lakeport.plan.functions.BuiltIn.scalar;
import static io.lakeport.plan.functions.library.operand.Operands.orJava;

import io.lakeport.plan.Expr;
import io.lakeport.plan.Operation;
import io.lakeport.plan.functions.BuiltIn;
import io.lakeport.plan.functions.Call;
import io.lakeport.plan.functions.library.operand.Operands;
import io.lakeport.tsql.convert.Moment;
import io.lakeport.tsql.error.DataError;
import io.lakeport.tsql.error.FunctionError;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.types.Ticks;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.IntStream;

/** Makes dates and times, from the clock or from their parts. */
public final class DateConstructionFunctions {
    private static final TsqlType DATETIME2 = TsqlType.datetime2(7);

    /** The state of error 289 counts the types in this order. */
    private static final List<TypeKind> STATES = List.of(
            TypeKind.DATE,
            TypeKind.TIME,
            TypeKind.DATETIME,
            TypeKind.SMALLDATETIME,
            TypeKind.DATETIME2,
            TypeKind.DATETIMEOFFSET);

    static final BuiltIn GETDATE = clock("GETDATE", TsqlType.DATETIME, false);
    static final BuiltIn CURRENT_TIMESTAMP = clock("CURRENT_TIMESTAMP", TsqlType.DATETIME, false);
    static final BuiltIn CURRENT_DATE = clock("CURRENT_DATE", TsqlType.DATE, false);
    static final BuiltIn GETUTCDATE = clock("GETUTCDATE", TsqlType.DATETIME, true);
    static final BuiltIn SYSDATETIME = clock("SYSDATETIME", DATETIME2, false);
    static final BuiltIn SYSUTCDATETIME = clock("SYSUTCDATETIME", DATETIME2, true);
    static final BuiltIn SYSDATETIMEOFFSET = clock("SYSDATETIMEOFFSET", Moments.EXACT, false);

    static final BuiltIn DATEFROMPARTS = scalar("DATEFROMPARTS")
            .takes(3)
            .is(call -> fromParts(
                    call,
                    TsqlType.DATE,
                    3,
                    orJava(
                            "{0} BETWEEN 1 AND 9999 AND {1} BETWEEN 1 AND 12 AND {2} BETWEEN 1 AND 28",
                            "make_date({0}, {1}, {2})")));
    static final BuiltIn SMALLDATETIMEFROMPARTS = scalar("SMALLDATETIMEFROMPARTS")
            .takes(5)
            .is(call -> fromParts(call, TsqlType.SMALLDATETIME, 5, Operation.Java.CALL));
    static final BuiltIn DATETIMEFROMPARTS =
            scalar("DATETIMEFROMPARTS").takes(7).is(call -> fromParts(call, TsqlType.DATETIME, 7, Operation.Java.CALL));
    static final BuiltIn DATETIME2FROMPARTS =
            scalar("DATETIME2FROMPARTS").takes(8).is(call -> scaled(call, DATETIME2));
    static final BuiltIn DATETIMEOFFSETFROMPARTS =
            scalar("DATETIMEOFFSETFROMPARTS").takes(10).is(call -> scaled(call, Moments.EXACT));
    static final BuiltIn TIMEFROMPARTS = scalar("TIMEFROMPARTS").takes(5).is(call -> scaled(call, TsqlType.time(7)));

    private DateConstructionFunctions() {}

    private static BuiltIn clock(String name, TsqlType type, boolean utc) {
        return scalar(name).is(call -> {
            Moment now = Moment.of(call.session().now(), Moments.EXACT);
            return Expr.constant(type, (utc ? now.inUtc() : now).toValue(Moments.EXACT, type));
        });
    }

    /** The last argument is the number of fractional digits. */
    private static Expr scaled(Call call, TsqlType widest) {
        int last = call.size() - 1;
        long scale = Operands.knownInteger(call.argument(last))
                .orElseThrow(() ->
                        FunctionError.INVALID_SCALE_ARGUMENT.with(widest.kind().sqlName()));
        if (scale < 0 || scale > widest.scale()) {
            throw DataError.INVALID_SCALE.with(scale);
        }
        return fromParts(
                call,
                new TsqlType(widest.kind(), 0, 0, (int) scale, widest.collation(), widest.strength()),
                last,
                Operation.Java.CALL);
    }

    private static Expr fromParts(Call call, TsqlType type, int count, String shortcut) {
        List<Expr> operands = IntStream.range(0, count)
                .mapToObj(i -> call.as(i, TsqlType.INT))
                .toList();
        return call.java(type, operands, shortcut, row -> {
            // Year, month, day, hour, minute, second, fraction, and the offset's hours and minutes.
            int[] parts = {1900, 1, 1, 0, 0, 0, 0, 0, 0};
            for (int i = 0; i < count; i++) {
                parts[type.is(TypeKind.TIME) ? i + 3 : i] = (int) row.integer(i);
            }
            return Moments.value(moment(parts, type), type, FunctionError.INVALID_PARTS);
        });
    }

    private static Moment moment(int[] parts, TsqlType type) {
        try {
            long fraction = parts[6] * Moment.unit(type.scale());
            int offset = ZoneOffset.ofHoursMinutes(parts[7], parts[8]).getTotalSeconds() / 60;
            if (parts[0] >= 1
                    && parts[0] <= 9999
                    && fraction >= 0
                    && fraction < Ticks.PER_SECOND
                    && Math.abs(offset) <= Moment.LARGEST_OFFSET) {
                return new Moment(
                        Ticks.of(LocalDateTime.of(parts[0], parts[1], parts[2], parts[3], parts[4], parts[5]))
                                + fraction,
                        offset);
            }
        } catch (DateTimeException e) {
            throw invalidParts(type).causedBy(e);
        }
        throw invalidParts(type);
    }

    private static SqlException invalidParts(TsqlType type) {
        return FunctionError.INVALID_PARTS.with(type.kind().sqlName()).withState(STATES.indexOf(type.kind()) + 1);
    }
}
