package io.lakeport.plan.functions.library.culture;

import io.lakeport.tsql.convert.ConversionOptions;
import io.lakeport.tsql.convert.Conversions;
import io.lakeport.tsql.convert.DateOrder;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.types.TsqlType;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads a date and time as .NET's {@code DateTime.Parse} does: numbers and a culture's words, in nearly any layout. */
final class DateReader {
    static final TsqlType EXACT = TsqlType.datetimeoffset(7);
    private static final int LAST_SHORT_YEAR = 2049;
    private static final Map<Culture.Dates, DateReader> READERS = new ConcurrentHashMap<>();

    private enum Role {
        MONTH,
        WEEKDAY,
        HALF,
        /** Such as the "de" of a Spanish date. */
        FILLER
    }

    /** @param number from 1 */
    private record Word(Role role, int number) {}

    private final Culture.Dates culture;
    private final Map<String, Word> words = new HashMap<>();
    private final Pattern token;

    private DateReader(Culture.Dates culture) {
        this.culture = culture;
        // The words of the long date come first: in Japanese, that for "day" also means Sunday.
        learn(
                Role.FILLER,
                List.of(culture.patterns()
                        .get(1)
                        .replaceAll("'([^']*)'|[dMy]+", " $1 ")
                        .split("\\P{L}+")));
        for (Culture.Names names :
                List.of(culture.names(), Culture.INVARIANT.dates().names())) {
            List.of(names.months(), names.monthsOfDays(), names.shortMonths()).forEach(list -> learn(Role.MONTH, list));
            List.of(names.days(), names.shortDays()).forEach(list -> learn(Role.WEEKDAY, list));
            learn(Role.HALF, names.halves());
        }
        learn(Role.FILLER, List.of("gmt", "t"));
        String known = words.keySet().stream()
                .sorted(Comparator.comparing(String::length).reversed())
                .map(Pattern::quote)
                .collect(Collectors.joining("|"));
        token = Pattern.compile("\\G(?:(?<time>\\d\\d?:\\d\\d?(?::\\d\\d?(?:\\.\\d++)?)?)|(?<word>" + known
                + ")(?![a-z])" + "|(?<number>\\d{1,4}+)(?!\\d)|[\\s,،./-]|z$)");
    }

    static DateReader of(Culture.Dates culture) {
        return READERS.computeIfAbsent(culture, DateReader::new);
    }

    /** Null if the text is no date. What it leaves out is taken from today. */
    @Nullable
    OffsetDateTime read(String written, LocalDate today) {
        Parts parts = new Parts();
        String text = parts.withoutOffset(written.toLowerCase(Locale.ROOT));
        Matcher next = token.matcher(text);
        int end = 0;
        while (next.find() && parts.add(next)) {
            end = next.end();
        }
        try {
            return end < text.length() ? null : parts.moment(today);
        } catch (DateTimeException | SqlException outOfRange) {
            return null;
        }
    }

    private void learn(Role role, List<String> names) {
        for (int i = 0; i < names.size(); i++) {
            String name = names.get(i).toLowerCase(Locale.ROOT).replaceFirst("\\.$", "");
            if (!name.isEmpty()) {
                words.putIfAbsent(name, new Word(role, i + 1));
            }
        }
    }

    /** What one text holds. */
    private final class Parts {
        private static final Pattern OFFSET =
                Pattern.compile("(:\\d[\\d.]*+ *+(?:[ap]m|gmt)? *+)([+-]\\d\\d?):?(\\d\\d)?$");

        private final List<String> numbers = new ArrayList<>();
        private final Map<Role, Integer> named = new HashMap<>();
        private String time = "";
        private String offset = "";

        String withoutOffset(String text) {
            Matcher found = OFFSET.matcher(text);
            if (!found.find()) {
                return text;
            }
            offset = found.group(2) + ":" + Objects.requireNonNullElse(found.group(3), "00");
            return text.substring(0, found.end(1));
        }

        /** False for a second time, month or weekday. */
        boolean add(Matcher found) {
            if (found.group("number") != null) {
                numbers.add(found.group());
            } else if (found.group("time") != null) {
                boolean isFirst = time.isEmpty();
                time = found.group();
                return isFirst;
            } else if (found.group("word") != null) {
                Word word = Objects.requireNonNull(words.get(found.group()));
                if (word.role == Role.HALF
                        && time.isEmpty()
                        && !numbers.isEmpty()
                        && found.end() == found.regionEnd()) {
                    time = numbers.remove(numbers.size() - 1) + ":00";
                }
                return word.role == Role.FILLER || named.put(word.role, word.number) == null;
            }
            return true;
        }

        @Nullable
        OffsetDateTime moment(LocalDate today) {
            LocalDate day = named.containsKey(Role.MONTH) ? inMonth(named.get(Role.MONTH), today) : numeric(today);
            if (day == null
                    || named.getOrDefault(Role.WEEKDAY, day.getDayOfWeek().getValue())
                            != day.getDayOfWeek().getValue()) {
                return null;
            }
            String half = named.containsKey(Role.HALF) ? (named.get(Role.HALF) == 1 ? "AM" : "PM") : "";
            return (OffsetDateTime) Conversions.convert(
                    day + " " + time + half + offset, TsqlType.NVARCHAR_MAX, EXACT, ConversionOptions.DEFAULT);
        }

        private @Nullable LocalDate inMonth(int month, LocalDate today) {
            if (numbers.size() == 1) {
                return isYear(0) ? LocalDate.of(year(0), month, 1) : LocalDate.of(today.getYear(), month, number(0));
            } else if (numbers.size() != 2) {
                return null;
            }
            int year = isYear(0) || (!isYear(1) && culture.order() == DateOrder.YMD) ? 0 : 1;
            return LocalDate.of(year(year), month, number(1 - year));
        }

        private @Nullable LocalDate numeric(LocalDate today) {
            int month = culture.order() == DateOrder.DMY ? 1 : 0;
            return switch (numbers.size()) {
                case 0 -> time.isEmpty() ? null : today;
                case 2 ->
                    isYear(0) || isYear(1)
                            ? LocalDate.of(year(isYear(0) ? 0 : 1), number(isYear(0) ? 1 : 0), 1)
                            : LocalDate.of(today.getYear(), number(month), number(1 - month));
                case 3 ->
                    isYear(0) || (!isYear(2) && culture.order() == DateOrder.YMD)
                            ? LocalDate.of(year(0), number(1), number(2))
                            : LocalDate.of(year(2), number(month), number(1 - month));
                default -> null;
            };
        }

        private boolean isYear(int index) {
            return numbers.get(index).length() > 2;
        }

        private int year(int index) {
            int offsetYears = culture.calendar().yearOffset();
            int last = LAST_SHORT_YEAR + offsetYears;
            return (isYear(index) ? number(index) : last - Math.floorMod(last - number(index), 100)) - offsetYears;
        }

        private int number(int index) {
            return Integer.parseInt(numbers.get(index));
        }
    }
}
