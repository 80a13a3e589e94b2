package io.lakeport.plan.bulk;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.lakeport.storage.Demand;
import io.lakeport.sync.RawFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The data rows of a CSV file, all of one width, or the lines of a JSON Lines file, each as one field. */
public final class TextRows implements AutoCloseable {
    private static final JsonFactory JSON = new JsonFactory();
    private static final Map<String, String> TERMINATORS =
            new TreeMap<>(Map.of(",", ",", ";", ";", "\t", "\\t", "|", "|"));

    private final RowScanner scanner;
    private final BulkOptions options;
    private final List<String> names = new ArrayList<>();
    private long number;
    private long skipped;
    private @Nullable List<@Nullable String> ahead;
    /** Rows without a value, which count only if another follows. */
    private long emptyRows;

    private TextRows(RawFile file, BulkOptions options) {
        scanner = new RowScanner(file, options);
        this.options = options;
    }

    public static TextRows open(RawFile file, BulkOptions options) {
        TextRows rows = new TextRows(file, options);
        try {
            rows.start();
            return rows;
        } catch (RuntimeException failure) {
            rows.close();
            throw failure;
        }
    }

    /** Those of the header, or else C1, C2 and so on. An empty file has none. */
    public List<String> names() {
        return names;
    }

    /** How many rows come before the data. */
    public long skipped() {
        return skipped;
    }

    public long line() {
        return scanner.line();
    }

    /** How many characters have been read. */
    public long position() {
        return scanner.position();
    }

    /** Null at the end. */
    public @Nullable List<@Nullable String> next() {
        if (ahead == null) {
            ahead = nextWithValue();
        }
        List<@Nullable String> row = ahead;
        if (row == null) {
            return null;
        } else if (emptyRows > 0) {
            emptyRows--;
            return Collections.nCopies(names.size(), null);
        }
        ahead = null;
        return checked(row);
    }

    /** Reads on to the end, and fails on the first row that is malformed. */
    public void check(Demand demand) {
        while (next() != null) {
            demand.throwIfCancelled();
        }
    }

    private void start() {
        while (number < options.firstRow() - 1 && scanner.next() != null) {
            number++;
        }
        skipped = number;
        List<@Nullable String> first = nextWithValue();
        if (first == null) {
            return;
        } else if (options.format() == BulkOptions.Format.CSV && !options.statesTerminator()) {
            checkTerminator(first.size() - 1);
        }
        int width = options.hasHeader() ? widthOf(first) : first.size();
        for (int i = 0; i < width; i++) {
            String name = options.hasHeader()
                    ? Objects.requireNonNullElse(first.get(i), "").strip()
                    : "";
            names.add(name.isEmpty() ? "C" + (i + 1) : name);
        }
        if (options.hasHeader()) {
            skipped = number;
            emptyRows = 0;
        } else {
            ahead = first;
        }
    }

    private void checkTerminator(int found) {
        String text = scanner.unquoted();
        if (text.matches("sep=.?")) {
            throw scanner.malformed("only names the separator. Give that as FIELDTERMINATOR, and add FIRSTROW = 2");
        }
        TERMINATORS.forEach((other, written) -> {
            int count = text.length() - text.replace(other, "").length();
            // Values often hold commas and bars, whereas a comma among semicolons is likely a decimal one.
            boolean isRival = found == 0
                    || (options.fieldTerminator().equals(",") && (options.hasHeader() || !other.equals("|")));
            if (isRival && count > 0 && count >= found) {
                throw scanner.malformed("seems to have '" + written + "' between its values. Add FIELDTERMINATOR = '"
                        + written + "', or name the terminator that it does have");
            }
        });
    }

    private @Nullable List<@Nullable String> nextWithValue() {
        while (number < options.lastRow()) {
            List<@Nullable String> row = scanner.next();
            number++;
            if (row == null || !isEmpty(row)) {
                return row;
            }
            // A blank line is a row only where rows have one column.
            boolean isRow = options.format() == BulkOptions.Format.CSV && (row.size() > 1 || names.size() == 1);
            emptyRows += isRow ? 1 : 0;
        }
        return null;
    }

    /** Old Windows programs end a file with Ctrl+Z. */
    private boolean isEmpty(List<@Nullable String> row) {
        return widthOf(row) == 0
                || (row.size() == 1 && names.size() != 1 && scanner.unquoted().matches("[\\s\\x1a]+"))
                || (options.format() == BulkOptions.Format.JSONL
                        && scanner.unquoted().isBlank());
    }

    /** Spreadsheets write terminators for unused columns too. */
    private static int widthOf(List<@Nullable String> row) {
        int width = row.size();
        while (width > 0 && row.get(width - 1) == null) {
            width--;
        }
        return width;
    }

    private List<@Nullable String> checked(List<@Nullable String> row) {
        if (options.format() == BulkOptions.Format.JSONL && !isObject(Objects.requireNonNull(row.get(0)))) {
            throw scanner.malformed("is not one whole JSON object. JSON Lines has an object on each line");
        } else if (row.size() < names.size() || widthOf(row) > names.size()) {
            throw scanner.malformed(
                    "has " + row.size() + " columns, but the first row has " + names.size()
                            + ". FIRSTROW and LASTROW leave out titles and totals, and a value with a FIELDTERMINATOR in it needs quotes");
        }
        return row.subList(0, names.size());
    }

    private static boolean isObject(String line) {
        try (JsonParser json = JSON.createParser(line)) {
            return json.nextToken() == JsonToken.START_OBJECT
                    && json.skipChildren().nextToken() == null;
        } catch (IOException malformed) {
            return false;
        }
    }

    @Override
    public void close() {
        scanner.close();
    }
}
