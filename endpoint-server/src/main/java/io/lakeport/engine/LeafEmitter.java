package io.lakeport.engine;

import static io.lakeport.engine.PlanEmitter.list;

import io.lakeport.cache.Cover;
import io.lakeport.delta.Snapshot;
import io.lakeport.delta.action.DataFile;
import io.lakeport.delta.type.Field;
import io.lakeport.plan.Carrier;
import io.lakeport.plan.PlanTypes;
import io.lakeport.plan.node.Leaf;
import io.lakeport.plan.node.RowSource;
import io.lakeport.plan.rewrite.FileSkipping;
import io.lakeport.scan.DeltaScanSql;
import io.lakeport.types.TsqlType;
import io.lakeport.types.Value;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** Writes the sources of a plan's rows as DuckDB SQL. */
record LeafEmitter(
        PlanEmitter plan, DeltaScanSql scans, MergedCopies copies, FileSkipping skipping, RemoteFeeds.Reader remote) {
    /** More values than this are bound, which DuckDB reads much faster than it parses. */
    private static final int MOST_INLINE_VALUES = 64;

    static String recursionName(int recursion) {
        return "r" + recursion;
    }

    /** @param condition what the caller goes on to filter the rows by, if anything */
    Select emit(Leaf leaf, ImmutableBitSet needed, @Nullable RexNode condition) {
        plan.budget().countSource();
        RowSource source = leaf.source();
        List<TsqlType> types = PlanTypes.columns(leaf.getRowType());
        ImmutableBitSet all = ImmutableBitSet.range(types.size());
        ExpressionEmitter expressions = new ExpressionEmitter(plan, Select.NOTHING);
        if (source instanceof RowSource.Delta delta) {
            return plan.derived(scan(leaf, delta, needed, condition), needed);
        } else if (source instanceof RowSource.Changes changes) {
            return plan.derived(scan(changes, needed), needed);
        } else if (source instanceof RowSource.Remote sent) {
            plan.resources()
                    .readings()
                    .put(
                            leaf,
                            new Engine.Reading(
                                    "Remote query on " + sent.scan().describe(needed.asList()), null, needed));
            return plan.derived(remote.select(sent.scan(), types, needed.asList()), needed);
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
            return plan.derived("SELECT * FROM " + plan.nameOf(shared), all);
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
                            .map(i -> Literals.of(row.get(i), types.get(i)))
                            .toList()));
        }
        String cells = IntStream.range(0, columns.size())
                .mapToObj(i -> "CAST(cells[" + (i + 1) + "] AS " + Carrier.sqlType(types.get(columns.get(i))) + ")")
                .collect(Collectors.joining(", "));
        String json = plan.resources().bind(Literals.json(rows, columns));
        return "SELECT " + cells + " FROM unnest(from_json(" + json + ", '[[\"VARCHAR\"]]')) known(cells)";
    }

    private String scan(Leaf leaf, RowSource.Delta delta, ImmutableBitSet needed, @Nullable RexNode condition) {
        Snapshot snapshot = delta.snapshot();
        List<DataFile> files = condition == null ? snapshot.files() : snapshot.files(skipping.predicate(condition));
        plan.resources().scans().add(new StatementResources.Scan(snapshot, files));
        List<Field> columns = list(needed, snapshot.schema()::get);
        Cover<MergedCopies.Copy> cover = copies.cover(snapshot, files, columns, plan.resources());
        Effort.Scan scan = new Effort.Scan(
                snapshot.tableName(),
                snapshot.version(),
                files.size(),
                snapshot.files().size() - files.size(),
                files.size() - cover.rest().size(),
                Cover.bytes(files),
                Cover.rows(files));
        plan.resources()
                .readings()
                .merge(
                        leaf,
                        new Engine.Reading(
                                columns.stream().map(Field::name).collect(Collectors.joining(", ")), scan, needed),
                        Engine.Reading::and);
        return plan.resources().isOnlySurveyed()
                ? ""
                : scans.select(
                        snapshot,
                        cover.rest(),
                        cover.pieces().stream().map(MergedCopies.Copy::file).toList(),
                        columns,
                        delta.stringLength(),
                        plan.resources());
    }

    private String scan(RowSource.Changes changes, ImmutableBitSet needed) {
        plan.resources()
                .scans()
                .add(new StatementResources.Scan(
                        changes.feed().end(), changes.feed().files()));
        return plan.resources().isOnlySurveyed()
                ? ""
                : scans.selectChanges(changes.feed(), needed.asList(), changes.stringLength(), plan.resources());
    }

    private static String values(Stream<List<String>> rows) {
        return rows.map(row -> "(" + (row.isEmpty() ? "1" : String.join(", ", row)) + ")")
                .collect(Collectors.joining(", ", "VALUES ", ""));
    }
}
