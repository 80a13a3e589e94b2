package io.lakeport.execution.duckdb;

import io.lakeport.execution.duckdb.driver.DriverInternals;
import io.lakeport.plan.Carrier;
import io.lakeport.plan.PlanTypes;
import io.lakeport.plan.job.Job;
import io.lakeport.plan.node.Plans;
import io.lakeport.plan.node.RowSource;
import io.lakeport.tsql.error.ServerError;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.memory.MemoryContext;
import io.lakeport.tsql.result.Cancellation;
import io.lakeport.tsql.result.PendingRows;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.Value;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Holds the rows of {@code #temp} tables and table variables, in DuckDB's memory. They go by generated names, which no
 * SQL of a client's can spell.
 */
public final class ScratchStore {
    /** One change, as DuckDB SQL around the query that gives its rows. */
    public record Write(String table, boolean onlyAdds, RelNode rows, UnaryOperator<String> sql) {
        public Write withRows(RelNode others) {
            return new Write(table, onlyAdds, others, sql);
        }

        public static Write insert(String table, RelNode rows) {
            return new Write(table, true, rows, query -> "INSERT INTO " + table + " " + query);
        }

        /** @param rows a row's id, then all its new values */
        public static Write update(String table, RelNode rows) {
            int width = rows.getRowType().getFieldCount() - 1;
            return new Write(
                    table,
                    false,
                    rows,
                    query -> "UPDATE " + table + " SET " + list(width, i -> "c" + i + " = n" + i)
                            + " FROM (" + query + ") changed(id, "
                            + list(width, i -> "n" + i)
                            + ") WHERE " + table + ".rowid = id");
        }

        /** @param rows the ids of the rows */
        public static Write delete(String table, RelNode rows) {
            return new Write(table, false, rows, query -> "DELETE FROM " + table + " WHERE rowid IN (" + query + ")");
        }
    }

    /** @param check a query that fails if the table is not as it should be afterwards */
    public record Step(Write write, @Nullable RelNode check) {}

    public record Filled(RowSource.Scratch table, long rows, long bytes) {}

    /** What a table takes before it has rows, on the heap and in DuckDB's catalog, neither of which can spill. */
    public static final int BYTES_PER_TABLE = 16 << 10;

    private static final int WIDEST_VALUE = 16;
    /** DuckDB numbers the rows that a transaction has added from here on. */
    private static final long FIRST_NEW_ROW = 36_028_797_018_960_000L;

    private final Engine engine;
    private final ScratchQuota quota;
    private final Map<String, List<TsqlType>> writable = new ConcurrentHashMap<>();
    private final Map<String, PendingRows> pending = new ConcurrentHashMap<>();
    private final AtomicLong lastId = new AtomicLong();

    ScratchStore(Engine engine, ScratchQuota quota) {
        this.quota = quota;
        this.engine = engine;
    }

    /** A query for a table's columns, and then for the ids of its rows. */
    static String scan(String table, int width, List<Integer> columns) {
        String list = columns.stream().map(i -> i == width ? "rowid" : "c" + i).collect(Collectors.joining(", "));
        return "SELECT " + (list.isEmpty() ? "1" : list) + " FROM " + table;
    }

    public String create(List<TsqlType> types) {
        String table = newName();
        execute("CREATE TABLE " + table + " (" + list(types.size(), i -> "c" + i + " " + Carrier.sqlType(types.get(i)))
                + ")");
        writable.put(table, types);
        return table;
    }

    /** A new table with the plan's rows, for the server's own use. */
    public Filled createFrom(RelNode plan, Job job) {
        List<TsqlType> types = PlanTypes.columns(plan.getRowType());
        String table = newName();
        Filled filled = null;
        try (StatementResources resources = new StatementResources()) {
            String query = resources.plannedOnce(engine.query(plan, resources, job.cancellation()));
            String sql = "CREATE TABLE " + table + " AS FROM (" + query + ") filled(" + list(types.size(), i -> "c" + i)
                    + ")";
            Admission.Turn turn = engine.admit(job, resources);
            try (turn;
                    StatementConnection connection = engine.connect(job.cancellation());
                    var statement = connection.prepare(resources, sql)) {
                statement.execute();
                filled = measured(table, types, connection);
                return filled;
            } catch (SQLException e) {
                throw engine.failure(e, resources, job.cancellation());
            } finally {
                if (filled == null) {
                    drop(table);
                }
            }
        }
    }

    /** Writes a table to a Parquet file in the work folder. */
    public void export(String table, Path file) {
        execute("COPY " + table + " TO " + DuckLiterals.quote(file.toString()) + " (FORMAT parquet)");
    }

    /** A new table with the rows of such a file, for the server's own use. */
    public Filled load(Path file, List<TsqlType> types) {
        String table = newName();
        String columns = list(types.size(), i -> "CAST(c" + i + " AS " + Carrier.sqlType(types.get(i)) + ") AS c" + i);
        execute("CREATE TABLE " + table + " AS SELECT " + columns + " FROM read_parquet("
                + DuckLiterals.quote(file.toString()) + ", hive_partitioning = false)");
        try (StatementConnection connection = engine.connect(new Cancellation())) {
            return measured(table, types, connection);
        } catch (SQLException e) {
            drop(table);
            throw new IllegalStateException(e);
        }
    }

    private static Filled measured(String table, List<TsqlType> types, StatementConnection connection)
            throws SQLException {
        int[] strings = IntStream.range(0, types.size())
                .filter(i -> types.get(i).isString())
                .toArray();
        long[] found = connection.numbers("SELECT count(*), " + bytes(types)
                + Arrays.stream(strings)
                        .mapToObj(i -> ", count_if(suffix(c" + i + ", ' '))")
                        .collect(Collectors.joining())
                + " FROM " + table);
        ImmutableBitSet unpadded = ImmutableBitSet.of(IntStream.range(0, strings.length)
                .filter(i -> found[2 + i] == 0)
                .map(i -> strings[i])
                .toArray());
        return new Filled(new RowSource.Scratch(table, types.size(), unpadded), found[0], found[1]);
    }

    /** The bytes that a table counts for, at 16 a value plus its text. */
    public long sizeOf(String table) {
        return quota.sizeOf(table);
    }

    public String copy(String table) {
        flush(table);
        String copy = newName();
        quota.chargeCopy(table, copy);
        try {
            execute("CREATE TABLE " + copy + " AS FROM " + table);
        } catch (RuntimeException e) {
            quota.release(copy);
            throw e;
        }
        writable.put(copy, typesOf(table));
        return copy;
    }

    public void drop(String table) {
        quota.release(table);
        writable.remove(table);
        forgetPending(table);
        // A new database has no tables, and the rebuild itself drops some.
        if (engine.isReady()) {
            try {
                execute("DROP TABLE IF EXISTS " + table);
            } catch (SqlException e) {
                if (!e.is(ServerError.ENGINE_RESTARTED)) {
                    throw e;
                }
            }
        }
    }

    /**
     * Makes a change wholly or not at all, and returns the number of its rows.
     *
     * @param check a query that fails if the table is not as it should be afterwards
     */
    public long write(Write write, @Nullable RelNode check, Job job) {
        return write(List.of(new Step(write, check)), job);
    }

    /** Makes several changes in one transaction, and returns the number of all their rows. */
    public long write(List<Step> steps, Job job) {
        Map<String, Long> sizes = new HashMap<>();
        for (Step step : steps) {
            String table = step.write().table();
            settle(table);
            sizes.put(table, quota.sizeOf(table));
        }
        return engine.retries().run(job.cancellation(), () -> false, () -> {
            try {
                return writeOnce(steps, job);
            } catch (RuntimeException e) {
                sizes.forEach((table, size) -> quota.restore(table, job.login(), size));
                throw e;
            }
        });
    }

    /**
     * Adds a row whose values are checked already. It waits on the heap until the table is {@linkplain #flush read}, since a
     * statement of DuckDB's for each row of a loop takes hundreds of times as long.
     *
     * @param keys objects that no other row may have
     * @return false if the row has to be written instead: it is large, or its keys cannot be told to be new
     */
    public boolean append(String table, List<Value> row, List<Object> keys, String login, MemoryContext session) {
        long size = quota.sizeOf(table);
        PendingRows rows = pending.computeIfAbsent(table, name -> new PendingRows(session, size == 0));
        if (rows.isFull()) {
            flush(table);
        }
        return rows.add(row, keys, () -> quota.charge(table, login, size + bytesOf(row)));
    }

    /** Call before a table's rows are read. */
    public void flush(String table) {
        PendingRows rows = pending.get(table);
        if (rows == null || rows.rows().isEmpty()) {
            return;
        }
        Cancellation never = new Cancellation();
        try (StatementResources resources = new StatementResources()) {
            String query = engine.query(new Plans().rows(rows.rows(), typesOf(table)), resources, never);
            try (StatementConnection connection = engine.connect(never);
                    var statement = connection.prepare(resources, "INSERT INTO " + table + " " + query)) {
                statement.execute();
                rows.clear();
            } catch (SQLException e) {
                throw engine.failure(e, resources, never);
            }
        }
    }

    /** Call before a table's rows or keys change other than by {@link #append}. */
    public void settle(String table) {
        flush(table);
        forgetPending(table);
    }

    private void forgetPending(String table) {
        Optional.ofNullable(pending.remove(table)).ifPresent(PendingRows::close);
    }

    private long writeOnce(List<Step> steps, Job job) {
        Cancellation cancellation = job.cancellation();
        try (StatementResources first = new StatementResources()) {
            // Its files are fetched before it takes a turn.
            String query = engine.query(steps.get(0).write().rows(), first, cancellation);
            Admission.Turn turn = engine.admit(job, first);
            try (turn;
                    StatementConnection connection = engine.connect(cancellation)) {
                // Closing the connection before the commit rolls back.
                connection.execute(List.of("BEGIN"));
                long count = apply(steps.get(0), query, first, connection, job);
                for (Step step : steps.subList(1, steps.size())) {
                    try (StatementResources resources = new StatementResources()) {
                        count += apply(
                                step,
                                engine.query(step.write().rows(), resources, cancellation),
                                resources,
                                connection,
                                job);
                    }
                }
                connection.execute(List.of("COMMIT"));
                return count;
            } catch (SQLException e) {
                throw engine.failure(e, first, cancellation);
            }
        }
    }

    private long apply(Step step, String query, StatementResources resources, StatementConnection connection, Job job) {
        Write write = step.write();
        // So that far too many rows are refused before they fill the disk.
        long tooMany = quota.left(job.login()) / rowBytes(typesOf(write.table())) + 1;
        String sql = write.sql().apply(write.onlyAdds() ? "FROM (" + query + ") LIMIT " + tooMany : query);
        long count;
        try (var statement = connection.prepare(resources, sql)) {
            count = statement.executeLargeUpdate();
            // Rows may be missing, whatever room the login's other sessions have freed since.
            if (write.onlyAdds() && count == tooMany) {
                throw quota.exceeded();
            }
            quota.charge(write.table(), job.login(), sizeAfter(write, count, connection));
        } catch (SQLException e) {
            throw engine.failure(e, resources, job.cancellation());
        }
        RelNode check = step.check();
        if (check != null) {
            verify(check, connection, job.cancellation());
        }
        return count;
    }

    private void verify(RelNode check, StatementConnection connection, Cancellation cancellation) {
        try (StatementResources resources = new StatementResources()) {
            try (var statement = connection.prepare(resources, engine.query(check, resources, cancellation));
                    var rows = statement.query()) {
                rows.nextChunk();
                DriverInternals.checkError(rows);
            } catch (SQLException e) {
                throw engine.failure(e, resources, cancellation);
            }
        }
    }

    /** As {@link #bytes} counts it. */
    private static long bytesOf(List<Value> row) {
        long bytes = (long) WIDEST_VALUE * row.size();
        for (Value value : row) {
            Object content = value.content();
            if (content instanceof byte[] binary) {
                bytes += binary.length;
            } else if (content != null && Carrier.of(value.type()) == Carrier.VARCHAR) {
                bytes += Carrier.text(value.type(), content).getBytes(StandardCharsets.UTF_8).length;
            }
        }
        return bytes;
    }

    private long sizeAfter(Write write, long changed, StatementConnection connection) throws SQLException {
        List<TsqlType> types = typesOf(write.table());
        String measure = "SELECT " + bytes(types) + " FROM " + write.table();
        if (!write.onlyAdds()) {
            return connection.numbers(measure)[0];
        }
        long added = textBytes(types).isEmpty()
                ? changed * rowBytes(types)
                : connection.numbers(measure + " WHERE rowid >= " + FIRST_NEW_ROW)[0];
        return quota.sizeOf(write.table()) + added;
    }

    private List<TsqlType> typesOf(String table) {
        return Objects.requireNonNull(writable.get(table));
    }

    private static long rowBytes(List<TsqlType> types) {
        return (long) WIDEST_VALUE * Math.max(1, types.size());
    }

    private static String bytes(List<TsqlType> types) {
        return "count(*) * " + rowBytes(types) + textBytes(types);
    }

    private static String textBytes(List<TsqlType> types) {
        return IntStream.range(0, types.size())
                .mapToObj(i -> switch (Carrier.of(types.get(i))) {
                    case VARCHAR -> " + coalesce(sum(strlen(c" + i + ")), 0)";
                    case BLOB -> " + coalesce(sum(octet_length(c" + i + ")), 0)";
                    default -> "";
                })
                .collect(Collectors.joining());
    }

    private void execute(String sql) {
        try (StatementConnection connection = engine.connect(new Cancellation());
                StatementResources none = new StatementResources()) {
            try {
                connection.execute(List.of(sql));
            } catch (SQLException e) {
                throw engine.failure(e, none, new Cancellation());
            }
        } catch (SQLException stopped) {
            throw new IllegalStateException(stopped);
        }
    }

    private String newName() {
        return "scratch" + lastId.incrementAndGet();
    }

    private static String list(int count, IntFunction<String> item) {
        return IntStream.range(0, count).mapToObj(item).collect(Collectors.joining(", "));
    }
}
