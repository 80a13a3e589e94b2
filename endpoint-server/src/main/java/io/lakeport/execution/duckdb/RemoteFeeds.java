package io.lakeport.execution.duckdb;

import static java.util.Objects.requireNonNull;

import io.lakeport.execution.duckdb.driver.VectorWriter;
import io.lakeport.plan.Carrier;
import io.lakeport.plan.node.RemoteScan;
import io.lakeport.tsql.result.Cancellation;
import io.lakeport.tsql.result.RowFeed;
import io.lakeport.tsql.types.TsqlType;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDataChunkWriter;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBLogicalType;
import org.duckdb.DuckDBTableFunction;
import org.duckdb.DuckDBTableFunctionBindInfo;
import org.duckdb.DuckDBTableFunctionCallInfo;
import org.duckdb.DuckDBTableFunctionInitInfo;
import org.jspecify.annotations.Nullable;

/** The table function through which DuckDB pulls the rows of {@link RemoteScan}s. Its argument says which is meant. */
final class RemoteFeeds implements DuckDBTableFunction<RemoteFeeds.Entry, RowFeed, Boolean> {
    private static final String NAME = "lp_remote_rows";

    /** A source's size is not known. Taken for one row, it would be the hashed side of every join. */
    private static final long ASSUMED_ROWS = 100_000;

    record Entry(Supplier<RowFeed> opener, List<TsqlType> types, StatementResources owner, Queue<RowFeed> opened) {}

    private final Map<Long, Entry> entries = new ConcurrentHashMap<>();
    private final AtomicLong lastId = new AtomicLong();

    void register(DuckDBConnection connection) throws SQLException {
        try (var builder = DuckDBFunctions.tableFunction()) {
            builder.withName(NAME)
                    .withParameter(DuckDBColumnType.BIGINT)
                    .withFunction(this)
                    .register(connection);
        }
    }

    /** A query for some of the scan's columns, good for as long as its statement runs. */
    String select(
            RemoteScan scan,
            List<TsqlType> all,
            List<Integer> columns,
            StatementResources owner,
            Cancellation cancellation) {
        long id = lastId.incrementAndGet();
        List<TsqlType> types = columns.stream().map(all::get).toList();

        Entry entry = new Entry(() -> scan.open(columns, cancellation), types, owner, new ConcurrentLinkedQueue<>());
        entries.put(id, entry);
        owner.onClose(() -> {
            entries.remove(id);
            entry.opened().forEach(RowFeed::close);
        });
        String list = IntStream.range(0, types.size())
                .mapToObj(i -> JavaFunctions.carried("c" + i, types.get(i)))
                .collect(Collectors.joining(", "));
        return "SELECT " + (list.isEmpty() ? "1" : list) + " FROM " + NAME + "(" + id + ")";
    }

    @Override
    public Entry bind(DuckDBTableFunctionBindInfo info) throws SQLException {
        Entry entry = requireNonNull(entries.get(info.getParameter(0).getLong()));
        List<TsqlType> types = entry.types().isEmpty() ? List.of(TsqlType.BIGINT) : entry.types();
        for (int i = 0; i < types.size(); i++) {
            try (DuckDBLogicalType type = written(types.get(i))) {
                info.addResultColumn("c" + i, type);
            }
        }
        info.setCardinality(ASSUMED_ROWS, false);
        return entry;
    }

    /** DuckDB may read one scan several times, as in a recursion. Each time asks the source again. */
    @Override
    public RowFeed init(DuckDBTableFunctionInitInfo info) {
        Entry entry = info.getBindData();
        info.setMaxThreads(1);
        RowFeed feed = entry.opener().get();
        entry.opened().add(feed);
        return feed;
    }

    @Override
    public long apply(DuckDBTableFunctionCallInfo info, DuckDBDataChunkWriter output) {
        Entry entry = info.getBindData();
        RowFeed feed = info.getInitData();
        try {
            RowFeed.Batch batch = feed.next();
            for (int i = 0; i < batch.columns().size(); i++) {
                VectorWriter column = new VectorWriter(entry.types().get(i), output.vector(i));
                @Nullable Object[] values = batch.columns().get(i);
                for (int row = 0; row < values.length; row++) {
                    column.write(row, column.encode(values[row]));
                }
            }
            return batch.size();
        } catch (RuntimeException e) {
            throw new IllegalStateException(entry.owner().markFor(e));
        }
    }

    /** The type in which a {@link VectorWriter} writes the values. */
    private static DuckDBLogicalType written(TsqlType type) throws SQLException {
        return switch (Carrier.of(type)) {
            case BOOLEAN, UTINYINT, SMALLINT, INTEGER, BIGINT, TICKS, DATE, TIMESTAMP ->
                DuckDBLogicalType.of(DuckDBColumnType.BIGINT);
            case DECIMAL -> DuckDBLogicalType.decimal(TsqlType.MAX_PRECISION, type.scale());
            case FLOAT, DOUBLE -> DuckDBLogicalType.of(DuckDBColumnType.DOUBLE);
            case VARCHAR, BLOB -> DuckDBLogicalType.of(DuckDBColumnType.VARCHAR);
            case ZONED_TICKS -> DuckDBLogicalType.of(DuckDBColumnType.HUGEINT);
        };
    }
}
