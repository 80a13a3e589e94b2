package io.lakeport.bind.table;

import io.lakeport.bind.scope.BindContext;
import io.lakeport.bind.scope.Relation;
import io.lakeport.bind.scope.Scope;
import io.lakeport.bind.scope.SessionObjects;
import io.lakeport.catalog.Modules;
import io.lakeport.plan.Expr;
import io.lakeport.tsql.error.DataError;
import io.lakeport.tsql.error.ScratchError;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.Name;
import io.lakeport.tsql.syntax.tree.Parameter;
import io.lakeport.tsql.syntax.tree.TableDefinition;
import io.lakeport.tsql.types.TsqlType;
import java.util.List;

/**
 * Passes table variables to functions. Such an argument is a constant: the variable's name in the statement's own frame,
 * or NULL for no rows.
 */
record TableArguments(BindContext context, Scope scope) {
    private static final Expr NO_ROWS = Expr.constant(TsqlType.NVARCHAR_MAX, null);

    Expr bind(Parameter parameter, TableDefinition wanted, Expression argument) {
        if (argument instanceof Expression.Default || context.readsNothing()) {
            return NO_ROWS;
        }
        if (!(argument instanceof Expression.Variable variable)) {
            throw DataError.TYPE_CLASH.with(
                    context.expressions(scope).bind(argument).type().kind().sqlName(),
                    parameter.type().name());
        }
        Name name = Name.of(variable.name(), variable.line());
        List<Column> columns =
                isExpanded() ? rows(name).columns() : objects().scratch(name).columns();
        if (!types(columns).equals(types(objects().columns(parameter.name(), wanted)))) {
            throw DataError.TYPE_CLASH.with("table", parameter.type().name());
        }
        return isExpanded()
                ? scope.environment().variables().apply(variable)
                : Expr.constant(TsqlType.NVARCHAR_MAX, variable.name());
    }

    /** Whether the text is a module's that is expanded into the statement, and so has no frame of its own. */
    boolean isExpanded() {
        return !scope.environment()
                .modules()
                .equals(context.statement().environment().modules());
    }

    /** A table variable of such a text. */
    Relation rows(Name name) {
        TableDefinition definition = scope.environment()
                .module()
                .flatMap(module -> Modules.tableVariable(module, name.last()))
                .orElseThrow(() -> ScratchError.UNKNOWN_TABLE_VARIABLE.with(name));
        if (!context.readsNothing()
                && scope.environment()
                                .variables()
                                .apply(new Expression.Variable(name.last(), name.line()))
                                .value()
                                .orElseThrow()
                                .content()
                        instanceof String passed) {
            return objects().scratch(Name.of(passed, name.line())).scan(context.plans(), false);
        }
        List<Column> columns = objects().columns(name.last(), definition);
        return new Relation(context.plans().rows(List.of(), types(columns)), columns);
    }

    private SessionObjects objects() {
        return context.statement().objects();
    }

    private static List<TsqlType> types(List<Column> columns) {
        return columns.stream().map(Column::type).toList();
    }
}
