package io.lakeport.catalog.checks;

import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.error.server.CheckError;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The five fields of a crontab line, in a time zone. It is written here because the rule for daylight saving is part of
 * what checks promise: a time that the clocks skip is due when they jump, and one that they repeat is due once, unless
 * every hour is named.
 */
public final class Cron {
    private static final Map<String, String> SHORTHANDS = Map.of(
            "@HOURLY", "0 * * * *",
            "@DAILY", "0 0 * * *",
            "@WEEKLY", "0 0 * * 0",
            "@MONTHLY", "0 0 1 * *",
            "@YEARLY", "0 0 1 1 *");
    private static final List<String> MONTHS =
            List.of("JAN", "FEB", "MAR", "APR", "MAY", "JUN", "JUL", "AUG", "SEP", "OCT", "NOV", "DEC");
    private static final List<String> WEEKDAYS = List.of("SUN", "MON", "TUE", "WED", "THU", "FRI", "SAT");
    private static final Pattern PART = Pattern.compile("(?:\\*|(\\w+)(?:-(\\w+))?)(?:/([1-9]\\d?))?");

    /** The 29th of February can take this long to fall on a given weekday again. */
    private static final int MOST_YEARS = 40;

    private final ZoneId zone;
    private final BitSet minutes;
    private final BitSet hours;
    private final BitSet days;
    private final BitSet months;
    private final BitSet weekdays;
    private final boolean eitherDayWillDo;

    public Cron(String expression, ZoneId zone) {
        String text = expression.strip().toUpperCase(Locale.ROOT);
        String[] fields = SHORTHANDS.getOrDefault(text, text).split("\\s+", -1);
        if (fields.length != 5) {
            throw invalid("it must be 'on change', or five fields: minute, hour, day, month and weekday");
        }
        this.zone = zone;
        minutes = field(fields[0], 0, 59, List.of());
        hours = field(fields[1], 0, 23, List.of());
        days = field(fields[2], 1, 31, List.of());
        months = field(fields[3], 1, 12, MONTHS);
        weekdays = field(fields[4], 0, 7, WEEKDAYS);
        weekdays.set(7, weekdays.get(0) || weekdays.get(7));
        eitherDayWillDo = !fields[2].startsWith("*") && !fields[4].startsWith("*");
    }

    /** The first time that is due after this one. */
    public Instant next(Instant after) {
        Instant reached = after;
        Instant earliest = after.truncatedTo(ChronoUnit.MINUTES).plusSeconds(60);
        while (true) {
            ZoneOffset offset = zone.getRules().getOffset(reached);
            ZoneOffsetTransition change = zone.getRules().nextTransition(reached);
            LocalDateTime local = firstFrom(LocalDateTime.ofInstant(earliest, offset));
            Instant due = local.toInstant(offset);
            if (change == null || due.isBefore(change.getInstant())) {
                if (hours.cardinality() == 24 || local.atZone(zone).getOffset().equals(offset)) {
                    return due;
                }
                earliest = due.plusSeconds(60);
            } else if (change.isGap() && local.isBefore(change.getDateTimeAfter())) {
                return change.getInstant();
            } else {
                reached = change.getInstant();
                earliest = reached;
            }
        }
    }

    private LocalDateTime firstFrom(LocalDateTime start) {
        LocalDateTime time = start;
        while (time.getYear() <= start.getYear() + MOST_YEARS) {
            int minute = minutes.nextSetBit(time.getMinute());
            if (!includes(time.toLocalDate())) {
                time = time.toLocalDate().plusDays(1).atStartOfDay();
            } else if (!hours.get(time.getHour()) || minute < 0) {
                time = time.withMinute(0).plusHours(1);
            } else {
                return time.withMinute(minute);
            }
        }
        throw invalid("its day never comes");
    }

    private boolean includes(LocalDate date) {
        boolean day = days.get(date.getDayOfMonth());
        boolean weekday = weekdays.get(date.getDayOfWeek().getValue());
        return months.get(date.getMonthValue()) && (eitherDayWillDo ? day || weekday : day && weekday);
    }

    private static BitSet field(String text, int least, int most, List<String> names) {
        BitSet values = new BitSet();
        for (String written : text.split(",", -1)) {
            Matcher part = PART.matcher(written);
            if (!part.matches()) {
                throw invalid("'" + written + "' is not a value, a range or *");
            }
            boolean isOpen = part.group(1) == null || part.group(3) != null;
            int first = part.group(1) == null ? least : value(part.group(1), least, most, names);
            int last = part.group(2) != null ? value(part.group(2), least, most, names) : isOpen ? most : first;
            if (last < first) {
                throw invalid("the range '" + written + "' runs backwards");
            }
            int step = part.group(3) == null ? 1 : Integer.parseInt(part.group(3));
            if (step > most - least + 1) {
                throw invalid("the step of '" + written + "' is longer than its field");
            }
            for (int value = first; value <= last; value += step) {
                values.set(value);
            }
        }
        return values;
    }

    private static int value(String text, int least, int most, List<String> names) {
        int value = text.matches("\\d{1,2}") ? Integer.parseInt(text) : least + names.indexOf(text);
        if (value < least || value > most) {
            throw invalid("'" + text + "' is not from " + least + " to " + most);
        }
        return value;
    }

    private static SqlException invalid(String problem) {
        return CheckError.INVALID.with("@schedule", problem);
    }
}
