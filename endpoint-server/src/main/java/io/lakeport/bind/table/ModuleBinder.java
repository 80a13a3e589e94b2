package io.lakeport.bind.table;

import io.lakeport.bind.scope.BindContext;
import io.lakeport.bind.scope.Guard;
import io.lakeport.bind.scope.Relation;
import io.lakeport.bind.scope.Scope;
import io.lakeport.bind.scope.Stars;
import io.lakeport.catalog.CatalogObject;
import io.lakeport.catalog.Modules;
import io.lakeport.catalog.security.ColumnSet;
import io.lakeport.catalog.security.Permission;
import io.lakeport.catalog.state.Module;
import io.lakeport.plan.Expr;
import io.lakeport.plan.node.Barrier;
import io.lakeport.plan.node.Leaf;
import io.lakeport.plan.node.Plans;
import io.lakeport.tsql.error.DefinitionError;
import io.lakeport.tsql.error.QueryError;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.syntax.tree.Definition;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.Parameter;
import io.lakeport.tsql.syntax.tree.Query;
import io.lakeport.tsql.syntax.tree.TableDefinition;
import io.lakeport.tsql.types.TsqlType;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;

/** Expands views and inline functions into the query that uses them. */
public record ModuleBinder(BindContext context, Scope scope) {
    private static final long ALL_ROWS = 1L << 60;

    Relation view(CatalogObject.Defined view) {
        return function(view, List.of());
    }

    Relation function(CatalogObject.Defined object, List<Expression> arguments) {
        Guard guard = context.guard(scope, object);
        guard.require(Permission.SELECT);

        context.noteRead(object.fullName());
        Module module = object.module();
        Scope inner = scopeOf(object, arguments);
        Relation rows = expand(Modules.syntax(module), inner)
                .named(
                        module.name(),
                        module.shape().columns().stream()
                                .map(Module.Output::name)
                                .toList());
        boolean needsBarrier = !context.readsNothing()
                && scope.environment().filtering().isEmpty()
                && context.boundaries().isBoundary(object);
        return new Relation(
                needsBarrier ? behindBarrier(rows.plan(), isCorrelated(object, inner)) : rows.plan(),
                rows.columns(),
                guard.columns(ColumnSet.of(rows.columns())));
    }

    /** Plain projections stay above, so that the caller's conditions still reach the barrier and skip files. */
    private static RelNode behindBarrier(RelNode rows, boolean isCorrelated) {
        if (rows instanceof Project project && project.getProjects().stream().noneMatch(Plans::hasSubQuery)) {
            return project.copy(project.getTraitSet(), List.of(behindBarrier(project.getInput(), isCorrelated)));
        } else if (rows instanceof Barrier || rows instanceof Leaf) {
            return rows;
        }
        // A secure view can use no outer value. No condition crosses a limit either.
        return isCorrelated ? Plans.sort(rows, List.of(), 0, OptionalLong.of(ALL_ROWS)) : new Barrier(rows);
    }

    private static boolean isCorrelated(CatalogObject.Defined function, Scope inner) {
        return Modules.syntax(function.module()).parameters().stream()
                .map(parameter -> inner.environment().variables().apply(new Expression.Variable(parameter.name(), 0)))
                .anyMatch(argument -> !argument.isClosed(false));
    }

    /** The scope of a module's text, in which its parameters are the arguments. */
    Scope scopeOf(CatalogObject.Defined object, List<Expression> arguments) {
        Module module = object.module();
        Definition syntax = Modules.syntax(module);
        Stars stars = Stars.of(syntax, module.shape().stars());
        return Scope.root(scope.environment().inside(object, variables(syntax.parameters(), arguments, module), stars));
    }

    /** Binds a definition afresh, and tells what it gives. */
    public Module.Shape describe(CatalogObject.Defined object) {
        Module module = object.module();
        Definition syntax = Modules.syntax(module);
        Map<String, Expr> unknown = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        syntax.parameters().stream()
                .filter(parameter -> parameter.type().table().isEmpty())
                .forEach(parameter -> unknown.put(
                        parameter.name(),
                        Expr.parameter(
                                context.nextId(), Expr.constant(parameter.type().declared(), null))));
        Stars stars = Stars.of(syntax, List.of());
        Relation rows = expand(syntax, Scope.root(scope.environment().inside(object, lookUp(unknown), stars)));
        List<String> names = syntax instanceof Definition.View view ? view.columns() : List.of();
        Set<String> seen = new HashSet<>();
        for (String name :
                names.isEmpty() ? rows.columns().stream().map(Column::name).toList() : names) {
            if (name.isEmpty()) {
                throw DefinitionError.UNNAMED_COLUMN.with(seen.size() + 1);
            } else if (!seen.add(name)) {
                throw DefinitionError.DUPLICATE_COLUMN.with(name, module.name());
            }
        }
        return new Module.Shape(
                rows.named(module.name(), names).columns().stream()
                        .map(Modules::output)
                        .toList(),
                stars.noted());
    }

    private Relation expand(Definition syntax, Scope inner) {
        Query query =
                syntax instanceof Definition.View view ? view.query() : ((Definition.InlineFunction) syntax).query();
        try {
            return context.queries().inner(query, inner);
        } catch (SqlException e) {
            throw e.inProcedure(inner.environment().module().orElseThrow().name());
        }
    }

    /** Binds the arguments of a call, converts them, and gives each its parameter's name. */
    Function<Expression.Variable, Expr> variables(
            List<Parameter> parameters, List<Expression> arguments, Module module) {
        if (arguments.size() != parameters.size()) {
            throw (arguments.size() < parameters.size() ? QueryError.TOO_FEW_ARGUMENTS : QueryError.TOO_MANY_ARGUMENTS)
                    .with(module);
        }
        Map<String, Expr> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (int i = 0; i < parameters.size(); i++) {
            Parameter parameter = parameters.get(i);
            Optional<TableDefinition> table = parameter.type().table();
            if (table.isPresent()) {
                values.put(
                        parameter.name(),
                        new TableArguments(context, scope).bind(parameter, table.get(), arguments.get(i)));
                continue;
            }
            Expression written =
                    arguments.get(i) instanceof Expression.Default ? parameter.defaultValue() : arguments.get(i);
            Expr value = written == null
                    ? Expr.constant(TsqlType.NULL, null)
                    : context.expressions(scope).bind(written);
            Expr converted = context.casts().implicit(value, parameter.type().declared());
            values.put(parameter.name(), converted.value().map(Expr::constant).orElse(converted));
        }
        return lookUp(values);
    }

    static Function<Expression.Variable, Expr> lookUp(Map<String, Expr> values) {
        return variable -> {
            Expr value = values.get(variable.name());
            if (value == null) {
                throw QueryError.UNKNOWN_VARIABLE.with(variable.name()).atLine(variable.line());
            }
            return value;
        };
    }
}
