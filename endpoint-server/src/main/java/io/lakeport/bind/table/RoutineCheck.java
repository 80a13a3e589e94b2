package io.lakeport.bind.table;

import io.lakeport.bind.scope.BindContext;
import io.lakeport.bind.scope.Scope;
import io.lakeport.bind.scope.Stars;
import io.lakeport.catalog.CatalogObject;
import io.lakeport.plan.Expr;
import io.lakeport.storage.LakehouseException;
import io.lakeport.tsql.error.DataError;
import io.lakeport.tsql.error.ErrorCode;
import io.lakeport.tsql.error.QueryError;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.error.TypeError;
import io.lakeport.tsql.syntax.tree.Condition;
import io.lakeport.tsql.syntax.tree.Definition;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.Modification;
import io.lakeport.tsql.syntax.tree.Node;
import io.lakeport.tsql.syntax.tree.Query;
import io.lakeport.tsql.syntax.tree.Statement;
import io.lakeport.tsql.syntax.tree.TableSource;
import io.lakeport.tsql.types.TsqlType;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Checks one part of a procedure or function that is being defined. As in SQL Server, a statement that names a table which
 * does not exist yet is left until it runs.
 */
public record RoutineCheck(BindContext context, CatalogObject.Defined routine) {
    /** The faults that lie in the text, whoever runs it and whatever its variables hold. */
    private static final List<ErrorCode> FAULTS = List.of(
            QueryError.UNKNOWN_COLUMN,
            QueryError.AMBIGUOUS_COLUMN,
            QueryError.UNBOUND_IDENTIFIER,
            QueryError.UNKNOWN_PREFIX,
            QueryError.UNKNOWN_VARIABLE,
            QueryError.DUPLICATE_ALIAS,
            QueryError.UNNAMED_COLUMN,
            QueryError.DUPLICATE_COLUMN,
            QueryError.UNEQUAL_BRANCHES,
            QueryError.SUBQUERY_COLUMNS,
            QueryError.NOT_GROUPED_IN_SELECT,
            QueryError.NOT_GROUPED_IN_HAVING,
            QueryError.AGGREGATE_IN_WHERE,
            TypeError.UNKNOWN_FUNCTION,
            TypeError.ARGUMENT_COUNT,
            TypeError.ARGUMENT_RANGE,
            TypeError.INCOMPATIBLE_OPERANDS,
            TypeError.INVALID_OPERAND,
            DataError.TYPE_CLASH,
            DataError.EXPLICIT_CONVERSION_REFUSED,
            DataError.UNKNOWN_CAST_TYPE,
            DataError.UNKNOWN_TYPE);

    /** A query, expression or condition of a statement. */
    public record Part(Node node, int line) {}

    public static List<Part> parts(Definition syntax) {
        return syntax.findAll(Statement.class).stream()
                .skip(1)
                .flatMap(statement -> statement.children().stream()
                        .filter(child -> child instanceof Query
                                || !(statement instanceof Modification || statement instanceof Statement.Execute))
                        .map(child -> child instanceof Statement.Declaration variable ? variable.value() : child)
                        .filter(child ->
                                child instanceof Query || child instanceof Expression || child instanceof Condition)
                        .map(child -> new Part(child, statement.line())))
                .toList();
    }

    /** The routine's parameters and variables, with their types and without values. */
    public static Map<String, TsqlType> variables(Definition syntax) {
        Map<String, TsqlType> types = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        syntax.parameters().stream()
                .filter(parameter -> parameter.type().table().isEmpty())
                .forEach(parameter ->
                        types.put(parameter.name(), parameter.type().declared()));
        syntax.findAll(Statement.Declaration.class).stream()
                .filter(variable -> !variable.type().name().equalsIgnoreCase("cursor"))
                .forEach(variable -> types.put(variable.name(), variable.type().declared()));
        return types;
    }

    public void check(Part part, Map<String, TsqlType> variables) {
        Map<String, Expr> unknown = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        part.node().findAll(Expression.Variable.class).stream()
                .map(Expression.Variable::name)
                .filter(variables::containsKey)
                .forEach(name -> unknown.computeIfAbsent(
                        name,
                        first -> Expr.parameter(
                                context.nextId(), Expr.constant(Objects.requireNonNull(variables.get(name)), null))));
        Scope scope =
                Scope.root(context.root().environment().inside(routine, ModuleBinder.lookUp(unknown), Stars.LIVE));
        try {
            if (namesOnlyPresentTables(part.node(), scope)) {
                bind(part.node(), scope);
            }
        } catch (SqlException e) {
            context.statement().cancellation().throwIfCancelled();
            if (e.procedure().isEmpty() && FAULTS.stream().anyMatch(e::is)) {
                throw e.atLine(part.line()).inProcedure(routine.name());
            }
        } catch (LakehouseException unreadableForNow) {
            context.statement().cancellation().throwIfCancelled();
        }
    }

    private void bind(Node node, Scope scope) {
        if (node instanceof Query query) {
            context.queries().unordered(query, scope);
        } else if (node instanceof Expression expression) {
            context.expressions(scope).bind(expression);
        } else {
            context.expressions(scope).bind((Condition) node);
        }
    }

    /** An earlier version can have other columns. A table that is missing raises its error. */
    private boolean namesOnlyPresentTables(Node node, Scope scope) {
        if (!node.findAll(TableSource.AsOf.class).isEmpty()
                || node.findAll(Query.Hints.class).stream().anyMatch(hints -> hints.timestamp() != null)) {
            return false;
        }
        Set<String> common = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        node.findAll(Query.CommonTable.class)
                .forEach(table -> common.add(table.name().last()));
        node.findAll(TableSource.Table.class).stream()
                .filter(table -> !common.contains(table.name().toString()))
                .forEach(new TableBinder(context, scope)::bind);
        return true;
    }
}
