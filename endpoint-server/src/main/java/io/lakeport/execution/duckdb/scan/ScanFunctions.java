package io.lakeport.execution.duckdb.scan;

import static org.duckdb.DuckDBColumnType.BIGINT;
import static org.duckdb.DuckDBColumnType.BOOLEAN;
import static org.duckdb.DuckDBColumnType.DOUBLE;
import static org.duckdb.DuckDBColumnType.FLOAT;
import static org.duckdb.DuckDBColumnType.INTEGER;
import static org.duckdb.DuckDBColumnType.VARCHAR;

import io.lakeport.delta.parquet.JulianCalendar;
import io.lakeport.delta.parquet.VariantJson;
import io.lakeport.execution.duckdb.driver.DriverInternals;
import io.lakeport.tsql.error.server.LakehouseError;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBScalarFunction;
import org.duckdb.DuckDBWritableVector;
import org.roaringbitmap.RoaringBitmap;

/** The Java functions that scans call from one DuckDB instance. Bytes reach them as base64, since blobs cannot. */
public final class ScanFunctions {
    /** Separates the names and values of a shredded object. JSON never holds it unescaped. */
    static final int SEPARATOR = 1;

    private static final DateTimeFormatter JSON_TIMESTAMP = new DateTimeFormatterBuilder()
            .appendPattern("uuuu-MM-dd'T'HH:mm:ss")
            .appendFraction(ChronoField.NANO_OF_SECOND, 3, 6, true)
            .toFormatter(Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    private final AtomicLong scanNumbers = new AtomicLong();
    private final Map<Long, List<RoaringBitmap>> markedRows = new ConcurrentHashMap<>();

    /** Call once, before the first scan. */
    public void register(DuckDBConnection connection) throws SQLException {
        define(connection, "lp_row_is_marked", BOOLEAN, this::testRows, BIGINT, DuckDBColumnType.UBIGINT, BIGINT);
        define(connection, "lp_julian_day", INTEGER, eachRow(ScanFunctions::rebaseDay), INTEGER);
        define(connection, "lp_julian_micros", BIGINT, eachRow(ScanFunctions::rebaseMicros), BIGINT, VARCHAR);
        define(connection, "lp_json_float", VARCHAR, text(ScanFunctions::floatJson), FLOAT);
        define(connection, "lp_json_double", VARCHAR, text(ScanFunctions::doubleJson), DOUBLE);
        define(connection, "lp_json_date", VARCHAR, text(ScanFunctions::dateJson), INTEGER);
        define(connection, "lp_json_timestamp", VARCHAR, text(ScanFunctions::timestampJson), BIGINT, BOOLEAN);
        define(connection, "lp_variant_timestamp", VARCHAR, text(ScanFunctions::variantTimestamp), BIGINT, BOOLEAN);
        define(connection, "lp_variant", VARCHAR, text(ScanFunctions::variant), VARCHAR, VARCHAR, VARCHAR);
        define(
                connection,
                "lp_variant_object",
                VARCHAR,
                text(ScanFunctions::object),
                VARCHAR,
                VARCHAR,
                VARCHAR,
                VARCHAR);
    }

    /** A condition on a scan's rows: whether the bitmap of a row's file holds its position. */
    String rowIsMarked(List<RoaringBitmap> byFile, ScanContext context) {
        long scan = scanNumbers.incrementAndGet();
        markedRows.put(scan, byFile);
        context.onClose(() -> markedRows.remove(scan));
        return "lp_row_is_marked(" + scan + ", file_index, file_row_number)";
    }

    private void testRows(DuckDBDataChunkReader in, DuckDBWritableVector out) {
        long count = in.rowCount();
        if (count == 0) {
            return;
        }
        List<RoaringBitmap> byFile =
                Objects.requireNonNull(markedRows.get(in.vector(0).getLong(0)), "the scan has ended");
        ByteBuffer files = DriverInternals.data(in.vector(1));
        ByteBuffer positions = DriverInternals.data(in.vector(2));
        ByteBuffer marks = DriverInternals.dataWithoutNulls(out);
        // Rows mostly come in order, so one look in the bitmap answers for all rows up to the next mark.
        long file = -1;
        long lookedAt = 0;
        long nextMark = 0;
        for (int row = 0; row < count; row++) {
            long rowFile = files.getLong(row * Long.BYTES);
            long position = positions.getLong(row * Long.BYTES);
            if (rowFile != file || position < lookedAt || position > nextMark) {
                file = rowFile;
                lookedAt = position;
                long found =
                        position >>> Integer.SIZE == 0 ? byFile.get((int) file).nextValue((int) position) : -1;
                nextMark = found < 0 ? Long.MAX_VALUE : found;
            }
            marks.put(row, (byte) (position == nextMark ? 1 : 0));
        }
    }

    private static void rebaseDay(DuckDBDataChunkReader in, long row, DuckDBWritableVector out) {
        out.setInt(row, JulianCalendar.rebaseDay(in.vector(0).getInt(row)));
    }

    private static void rebaseMicros(DuckDBDataChunkReader in, long row, DuckDBWritableVector out) {
        out.setLong(
                row,
                JulianCalendar.rebaseMicros(
                        in.vector(0).getLong(row), in.vector(1).getString(row)));
    }

    private static String floatJson(DuckDBDataChunkReader in, long row) {
        return VariantJson.number(in.vector(0).getFloat(row));
    }

    private static String doubleJson(DuckDBDataChunkReader in, long row) {
        return VariantJson.number(in.vector(0).getDouble(row));
    }

    private static String dateJson(DuckDBDataChunkReader in, long row) {
        return VariantJson.quoted(LocalDate.ofEpochDay(in.vector(0).getInt(row)).toString());
    }

    private static String timestampJson(DuckDBDataChunkReader in, long row) {
        Instant time = Instant.EPOCH.plus(in.vector(0).getLong(row), ChronoUnit.MICROS);
        return VariantJson.quoted(JSON_TIMESTAMP.format(time) + (in.vector(1).getBoolean(row) ? "Z" : ""));
    }

    private static String variantTimestamp(DuckDBDataChunkReader in, long row) {
        return VariantJson.timestamp(
                in.vector(0).getLong(row), ChronoUnit.MICROS, in.vector(1).getBoolean(row));
    }

    /** The arguments are the value, the metadata, and the column's name for an error. */
    private static String variant(DuckDBDataChunkReader in, long row) {
        return decoding(in, row, () -> VariantJson.of(bytes(in, 1, row), bytes(in, 0, row)));
    }

    /** The arguments are those of a variant that may be empty, and then the fields that were shredded from it. */
    private static String object(DuckDBDataChunkReader in, long row) {
        return decoding(in, row, () -> {
            byte[] rest = bytes(in, 0, row);
            Map<String, String> fields =
                    rest.length == 0 ? new TreeMap<>() : VariantJson.fields(bytes(in, 1, row), rest);
            String[] shredded = in.vector(3).getString(row).split(Character.toString(SEPARATOR), -1);
            for (int i = 0; i + 1 < shredded.length; i += 2) {
                fields.put(shredded[i], shredded[i + 1]);
            }
            return VariantJson.object(fields);
        });
    }

    private static String decoding(DuckDBDataChunkReader in, long row, Supplier<String> json) {
        try {
            return json.get();
        } catch (RuntimeException malformed) {
            throw new IllegalArgumentException(
                    "LP" + LakehouseError.CORRUPT_DATA.definition().number() + ":A variant in "
                            + in.vector(2).getString(row) + " is damaged or nested too deeply.",
                    malformed);
        }
    }

    private static byte[] bytes(DuckDBDataChunkReader in, int argument, long row) {
        return Base64.getDecoder().decode(in.vector(argument).getString(row));
    }

    private static DuckDBScalarFunction text(TextFunction function) {
        return eachRow((in, row, out) -> out.setString(row, function.apply(in, row)));
    }

    /** A function that is null where its first argument is. */
    private static DuckDBScalarFunction eachRow(RowFunction function) {
        return (in, out) -> {
            for (long row = 0; row < in.rowCount(); row++) {
                if (in.vector(0).isNull(row)) {
                    out.setNull(row);
                } else {
                    function.apply(in, row, out);
                }
            }
        };
    }

    private static void define(
            DuckDBConnection connection,
            String name,
            DuckDBColumnType result,
            DuckDBScalarFunction body,
            DuckDBColumnType... parameters)
            throws SQLException {
        DuckDBFunctions.scalarFunction()
                .withName(name)
                .withParameters(parameters)
                .withReturnType(result)
                .withVectorizedFunction(body)
                .register(connection);
    }

    private interface RowFunction {
        void apply(DuckDBDataChunkReader in, long row, DuckDBWritableVector out);
    }

    private interface TextFunction {
        String apply(DuckDBDataChunkReader in, long row);
    }
}
