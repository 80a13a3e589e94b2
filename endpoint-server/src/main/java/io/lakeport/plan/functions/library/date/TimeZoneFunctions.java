package io.lakeport.plan.functions.library.date;

import static io.lakeport.plan.functions.BuiltIn.scalar;

import com.ibm.icu.util.TimeZone;
import io.lakeport.plan.Expr;
import io.lakeport.plan.functions.BuiltIn;
import io.lakeport.plan.functions.Call;
import io.lakeport.plan.functions.library.operand.Operands;
import io.lakeport.tsql.convert.Moment;
import io.lakeport.tsql.error.FunctionError;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import io.lakeport.tsql.types.TypeKind.Family;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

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
        return call.java(type, List.of(call.argument(0), Operands.strictText(call, 1)), row -> {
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
    });

    private TimeZoneFunctions() {}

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
