package io.lakeport.bind.scratch;

import io.lakeport.bind.scope.Aggregation;
import io.lakeport.bind.scope.BindContext;
import io.lakeport.bind.scope.GroupingSets;
import io.lakeport.bind.scope.Relation;
import io.lakeport.bind.scope.ScratchTable;
import io.lakeport.plan.AggregateKind;
import io.lakeport.plan.Comparator;
import io.lakeport.plan.Expr;
import io.lakeport.plan.node.Plans;
import io.lakeport.plan.operators.Comparisons;
import io.lakeport.plan.operators.Keys;
import io.lakeport.tsql.error.ScratchError;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.syntax.tree.Condition;
import io.lakeport.tsql.syntax.tree.TableDefinition;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.Value;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** Binds the queries that keep the unique keys of a scratch table. */
public record ScratchKeys(BindContext context, ScratchTable table) {
    /** A query that fails if two of the table's rows have the same key; none, if it has no keys. */
    public Optional<RelNode> check() {
        List<RelNode> checks = table.uniqueKeys().stream().map(this::duplicates).toList();
        return checks.isEmpty() ? Optional.empty() : Optional.of(Plans.unionAll(checks));
    }

    /**
     * The rows of an {@code INSERT} that {@code IGNORE_DUP_KEY} lets through: the first with each key that is not there yet.
     *
     * @param insert whose last column numbers its rows from 0
     */
    public RelNode withoutDuplicates(RowChange insert) {
        RelNode rows = insert.rows();
        int width = Plans.width(rows);
        Expr number = Plans.columns(rows).get(width - 1);
        for (TableDefinition.Key key : table.uniqueKeys()) {
            if (key.ignoresDuplicates()) {
                Relation stored = table.scan(context.plans(), false);
                RelNode all = Plans.unionAll(List.of(
                        Plans.project(
                                stored.plan(),
                                followedBy(keys(key, stored::column), Expr.constant(TsqlType.BIGINT, -1L))),
                        Plans.project(rows, followedBy(keys(key, insert::value), number))));
                int size = key.parts().size();
                RelNode first = Plans.aggregate(
                        all,
                        size,
                        List.of(ImmutableBitSet.range(size)),
                        List.of(Plans.accumulate(AggregateKind.MIN, TsqlType.BIGINT, List.of(size))));
                Expr isFirst = new Comparisons(context.casts())
                        .compare(Comparator.EQUAL, number, Expr.column(width + size, TsqlType.BIGINT, false));
                rows = Plans.project(Plans.join(rows, first, isFirst, JoinRelType.INNER), Plans.columns(rows));
            }
        }
        return Plans.project(
                Plans.sort(rows, List.of(new RelFieldCollation(width - 1)), 0, OptionalLong.empty()),
                Plans.columns(rows).subList(0, width - 1));
    }

    /**
     * Objects that are equal for two rows exactly if those share a key; empty if only the engine can tell. A key with a new
     * identity value needs none.
     */
    public Optional<List<Object>> of(List<Value> row) {
        List<Object> all = new ArrayList<>();
        for (TableDefinition.Key key : table.uniqueKeys()) {
            if (table.counter().isUnique()
                    && key.columns().stream().anyMatch(name -> table.position(name) == table.identity())) {
                continue;
            }
            List<@Nullable Object> parts = new ArrayList<>(List.of(all.size()));
            for (Expr part : keys(key, column -> Expr.constant(row.get(column)))) {
                Value value = part.value().orElse(null);
                // Java tells 0.0 from -0.0, and the halves of surrogate pairs from each other.
                if (value == null
                        || key.filter() != null
                        || value.content() instanceof Double
                        || (value.content() instanceof String text
                                && text.chars().anyMatch(unit -> Character.isSurrogate((char) unit)))) {
                    return Optional.empty();
                }
                parts.add(value.content() instanceof BigDecimal number ? number.stripTrailingZeros() : value.content());
            }
            all.add(parts);
        }
        return Optional.of(all);
    }

    private RelNode duplicates(TableDefinition.Key key) {
        Relation rows = table.scan(context.plans(), false);
        Condition filter = key.filter();
        RelNode covered = filter == null
                ? rows.plan()
                : Plans.filter(
                        rows.plan(),
                        context.expressions(new ScratchRows(context).over(table.name(), rows))
                                .bind(filter));
        Aggregation aggregation = new Aggregation(context::nextId, GroupingSets.of(keys(key, rows::column)));
        Expr count = aggregation.add(TsqlType.BIGINT, AggregateKind.COUNT_ROWS, List.of());
        RelNode repeated =
                Plans.filter(aggregation.build(covered), Expr.sql(TsqlType.BIT, "{0} > 1", aggregation.rewrite(count)));
        SqlException error = key.kind() == TableDefinition.Key.Kind.UNIQUE_INDEX
                ? ScratchError.DUPLICATE_IN_INDEX.with(table.name())
                : ScratchError.DUPLICATE_KEY.with(key.kind().name().replace('_', ' '), table.name());
        return Plans.project(repeated, List.of(Expr.failure(TsqlType.INT, error)));
    }

    private List<Expr> keys(TableDefinition.Key key, IntFunction<Expr> column) {
        return key.columns().stream()
                .map(name -> Keys.equality(column.apply(table.position(name))))
                .toList();
    }

    private static List<Expr> followedBy(List<Expr> values, Expr last) {
        return Stream.concat(values.stream(), Stream.of(last)).toList();
    }
}
