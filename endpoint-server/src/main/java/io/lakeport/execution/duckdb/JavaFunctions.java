package io.lakeport.execution.duckdb;

import static java.util.Objects.requireNonNull;

import io.lakeport.execution.duckdb.driver.CallMemo;
import io.lakeport.execution.duckdb.driver.DriverInternals;
import io.lakeport.execution.duckdb.driver.VectorWriter;
import io.lakeport.plan.Arguments;
import io.lakeport.plan.Carrier;
import io.lakeport.plan.Expr;
import io.lakeport.plan.Operation;
import io.lakeport.plan.OperationKind;
import io.lakeport.plan.RowFunction;
import io.lakeport.tsql.error.ServerError;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.memory.MemoryContext;
import io.lakeport.tsql.memory.Sizes;
import io.lakeport.tsql.result.RowChunk;
import io.lakeport.tsql.types.Ticks;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.Value;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBLogicalType;
import org.duckdb.DuckDBReadableVector;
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
    private static final int UNCOUNTED_LENGTH = 128;

    private static final int FEWEST_ROWS_TO_REMEMBER = 256;

    /** Each takes up to 2 MiB. A call that gets none computes every row. */
    private final Semaphore freeMemos = new Semaphore(4 * Runtime.getRuntime().availableProcessors());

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
    String template(Operation.Java java, List<Expr> operands, TsqlType result, StatementResources owner) {
        long id = lastId.incrementAndGet();
        Entry call = new Entry(java, operands, result, owner);
        entries.put(id, call);
        owner.onClose(() -> {
            entries.remove(id);
            freeMemos.release(call.memos.get());
        });
        StringBuilder arguments = new StringBuilder("(" + id);
        for (int i : call.passed) {
            arguments
                    .append(", ")
                    .append(DuckVector.readable("{" + i + "}", operands.get(i).type()));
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

    /** Turns a value that a {@link VectorWriter} wrote into its type's carrier. */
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
                throw e.withText(
                        "A security predicate failed. The message is withheld, as it could show a filtered row.");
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
        if (input.rowCount() == 0) {
            return;
        }
        Entry entry = requireNonNull(entries.get(input.vector(0).getLong(0)));
        try (MemoryContext memory = entry.owner.memory().enter()) {
            entry.compute(input, new VectorWriter(entry.result, output), memory);
        } catch (RuntimeException e) {
            throw new IllegalStateException(entry.owner.markFor(e instanceof SqlException error ? error.onRow() : e));
        } catch (OutOfMemoryError e) {
            throw new IllegalStateException(entry.owner.markFor(ServerError.OUT_OF_MEMORY.with()));
        }
    }

    /** One call in a statement's SQL. DuckDB passes only the operands that are not constants. */
    private final class Entry {
        final RowFunction function;
        final TsqlType result;
        final StatementResources owner;
        final @Nullable Object[] constants;
        final int[] passed;
        final List<TsqlType> passedTypes;
        final Queue<CallMemo> idleMemos = new ConcurrentLinkedQueue<>();
        final AtomicInteger memos = new AtomicInteger();
        volatile boolean remembers;

        Entry(Operation.Java java, List<Expr> operands, TsqlType result, StatementResources owner) {
            this.result = result;
            this.owner = owner;
            function = owner.isInSecureView() ? discreet(java.function()) : java.function();
            constants = operands.stream()
                    .map(operand -> operand.value().map(Value::content).orElse(null))
                    .toArray();
            passed = IntStream.range(0, operands.size())
                    .filter(i -> operands.get(i).value().isEmpty())
                    .toArray();
            passedTypes =
                    Arrays.stream(passed).mapToObj(i -> operands.get(i).type()).toList();
            remembers = passed.length <= CallMemo.MOST_ARGUMENTS && !java.kind().is(OperationKind.Property.VOLATILE);
        }

        void compute(DuckDBDataChunkReader input, VectorWriter output, MemoryContext memory) {
            int rows = (int) input.rowCount();
            List<DuckDBReadableVector> vectors = IntStream.range(0, passed.length)
                    .mapToObj(i -> input.vector(i + 1L))
                    .toList();
            DuckVector[] columns = new DuckVector[passed.length];
            Arrays.setAll(columns, i -> new DuckVector(passedTypes.get(i), vectors.get(i)));
            memory.add(WORKSPACE_PER_BYTE * new RowChunk(rows, List.of(columns)).longestRow());
            @Nullable Object[] values = constants.clone();
            Arguments arguments = new Arguments(values);
            IntFunction<@Nullable Object> onRow = row -> {
                // DuckDB looks for an interrupt only between chunks, and one value can take long.
                owner.throwIfCancelled();
                for (int i = 0; i < passed.length; i++) {
                    values[passed[i]] = columns[i].valueAt(row);
                }
                Object value = output.encode(function.apply(arguments));
                if (value instanceof String text && text.length() > UNCOUNTED_LENGTH) {
                    memory.add(Sizes.of(text));
                }
                return value;
            };
            CallMemo memo = takeMemo(rows);
            if (memo != null) {
                memo.read(vectors);
            }
            for (int row = 0; row < rows; row++) {
                output.write(row, memo == null ? onRow.apply(row) : memo.resultAt(row, onRow));
            }
            if (memo != null && memo.paysOff()) {
                idleMemos.add(memo);
            } else if (memo != null) {
                remembers = false;
            }
        }

        private @Nullable CallMemo takeMemo(int rows) {
            CallMemo memo = remembers ? idleMemos.poll() : null;
            if (memo == null && remembers && rows >= FEWEST_ROWS_TO_REMEMBER && freeMemos.tryAcquire()) {
                memos.incrementAndGet();
                return new CallMemo(passedTypes);
            }
            return memo;
        }
    }
}
