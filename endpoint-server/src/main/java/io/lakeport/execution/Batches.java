package io.lakeport.execution;

import io.lakeport.delta.action.DataFile;
import io.lakeport.execution.cache.PlanKey;
import io.lakeport.execution.duckdb.Engine;
import io.lakeport.execution.duckdb.ScratchStore;
import io.lakeport.plan.PlanTypes;
import io.lakeport.plan.job.Job;
import io.lakeport.plan.node.Leaf;
import io.lakeport.plan.node.Plans;
import io.lakeport.plan.node.RowSource;
import io.lakeport.plan.node.TwoPhaseAggregate;
import io.lakeport.plan.rewrite.DrivingTable;
import io.lakeport.storage.LakehouseException;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.types.TsqlType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;

/**
 * Runs a plan whose files do not fit in the file cache on some of its largest table's files at a time. That works for
 * aggregates that can be merged, for the top rows of an order, and for rows that need no order. One instance serves one
 * statement.
 */
final class Batches implements AutoCloseable {
    private final Engine engine;
    private final Job job;
    private final List<String> stored = new ArrayList<>();

    Batches(Engine engine, Job job) {
        this.engine = engine;
        this.job = job;
    }

    /** Files are fetched before a plan starts, so no row has come when this happens. */
    static boolean areNeededAfter(SqlException failure) {
        return failure.getCause() instanceof LakehouseException cause
                && cause.kind() == LakehouseException.Kind.CACHE_TOO_SMALL;
    }

    long run(RelNode whole, Destination destination) {
        RelNode plan = withTopStored(Aggregates.replace(whole, this::merged));
        DrivingTable table = remoteTable(plan).orElse(null);
        if (table == null) {
            return destination.fill(plan);
        } else if (destination instanceof Destination.Table) {
            return destination.fill(staged(plan, table));
        }
        AtomicLong rows = new AtomicLong();
        forEachBatch(table, batch -> rows.addAndGet(destination.fill(batch)));
        return rows.get();
    }

    /** All of the plan's rows, in a table that counts against the login's scratch space. */
    private RelNode staged(RelNode plan, DrivingTable table) {
        List<TsqlType> types = PlanTypes.columns(plan.getRowType());
        String storage = engine.scratch().create(types);
        stored.add(storage);
        forEachBatch(table, batch -> engine.scratch().write(ScratchStore.Write.insert(storage, batch), null, job));
        return new Leaf(plan.getCluster(), new RowSource.Scratch(storage, types.size()), types);
    }

    private Optional<RelNode> merged(Aggregate aggregate) {
        return remoteTable(aggregate.getInput())
                .flatMap(table ->
                        TwoPhaseAggregate.of(aggregate).map(phases -> phases.finished(store(table, phases::partial))));
    }

    private RelNode withTopStored(RelNode node) {
        if (node instanceof Project project) {
            return project.copy(project.getTraitSet(), List.of(withTopStored(project.getInput())));
        } else if (node instanceof Sort sort && sort.fetch != null && sort.offset == null) {
            UnaryOperator<RelNode> top = rows -> sort.copy(sort.getTraitSet(), List.of(rows));
            return remoteTable(sort.getInput())
                    .map(table -> top.apply(Plans.unionAll(store(table, top))))
                    .orElse(sort);
        }
        return node;
    }

    /** The rest of the plan is run again for each batch, so it must give the same each time. */
    private static Optional<DrivingTable> remoteTable(RelNode plan) {
        return DrivingTable.of(plan)
                .filter(table -> !table.source().snapshot().location().isLocal()
                        && PlanKey.of(plan, "").isPresent());
    }

    /** What the step gives for each batch. */
    private List<RelNode> store(DrivingTable table, UnaryOperator<RelNode> step) {
        List<RelNode> parts = new ArrayList<>();
        forEachBatch(table, batch -> {
            RelNode part = step.apply(batch);
            RowSource.Scratch rows = engine.scratch().createFrom(part, job).table();
            stored.add(rows.storage());
            parts.add(new Leaf(part.getCluster(), rows, PlanTypes.columns(part.getRowType())));
        });
        return parts;
    }

    /** A batch that does not fit is halved. That costs little, as it is found out from the footers. */
    private void forEachBatch(DrivingTable table, Consumer<RelNode> run) {
        Deque<List<DataFile>> left = new ArrayDeque<>();
        left.push(table.source().files());
        while (!left.isEmpty()) {
            List<DataFile> files = left.pop();
            try {
                run.accept(table.over(table.source().snapshot().withFiles(files)));
            } catch (SqlException failure) {
                if (files.size() <= 1 || !areNeededAfter(failure)) {
                    throw failure;
                }
                left.push(files.subList(files.size() / 2, files.size()));
                left.push(files.subList(0, files.size() / 2));
            }
        }
    }

    @Override
    public void close() {
        stored.forEach(engine.scratch()::drop);
    }
}
