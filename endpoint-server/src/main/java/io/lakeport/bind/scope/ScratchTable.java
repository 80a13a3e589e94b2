package io.lakeport.bind.scope;

import io.lakeport.plan.node.Plans;
import io.lakeport.plan.node.RowSource;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.syntax.tree.TableDefinition;
import io.lakeport.tsql.types.TsqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A {@code #temp} table or a table variable, as it stands.
 *
 * @param storage the engine's name for its rows
 * @param uniqueIndexes the columns of each
 * @param nextIdentity the next value of its identity column, if it has one
 */
public record ScratchTable(
        String name,
        String storage,
        List<Column> columns,
        TableDefinition definition,
        List<List<String>> uniqueIndexes,
        long nextIdentity) {
    /** The name under which a change finds the id of each row of its target. */
    public static final String ROW_ID = "%%row id%%";

    public ScratchTable storedAs(String other) {
        return new ScratchTable(name, other, columns, definition, uniqueIndexes, nextIdentity);
    }

    public ScratchTable indexed(List<String> unique) {
        return new ScratchTable(
                name,
                storage,
                columns,
                definition,
                Stream.concat(uniqueIndexes.stream(), Stream.of(unique)).toList(),
                nextIdentity);
    }

    public ScratchTable countingFrom(long next) {
        return new ScratchTable(name, storage, columns, definition, uniqueIndexes, next);
    }

    public List<TsqlType> types() {
        return columns.stream().map(Column::type).toList();
    }

    public Optional<TableDefinition.Identity> identity() {
        return definition.columns().stream()
                .map(TableDefinition.Column::identity)
                .filter(Objects::nonNull)
                .findFirst();
    }

    /** Its rows; with {@code ids}, followed by a column that tells them apart. */
    public Relation scan(Plans plans, boolean ids) {
        List<Column> all = new ArrayList<>(columns);
        if (ids) {
            all.add(new Column(ROW_ID, TsqlType.BIGINT, false));
        }
        return new Relation(
                plans.leaf(
                        new RowSource.Scratch(storage, columns.size()),
                        all.stream().map(Column::type).toList()),
                all);
    }
}
