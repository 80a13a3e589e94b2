package io.lakeport.execution.partial;

import io.lakeport.plan.AggregateKind;
import io.lakeport.plan.Expr;
import io.lakeport.plan.PlanTypes;
import io.lakeport.plan.node.Leaf;
import io.lakeport.plan.node.Plans;
import io.lakeport.tsql.error.ServerError;
import io.lakeport.tsql.types.TsqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * The definition of a rollup: a small table that stands in for a fact table in every aggregate of its grain or a
 * coarser one, whatever that filters and joins.
 */
record Rollup(Grain grain, List<Measure> measures) {

    /** It always counts its rows. */
    Rollup {
        measures = Stream.concat(Stream.of(Measure.ROWS), measures.stream())
                .distinct()
                .toList();
    }

    Rollup and(Rollup other) {
        return new Rollup(
                grain.and(other.grain),
                Stream.concat(measures.stream(), other.measures.stream()).toList());
    }

    boolean includes(Rollup other) {
        return measures.containsAll(other.measures) && grain.includes(other.grain);
    }

    /** A rollup with a computed measure may fail to build, so no other gives way to it. */
    boolean replaces(Rollup other) {
        return includes(other) && computedMeasures().equals(other.computedMeasures());
    }

    Set<Measure> computedMeasures() {
        return measures.stream().filter(Measure::isComputed).collect(Collectors.toSet());
    }

    /** The aggregate that gives its rows: the columns and classes of the grain, a foreign key for each, and the measures. */
    Aggregate over(Leaf facts) {
        List<Expr> own = Plans.columns(facts);
        List<Expr> columns =
                new ArrayList<>(grain.columns().asList().stream().map(own::get).toList());
        RelNode rows = facts;
        for (Map.Entry<Dimension, ImmutableBitSet> dimension :
                grain.dimensions().entrySet()) {
            rows = dimension.getKey().withClasses(rows, dimension.getValue());
            columns.add(Expr.column(Plans.width(rows) - 1, TsqlType.INT, true));
        }
        int keys = columns.size();
        List<AggregateCall> calls = new ArrayList<>();
        for (int foreignKey : grain.foreignKeys()) {
            calls.add(Plans.accumulate(AggregateKind.MIN, own.get(foreignKey).type(), List.of(columns.size())));
            columns.add(own.get(foreignKey));
        }
        for (Measure measure : measures) {
            int first = columns.size();
            measure.arguments().forEach(argument -> columns.add(Expr.of(argument)));
            calls.add(Plans.accumulate(
                    measure.kind(),
                    measure.type(),
                    IntStream.range(first, columns.size()).boxed().toList()));
        }
        return (Aggregate)
                Plans.aggregate(Plans.project(rows, columns), keys, List.of(ImmutableBitSet.range(keys)), calls);
    }

    /**
     * Its rows in the form of the fact table's, followed by some of its measures, and by any further columns.
     *
     * @param stored rows of {@link #over}
     */
    RelNode asFacts(RelNode stored, Leaf facts, List<Measure> wanted) {
        List<Expr> kept = Plans.columns(stored);
        int firstForeignKey = grain.columns().cardinality() + grain.dimensions().size();
        int firstMeasure = width() - measures.size();

        List<Expr> columns = new ArrayList<>();
        for (TsqlType type : PlanTypes.columns(facts.getRowType())) {
            int key = grain.columns().indexOf(columns.size());
            int foreignKey = grain.foreignKeys().indexOf(columns.size());
            columns.add(
                    key >= 0 ? kept.get(key) : foreignKey >= 0 ? kept.get(firstForeignKey + foreignKey) : absent(type));
        }
        wanted.forEach(measure -> columns.add(kept.get(firstMeasure + measures.indexOf(measure))));
        columns.addAll(kept.subList(width(), kept.size()));
        // Without keys there is a row even for files that have none.
        return Plans.project(
                firstForeignKey > 0
                        ? stored
                        : Plans.filter(stored, Expr.sql(TsqlType.BIT, "{0} > 0", kept.get(firstMeasure))),
                columns);
    }

    /** The number of columns of {@link #over}. */
    int width() {
        return grain.columns().cardinality()
                + grain.dimensions().size()
                + grain.foreignKeys().cardinality()
                + measures.size();
    }

    /** Its rows, each followed by {@link Dimension#withAttributes} of each dimension. */
    RelNode denormalized(RelNode stored, Leaf facts) {
        // The joins need the form of the fact table, behind which the stored columns ride along.
        RelNode rows = asFacts(Plans.extend(stored, Plans.columns(stored)), facts, List.of());
        for (Map.Entry<Dimension, ImmutableBitSet> dimension :
                grain.dimensions().entrySet()) {
            rows = dimension.getKey().withAttributes(rows, dimension.getValue());
        }
        return Plans.project(rows, Plans.columns(rows).subList(Plans.width(facts), Plans.width(rows)));
    }

    /** No query that a rollup includes reads a column that it lacks. If one did, it must not get a value. */
    static Expr absent(TsqlType type) {
        return Expr.failure(type, ServerError.INTERNAL.with("in a rollup"));
    }
}
