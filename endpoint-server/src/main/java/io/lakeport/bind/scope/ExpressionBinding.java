package io.lakeport.bind.scope;

import io.lakeport.plan.Expr;
import io.lakeport.tsql.syntax.tree.Condition;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.types.Collation;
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
