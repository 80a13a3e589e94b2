package io.lakeport.bind;

import io.lakeport.syntax.tree.TableSource;

/** Binds a function that stands in {@code FROM}. */
record TableFunctionBinder(BindContext context, Scope scope) {
    Relation bind(TableSource.Function written) {
        return new BuiltInTableBinder(context, scope)
                .bind(written)
                .or(() -> new CatalogFunctionBinder(context, scope).bind(written))
                .orElseGet(() -> new TableBinder(context, scope).bind(written));
    }
}
