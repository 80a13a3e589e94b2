package io.lakeport.execution.duckdb;

import static io.lakeport.execution.duckdb.PlanEmitter.list;

import io.lakeport.plan.Carrier;
import io.lakeport.plan.PlanTypes;
import io.lakeport.plan.node.Leaf;
import io.lakeport.plan.node.RowSource;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.Value;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.util.ImmutableBitSet;

/** Writes the sources of a plan's rows as DuckDB SQL. */
record LeafEmitter(PlanEmitter plan, Map<Leaf, Scans.Fetched> fetched) {
    /** More values than this are bound, which DuckDB reads much faster than it parses. */
    private static final int MOST_INLINE_VALUES = 64;

    static String recursionName(int recursion) {
        return "r" + recursion;
    }

    Select emit(Leaf leaf, ImmutableBitSet needed) {
        plan.budget().countSource();
        RowSource source = leaf.source();
        List<TsqlType> types = PlanTypes.columns(leaf.getRowType());
        ImmutableBitSet all = ImmutableBitSet.range(types.size());
        ExpressionEmitter expressions = new ExpressionEmitter(plan, Select.NOTHING);
        Scans.Fetched scan = fetched.get(leaf);
        if (scan != null) {
            return plan.derived(scan.sql(), scan.columns());
        } else if (source instanceof RowSource.Scratch scratch) {
            return plan.derived(ScratchStore.scan(scratch.storage(), scratch.width(), needed.asList()), needed);
        } else if (source instanceof RowSource.Known known) {
            return plan.derived(known(known.rows(), types, needed.asList()), needed);
        } else if (source instanceof RowSource.Computed computed) {
            Stream<List<String>> rows =
                    computed.rows().stream().map(row -> expressions.emitAll(list(needed, row::get)));
            return plan.derived(values(rows), needed);
        } else if (source instanceof RowSource.Generated generated) {
            return plan.derived("SELECT " + String.join(", ", expressions.emitAll(generated.columns())), all);
        } else if (source instanceof RowSource.Series series) {
            return plan.derived(
                    "SELECT * FROM generate_series(" + String.join(", ", expressions.emitAll(series.bounds())) + ")",
                    all);
        } else if (source instanceof RowSource.Shared shared) {
            return plan.shared(leaf, shared.plan());
        } else if (source instanceof RowSource.LastStep step) {
            return plan.derived("SELECT * FROM " + recursionName(step.recursion()), all);
        }
        throw new IllegalStateException("no SQL for " + source);
    }

    /** A query that gives some columns of rows that are known already. */
    String known(List<List<Value>> rows, List<TsqlType> types, List<Integer> columns) {
        if (columns.isEmpty()) {
            return rows.size() == 1 ? "SELECT 1" : "SELECT 1 FROM range(" + rows.size() + ")";
        } else if (!rows.isEmpty() && (long) rows.size() * columns.size() <= MOST_INLINE_VALUES) {
            return values(rows.stream()
                    .map(row -> columns.stream()
                            .map(i -> DuckLiterals.of(row.get(i), types.get(i)))
                            .toList()));
        }
        String cells = IntStream.range(0, columns.size())
                .mapToObj(i -> "CAST(cells[" + (i + 1) + "] AS " + Carrier.sqlType(types.get(columns.get(i))) + ")")
                .collect(Collectors.joining(", "));
        String json = plan.resources().bind(DuckLiterals.json(rows, columns));
        return "SELECT " + cells + " FROM unnest(from_json(" + json + ", '[[\"VARCHAR\"]]')) known(cells)";
    }

    private static String values(Stream<List<String>> rows) {
        return rows.map(row -> "(" + (row.isEmpty() ? "1" : String.join(", ", row)) + ")")
                .collect(Collectors.joining(", ", "VALUES ", ""));
    }
}
