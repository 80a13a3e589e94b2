package io.lakeport.execution;

import io.lakeport.delta.Snapshot;
import io.lakeport.delta.action.DataFile;
import io.lakeport.delta.action.FileStatistics.Measure;
import io.lakeport.delta.skipping.ExactStatistics;
import io.lakeport.delta.type.Field;
import io.lakeport.execution.cache.Cover;
import io.lakeport.execution.duckdb.scan.LakehouseErrors;
import io.lakeport.plan.AggregateKind;
import io.lakeport.plan.PlanTypes;
import io.lakeport.plan.node.AggregateOperator;
import io.lakeport.plan.node.Leaf;
import io.lakeport.plan.node.Plans;
import io.lakeport.plan.node.RowSource;
import io.lakeport.plan.node.TwoPhaseAggregate;
import io.lakeport.plan.rewrite.ColumnLineage;
import io.lakeport.storage.Demand;
import io.lakeport.storage.LakehouseException;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.Value;
import java.nio.charset.StandardCharsets;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Answers an aggregate from the log, if it filters and groups by nothing but partition columns, and the log has every
 * count and extreme as the files' footers have them. The table gives way to one row for each partition, with its measures as more columns.
 */
final class LogAnswers {
    private static final int MOST_PARTITIONS = 50_000;

    /** Of more files than this, a mere count of rows is taken from the log unchecked, as no known writer miscounts. */
    private static final int MOST_COUNTS_CHECKED = 1000;

    private final Aggregate aggregate;
    private final List<RelNode> steps;
    private final Leaf leaf;
    private final RowSource.Delta source;
    private final Snapshot table;

    /** One aggregate that the log has to supply, over a column or over whole rows. */
    private record Measured(AggregateKind kind, @Nullable Field column, TsqlType type) {
        boolean counts() {
            return kind == AggregateKind.COUNT_ROWS || kind == AggregateKind.COUNT;
        }
    }

    private LogAnswers(Aggregate aggregate, List<RelNode> steps, Leaf leaf, RowSource.Delta source) {
        this.aggregate = aggregate;
        this.steps = steps;
        this.leaf = leaf;
        this.source = source;
        table = source.snapshot();
    }

    static Optional<RelNode> answer(Aggregate aggregate, Demand demand) {
        List<RelNode> steps = new ArrayList<>();
        RelNode node = aggregate.getInput();
        for (; node instanceof Project || node instanceof Filter; node = node.getInput(0)) {
            steps.add(0, node);
        }
        return node instanceof Leaf leaf
                        && leaf.source() instanceof RowSource.Delta delta
                        && delta.snapshot().rowCount().isPresent()
                ? new LogAnswers(aggregate, steps, leaf, delta).plan(demand)
                : Optional.empty();
    }

    private Optional<RelNode> plan(Demand demand) {
        ImmutableBitSet known = knownColumns().orElse(null);
        if (known == null) {
            return Optional.empty();
        }
        TwoPhaseAggregate phases = TwoPhaseAggregate.of(aggregate, call -> !isDecidedBy(known, call))
                .orElse(null);
        if (phases == null || !known.contains(ImmutableBitSet.of(phases.keys()))) {
            return Optional.empty();
        }
        List<Measured> measures = phases.partials().stream()
                .flatMap(call -> measure(call).stream())
                .toList();
        if (measures.size() < phases.partials().size()) {
            return Optional.empty();
        }
        List<DataFile> files = source.files();
        if (!hasTrueRowCounts(files, measures, demand)) {
            return Optional.empty();
        }
        return rows(measures, files).map(rows -> {
            List<TsqlType> types = new ArrayList<>(PlanTypes.columns(leaf.getRowType()));
            measures.forEach(measured -> types.add(measured.type()));
            RelNode partitions = new Leaf(
                    leaf.getCluster(),
                    new RowSource.Known(rows),
                    types,
                    "Answer from the log of " + table.tableName() + ", version " + table.version());
            return phases.finishedInPlace(Plans.replay(steps, partitions, measures.size()));
        });
    }

    private static boolean isDecidedBy(ImmutableBitSet known, AggregateCall call) {
        return AggregateOperator.of(call).ignoresRepeats() && known.contains(ImmutableBitSet.of(call.getArgList()));
    }

    /** The aggregate's input columns that partition values decide. Empty if a condition needs any other. */
    private Optional<ImmutableBitSet> knownColumns() {
        ImmutableBitSet known = ImmutableBitSet.of(
                table.partitionColumns().stream().map(table.schema()::indexOf).toList());
        for (RelNode step : steps) {
            ImmutableBitSet below = known;
            Predicate<RexNode> isKnown = value -> RexUtil.isDeterministic(value)
                    && !Plans.hasSubQuery(value)
                    && below.contains(RelOptUtil.InputFinder.bits(value));
            if (step instanceof Project project) {
                known = ImmutableBitSet.of(IntStream.range(0, Plans.width(project))
                        .filter(i -> isKnown.test(project.getProjects().get(i)))
                        .toArray());
            } else if (!isKnown.test(((Filter) step).getCondition())) {
                return Optional.empty();
            }
        }
        return Optional.of(known);
    }

    private Optional<Measured> measure(AggregateCall call) {
        AggregateKind kind = AggregateOperator.of(call).kind();
        TsqlType type = PlanTypes.tsql(call.getType());
        if (kind == AggregateKind.COUNT_ROWS) {
            return Optional.of(new Measured(kind, null, type));
        } else if (kind != AggregateKind.COUNT && kind != AggregateKind.MIN && kind != AggregateKind.MAX) {
            return Optional.empty();
        }
        return ColumnLineage.of(aggregate.getInput(), call.getArgList().get(0))
                .map(ColumnLineage::field)
                .filter(field -> !table.partitionColumns().contains(field))
                .map(field -> new Measured(kind, field, type));
    }

    private boolean hasTrueRowCounts(List<DataFile> files, List<Measured> measures, Demand demand) {
        if (files.stream().anyMatch(file -> file.deletionVector() != null)) {
            // Some writers mark rows that the file does not have, so a vector's size is not what it deletes.
            return false;
        } else if (files.size() > MOST_COUNTS_CHECKED
                && measures.stream().allMatch(measured -> measured.column() == null)) {
            return true;
        }
        try {
            table.store().prepare(files, demand);
        } catch (LakehouseException failure) {
            throw LakehouseErrors.translate(failure.inTable(table.tableName()));
        }
        return files.stream().allMatch(file -> table.store().footer(file).confirmsRowCount());
    }

    private Optional<List<List<Value>>> rows(List<Measured> measures, List<DataFile> all) {
        Map<Map<String, String>, List<DataFile>> partitions = new LinkedHashMap<>();
        all.stream()
                .filter(file -> Cover.rows(file) != 0)
                .forEach(file -> partitions
                        .computeIfAbsent(file.partitionValues(), absent -> new ArrayList<>())
                        .add(file));
        if (partitions.size() > MOST_PARTITIONS) {
            return Optional.empty();
        }
        List<Value> nulls = PlanTypes.columns(leaf.getRowType()).stream()
                .map(type -> new Value(type, null))
                .toList();
        List<List<Value>> rows = new ArrayList<>();
        for (List<DataFile> files : partitions.values()) {
            List<Value> row = new ArrayList<>(nulls);
            for (Field column : table.partitionColumns()) {
                int position = table.schema().indexOf(column);
                Optional<Value> value =
                        partitionValue(files.get(0), column, nulls.get(position).type());
                if (value.isEmpty()) {
                    return Optional.empty();
                }
                row.set(position, value.get());
            }
            for (Measured measured : measures) {
                Optional<Value> value = measured.counts() ? count(measured, files) : extreme(measured, files);
                if (value.isEmpty()) {
                    return Optional.empty();
                }
                row.add(value.get());
            }
            rows.add(row);
        }
        return Optional.of(rows);
    }

    private static Optional<Value> partitionValue(DataFile file, Field column, TsqlType type) {
        try {
            return Optional.of(new Value(type, file.partitionValue(column))).filter(LogAnswers::isPlain);
        } catch (LakehouseException unfit) {
            // A scan reports it, if the query needs that column.
            return Optional.empty();
        }
    }

    /** Whether the value is one that a scan would have no error for. */
    private static boolean isPlain(Value value) {
        Object content = value.content();
        if (content instanceof TemporalAccessor time) {
            return time.get(ChronoField.YEAR) >= 1
                    && time.get(ChronoField.YEAR) <= 9999
                    && (!time.isSupported(ChronoField.NANO_OF_SECOND)
                            || time.get(ChronoField.NANO_OF_SECOND) % 1000 == 0);
        } else if (content instanceof String text) {
            return value.type().isMax()
                    || text.getBytes(StandardCharsets.UTF_8).length
                            <= value.type().length();
        }
        return !(content instanceof byte[] || content instanceof Double);
    }

    private Optional<Value> count(Measured measured, List<DataFile> files) {
        long total = 0;
        for (DataFile file : files) {
            OptionalLong count = measured.column() == null
                    ? file.rowCount()
                    : new ExactStatistics(file, table.store().footer(file), measured.column()).count();
            if (count.isEmpty() || count.getAsLong() < 0) {
                return Optional.empty();
            }
            total += count.getAsLong();
        }
        return Optional.of(new Value(TsqlType.BIGINT, total));
    }

    @SuppressWarnings("unchecked") // The values of one column have one class.
    private Optional<Value> extreme(Measured measured, List<DataFile> files) {
        boolean isMin = measured.kind() == AggregateKind.MIN;
        Comparable<Object> best = null;
        for (DataFile file : files) {
            ExactStatistics statistics =
                    new ExactStatistics(file, table.store().footer(file), Objects.requireNonNull(measured.column()));
            Object value = statistics.extreme(isMin ? Measure.MIN : Measure.MAX).orElse(null);
            if (statistics.count().orElse(1) == 0) {
                continue;
            }
            if (value == null) {
                return Optional.empty();
            } else if (best == null || best.compareTo(value) > 0 == isMin) {
                best = (Comparable<Object>) value;
            }
        }
        return Optional.of(new Value(measured.type(), best));
    }
}
