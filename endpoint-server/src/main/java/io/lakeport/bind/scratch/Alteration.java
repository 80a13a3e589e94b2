package io.lakeport.bind.scratch;

import io.lakeport.bind.scope.Relation;
import io.lakeport.bind.scope.ScratchTable;
import io.lakeport.plan.Expr;
import io.lakeport.plan.node.Plans;
import io.lakeport.tsql.error.ScratchError;
import io.lakeport.tsql.error.server.AccessError;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.Modification;
import io.lakeport.tsql.syntax.tree.Modification.Dropped;
import io.lakeport.tsql.syntax.tree.TableDefinition;
import io.lakeport.tsql.types.TsqlType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Works out what {@code ALTER TABLE} makes of a temporary table. */
public record Alteration(ScratchTable table, Modification.AlterTable statement) {
    /** The table afterwards, with the storage that it had. */
    public ScratchTable result(ScratchRows rows) {
        TableDefinition definition = table.definition().mutableCopy();
        statement.dropped().forEach(dropped -> drop(dropped, definition));
        add(statement.added(), definition);
        TableDefinition.Column altered = statement.altered();
        List<Column> known = new ArrayList<>(table.columns());
        if (altered != null) {
            int position = position(altered.name(), definition);
            TableDefinition.Column old = definition.columns().get(position);
            if (old.computed() != null) {
                throw ScratchError.COMPUTED_COLUMN.with(old.name());
            }
            definition
                    .columns()
                    .set(
                            position,
                            new TableDefinition.Column(
                                    old.name(),
                                    altered.type(),
                                    altered.collation(),
                                    altered.nullable() && old.identity() == null,
                                    old.identity(),
                                    null));
            known.remove(position);
        }
        TableDefinition settled = definition.settled();
        ScratchTable result = new ScratchTable(table.origin(), rows.columns(table.name(), settled, known), settled);
        return new ScratchTable(
                table.origin(),
                table.storage(),
                result.columns(),
                settled,
                table.identity() < 0 ? result.counter() : table.counter());
    }

    /** Whether the rows must be stored or checked anew. Otherwise only the keys are. */
    public boolean rewrites(ScratchTable result) {
        return !result.columns().equals(table.columns())
                || !statement.added().checks().isEmpty();
    }

    /** The old rows, for the new table. A new column that allows NULL gets its default only {@code WITH VALUES}. */
    public ScratchChanges.NewRows rows(ScratchTable result, Plans plans) {
        Relation old = table.scan(plans, false);
        Map<Integer, Expr> values = new HashMap<>();
        int kept = result.columns().size() - statement.added().columns().size();
        for (int i = 0; i < result.columns().size(); i++) {
            TableDefinition.Column column = result.definition().columns().get(i);
            if (column.computed() != null
                    || (i >= kept && column.nullable() && !statement.filled().contains(column.name()))) {
                values.put(i, Expr.constant(TsqlType.NULL, null));
            } else if (i < kept) {
                values.put(i, old.column(table.position(column.name())));
            } else if (!column.nullable()
                    && column.identity() == null
                    && result.definition().defaultOf(column.name()).isEmpty()) {
                values.put(
                        i,
                        Expr.failure(
                                result.columns().get(i).type(),
                                ScratchError.NEEDS_DEFAULT.with(column.name(), table.name())));
            }
        }
        return new ScratchChanges.NewRows(old.plan(), values);
    }

    private void add(TableDefinition added, TableDefinition definition) {
        for (TableDefinition.Key key : added.keys()) {
            if (!key.name().isEmpty()
                    && definition.keys().stream().anyMatch(other -> other.name().equalsIgnoreCase(key.name()))) {
                throw ScratchError.INDEX_EXISTS.with(key.name(), table.name());
            }
            definition.keys().add(key);
        }
        for (TableDefinition.Default given : added.defaults()) {
            if (definition.defaultOf(given.column()).isPresent()) {
                throw ScratchError.SECOND_DEFAULT.with(given.column());
            }
            definition.defaults().add(given);
        }
        definition.columns().addAll(added.columns());
        definition.checks().addAll(added.checks());
    }

    private void drop(Dropped dropped, TableDefinition definition) {
        String name = dropped.name();
        boolean isIndex = dropped.kind() == Dropped.Kind.INDEX;
        if (dropped.kind() == Dropped.Kind.COLUMN) {
            if (!dropped.ifExists()
                    || definition.columns().stream()
                            .anyMatch(column -> column.name().equalsIgnoreCase(name))) {
                dropColumn(name, definition);
            }
            return;
        }
        boolean existed = definition
                        .keys()
                        .removeIf(key -> key.name().equalsIgnoreCase(name)
                                && isIndex
                                        == (key.kind() == TableDefinition.Key.Kind.INDEX
                                                || key.kind() == TableDefinition.Key.Kind.UNIQUE_INDEX))
                || (!isIndex
                        && definition.checks().removeIf(check -> check.name().equalsIgnoreCase(name)))
                || (!isIndex
                        && definition.defaults().removeIf(given -> given.name().equalsIgnoreCase(name)));
        if (!existed && !dropped.ifExists()) {
            throw isIndex
                    ? AccessError.CANNOT_CHANGE.with("drop", "index", table.name() + "." + name)
                    : ScratchError.NOT_A_CONSTRAINT.with(name);
        }
    }

    private void dropColumn(String name, TableDefinition definition) {
        definition.columns().remove(position(name, definition));
        definition.defaults().removeIf(given -> given.column().equalsIgnoreCase(name));
        Stream<String> used = Stream.concat(
                definition.findAll(TableDefinition.KeyColumn.class).stream().map(TableDefinition.KeyColumn::name),
                definition.findAll(Expression.ColumnReference.class).stream()
                        .map(column -> column.name().last()));
        if (used.anyMatch(name::equalsIgnoreCase)) {
            throw ScratchError.COLUMN_IN_USE.with(name);
        } else if (definition.columns().stream().allMatch(column -> column.computed() != null)) {
            throw ScratchError.ONLY_COLUMN.with(name, table.name());
        }
    }

    private int position(String name, TableDefinition definition) {
        return IntStream.range(0, definition.columns().size())
                .filter(i -> definition.columns().get(i).name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> ScratchError.NO_SUCH_COLUMN.with(name, table.name()));
    }
}
