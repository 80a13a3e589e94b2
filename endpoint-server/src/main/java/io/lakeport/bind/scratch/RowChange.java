package io.lakeport.bind.scratch;

import io.lakeport.bind.scope.Relation;
import io.lakeport.bind.scope.ScratchTable;
import io.lakeport.plan.Expr;
import io.lakeport.plan.node.Plans;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.syntax.tree.Modification.Action;
import io.lakeport.tsql.types.TsqlType;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.RelNode;

/**
 * What a statement does to a scratch table.
 *
 * @param rows for each row: the ordinal of its action, its id unless it is new, its new values, and then the columns of each
 *     {@code OUTPUT} clause
 * @param actions those that can occur
 * @param givesIdentity whether the statement, and not the table, chooses the identity values
 */
public record RowChange(
        ScratchTable table, RelNode rows, Set<Action> actions, boolean givesIdentity, List<List<Column>> outputs) {
    private static final int FIRST_VALUE = 2;

    static Expr code(Action action) {
        return Expr.integer(List.of(Action.values()).indexOf(action));
    }

    public RowChange withRows(RelNode others) {
        return new RowChange(table, others, actions, givesIdentity, outputs);
    }

    /** What the store needs for an action: the ids of old rows, and the values of new ones. */
    public RelNode rows(Action action) {
        List<Expr> columns = Plans.columns(rows);
        RelNode chosen = actions.size() == 1
                ? rows
                : Plans.filter(rows, Expr.sql(TsqlType.BIT, "{0} = {1}", columns.get(0), code(action)));
        return Plans.project(
                chosen,
                columns.subList(
                        action == Action.INSERT ? FIRST_VALUE : 1,
                        action == Action.DELETE ? FIRST_VALUE : endOfValues()));
    }

    /** The rows of one {@code OUTPUT} clause. */
    public Relation output(int clause) {
        int start = endOfValues()
                + outputs.stream().limit(clause).mapToInt(List::size).sum();
        List<Column> columns = outputs.get(clause);
        return new Relation(Plans.project(rows, Plans.columns(rows).subList(start, start + columns.size())), columns);
    }

    Expr value(int column) {
        return Plans.columns(rows).get(FIRST_VALUE + column);
    }

    private int endOfValues() {
        return FIRST_VALUE + table.columns().size();
    }
}
