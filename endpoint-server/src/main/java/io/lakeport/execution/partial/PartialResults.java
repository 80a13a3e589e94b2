package io.lakeport.execution.partial;

import io.lakeport.delta.action.DataFile;
import io.lakeport.execution.cache.Cache;
import io.lakeport.execution.cache.Cover;
import io.lakeport.execution.cache.Sources;
import io.lakeport.execution.duckdb.Engine;
import io.lakeport.plan.job.Job;
import io.lakeport.plan.job.QueryStats;
import io.lakeport.plan.node.TwoPhaseAggregate;
import io.lakeport.plan.rewrite.ColumnLineage;
import io.lakeport.plan.rewrite.DrivingTable;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;

/**
 * Keeps what an aggregate gave for each group of a large table's files. After a commit, only the files that no kept
 * result stands for are scanned. One instance serves one statement, and holds what that uses.
 */
public final class PartialResults implements AutoCloseable {
    static final long FEWEST_ROWS = 100_000;
    private static final String LABEL = "Partial result";

    private final Engine engine;
    private final Cache cache;
    private final Job job;
    private final String settings;
    private final boolean computes;
    private final List<StoredPartials> opened = new ArrayList<>();

    /** What is known of how many groups the aggregate has. */
    private record Verdict(boolean hasTooMany, long memory, Sources sources) implements Cache.Item {}

    /** @param computes false to use only what is there, and leave the rest to the plan */
    public PartialResults(Engine engine, Cache cache, Job job, String settings, boolean computes) {
        this.engine = engine;
        this.cache = cache;
        this.job = job;
        this.settings = settings;
        this.computes = computes;
    }

    public Optional<RelNode> apply(Aggregate aggregate) {
        return DrivingTable.of(aggregate.getInput())
                .filter(table -> Cover.rows(table.source().files()) >= FEWEST_ROWS)
                .flatMap(table -> TwoPhaseAggregate.of(aggregate)
                        .flatMap(phases -> StoredPartials.open(engine, cache, job, settings, phases, table)
                                .flatMap(stored ->
                                        plan(stored, phases, table.source().files()))));
    }

    private Optional<RelNode> plan(StoredPartials stored, TwoPhaseAggregate phases, List<DataFile> files) {
        opened.add(stored);
        if (!isWorthwhile(stored, phases, files)) {
            return Optional.empty();
        }
        Cover<StoredPartials.Part> cover = stored.cover(files);
        if (!cover.pieces().isEmpty()) {
            job.stats().note(QueryStats.Saving.PARTIAL_RESULTS);
        }
        if (computes) {
            cover = new Cover<>(stored.completed(cover), List.of());
            if (cover.pieces().stream().anyMatch(this::isTooLarge)) {
                stored.loan().drop(item -> true);
                judge(stored, true);
            }
        }
        return cover.pieces().isEmpty() ? Optional.empty() : Optional.of(phases.finished(stored.plans(cover, LABEL)));
    }

    private boolean isTooLarge(StoredPartials.Part part) {
        return part.memory() > cache.memoryBudget() / StoredPartials.MOST_PARTS
                || (part.rows() > FEWEST_ROWS / 4 && part.rows() > Cover.rows(part.files()) / 4);
    }

    /** Storing nearly as many groups as rows would slow a query that is asked only once, so that waits for a second time. */
    private boolean isWorthwhile(StoredPartials stored, TwoPhaseAggregate phases, List<DataFile> files) {
        List<Verdict> verdicts = stored.loan().items(Verdict.class);
        stored.loan().noteUse(verdicts);
        if (!verdicts.isEmpty()) {
            return verdicts.stream().noneMatch(Verdict::hasTooMany);
        }
        BigDecimal many = BigDecimal.valueOf(Cover.rows(files) / 8);
        boolean isDoubtful = phases.keys().stream()
                .flatMap(column ->
                        ColumnLineage.of(phases.whole().getInput(), column).flatMap(ColumnLineage::magnitude).stream())
                .anyMatch(largest -> largest.compareTo(many) > 0);
        if (isDoubtful && computes) {
            judge(stored, false);
        }
        return !isDoubtful;
    }

    private static void judge(StoredPartials stored, boolean hasTooMany) {
        stored.loan().add(new Verdict(hasTooMany, stored.keyMemory(), stored.definition()), Verdict.class::isInstance);
    }

    @Override
    public void close() {
        opened.forEach(StoredPartials::close);
    }
}
