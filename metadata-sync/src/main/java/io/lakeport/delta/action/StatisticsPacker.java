package io.lakeport.delta.action;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.lakeport.delta.action.FileStatistics.Measure;
import io.lakeport.delta.action.FileStatistics.Slot;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Builds the {@link FileStatistics} of one file after another, on one thread. */
public final class StatisticsPacker {
    private static final JsonFactory JSON = new JsonFactory();
    /** Longer values are left out, which only costs a chance to skip. */
    static final int LONGEST_VALUE = 255;

    private static final int MOST_TEMPLATES = 8;

    private final List<StatisticsTemplate> templates = new ArrayList<>();

    private final Map<List<Slot>, Map<Slot, Integer>> layouts = new HashMap<>();
    private final List<Slot> slots = new ArrayList<>();
    private final StringBuilder values = new StringBuilder();
    private List<Slot> lastSlots = List.of();
    private Map<Slot, Integer> lastLayout = Map.of();

    /** Statistics are optional, so malformed ones count as none. */
    public FileStatistics parse(String json) {
        if (json.indexOf('\\') >= 0) {
            return parseInFull(json);
        }
        for (StatisticsTemplate template : templates) {
            FileStatistics filled = template.fill(json);
            if (filled != null) {
                return filled;
            }
        }
        if (templates.size() < MOST_TEMPLATES) {
            try (JsonParser parser = JSON.createParser(json)) {
                templates.add(new StatisticsTemplate(json, parser));
            } catch (IOException malformed) {
                return FileStatistics.NONE;
            }
        }
        return parseInFull(json);
    }

    private FileStatistics parseInFull(String json) {
        long rowCount = FileStatistics.UNKNOWN;
        try (JsonParser parser = JSON.createParser(json)) {
            parser.nextToken();
            for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
                parser.nextToken();
                switch (name) {
                    case "numRecords" -> rowCount = parser.getValueAsLong(FileStatistics.UNKNOWN);
                    case "minValues" -> addAll(Measure.MIN, parser);
                    case "maxValues" -> addAll(Measure.MAX, parser);
                    case "nullCount" -> addAll(Measure.NULL_COUNT, parser);
                    default -> parser.skipChildren();
                }
            }
        } catch (IOException malformed) {
            clear();
            return FileStatistics.NONE;
        }
        return finish(rowCount);
    }

    private void addAll(Measure measure, JsonParser parser) throws IOException {
        if (!parser.isExpectedStartObjectToken()) {
            parser.skipChildren();
            return;
        }
        for (String column = parser.nextFieldName(); column != null; column = parser.nextFieldName()) {
            JsonToken token = parser.nextToken();
            if (token.isScalarValue() && token != JsonToken.VALUE_NULL) {
                add(measure, column, parser.getText());
            }
            parser.skipChildren();
        }
    }

    public void add(Measure measure, String physicalName, String value) {
        if (value.length() <= LONGEST_VALUE) {
            slots.add(new Slot(measure, physicalName));
            values.append((char) value.length()).append(value);
        }
    }

    /** The values added since the last call. */
    public FileStatistics finish(long rowCount) {
        if (!slots.equals(lastSlots)) {
            lastSlots = List.copyOf(slots);
            lastLayout = layouts.computeIfAbsent(lastSlots, StatisticsPacker::positions);
        }
        FileStatistics packed =
                new FileStatistics(Math.max(rowCount, FileStatistics.UNKNOWN), lastLayout, values.toString());
        clear();
        return packed;
    }

    private void clear() {
        slots.clear();
        values.setLength(0);
    }

    static Map<Slot, Integer> positions(List<Slot> slots) {
        Map<Slot, Integer> positions = new HashMap<>();
        for (int position = 0; position < slots.size(); position++) {
            positions.put(slots.get(position), position);
        }
        return positions;
    }
}
