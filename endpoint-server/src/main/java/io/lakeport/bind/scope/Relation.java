package io.lakeport.bind.scope;

import io.lakeport.plan.Expr;
import io.lakeport.plan.node.Plans;
import io.lakeport.tsql.error.QueryError;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntConsumer;
import org.apache.calcite.rel.RelNode;

/**
 * A plan with names for its columns. In the recursive part of a CTE, the plan has one more column, which
 * counts the steps taken.
 *
 * @param onRead told the index of each column that the query names
 */
public record Relation(RelNode plan, List<Column> columns, IntConsumer onRead) {
    public Relation(RelNode plan, List<Column> columns) {
        this(plan, columns, column -> {});
    }

    public List<TsqlType> types() {
        return columns.stream().map(Column::type).toList();
    }

    public Expr column(int index) {
        return Expr.column(index, columns.get(index).type(), columns.get(index).nullable());
    }

    public boolean countsSteps() {
        return Plans.width(plan) > columns.size();
    }

    /** With each bare NULL made an {@code int}, as it is once nothing else can give it a type. */
    public Relation settled() {
        if (columns.stream().noneMatch(column -> column.type().is(TypeKind.NULL))) {
            return this;
        }
        List<Expr> values = Plans.columns(plan);
        List<Column> typed = new ArrayList<>(columns);
        for (int i = 0; i < columns.size(); i++) {
            if (columns.get(i).type().is(TypeKind.NULL)) {
                values.set(i, values.get(i).retyped(TsqlType.INT));
                typed.set(i, new Column(columns.get(i).name(), TsqlType.INT, true));
            }
        }
        return new Relation(Plans.project(plan, values), typed, onRead);
    }

    /** As a table called {@code table}: with these column names, if any are listed, and none missing or repeated. */
    public Relation named(String table, List<String> names) {
        return derived(table, names).settled();
    }

    /** As {@link #named}, but a bare NULL stays without a type, as it does in a derived table. */
    public Relation derived(String table, List<String> names) {
        if (!names.isEmpty() && names.size() != columns.size()) {
            throw (names.size() < columns.size() ? QueryError.TOO_FEW_COLUMN_NAMES : QueryError.TOO_MANY_COLUMN_NAMES)
                    .with(table);
        }
        Set<String> seen = new HashSet<>();
        List<Column> renamed = new ArrayList<>();
        for (Column column : columns) {
            String name = names.isEmpty() ? column.name() : names.get(renamed.size());
            if (name.isEmpty()) {
                throw QueryError.UNNAMED_COLUMN.with(renamed.size() + 1, table);
            } else if (!seen.add(name)) {
                throw QueryError.DUPLICATE_COLUMN.with(name, table);
            }
            renamed.add(new Column(name, column.type(), column.nullable()));
        }
        return new Relation(plan, renamed, onRead);
    }
}
