package io.lakeport.bind.table;

import io.lakeport.bind.scope.BindContext;
import io.lakeport.bind.scope.Environment;
import io.lakeport.bind.scope.Guard;
import io.lakeport.bind.scope.Relation;
import io.lakeport.bind.scope.Scope;
import io.lakeport.bind.scope.Stars;
import io.lakeport.catalog.CatalogObject;
import io.lakeport.catalog.Modules;
import io.lakeport.catalog.Namespace;
import io.lakeport.catalog.security.ColumnSet;
import io.lakeport.catalog.security.ExecutionContext;
import io.lakeport.catalog.security.Permission;
import io.lakeport.plan.Expr;
import io.lakeport.plan.Logic;
import io.lakeport.plan.Operation;
import io.lakeport.plan.OperationKind;
import io.lakeport.plan.Template;
import io.lakeport.plan.node.Plans;
import io.lakeport.plan.node.RowSource;
import io.lakeport.tsql.error.QueryError;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.syntax.primary.ClrMembers;
import io.lakeport.tsql.syntax.tree.Definition;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.Name;
import io.lakeport.tsql.syntax.tree.Parameter;
import io.lakeport.tsql.types.TsqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.calcite.rel.RelNode;

/** Binds calls of scalar and multi-statement functions. Whatever cannot be inlined is run for each row. */
public record RoutineBinder(BindContext context, Scope scope) {
    public Expr scalar(Expression.Call call) {
        CatalogObject.Defined function = find(call.name());
        if (!(Modules.syntax(function.module()) instanceof Definition.ScalarFunction syntax)
                || call.over() != null
                || call.distinct()) {
            throw unknown(call.name());
        }
        context.guard(scope, function).require(Permission.EXECUTE);
        Environment inside = enter(function, syntax.parameters(), call.arguments());
        List<Expr> arguments = arguments(inside, syntax.parameters());
        TsqlType type = syntax.returns().declared();
        if (context.readsNothing()) {
            // An operand without a value keeps TOP and its like from trying to run the call.
            List<Expr> operands = new ArrayList<>(arguments);
            operands.add(Expr.parameter(-1, Expr.constant(type, null)));
            return Expr.call(
                    new Operation.Native(
                            OperationKind.OPAQUE,
                            new Template("describing " + function.module().id())),
                    type,
                    operands);
        }
        boolean needsFrame = scope.environment().modules().contains(function.module())
                || syntax.options().executeAs() != null
                || syntax.parameters().stream()
                        .anyMatch(parameter -> parameter.type().table().isPresent());
        Expr result = (needsFrame
                        ? Optional.<Expr>empty()
                        : context.inlined(inside, arguments, () -> new Inliner(context, inside, type).inline(syntax)))
                .orElseGet(() -> interpreted(inside, type, arguments));
        return syntax.options().nullOnNullInput()
                ? Logic.choose(
                        Logic.or(arguments.stream().map(Logic::isNull).toList()), Expr.constant(type, null), result)
                : result;
    }

    Relation table(CatalogObject.Defined function, List<Expression> written) {
        Definition.TableFunction syntax = (Definition.TableFunction) Modules.syntax(function.module());
        Guard guard = context.guard(scope, function);
        guard.require(Permission.SELECT);
        Environment inside = enter(function, syntax.parameters(), written);
        List<Expr> arguments = arguments(inside, syntax.parameters());
        List<Column> columns = Modules.columns(function.module());
        Expr json = context.readsNothing()
                ? Expr.constant(TsqlType.VARCHAR_MAX, "[]")
                : interpreted(inside, TsqlType.VARCHAR_MAX, arguments);
        Expr each = Expr.sql(TsqlType.VARCHAR_MAX, "unnest(from_json({0}, '[\"JSON\"]'))", json)
                .as(OperationKind.UNNEST);
        RelNode rows =
                context.plans().leaf(new RowSource.Generated(List.of(each.node())), List.of(TsqlType.VARCHAR_MAX));
        List<Expr> values = new ArrayList<>();
        for (Column column : columns) {
            values.add(Expr.sql(
                    column.type(),
                    "json_extract_string({0}, '$[" + values.size() + "]')",
                    Plans.columns(rows).get(0)));
        }
        return new Relation(Plans.project(rows, values), columns, guard.columns(ColumnSet.of(columns)));
    }

    /** Not folded over constants: the call may stand in a branch that is never taken, as a recursive one does. */
    private Expr interpreted(Environment inside, TsqlType type, List<Expr> arguments) {
        String identity = "function " + inside.module().orElseThrow().id() + " filtering " + inside.filtering();
        return Expr.call(
                new Operation.Java(
                        OperationKind.OPAQUE,
                        identity,
                        new Template(Operation.Java.CALL),
                        context.statement().objects().interpret(inside)),
                type,
                arguments);
    }

    private Environment enter(CatalogObject.Defined function, List<Parameter> parameters, List<Expression> written) {
        Function<Expression.Variable, Expr> values =
                new ModuleBinder(context, scope).variables(parameters, written, function.module());
        context.noteRead(function.fullName());
        if (!context.readsNothing()
                && ExecutionContext.userOf(context.statement().access(), function.module())
                        .isPresent()) {
            context.statement().objects().disclosure().noteHiddenValues();
            Optional.ofNullable(new TimeTravel(context, scope).guard(null))
                    .ifPresent(past -> past.admit(function, scope.environment()));
        }
        return scope.environment().inside(function, values, Stars.LIVE);
    }

    private static List<Expr> arguments(Environment inside, List<Parameter> parameters) {
        return parameters.stream()
                .map(parameter -> inside.variables().apply(new Expression.Variable(parameter.name(), 0)))
                .toList();
    }

    private CatalogObject.Defined find(Name name) {
        try {
            if (new TableBinder(context, scope).followed(name, Permission.EXECUTE)
                    instanceof CatalogObject.Defined function) {
                return function;
            }
        } catch (SqlException e) {
            if (!e.is(QueryError.UNKNOWN_OBJECT)) {
                throw e;
            }
        }
        throw unknown(name);
    }

    /** What stands before the name is a column, unless it is a schema. */
    private SqlException unknown(Name name) {
        Namespace names = new Namespace(
                scope.environment().database(), context.statement().access().state());
        return ClrMembers.refusal(name.last())
                .filter(refusal -> names.schema(name.fromEnd(1)).isEmpty())
                .orElseGet(() -> QueryError.UNKNOWN_ROUTINE.with(name.parts().get(0), name));
    }
}
