package io.lakeport.bind.table;

import io.lakeport.bind.scope.BindContext;
import io.lakeport.bind.scope.Environment;
import io.lakeport.bind.scope.Relation;
import io.lakeport.bind.scope.Scope;
import io.lakeport.bind.scope.Stars;
import io.lakeport.catalog.CatalogObject;
import io.lakeport.catalog.Synonyms;
import io.lakeport.catalog.security.Permission;
import io.lakeport.tsql.error.QueryError;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.error.server.LinkError;
import io.lakeport.tsql.syntax.tree.Name;
import io.lakeport.tsql.syntax.tree.TableSource;
import java.util.function.Function;

/** Follows a synonym. Like a view, it needs a permission of its own, and can start an ownership chain. */
record SynonymBinder(BindContext context, Scope scope, CatalogObject.Defined synonym) {
    Relation table(TableSource.Table written) {

        return follow(
                        Permission.SELECT,
                        inside -> inside.bind(new TableSource.Table(base(), written.asOf(), written.alias()), scope))
                .relation();
    }

    /** The caller goes on to check this object as if it had been named: a call's arguments must not join a chain. */
    CatalogObject object(Permission permission) {
        return follow(permission, inside -> inside.object(base()));
    }

    private <T> T follow(Permission permission, Function<TableBinder, T> step) {
        context.guard(scope, synonym).require(permission);
        Environment outside = scope.environment();
        TableBinder inside =
                new TableBinder(context, Scope.root(outside.inside(synonym, outside.variables(), Stars.LIVE)));
        if (inside.isSynonym(base())) {
            throw LinkError.CHAINED_SYNONYM.with(synonym.module(), base());
        }
        try {
            return step.apply(inside);
        } catch (SqlException e) {
            throw e.is(QueryError.UNKNOWN_OBJECT) && e.procedure().isEmpty()
                    ? LinkError.DANGLING_SYNONYM.with(synonym.module())
                    : e;
        }
    }

    private Name base() {
        return Synonyms.base(synonym.module()).orElseThrow();
    }
}
