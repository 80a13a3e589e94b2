package io.lakeport.bind;

import io.lakeport.plan.Expr;
import io.lakeport.syntax.tree.Condition;
import io.lakeport.syntax.tree.Expression;
import io.lakeport.types.Collation;
import java.util.List;

/** Binds the expressions and conditions of one scope. They can hold queries, which can hold them in turn. */
public interface ExpressionBinding {
    Expr bind(Expression expression);

    Expr bind(Condition condition);

    default List<Expr> bindAll(List<Expression> expressions) {
        return expressions.stream().map(this::bind).toList();
    }

    /** A string that has no collation of its own has the database's. */
    Expr collated(Expr bound);

    Collation collation(String name);
}
