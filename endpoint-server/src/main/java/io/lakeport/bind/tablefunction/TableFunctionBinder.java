package io.lakeport.bind.tablefunction;

import io.lakeport.bind.scope.BindContext;
import io.lakeport.bind.scope.Relation;
import io.lakeport.bind.scope.Scope;
import io.lakeport.bind.table.TableBinder;
import io.lakeport.tsql.syntax.tree.TableSource;

/** Binds a function that stands in {@code FROM}. */
public record TableFunctionBinder(BindContext context, Scope scope) {
    public Relation bind(TableSource.Function written) {
        return new BuiltInTableBinder(context, scope)
                .bind(written)
                .or(() -> new CatalogFunctionBinder(context, scope).bind(written))
                .orElseGet(() -> new TableBinder(context, scope).bind(written));
    }
}
