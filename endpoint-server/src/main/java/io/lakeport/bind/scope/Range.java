package io.lakeport.bind.scope;

import io.lakeport.plan.Expr;
import io.lakeport.plan.functions.library.markup.Markup;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.syntax.tree.Name;
import java.util.List;

/**
 * One table of a {@code FROM} clause, as expressions see it.
 *
 * @param name its alias, or else its full name
 * @param offset where its columns start in the joined row
 * @param optional whether an outer join can leave it out
 * @param hidden how many of the relation's last columns no star stands for
 */
public record Range(Name name, Relation relation, int offset, boolean optional, int hidden) {
    public Range(Name name, Relation relation, int offset, boolean optional) {
        this(name, relation, offset, optional, 0);
    }

    public List<Column> columns() {
        return relation.columns().subList(0, relation.columns().size() - hidden);
    }

    public Expr read(int index) {
        relation.onRead().accept(index);
        Column column = relation.columns().get(index);
        Expr value = Expr.column(offset + index, column.type(), optional || column.nullable());
        boolean isJson = column.type().isString() && Markup.JSON.marks(relation.plan(), index);
        return isJson ? Markup.JSON.mark(value).withNullable(value.nullable()) : value;
    }

    /** Whether a column's qualifier, such as {@code dbo.t}, can mean this table. */
    public boolean answersTo(Name qualifier) {
        for (int part = 0; part < qualifier.size(); part++) {
            String given = qualifier.fromEnd(part);
            if (!given.isEmpty() && !given.equalsIgnoreCase(name.fromEnd(part))) {
                return false;
            }
        }
        return true;
    }

    public Range joined(int shift, boolean outer) {
        return new Range(name, relation, offset + shift, optional || outer, hidden);
    }
}
