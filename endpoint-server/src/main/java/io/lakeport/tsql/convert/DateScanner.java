package io.lakeport.tsql.convert;

import io.lakeport.tsql.error.DataError;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Takes the text of a date and time apart. It knows their shapes, and leaves their meaning to {@link DateParsing}. */
final class DateScanner {
    /** One of a date's numbers, and how many digits it was written with. */
    record Field(int value, int digits) {}

    /** A time of day as written, which may be out of range. */
    record Time(int hour, int minute, int second, long fractionTicks, int fractionDigits) {
        static final Time MIDNIGHT = new Time(0, 0, 0, 0, 0);
    }

    /**
     * What a text holds.
     *
     * @param namedMonth from 1; 0 if no month is named
     * @param separators how many slashes, dashes and dots stand between the fields
     * @param iso whether a {@code T} joins date and time
     * @param offset minutes from UTC, if given in numbers
     */
    record Parts(
            List<Field> fields,
            int namedMonth,
            int separators,
            boolean iso,
            Time time,
            @Nullable Integer offset) {}

    private static final int MOST_FIELDS = 3;
    private static final int LONGEST_FIELD = 8;

    private final String text;
    private final Language language;
    private final DataError malformed;
    private final List<Field> fields = new ArrayList<>(MOST_FIELDS);
    private int position;
    private int namedMonth;
    private int separators;
    private boolean iso;
    private @Nullable Time time;
    private @Nullable Integer offset;

    private DateScanner(String text, Language language, DataError malformed) {
        this.text = text;
        this.language = language;
        this.malformed = malformed;
    }

    static Parts scan(String text, Language language, DataError malformed) {
        DateScanner scanner = new DateScanner(text, language, malformed);
        for (scanner.skipSpaces(); scanner.position < text.length(); scanner.skipSpaces()) {
            scanner.step();
        }
        return new Parts(
                scanner.fields,
                scanner.namedMonth,
                scanner.separators,
                scanner.iso,
                Objects.requireNonNullElse(scanner.time, Time.MIDNIGHT),
                scanner.offset);
    }

    private void step() {
        char c = peek();
        boolean wholeDate = fields.size() == MOST_FIELDS;
        if (Strings.isDigit(c)) {
            fieldOrTime();
        } else if (wholeDate && time == null && c == 'T') {
            require(fields.get(0).digits() == 4
                    && text.startsWith("-", position - 3)
                    && text.startsWith("-", position - 6));
            position++;
            iso = true;
            time(number(2).value());
        } else if (wholeDate && time == null && (c == 'Z' || c == '+' || c == '-')) {
            zone();
        } else if (c == '/' || c == '-' || c == '.') {
            require(!fields.isEmpty() || namedMonth > 0);
            position++;
            separators++;
            skipSpaces();
            require(Character.isLetterOrDigit(peek()));
        } else if (accept(',')) {
            require(namedMonth > 0);
        } else {
            month();
        }
    }

    private void fieldOrTime() {
        Field field = number(LONGEST_FIELD);
        skipSpaces();
        if (peek() == ':' || atWord("AM") || atWord("PM")) {
            require(field.digits() <= 2);
            time(field.value());
        } else {
            require(fields.size() < MOST_FIELDS);
            fields.add(field);
        }
    }

    private void month() {
        int start = position;
        while (Character.isLetter(peek())) {
            position++;
        }
        String word = text.substring(start, position);
        require(namedMonth == 0);
        for (int i = 0; i < language.months().size(); i++) {
            if (word.equalsIgnoreCase(language.months().get(i))
                    || word.equalsIgnoreCase(language.shortMonths().get(i))) {
                namedMonth = i + 1;
            }
        }
        require(namedMonth > 0);
    }

    private void time(int writtenHour) {
        require(time == null);
        int minute = accept(':') ? number(2).value() : 0;
        boolean hasSeconds = accept(':');
        int second = hasSeconds ? number(2).value() : 0;
        require(hasSeconds || !iso);
        long ticks = 0;
        int start = position + 1;
        int digits = 0;
        if (hasSeconds && accept(':')) {
            // After a colon the number counts thousandths: 1 is .001.
            ticks = number(3).value() * Moment.unit(3);
        } else if (hasSeconds && accept('.')) {
            ticks = fraction();
            digits = position - start;
        }
        time = new Time(hourOfDay(writtenHour), minute, second, ticks, digits);
        zone();
    }

    /** Rounds to the seventh digit. */
    private long fraction() {
        long ticks = 0;
        for (int digit = 1; Strings.isDigit(peek()); digit++, position++) {
            int value = peek() - '0';
            if (digit <= 7) {
                ticks += value * Moment.unit(digit);
            } else if (digit == 8 && value >= 5) {
                ticks++;
            }
        }
        return ticks;
    }

    private int hourOfDay(int hour) {
        skipSpaces();
        boolean morning = atWord("AM");
        if (!morning && !atWord("PM")) {
            return hour;
        }
        position += 2;
        require(!iso && (morning ? hour <= 12 : hour > 0));
        return morning ? hour % 12 : hour < 12 ? hour + 12 : hour;
    }

    private void zone() {
        skipSpaces();
        boolean behind = accept('-');
        if (behind || accept('+')) {
            skipSpaces();
            int hours = number(2).value();
            require(accept(':'));
            int minutes = number(2).value();
            require(minutes < 60 && hours * 60 + minutes <= Moment.LARGEST_OFFSET);
            offset = (hours * 60 + minutes) * (behind ? -1 : 1);
        } else if (!accept('Z')) {
            return;
        }
        skipSpaces();
        require(position == text.length());
    }

    private Field number(int mostDigits) {
        int start = position;
        int value = 0;
        while (Strings.isDigit(peek())) {
            require(position - start < mostDigits);
            value = value * 10 + text.charAt(position++) - '0';
        }
        require(position > start);
        return new Field(value, position - start);
    }

    private boolean atWord(String word) {
        return text.regionMatches(true, position, word, 0, word.length());
    }

    private boolean accept(char c) {
        boolean found = peek() == c;
        position += found ? 1 : 0;
        return found;
    }

    private void skipSpaces() {
        while (peek() == ' ' || peek() == '\t') {
            position++;
        }
    }

    private char peek() {
        return position < text.length() ? text.charAt(position) : 0;
    }

    private void require(boolean wellFormed) {
        if (!wellFormed) {
            throw malformed.with();
        }
    }
}
