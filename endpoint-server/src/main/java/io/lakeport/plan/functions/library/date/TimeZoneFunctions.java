package io.lakeport.plan.functions.library.date;

import static io.lakeport.plan.functions.BuiltIn.scalar;

import com.ibm.icu.util.TimeZone;
import io.lakeport.plan.Expr;
import io.lakeport.plan.functions.BuiltIn;
import io.lakeport.plan.functions.Call;
import io.lakeport.plan.functions.library.operand.Operands;
import io.lakeport.tsql.convert.Moment;
import io.lakeport.tsql.error.FunctionError;
import io.lakeport.tsql.types.Ticks;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import io.lakeport.tsql.types.TypeKind.Family;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.rex.RexUtil;
import org.jspecify.annotations.Nullable;

/** Gives moments an offset from UTC, or another one. */
public final class TimeZoneFunctions {
    private static final Pattern OFFSET = Pattern.compile(" *([+-])(\\d\\d?):([0-5]\\d) *");

    static final BuiltIn SWITCHOFFSET = scalar("SWITCHOFFSET").takes(2).is(call -> withOffset(call, true));
    static final BuiltIn TODATETIMEOFFSET = scalar("TODATETIMEOFFSET").takes(2).is(call -> withOffset(call, false));

    /** A local time that the clocks skip moves forward; one that they repeat has the earlier offset. */
    static final BuiltIn AT_TIME_ZONE = scalar("AT TIME ZONE").takes(2).is(call -> {
        TsqlType from = call.type(0);
        if (from.family() != Family.DATE_TIME && !from.is(TypeKind.DATETIMEOFFSET) && !from.is(TypeKind.NULL)) {
            throw call.invalidArgument(0);
        }
        TsqlType type = TsqlType.datetimeoffset(from.scale());
        List<Expr> operands = List.of(call.argument(0), Operands.strictText(call, 1));
        boolean isZoned = from.is(TypeKind.DATETIMEOFFSET);
        if (call.constant(1).isPresent()
                && RexUtil.isDeterministic(call.argument(0).node())
                && call.argument(0).value().isEmpty()
                && !from.is(TypeKind.NULL)
                && !from.is(TypeKind.DATETIME)) {
            Expr ticks = Expr.sql(
                    TsqlType.BIGINT,
                    isZoned ? "{0} >> 12" : Moments.isNative(from) ? "epoch_us({0}) * 10 + " + Ticks.EPOCH : "{0}",
                    operands.get(0));
            Expr day = Expr.sql(TsqlType.BIGINT, "{0} // " + Ticks.PER_DAY, ticks);
            Expr shift = Expr.java(
                    "zone shift " + isZoned,
                    TsqlType.BIGINT,
                    List.of(day, operands.get(1)),
                    row -> shift(row.integer(0), row.text(1), isZoned));
            return Expr.sql(
                    type,
                    "coalesce({0}, {1})",
                    Expr.sql(type, "(CAST({0} AS HUGEINT) << 12) + {1}", ticks, shift),
                    exact(call, operands, type));
        }
        return exact(call, operands, type);
    });

    private TimeZoneFunctions() {}

    /**
     * What turns the ticks of a day into the carrier of a {@code datetimeoffset}; null near a change of the clocks or
     * an end of the calendar.
     */
    private static @Nullable Long shift(long day, String zone, boolean isUtc) {
        if (day < 2 || day > Ticks.LAST_DAY - 2) {
            return null;
        }
        ZoneRules rules = WindowsZones.named(zone).getRules();
        Instant before = Ticks.toDate(day - 2).atStartOfDay().toInstant(ZoneOffset.UTC);
        ZoneOffsetTransition next = rules.nextTransition(before);
        if (next != null && next.getInstant().isBefore(before.plus(Duration.ofDays(5)))) {
            return null;
        }
        long minutes = rules.getOffset(before).getTotalSeconds() / 60;
        return Math.abs(minutes) > Moment.LARGEST_OFFSET
                ? null
                : minutes + 2048 - (isUtc ? 0 : (minutes * Ticks.PER_MINUTE) << 12);
    }

    private static Expr exact(Call call, List<Expr> operands, TsqlType type) {
        TsqlType from = operands.get(0).type();
        return call.java(type, operands, row -> {
            ZoneId zone = WindowsZones.named(row.text(1));
            Moment moment = Moment.of(row.get(0), from);
            if (from.is(TypeKind.DATETIMEOFFSET)) {
                Moment utc = moment.inUtc();
                return Moments.value(utc.atOffset(offsetAt(utc, zone)), type, FunctionError.OFFSET_OVERFLOW);
            }
            Moment utc = new Moment(
                            moment.ticks(),
                            zone.getRules().getOffset(moment.local()).getTotalSeconds() / 60)
                    .inUtc();
            return Moments.value(utc.atOffset(offsetAt(utc, zone)), type, FunctionError.OFFSET_OVERFLOW);
        });
    }

    private static int offsetAt(Moment utc, ZoneId zone) {
        return zone.getRules().getOffset(utc.local().toInstant(ZoneOffset.UTC)).getTotalSeconds() / 60;
    }

    private static Expr withOffset(Call call, boolean sameInstant) {
        TsqlType type =
                call.type(0).isTemporal() ? TsqlType.datetimeoffset(call.type(0).scale()) : Moments.EXACT;
        Expr offset = call.type(1).isString() ? call.argument(1) : call.as(1, TsqlType.INT);
        String function = call.name().toLowerCase(Locale.ROOT);
        return call.java(type, List.of(call.as(0, type), offset), row -> {
            Moment moment = Moment.of(row.get(0), type);
            int minutes = minutes(row.get(1), function);
            return Moments.value(
                    sameInstant ? moment.atOffset(minutes) : new Moment(moment.ticks(), minutes),
                    type,
                    FunctionError.OFFSET_OVERFLOW);
        });
    }

    private static int minutes(Object offset, String function) {
        long minutes = Long.MAX_VALUE;
        if (offset instanceof Long number) {
            minutes = number;
        } else {
            Matcher parts = OFFSET.matcher((String) offset);
            if (parts.matches()) {
                minutes = (Long.parseLong(parts.group(2)) * 60 + Long.parseLong(parts.group(3)))
                        * (parts.group(1).equals("-") ? -1 : 1);
            }
        }
        if (Math.abs(minutes) > Moment.LARGEST_OFFSET) {
            throw FunctionError.INVALID_OFFSET.with(function);
        }
        return (int) minutes;
    }

    /** Windows' names for time zones, as CLDR maps them. They load on first use. */
    private static final class WindowsZones {
        private static final Map<String, ZoneId> BY_NAME = load();

        static ZoneId named(String name) {
            ZoneId zone = BY_NAME.get(name.toLowerCase(Locale.ROOT));
            if (zone == null) {
                throw FunctionError.UNKNOWN_TIME_ZONE.with(name);
            }
            return zone;
        }

        private static Map<String, ZoneId> load() {
            Map<String, ZoneId> zones = new HashMap<>();
            for (String id : ZoneId.getAvailableZoneIds()) {
                String name = TimeZone.getWindowsID(id);
                if (name != null && id.equals(TimeZone.getIDForWindowsID(name, "001"))) {
                    zones.put(name.toLowerCase(Locale.ROOT), ZoneId.of(id));
                }
            }
            return zones;
        }
    }
}
