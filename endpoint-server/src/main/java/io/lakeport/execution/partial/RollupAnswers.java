package io.lakeport.execution.partial;

import io.lakeport.execution.cache.Cache;
import io.lakeport.execution.cache.Cover;
import io.lakeport.plan.job.Job;
import io.lakeport.plan.job.QueryStats;
import io.lakeport.plan.node.Plans;
import io.lakeport.plan.node.RowSource;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.error.server.LimitError;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;

/** Answers one statement's aggregates from rollups, and holds those that it uses. */
public final class RollupAnswers implements AutoCloseable {

    private final Rollups rollups;
    private final Cache cache;
    private final Job job;
    private final String settings;
    private final boolean computes;
    private final List<StoredPartials> opened = new ArrayList<>();
    private final List<StarQuery> unanswered = new ArrayList<>();

    RollupAnswers(Rollups rollups, Cache cache, Job job, String settings, boolean computes) {
        this.rollups = rollups;
        this.cache = cache;
        this.job = job;
        this.settings = settings;
        this.computes = computes;
    }

    /**
     * A rollup holds rows of files that the query skips, on which its conditions can fail.
     *
     * @param canStartAgain whether the statement can still be run without rollups after such an error
     */
    public Optional<RelNode> apply(Aggregate aggregate, boolean canStartAgain) {
        StarQuery query = StarQuery.of(aggregate)
                .filter(star -> canStartAgain || !star.skipsFiles())
                .orElse(null);
        if (query == null) {
            return Optional.empty();
        }
        Rollup need = query.need();
        try (Cache.Loan loan = cache.borrow(key(query))) {
            for (Rollups.Built built : loan.items(Rollups.Built.class).stream()
                    .filter(candidate -> candidate.rollup().includes(need))
                    .sorted(Comparator.comparingLong(Rollups.Built::rows))
                    .toList()) {
                Optional<RelNode> answer = answer(built, query, loan);
                if (answer.isPresent()) {
                    loan.noteUse(List.of(built));
                    loan.items(Workload.class).forEach(Workload::noteAnswered);
                    built.uses().add(computes ? 1 : 0);
                    job.stats().note(QueryStats.Saving.ROLLUP);
                    return answer;
                }
            }
        }
        unanswered.add(query);
        return Optional.empty();
    }

    /** The query over the rollup's rows for its version of the table, unless its own scan would be about as quick. */
    private Optional<RelNode> answer(Rollups.Built built, StarQuery query, Cache.Loan rollupsOfTable) {
        RowSource.Delta scan = query.facts().source();
        // The rollup may join tables that the query does not name, of which its caller must learn nothing.
        Job catchingUp = new Job(job.cancellation(), job.login(), new QueryStats());
        StoredPartials stored = rollups.open(built.rollup(), query.wholeTable(), catchingUp, settings)
                .orElse(null);
        if (stored == null) {
            return Optional.empty();
        }
        opened.add(stored);
        Cover<StoredPartials.Part> cover = stored.cover(scan.snapshot().files());
        if (Rollups.rows(cover.pieces()) + Cover.rows(cover.rest()) > Cover.rows(scan.files()) / 2) {
            return Optional.empty();
        }
        Optional<DenormalizedRollup> copy =
                DenormalizedRollup.find(stored, scan.snapshot().files());
        if (copy.isPresent()) {
            return Optional.of(query.answeredWithoutJoins(
                    built.rollup(), copy.get().rows(query.facts().leaf().getCluster())));
        }
        List<StoredPartials.Part> parts = computes ? completed(stored, cover) : cover.pieces();
        if (parts.isEmpty() || parts.stream().anyMatch(rollups::isTooLarge)) {
            rollupsOfTable.drop(built::equals);
            stored.loan().drop(part -> true);
        } else if (computes) {
            rollups.denormalizeSoon(built, query.wholeTable());
        }
        catchingUp.stats().scans().stream()
                .filter(read -> read.table().equals(scan.snapshot().tableName()))
                .forEach(job.stats()::note);
        return parts.isEmpty()
                ? Optional.empty()
                : Optional.of(query.answeredFrom(
                        built.rollup(), Plans.unionAll(stored.plans(new Cover<>(parts, List.of()), "Rollup"))));
    }

    /** Empty if the rollup cannot be brought up to date, as when a measure fails on a new row. */
    private List<StoredPartials.Part> completed(StoredPartials stored, Cover<StoredPartials.Part> cover) {
        try {
            return stored.completed(cover);
        } catch (SqlException e) {
            job.cancellation().throwIfCancelled();
            if (e.is(LimitError.QUEUE_FULL)) {
                throw e;
            }
            return List.of();
        }
    }

    /** Tells the server of the aggregates that no rollup answered, once they have been run on this server. */
    public void noteScans() {
        for (StarQuery query : unanswered) {
            String table = query.facts().source().snapshot().tableName();
            long scanned = job.stats().scans().stream()
                    .filter(scan -> scan.table().equals(table))
                    .mapToLong(QueryStats.Scan::rows)
                    .sum();
            rollups.learn(key(query), query, scanned / unanswered.size());
        }
    }

    private Rollups.Key key(StarQuery query) {
        return Rollups.Key.of(query.facts().leaf(), settings);
    }

    @Override
    public void close() {
        opened.forEach(StoredPartials::close);
    }
}
