package io.lakeport.execution.partial;

import io.lakeport.plan.AggregateKind;
import io.lakeport.plan.node.Leaf;
import io.lakeport.plan.node.Plans;
import io.lakeport.plan.node.RowSource;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.types.TsqlType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.util.ImmutableBitSet;

/** Chooses a few rollups that answer a workload, and the queries that are likely to follow it. */
final class RollupAdvisor {
    /** A rollup has at most one row for this many of its table's. */
    private static final int LEAST_REDUCTION = 20;

    private static final long MOST_ROWS = 2_000_000;

    /** Up to this size a rollup takes in slicers, since a miss costs a whole scan. */
    private static final double WIDEST_ROWS = 200_000;

    /** Up to this size two rollups are made one. DuckDB joins so few rows in about a millisecond. */
    private static final double MERGED_ROWS = 20_000;

    private static final int MOST_ROLLUPS = 8;
    private static final int MOST_MEASURES = 32;
    private static final long SAMPLE_ROWS = 200_000;

    private final Leaf table;
    private final ToLongFunction<RelNode> count;
    private final long mostRows;

    private final Map<Object, Long> cardinalities = new HashMap<>();
    private int scans;

    /** @param count runs a plan that gives one number */
    RollupAdvisor(Leaf table, ToLongFunction<RelNode> count) {
        this.table = table;
        this.count = count;
        mostRows = Math.min(
                MOST_ROWS, ((RowSource.Delta) table.source()).snapshot().estimatedRowCount() / LEAST_REDUCTION);
    }

    /** The size past which a rollup is not worth keeping. */
    long mostRows() {
        return mostRows;
    }

    List<Rollup> advise(List<Workload.Asked> workload) {
        List<Grain> slicers = slicersByUse(workload);
        List<Rollup> chosen = new ArrayList<>();
        for (Rollup need : recurring(workload)) {
            if (chosen.stream().noneMatch(rollup -> rollup.replaces(need)) && rows(need.grain()) <= mostRows) {
                add(chosen, new Rollup(widened(need.grain(), slicers), need.measures()));
            }
        }
        return chosen;
    }

    /** How often it has scanned a column of the whole table. */
    int scans() {
        return scans;
    }

    /** Plain needs first. A computed measure often has a variable's value in it, so it must have been asked twice. */
    private static List<Rollup> recurring(List<Workload.Asked> workload) {
        List<Rollup> needs = workload.stream().map(Workload.Asked::need).toList();
        Map<Set<Measure>, Long> uses =
                needs.stream().collect(Collectors.groupingBy(Rollup::computedMeasures, Collectors.counting()));
        return needs.stream()
                .filter(need -> need.computedMeasures().isEmpty() || uses.getOrDefault(need.computedMeasures(), 0L) > 1)
                .sorted(Comparator.comparing(need -> need.computedMeasures().size()))
                .toList();
    }

    private static List<Grain> slicersByUse(List<Workload.Asked> workload) {
        Map<Grain, Integer> uses = new LinkedHashMap<>();
        workload.forEach(asked -> asked.slicers().items().forEach(item -> uses.merge(item, 1, Integer::sum)));
        return uses.entrySet().stream()
                .sorted(Map.Entry.<Grain, Integer>comparingByValue().reversed())
                .map(Map.Entry::getKey)
                .toList();
    }

    /** The next click may put any of the report's slicers on this visual. */
    private Grain widened(Grain grain, List<Grain> slicers) {
        Grain wider = grain;
        for (Grain slicer : slicers) {
            if (fits(wider.and(slicer), Math.max(WIDEST_ROWS, rows(grain)))) {
                wider = wider.and(slicer);
            }
        }
        return wider;
    }

    /** Computed measures stay apart, so that one that fails on some row costs no other query its rollup. */
    private void add(List<Rollup> chosen, Rollup wanted) {
        for (int i = 0; i < chosen.size(); i++) {
            Rollup rollup = chosen.get(i);
            Rollup both = rollup.and(wanted);
            if (rollup.computedMeasures().equals(wanted.computedMeasures())
                    && both.measures().size() <= MOST_MEASURES
                    && fits(
                            both.grain(),
                            Math.max(MERGED_ROWS, Math.min(rows(rollup.grain()), rows(wanted.grain()))))) {
                chosen.set(i, both);
                return;
            }
        }
        if (chosen.size() < MOST_ROLLUPS) {
            chosen.add(wanted);
        }
    }

    private boolean fits(Grain grain, double limit) {
        return rows(grain) <= Math.min(limit, (double) mostRows);
    }

    /** An estimate from above, as if every combination occurred. */
    private double rows(Grain grain) {
        double rows = 1;
        for (int column : grain.columns()) {
            rows *= cardinalities.computeIfAbsent(column, unknown -> distinctValues(column));
        }
        for (Map.Entry<Dimension, ImmutableBitSet> join : grain.dimensions().entrySet()) {
            rows *= cardinalities.computeIfAbsent(
                    List.of(join.getKey(), join.getValue()),
                    unknown -> groups(join.getKey().classes(table.getCluster(), join.getValue()), 1));
        }
        return rows;
    }

    /** A sample spares the count of a column that is nearly unique. */
    private long distinctValues(int column) {
        RowSource.Delta all = (RowSource.Delta) table.source();
        Leaf firstFile = table.withSource(new RowSource.Delta(
                all.snapshot(),
                all.stringLength(),
                all.files().stream().limit(1).toList()));
        RelNode sample = Plans.sort(firstFile, List.of(), 0, OptionalLong.of(SAMPLE_ROWS));
        if (groups(sample, column) > Math.min(mostRows, SAMPLE_ROWS / 2)) {
            return Long.MAX_VALUE;
        }
        scans++;
        return groups(table, column);
    }

    private long groups(RelNode rows, int column) {
        RelNode values = Plans.aggregate(
                Plans.project(rows, List.of(Plans.columns(rows).get(column))),
                1,
                List.of(ImmutableBitSet.of(0)),
                List.of());
        AggregateCall all = Plans.accumulate(AggregateKind.COUNT_ROWS, TsqlType.BIGINT, List.of());
        try {
            return Math.max(
                    1, count.applyAsLong(Plans.aggregate(values, 0, List.of(ImmutableBitSet.of()), List.of(all))));
        } catch (SqlException unreadable) {
            // Queries that skip the odd file or value go on scanning.
            return Long.MAX_VALUE;
        }
    }
}
