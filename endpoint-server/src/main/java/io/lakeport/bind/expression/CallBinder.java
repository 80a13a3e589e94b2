package io.lakeport.bind.expression;

import static java.util.Objects.requireNonNull;

import io.lakeport.bind.scope.Aggregation;
import io.lakeport.bind.scope.BindContext;
import io.lakeport.bind.scope.Calculations;
import io.lakeport.bind.scope.Clause;
import io.lakeport.bind.scope.Correlation;
import io.lakeport.bind.scope.ExpressionBinding;
import io.lakeport.bind.scope.Scope;
import io.lakeport.bind.scope.Stars;
import io.lakeport.bind.scope.Windows;
import io.lakeport.bind.table.RoutineBinder;
import io.lakeport.plan.Expr;
import io.lakeport.plan.functions.BuiltIn;
import io.lakeport.plan.functions.BuiltIn.Kind;
import io.lakeport.plan.functions.Call;
import io.lakeport.plan.functions.library.Library;
import io.lakeport.plan.operators.CommonType;
import io.lakeport.tsql.error.QueryError;
import io.lakeport.tsql.error.ScratchError;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.error.TypeError;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.Name;
import io.lakeport.tsql.syntax.tree.Query;
import io.lakeport.tsql.syntax.tree.Window;
import io.lakeport.tsql.types.Collation.Strength;
import io.lakeport.tsql.types.TsqlType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Binds calls of scalar, aggregate and window functions. */
public record CallBinder(BindContext context, Scope scope) {
    public static final Call.Rows NO_ROWS = (type, function, arguments) -> {
        throw new IllegalStateException("only aggregate and window functions have rows");
    };

    Expr bind(Expression.Call call) {
        try {
            return dispatch(call);
        } catch (SqlException e) {
            throw e.atLine(call.name().line());
        }
    }

    private Expr dispatch(Expression.Call call) {
        Name name = call.name();
        Optional<Name> fileFact = fileFact(call);
        if (fileFact.isPresent()) {
            return scope.column(fileFact.get());
        } else if (name.size() > 1) {
            return new RoutineBinder(context, scope).scalar(call);
        } else if (name.last().equalsIgnoreCase("GROUPING") || name.last().equalsIgnoreCase("GROUPING_ID")) {
            return grouping(call);
        }
        BuiltIn function = context.builtIns().function(name.last()).orElseThrow(() -> unknown(name.last()));
        check(call, function);
        LegacyLobs.check(call, function);
        Window over = call.over();
        if (over != null) {
            return windowed(call, function, over);
        }
        return function.kind() == Kind.SCALAR ? apply(call, function, scope, NO_ROWS) : aggregated(call, function);
    }

    /** The hidden column of an {@code OPENROWSET} that {@code r.filepath(1)} or {@code r.filename()} stands for. */
    private Optional<Name> fileFact(Expression.Call call) {
        if (!call.mayNameFile() || !scope.seesFiles(call.name().qualifier())) {
            return Optional.empty();
        }
        String arguments = context.expressions(scope).bindAll(call.arguments()).stream()
                .map(argument ->
                        String.valueOf(context.evaluate(argument, scope).content()))
                .collect(Collectors.joining(", "));
        List<String> parts = new ArrayList<>(call.name().qualifier().parts());
        parts.add(call.name().last() + "(" + arguments + ")");
        return Optional.of(new Name(parts, call.name().line()));
    }

    private static SqlException unknown(String name) {
        if (name.equals("IDENTITY")) {
            return ScratchError.MISPLACED_IDENTITY.with();
        }
        return (name.startsWith("@") ? QueryError.UNKNOWN_VARIABLE : TypeError.UNKNOWN_FUNCTION).with(name);
    }

    private static void check(Expression.Call call, BuiltIn function) {
        String name = function.name();
        Kind kind = function.kind();
        if (call.star() && !name.startsWith("COUNT") && !Stars.takesColumns(call)) {
            throw TypeError.MISPLACED_IN_CALL.with("*");
        } else if (call.distinct() && kind != Kind.AGGREGATE) {
            throw TypeError.MISPLACED_IN_CALL.with("DISTINCT");
        }
        function.checkArgumentCount(call.star() ? 1 : call.arguments().size());
        boolean isAggregate = kind == Kind.AGGREGATE || kind == Kind.ORDERED_AGGREGATE || kind == Kind.PERCENTILE;
        if (call.over() == null && kind != Kind.SCALAR && !isAggregate) {
            throw QueryError.WINDOW_NEEDS_OVER.with(name);
        } else if (call.over() != null && (kind == Kind.SCALAR || kind == Kind.ORDERED_AGGREGATE)) {
            throw QueryError.NOT_A_WINDOW_FUNCTION.with(name);
        } else if (call.withinGroup().isEmpty() && kind == Kind.PERCENTILE) {
            throw QueryError.WITHIN_GROUP_NEEDED.with(name);
        } else if (!call.withinGroup().isEmpty() && kind != Kind.PERCENTILE && kind != Kind.ORDERED_AGGREGATE) {
            throw QueryError.WITHIN_GROUP_NOT_ALLOWED.with(name);
        }
    }

    private Expr windowed(Expression.Call call, BuiltIn function, Window window) {
        if (scope.clause() == Clause.AGGREGATE_ARGUMENT || scope.clause() == Clause.WINDOW_ARGUMENT) {
            throw QueryError.NESTED_WINDOW.with();
        } else if (scope.clause() != Clause.SELECT
                && scope.clause() != Clause.ORDER_BY
                && scope.clause() != Clause.QUALIFY) {
            throw QueryError.MISPLACED_WINDOW.with();
        } else if (call.distinct()) {
            throw QueryError.DISTINCT_IN_WINDOW.with();
        }
        Calculations select = requireNonNull(scope.select());
        Scope inner = scope.in(Clause.WINDOW_ARGUMENT);
        Windows.Over over = new WindowBinder(context.expressions(inner), select.namedWindows()).bind(window, function);
        return apply(
                call,
                function,
                inner,
                (type, applied, arguments) -> select.windows().add(type, applied, arguments, over));
    }

    private Expr aggregated(Expression.Call call, BuiltIn function) {
        Correlation owner = owningEdge(call);
        if (owner != null) {
            return owner.capture(new CallBinder(context, owner.outside()).aggregated(call, function));
        }
        return apply(call, function, scope.in(Clause.AGGREGATE_ARGUMENT), aggregation()::accumulate);
    }

    /** An aggregate of nothing but an outer query's columns is that query's aggregate. */
    private @Nullable Correlation owningEdge(Expression.Call call) {
        if (scope.outer() == null) {
            return null;
        }
        Set<Expression> keywords = new HashSet<>();
        for (Expression.Call inner : call.findAll(Expression.Call.class)) {
            context.builtIns()
                    .function(inner.name().last())
                    .filter(function ->
                            function.keywordFirst() && !inner.arguments().isEmpty())
                    .ifPresent(function -> keywords.add(inner.arguments().get(0)));
        }
        List<@Nullable Correlation> edges = new ArrayList<>();
        for (var column : call.findAll(Expression.ColumnReference.class, node -> !(node instanceof Query))) {
            if (!keywords.contains(column)) {
                edges.add(scope.edgeOf(scope.columnIn(column.name())));
            }
        }
        if (edges.stream().distinct().count() > 1) {
            throw QueryError.MIXED_OUTER_AGGREGATE.with();
        }
        return edges.isEmpty() ? null : edges.get(0);
    }

    private Aggregation aggregation() {
        return switch (scope.clause()) {
            case ROW -> throw QueryError.AGGREGATE_IN_WHERE.with();
            case APPLY -> throw QueryError.AGGREGATE_ACROSS_APPLY.with();
            case GROUP_BY -> throw QueryError.AGGREGATE_IN_GROUP.with();
            case AGGREGATE_ARGUMENT -> throw QueryError.NESTED_AGGREGATE.with();
            case HAVING, SELECT, QUALIFY, ORDER_BY, WINDOW_ARGUMENT ->
                requireNonNull(scope.select()).aggregation();
        };
    }

    private Expr grouping(Expression.Call call) {
        String name = call.name().last().toUpperCase(Locale.ROOT);
        boolean single = name.equals("GROUPING");
        if (call.arguments().isEmpty() || (single && call.arguments().size() > 1)) {
            throw TypeError.ARGUMENT_COUNT.with(name, 1);
        }
        Aggregation aggregation = aggregation();
        Expr bits = Expr.integer(0);
        List<Expr> keys =
                context.expressions(scope.in(Clause.AGGREGATE_ARGUMENT)).bindAll(call.arguments());
        for (Expr key : keys) {
            if (!aggregation.isKey(key)) {
                throw QueryError.NOT_A_GROUPING_KEY.with(keys.indexOf(key) + 1, name);
            }
            bits = Expr.sql(
                    single ? TsqlType.TINYINT : TsqlType.INT, "{0} * 2 + {1}", bits, aggregation.isRolledUp(key));
        }
        return bits;
    }

    private Expr apply(Expression.Call call, BuiltIn function, Scope inner, Call.Rows rows) {
        ExpressionBinding expressions = context.expressions(inner);
        List<Expression> written = call.arguments();
        String keyword = function.keywordFirst() ? keyword(written.get(0), function) : "";
        List<Expr> arguments =
                new ArrayList<>(expressions.bindAll(written.subList(function.keywordFirst() ? 1 : 0, written.size())));
        if (Stars.takesColumns(call)) {
            inner.environment()
                    .stars()
                    .expand(call, new Name(List.of(), 0), inner, (name, value) -> arguments.add(value));
        }
        Expr result = function.body()
                .apply(new Call(
                        function.name(),
                        keyword,
                        arguments,
                        call.distinct(),
                        call.ignoreNulls(),
                        WindowBinder.order(call.withinGroup(), expressions),
                        rows,
                        context.casts(),
                        context.session(scope)));
        if (result.value().isEmpty()
                && Library.BUILT_INS.function(function.name()).isEmpty()) {
            context.statement().objects().noteUnrepeatable();
        }
        if (!result.type().isString() || result.type().strength() != Strength.DEFAULT) {
            return result;
        }
        // A string result takes the collation of the strings that it was made from.
        TsqlType source = arguments.stream().map(Expr::type).reduce(result.type(), CommonType::collating);
        return result.retyped(result.type().collatedLike(source));
    }

    private static String keyword(Expression written, BuiltIn function) {
        if (written instanceof Expression.ColumnReference word && word.name().size() == 1) {
            return word.name().last().toLowerCase(Locale.ROOT);
        }
        throw TypeError.INVALID_KEYWORD_ARGUMENT.with(1, function.name().toLowerCase(Locale.ROOT));
    }
}
