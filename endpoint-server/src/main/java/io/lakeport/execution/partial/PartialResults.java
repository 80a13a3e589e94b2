package io.lakeport.execution.partial;

import io.lakeport.delta.Snapshot;
import io.lakeport.delta.TableFiles;
import io.lakeport.delta.action.DataFile;
import io.lakeport.delta.type.Field;
import io.lakeport.execution.cache.Cache;
import io.lakeport.execution.cache.Cover;
import io.lakeport.execution.cache.FileSetResult;
import io.lakeport.execution.cache.PlanKey;
import io.lakeport.execution.cache.Sources;
import io.lakeport.execution.duckdb.Engine;
import io.lakeport.execution.duckdb.ScratchStore;
import io.lakeport.plan.PlanTypes;
import io.lakeport.plan.job.Job;
import io.lakeport.plan.job.QueryStats;
import io.lakeport.plan.node.Leaf;
import io.lakeport.plan.node.RowSource;
import io.lakeport.plan.node.TwoPhaseAggregate;
import io.lakeport.plan.rewrite.ColumnLineage;
import io.lakeport.plan.rewrite.DrivingTable;
import io.lakeport.tsql.types.TsqlType;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;

/**
 * Keeps what an aggregate gave for each group of a large table's files, in DuckDB's memory. After a commit, only the
 * files that no kept result stands for are scanned. One instance serves one statement, and holds what that uses.
 */
public final class PartialResults implements AutoCloseable {
    private static final long FEWEST_ROWS = 100_000;

    /** From here on the newest files get a result of their own, as they are the ones that are rewritten. */
    private static final long ROWS_TO_SPLIT = 20_000_000;

    private static final int MOST_PIECES = 8;
    private static final int PIECES_LEFT_ALONE = 3;
    private static final long BYTES_PER_COLUMN = 32 << 10;

    private final Engine engine;
    private final Cache cache;
    private final Job job;
    private final String settings;
    private final boolean computes;
    private final List<Cache.Loan> loans = new ArrayList<>();

    /** The plan's own key leaves the driving table out, but for what all its versions must share. */
    private record PartialResultKey(
            PlanKey plan,
            TableFiles table,
            List<Field> schema,
            List<Field> partitionColumns,
            OptionalInt stringLength) {}

    private record Stored(Snapshot part, String storage, long memory, Sources sources, ScratchStore store)
            implements FileSetResult {
        @Override
        public List<DataFile> files() {
            return part.files();
        }

        @Override
        public void discard() {
            store.drop(storage);
        }
    }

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
        DrivingTable table = DrivingTable.of(aggregate.getInput())
                .filter(found -> found.source().snapshot().estimatedRowCount() >= FEWEST_ROWS)
                .orElse(null);
        if (table == null) {
            return Optional.empty();
        }
        return TwoPhaseAggregate.of(aggregate)
                .flatMap(phases -> PlanKey.of(
                                phases.partial(table.over(new RowSource.Known(List.of()))),
                                settings + " " + position(table))
                        .flatMap(key -> new Use(phases, table, key).plan()));
    }

    private static List<Integer> position(DrivingTable table) {
        return table.path().stream().map(DrivingTable.Step::input).toList();
    }

    @Override
    public void close() {
        loans.forEach(Cache.Loan::close);
    }

    private final class Use {
        private final TwoPhaseAggregate phases;
        private final DrivingTable table;
        private final Snapshot snapshot;
        private final PlanKey key;
        private final List<TsqlType> types;
        private final Cache.Loan loan;

        Use(TwoPhaseAggregate phases, DrivingTable table, PlanKey key) {
            this.phases = phases;
            this.table = table;
            this.key = key;
            snapshot = table.source().snapshot();
            types = PlanTypes.columns(phases.partial(phases.whole().getInput()).getRowType());
            loan = cache.borrow(new PartialResultKey(
                    key,
                    snapshot.store(),
                    snapshot.schema(),
                    snapshot.partitionColumns(),
                    table.source().stringLength()));
            loans.add(loan);
        }

        Optional<RelNode> plan() {
            List<DataFile> files = table.source().files();
            if (Cover.rows(files) < FEWEST_ROWS || !isWorthwhile(files)) {
                return Optional.empty();
            }
            Cover<Stored> cover = Cover.of(files, loan.items(Stored.class));
            loan.noteUse(cover.pieces());
            if (!cover.pieces().isEmpty()) {
                job.stats().note(QueryStats.Saving.PARTIAL_RESULTS);
            }
            if (computes) {
                return Optional.of(phases.finished(
                        completed(cover).stream().map(this::leaf).toList()));
            }
            List<RelNode> parts =
                    new ArrayList<>(cover.pieces().stream().map(this::leaf).toList());
            if (!cover.rest().isEmpty()) {
                parts.add(phases.partial(table.over(snapshot.withFiles(cover.rest()))));
            }
            return cover.pieces().isEmpty() ? Optional.empty() : Optional.of(phases.finished(parts));
        }

        /** Storing nearly as many groups as rows would slow a query that is asked only once, so that waits for a second time. */
        private boolean isWorthwhile(List<DataFile> files) {
            List<Verdict> verdicts = loan.items(Verdict.class);
            loan.noteUse(verdicts);
            if (!verdicts.isEmpty()) {
                return verdicts.stream().noneMatch(Verdict::hasTooMany);
            }
            BigDecimal many = BigDecimal.valueOf(Cover.rows(files) / 8);
            boolean isDoubtful = phases.keys().stream()
                    .flatMap(column ->
                            ColumnLineage.of(phases.whole().getInput(), column)
                                    .flatMap(ColumnLineage::magnitude)
                                    .stream())
                    .anyMatch(largest -> largest.compareTo(many) > 0);
            if (isDoubtful && computes) {
                judge(false);
            }
            return !isDoubtful;
        }

        private void judge(boolean hasTooMany) {
            Sources sources = new Sources(key.versions(), List.of(snapshot.withFiles(List.of())));
            loan.add(new Verdict(hasTooMany, key.memory(), sources), Verdict.class::isInstance);
        }

        /** Pieces for all the files. When there are many, the smaller ones go into the new one. */
        private List<Stored> completed(Cover<Stored> cover) {
            List<Stored> pieces = new ArrayList<>(cover.pieces());
            List<DataFile> rest = cover.rest();
            if (rest.size() >= MOST_PIECES && Cover.rows(rest) >= ROWS_TO_SPLIT) {
                int older = rest.size() - rest.size() / MOST_PIECES;
                pieces.add(0, store(rest.subList(0, older), List.of()));
                rest = rest.subList(older, rest.size());
            }
            if (!rest.isEmpty()) {
                List<Stored> absorbed =
                        pieces.subList(pieces.size() < MOST_PIECES ? pieces.size() : PIECES_LEFT_ALONE, pieces.size());
                Stored fresh = store(rest, absorbed);
                absorbed.clear();
                pieces.add(fresh);
            }
            return pieces;
        }

        private Stored store(List<DataFile> files, List<Stored> absorbed) {
            List<RelNode> parts = new ArrayList<>(List.of(phases.partial(table.over(snapshot.withFiles(files)))));
            List<DataFile> all = new ArrayList<>(files);
            for (Stored piece : absorbed) {
                parts.add(leaf(piece));
                all.addAll(piece.files());
            }
            ScratchStore.Filled filled = engine.scratch().createFrom(phases.combined(parts), job);
            Snapshot part = snapshot.withFiles(all);
            long memory = key.memory() + 8L * all.size() + BYTES_PER_COLUMN * types.size() + filled.bytes();
            Stored stored = new Stored(
                    part, filled.table(), memory, new Sources(key.versions(), List.of(part)), engine.scratch());
            Set<DataFile> covered = Cover.setOf(all);
            loan.add(stored, item -> item instanceof Stored old && covered.containsAll(old.files()));
            if (memory > cache.memoryBudget() / MOST_PIECES
                    || filled.rows() > Math.max(FEWEST_ROWS, Cover.rows(all)) / 4) {
                loan.drop(item -> true);
                judge(true);
            }
            return stored;
        }

        private RelNode leaf(Stored piece) {
            String label = "Partial result for " + piece.files().size() + " files of " + snapshot.tableName();
            return new Leaf(
                    table.leaf().getCluster(), new RowSource.Scratch(piece.storage(), types.size()), types, label);
        }
    }
}
