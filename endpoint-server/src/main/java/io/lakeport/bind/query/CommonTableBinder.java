package io.lakeport.bind.query;

import io.lakeport.bind.scope.BindContext;
import io.lakeport.bind.scope.Relation;
import io.lakeport.bind.scope.Scope;
import io.lakeport.tsql.error.QueryError;
import io.lakeport.tsql.syntax.tree.Query;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Binds {@code WITH} clauses. As in SQL Server, each use of a CTE binds its definition anew. */
final class CommonTableBinder {
    private CommonTableBinder() {}

    static Scope define(List<Query.CommonTable> definitions, Scope around) {
        Scope scope = around;
        Set<String> names = new HashSet<>();
        for (Query.CommonTable table : definitions) {
            String name = table.name().last();
            if (!names.add(name)) {
                throw QueryError.DUPLICATE_COMMON_TABLE
                        .with(name)
                        .atLine(table.name().line());
            }
            Scope before = scope;
            scope = scope.with(scope.commonTables().plus(name, context -> bind(table, context, before)));
        }
        return scope;
    }

    private static Relation bind(Query.CommonTable table, BindContext context, Scope scope) {
        RecursionBinder recursion = new RecursionBinder(context, table, scope);
        return recursion.isRecursive(table.query())
                ? recursion.bind()
                : context.queries()
                        .inner(table.query(), scope)
                        .named(table.name().last(), table.columns());
    }
}
