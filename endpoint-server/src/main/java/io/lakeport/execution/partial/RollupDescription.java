package io.lakeport.execution.partial;

import io.lakeport.catalog.activity.RollupInfo;
import io.lakeport.delta.Snapshot;
import io.lakeport.plan.AggregateKind;
import io.lakeport.plan.node.RowSource;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.util.ImmutableBitSet;

/** Puts a rollup into words. It names columns, and shows no constant of anyone's query. */
final class RollupDescription {
    private RollupDescription() {}

    static RollupInfo of(Rollups.Built built) {
        Snapshot table = ((RowSource.Delta) built.table().source()).snapshot();
        Grain grain = built.rollup().grain();
        List<String> keys = new ArrayList<>(names(table, grain.columns()));
        grain.dimensions()
                .forEach((dimension, attributes) -> keys.add(dimension.table().tableName() + " ("
                        + String.join(", ", names(dimension.table(), attributes)) + ")"));
        String measures = built.rollup().measures().stream()
                .map(measure -> describe(measure, table))
                .collect(Collectors.joining(", "));
        return new RollupInfo(
                table.tableName(),
                String.join(", ", keys),
                measures,
                built.rows(),
                built.bytes(),
                built.uses().sum());
    }

    private static String describe(Measure measure, Snapshot table) {
        String columns = String.join(", ", names(table, RelOptUtil.InputFinder.bits(measure.arguments(), null)));
        return measure.kind() == AggregateKind.COUNT_ROWS
                ? "COUNT(*)"
                : measure.kind() + (measure.isComputed() ? "(an expression of " : "(") + columns + ")";
    }

    private static List<String> names(Snapshot table, ImmutableBitSet columns) {
        return columns.asList().stream()
                .map(column -> table.schema().get(column).name())
                .toList();
    }
}
