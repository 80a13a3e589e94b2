package io.lakeport.delta.action;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.JsonToken;
import io.lakeport.delta.action.FileStatistics.Measure;
import io.lakeport.delta.action.FileStatistics.Slot;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One file's statistics with the values cut out. A writer gives nearly all files the same text around their values, and
 * comparing that text is several times faster than parsing it. For text without backslashes, and for one thread.
 */
final class StatisticsTemplate {
    private final List<Gap> gaps = new ArrayList<>();
    private final Map<Slot, Integer> positions;
    private final String tail;
    private final char[] values;

    private enum Use {
        ROW_COUNT,
        COLUMN,
        NONE
    }

    /** The place of one value. */
    private record Gap(String before, boolean quoted, Use use) {}

    StatisticsTemplate(String json, JsonParser parser) throws IOException {
        List<Slot> slots = new ArrayList<>();
        int end = 0;
        for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
            if (token.isScalarValue() && token != JsonToken.VALUE_NULL) {
                boolean quoted = token == JsonToken.VALUE_STRING;
                int start = (int) parser.currentTokenLocation().getCharOffset() + (quoted ? 1 : 0);
                gaps.add(new Gap(json.substring(end, start), quoted, use(parser.getParsingContext(), slots)));
                end = start + parser.getTextLength();
            }
        }
        tail = json.substring(end);
        positions = StatisticsPacker.positions(slots);
        values = new char[slots.size() * (1 + StatisticsPacker.LONGEST_VALUE)];
    }

    private static Use use(JsonStreamContext place, List<Slot> slots) {
        if (place.getNestingDepth() == 1 && "numRecords".equals(place.getCurrentName())) {
            return Use.ROW_COUNT;
        } else if (place.getNestingDepth() == 2
                && place.inObject()
                && place.getParent().inObject()) {
            Measure measure = Measure.BY_LOGGED_NAME.get(place.getParent().getCurrentName());
            if (measure != null) {
                slots.add(new Slot(measure, place.getCurrentName()));
                return Use.COLUMN;
            }
        }
        return Use.NONE;
    }

    /** Null if the text differs in more than its values. */
    @Nullable
    FileStatistics fill(String json) {
        long rowCount = FileStatistics.UNKNOWN;
        int length = 0;
        int at = 0;
        for (Gap gap : gaps) {
            if (!json.startsWith(gap.before(), at)) {
                return null;
            }
            int start = at + gap.before().length();
            at = gap.quoted() ? json.indexOf('"', start) : endOfBareValue(json, start);
            if (at < 0 || at - start > StatisticsPacker.LONGEST_VALUE) {
                return null;
            } else if (gap.use() == Use.COLUMN) {
                values[length++] = (char) (at - start);
                json.getChars(start, at, values, length);
                length += at - start;
            } else if (gap.use() == Use.ROW_COUNT) {
                try {
                    rowCount = Math.max(FileStatistics.UNKNOWN, Long.parseLong(json, start, at, 10));
                } catch (NumberFormatException notWhole) {
                    return null;
                }
            }
        }
        return at + tail.length() == json.length() && json.endsWith(tail)
                ? new FileStatistics(rowCount, positions, new String(values, 0, length))
                : null;
    }

    /** Where a number or a truth value ends; -1 if there is none. */
    private static int endOfBareValue(String json, int start) {
        int end = start;
        while (end < json.length() && isOfNumber(json.charAt(end))) {
            end++;
        }
        if (end > start) {
            return end;
        }
        return json.startsWith("true", start) ? start + 4 : json.startsWith("false", start) ? start + 5 : -1;
    }

    private static boolean isOfNumber(char c) {
        return (c >= '0' && c <= '9') || c == '.' || c == '-' || c == '+' || c == 'e' || c == 'E';
    }
}
