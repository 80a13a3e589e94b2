package io.lakeport.execution.partial;

import io.lakeport.delta.Snapshot;
import io.lakeport.delta.action.DataFile;
import io.lakeport.execution.cache.Cache;
import io.lakeport.execution.cache.Cover;
import io.lakeport.execution.cache.FileSetResult;
import io.lakeport.execution.cache.PlanKey;
import io.lakeport.execution.cache.Sources;
import io.lakeport.execution.duckdb.Engine;
import io.lakeport.execution.duckdb.ScratchStore;
import io.lakeport.plan.PlanTypes;
import io.lakeport.plan.job.Job;
import io.lakeport.plan.node.Leaf;
import io.lakeport.plan.node.RowSource;
import io.lakeport.plan.node.TwoPhaseAggregate;
import io.lakeport.plan.rewrite.DrivingTable;
import io.lakeport.tsql.result.Counts;
import io.lakeport.tsql.types.TsqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.rel.RelNode;

/**
 * What the partial phase of one aggregate gave for groups of a table's files, kept in DuckDB. Partial results and
 * rollups are both kept so. An instance holds what it found and made until it is closed.
 */
final class StoredPartials implements AutoCloseable {
    /** From here on the newest files get a result of their own, as they are the ones that are rewritten. */
    private static final long ROWS_TO_SPLIT = 20_000_000;

    static final int MOST_PARTS = 8;
    private static final int PARTS_LEFT_ALONE = 3;
    private static final long BYTES_PER_COLUMN = 32 << 10;

    private final Engine engine;
    private final Job job;
    private final TwoPhaseAggregate phases;
    private final DrivingTable table;
    private final Snapshot snapshot;
    private final PlanKey key;
    private final List<TsqlType> types;
    private final Cache.Loan loan;

    /** The plan's own key leaves the driving table out, but for what all its versions must share. */
    private record PartialResultKey(PlanKey plan, TableKey table) {}

    record Part(Snapshot source, RowSource.Scratch table, long rows, long memory, Sources sources, ScratchStore store)
            implements FileSetResult {
        @Override
        public List<DataFile> files() {
            return source.files();
        }

        @Override
        public void discard() {
            store.drop(table.storage());
        }
    }

    private StoredPartials(
            Engine engine, Cache cache, Job job, TwoPhaseAggregate phases, DrivingTable table, PlanKey key) {
        this.engine = engine;
        this.job = job;
        this.phases = phases;
        this.table = table;
        this.key = key;
        snapshot = table.source().snapshot();
        types = PlanTypes.columns(phases.partial(phases.whole().getInput()).getRowType());
        loan = cache.borrow(new PartialResultKey(key, TableKey.of(table.source())));
    }

    /** Empty if the plan has no key. */
    static Optional<StoredPartials> open(
            Engine engine, Cache cache, Job job, String settings, TwoPhaseAggregate phases, DrivingTable table) {
        List<Integer> position =
                table.path().stream().map(DrivingTable.Step::input).toList();
        return PlanKey.of(phases.partial(table.over(new RowSource.Known(List.of()))), settings + " " + position)
                .map(key -> new StoredPartials(engine, cache, job, phases, table, key));
    }

    /** For whatever else is to be known of this aggregate. */
    Cache.Loan loan() {
        return loan;
    }

    /** What any item about this aggregate depends on, whichever files it was run on. */
    Sources definition() {
        return new Sources(key.versions(), List.of(snapshot.withFiles(List.of())));
    }

    List<TsqlType> types() {
        return types;
    }

    long keyMemory() {
        return key.memory();
    }

    Cover<Part> cover(List<DataFile> files) {
        Cover<Part> cover = Cover.of(files, loan.items(Part.class));
        loan.noteUse(cover.pieces());
        return cover;
    }

    /** Parts for all the files. When there are many, the smaller ones go into the new one. */
    List<Part> completed(Cover<Part> cover) {
        List<Part> parts = new ArrayList<>(cover.pieces());
        List<DataFile> rest = cover.rest();
        if (rest.size() >= MOST_PARTS && Cover.rows(rest) >= ROWS_TO_SPLIT) {
            int older = rest.size() - rest.size() / MOST_PARTS;
            parts.add(0, store(rest.subList(0, older), List.of()));
            rest = rest.subList(older, rest.size());
        }
        if (!rest.isEmpty()) {
            List<Part> absorbed =
                    parts.subList(parts.size() < MOST_PARTS ? parts.size() : PARTS_LEFT_ALONE, parts.size());
            Part fresh = store(rest, absorbed);
            absorbed.clear();
            parts.add(fresh);
        }
        return parts;
    }

    /** Plans for the rows of the parts, and for those of the files that have none. Nothing is computed. */
    List<RelNode> plans(Cover<Part> cover, String kind) {
        List<RelNode> plans = new ArrayList<>();
        for (Part part : cover.pieces()) {

            plans.add(new Leaf(table.leaf().getCluster(), part.table(), types, label(kind, part)));
        }
        if (!cover.rest().isEmpty()) {
            plans.add(phases.partial(table.over(snapshot.withFiles(cover.rest()))));
        }
        return plans;
    }

    /** What a plan shows for the rows of a part. */
    static String label(String kind, Part part) {
        return kind + " for " + Counts.of(part.files().size(), "file") + " of "
                + part.source().tableName();
    }

    /** Several parts' rows, with each group once. */
    RelNode combined(List<Part> parts, List<DataFile> moreFiles) {
        return phases.combined(plans(new Cover<>(parts, moreFiles), ""));
    }

    /** One new part, for the files and for those of the parts that it takes in. */
    Part store(List<DataFile> files, List<Part> absorbed) {
        List<DataFile> all = new ArrayList<>(files);
        absorbed.forEach(part -> all.addAll(part.files()));
        return keep(all, engine.scratch().createFrom(combined(absorbed, files), job));
    }

    /** Takes over a table that has the partial result for these files. */
    Part keep(List<DataFile> all, ScratchStore.Filled filled) {
        Part part = part(all, filled);
        Set<DataFile> covered = Cover.setOf(all);
        loan.add(part, item -> item instanceof Part old && covered.containsAll(old.files()));
        return part;
    }

    /** The same, without keeping it. */
    Part part(List<DataFile> all, ScratchStore.Filled filled) {
        Snapshot source = snapshot.withFiles(all);
        long memory = key.memory()
                + 8L * all.size()
                + BYTES_PER_COLUMN * filled.table().width()
                + filled.bytes();
        return new Part(
                source,
                filled.table(),
                filled.rows(),
                memory,
                new Sources(key.versions(), List.of(source)),
                engine.scratch());
    }

    @Override
    public void close() {
        loan.close();
    }
}
