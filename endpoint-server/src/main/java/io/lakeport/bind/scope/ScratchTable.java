package io.lakeport.bind.scope;

import io.lakeport.plan.node.Plans;
import io.lakeport.plan.node.RowSource;
import io.lakeport.tsql.error.QueryError;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.syntax.tree.TableDefinition;
import io.lakeport.tsql.types.Names;
import io.lakeport.tsql.types.TsqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * A temporary table or a table variable, as it stands.
 *
 * @param storage the engine's name for its rows
 * @param definition has an entry for each column
 * @param counter is unused without an identity column
 */
public record ScratchTable(
        Origin origin, String storage, List<Column> columns, TableDefinition definition, IdentityCounter counter) {
    /** The name under which a change finds the id of each row of its target. */
    public static final String ROW_ID = "%%row id%%";

    /**
     * What no change to a table alters.
     *
     * @param id negative, as in SQL Server
     * @param trims whether it was made under {@code ANSI_PADDING OFF}
     */
    public record Origin(String name, int id, long created, boolean trims) {}

    public ScratchTable(Origin origin, List<Column> columns, TableDefinition definition) {
        this(
                origin,
                "",
                columns,
                definition,
                new IdentityCounter(definition.columns().stream()
                        .map(TableDefinition.Column::identity)
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse(new TableDefinition.Identity(1, 1))));
    }

    public String name() {
        return origin.name();
    }

    public ScratchTable storedAs(String other) {
        return new ScratchTable(origin, other, columns, definition, counter);
    }

    public int position(String column) {
        List<Column> found = Names.match(column, columns, Column::name);
        if (found.isEmpty()) {
            throw QueryError.UNKNOWN_COLUMN.with(column);
        }
        return columns.indexOf(found.get(0));
    }

    public List<TableDefinition.Key> uniqueKeys() {
        return definition.keys().stream().filter(TableDefinition.Key::unique).toList();
    }

    public List<TsqlType> types() {
        return columns.stream().map(Column::type).toList();
    }

    /** The position of its identity column, or -1. */
    public int identity() {
        for (int i = 0; i < columns.size(); i++) {
            if (definition.columns().get(i).identity() != null) {
                return i;
            }
        }
        return -1;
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
