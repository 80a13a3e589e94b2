package io.lakeport.execution.duckdb;

import static java.util.Objects.requireNonNull;

import io.lakeport.execution.duckdb.driver.DriverInternals;
import io.lakeport.plan.Arguments;
import io.lakeport.plan.Carrier;
import io.lakeport.plan.RowFunction;
import io.lakeport.tsql.error.ServerError;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.memory.MemoryContext;
import io.lakeport.tsql.memory.Sizes;
import io.lakeport.tsql.result.BoxedVector;
import io.lakeport.tsql.result.RowChunk;
import io.lakeport.tsql.types.Ticks;
import io.lakeport.tsql.types.TsqlType;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBLogicalType;
import org.duckdb.DuckDBWritableVector;
import org.jspecify.annotations.Nullable;

/**
 * Lets DuckDB call the {@link RowFunction}s of running statements. It knows one entry point for each kind of result;
 * the first argument says which function is meant.
 */
final class JavaFunctions {
    /** An argument is read as bytes and decoded, and a function may copy it a few times. */
    private static final int WORKSPACE_PER_BYTE = 8;

    /** Counting each small result would cost more than computing it. */
    private static final int UNCOUNTED_BYTES = 256 << 10;

    private record Entry(RowFunction function, List<TsqlType> parameters, TsqlType result, StatementResources owner) {}

    private final Map<Long, Entry> entries = new ConcurrentHashMap<>();
    private final AtomicLong lastId = new AtomicLong();

    void register(DuckDBConnection connection) throws SQLException {
        register(connection, "java_long", DuckDBLogicalType.of(DuckDBColumnType.BIGINT));
        register(connection, "java_double", DuckDBLogicalType.of(DuckDBColumnType.DOUBLE));
        register(connection, "java_text", DuckDBLogicalType.of(DuckDBColumnType.VARCHAR));
        register(connection, "java_wide", DuckDBLogicalType.of(DuckDBColumnType.HUGEINT));
        for (int scale = 0; scale <= TsqlType.MAX_PRECISION; scale++) {
            register(connection, "java_decimal_" + scale, DuckDBLogicalType.decimal(TsqlType.MAX_PRECISION, scale));
        }
    }

    /** A template that calls the function on {@code {0}}, {@code {1}}…, for as long as the statement runs. */
    String template(RowFunction function, List<TsqlType> parameters, TsqlType result, StatementResources owner) {
        long id = lastId.incrementAndGet();
        entries.put(id, new Entry(owner.isInSecureView() ? discreet(function) : function, parameters, result, owner));
        owner.onClose(() -> entries.remove(id));
        StringBuilder arguments = new StringBuilder("(" + id);
        for (int i = 0; i < parameters.size(); i++) {
            arguments.append(", ").append(DuckVector.readable("{" + i + "}", parameters.get(i)));
        }
        arguments.append(')');
        String entry = switch (Carrier.of(result)) {
            case BOOLEAN, UTINYINT, SMALLINT, INTEGER, BIGINT, TICKS, DATE, TIMESTAMP -> "java_long";
            case DECIMAL -> "java_decimal_" + result.scale();
            case FLOAT, DOUBLE -> "java_double";
            case VARCHAR, BLOB -> "java_text";
            case ZONED_TICKS -> "java_wide";
        };
        return carried(entry + arguments, result);
    }

    /** Turns a value that {@link #write} wrote into its type's carrier. */
    static String carried(String written, TsqlType type) {
        String value = switch (Carrier.of(type)) {
            case BLOB -> "unhex(" + written + ")";
            case DATE -> "DATE '0001-01-01' + CAST(" + written + " AS INTEGER)";
            case TIMESTAMP -> "make_timestamp((" + written + " - " + Ticks.EPOCH + ") // 10)";
            default -> written;
        };
        return "CAST(" + value + " AS " + Carrier.sqlType(type) + ")";
    }

    /** An error often quotes the value that caused it, which here may be of a filtered row. */
    private static RowFunction discreet(RowFunction function) {
        return row -> {
            try {
                return function.apply(row);
            } catch (SqlException e) {
                throw e.withText("A row filter failed. The message is withheld, as it could show a filtered row.");
            }
        };
    }

    private void register(DuckDBConnection connection, String name, DuckDBLogicalType result) throws SQLException {
        try (result;
                DuckDBLogicalType any = DriverInternals.anyType();
                var builder = DuckDBFunctions.scalarFunction()) {
            builder.withName(name)
                    .withParameter(DuckDBColumnType.BIGINT)
                    .withVarArgs(any)
                    .withReturnType(result)
                    .withVectorizedFunction(this::call)
                    .register(connection);
        }
    }

    private void call(DuckDBDataChunkReader input, DuckDBWritableVector output) {
        int rows = (int) input.rowCount();
        if (rows == 0) {
            return;
        }
        Entry entry = requireNonNull(entries.get(input.vector(0).getLong(0)));
        try (MemoryContext memory = entry.owner().memory().enter()) {
            DuckVector[] columns = new DuckVector[entry.parameters().size()];
            Arrays.setAll(columns, i -> new DuckVector(entry.parameters().get(i), input.vector(i + 1L)));
            memory.add(WORKSPACE_PER_BYTE * new RowChunk(rows, List.of(columns)).longestRow());
            write(entry.result(), apply(entry.function(), columns, rows, memory), output);
        } catch (RuntimeException e) {
            throw new IllegalStateException(entry.owner().markFor(e instanceof SqlException error ? error.onRow() : e));
        } catch (OutOfMemoryError e) {
            throw new IllegalStateException(entry.owner().markFor(ServerError.OUT_OF_MEMORY.with()));
        }
    }

    private static @Nullable Object[] apply(
            RowFunction function, DuckVector[] columns, int rows, MemoryContext memory) {
        @Nullable Object[] values = new Object[columns.length];
        @Nullable Object[] results = new Object[rows];
        Arguments arguments = new Arguments(values);
        long uncounted = 0;
        for (int row = 0; row < rows; row++) {
            for (int i = 0; i < columns.length; i++) {
                values[i] = columns[i].valueAt(row);
            }
            results[row] = function.apply(arguments);
            uncounted += results[row] instanceof String || results[row] instanceof byte[] ? Sizes.of(results[row]) : 0;
            if (uncounted > UNCOUNTED_BYTES) {
                memory.add(uncounted);
                uncounted = 0;
            }
        }
        return results;
    }

    static void write(TsqlType type, @Nullable Object[] results, DuckDBWritableVector output) {
        BoxedVector boxed = new BoxedVector(Arrays.asList(results));
        Carrier carrier = Carrier.of(type);
        for (int row = 0; row < results.length; row++) {
            Object value = results[row];
            if (value == null) {
                output.setNull(row);
                continue;
            }
            switch (carrier) {
                case DECIMAL -> output.setBigDecimal(row, (BigDecimal) value);
                case FLOAT, DOUBLE -> output.setDouble(row, (Double) value);
                case VARCHAR -> output.setString(row, Carrier.text(type, value));
                case BLOB -> output.setString(row, HexFormat.of().formatHex((byte[]) value));
                case ZONED_TICKS -> output.setHugeInt(row, Carrier.pack((OffsetDateTime) value));
                default -> output.setLong(row, boxed.longAt(row));
            }
        }
    }
}
