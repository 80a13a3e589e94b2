package io.lakeport.bind.table;

import io.lakeport.bind.scope.BindContext;
import io.lakeport.bind.scope.Environment;
import io.lakeport.bind.scope.Scope;
import io.lakeport.plan.Expr;
import io.lakeport.plan.Logic;
import io.lakeport.tsql.error.QueryError;
import io.lakeport.tsql.syntax.tree.ControlFlow;
import io.lakeport.tsql.syntax.tree.Definition;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.Node;
import io.lakeport.tsql.syntax.tree.Query;
import io.lakeport.tsql.syntax.tree.QueryBody;
import io.lakeport.tsql.syntax.tree.SelectItem;
import io.lakeport.tsql.syntax.tree.Statement;
import io.lakeport.tsql.syntax.tree.TableSource;
import io.lakeport.tsql.types.TsqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.apache.calcite.rex.RexUtil;

/**
 * Turns the body of a scalar function into one expression, which DuckDB computes for whole vectors: each variable
 * stands for the expression that it was last given, and each {@code IF} becomes a {@code CASE}.
 */
final class Inliner {
    /** A variable that is used twice doubles its expression, so a short body can grow past all use. */
    private static final int HEAVIEST = 2000;

    private static final int MOST_STEPS = 500;

    private final BindContext context;
    private final Environment inside;
    private final TsqlType type;
    private int steps;

    /** Makes a value NULL for the rows that do not reach the branch at hand. */
    private UnaryOperator<Expr> whereReached = UnaryOperator.identity();

    Inliner(BindContext context, Environment inside, TsqlType type) {
        this.context = context;
        this.inside = inside;
        this.type = type;
    }

    /** Empty for a body with a loop, a table variable, a cursor, or a query that assigns from several rows. */
    Optional<Expr> inline(Definition.ScalarFunction function) {
        List<Statement> all = function.body().stream()
                .flatMap(statement -> statement.findAll(Statement.class, Statement.class::isInstance).stream())
                .toList();
        boolean readsStatus = function.findAll(Expression.Call.class).stream()
                .anyMatch(call -> call.name().last().matches("(?i)@@.*|ROWCOUNT_BIG"));
        if (readsStatus || !all.stream().allMatch(this::isInlinable)) {
            return Optional.empty();
        }
        Map<String, Expr> variables = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        function.parameters()
                .forEach(parameter -> variables.put(
                        parameter.name(), inside.variables().apply(new Expression.Variable(parameter.name(), 0))));
        for (Statement statement : all) {
            if (statement instanceof Statement.Declare declare) {
                declare.variables()
                        .forEach(variable -> variables.put(
                                variable.name(), Expr.constant(variable.type().declared(), null)));
            }
        }
        return run(function.body(), variables);
    }

    private boolean isInlinable(Statement statement) {
        if (statement instanceof Statement.Select select) {
            return select.query().body() instanceof QueryBody.Select body
                    && givesOneRow(body)
                    && select.query().orderBy().isEmpty();
        }
        return statement instanceof Statement.Declare
                || statement instanceof Statement.Assign
                || statement instanceof ControlFlow.Block
                || statement instanceof ControlFlow.If
                || statement instanceof ControlFlow.Return;
    }

    private boolean givesOneRow(QueryBody.Select select) {
        boolean aggregates = select.items().stream()
                .flatMap(item -> item.findAll(Expression.Call.class, node -> !(node instanceof Query)).stream())
                .anyMatch(call -> call.over() == null && context.needsRows(call));
        boolean isPlain = select.top() == null && !select.hasClauseAfterWhere();
        return isPlain
                && ((select.from().isEmpty() && select.where() == null && !aggregates)
                        || (aggregates
                                && !select.from().isEmpty()
                                && select.items().size() == 1));
    }

    /** The value that these statements, and no others after them, return. */
    private Optional<Expr> run(List<Statement> statements, Map<String, Expr> variables) {
        for (int i = 0; i < statements.size(); i++) {
            Statement statement = statements.get(i);
            List<Statement> rest = statements.subList(i + 1, statements.size());
            if (++steps > MOST_STEPS || !variables.values().stream().allMatch(Inliner::mayBeRepeated)) {
                return Optional.empty();
            } else if (statement instanceof ControlFlow.Return done) {
                return Optional.of(value(Objects.requireNonNull(done.value()), type, variables));
            } else if (statement instanceof ControlFlow.Block block) {
                return run(joined(block.statements(), rest), variables);
            } else if (statement instanceof ControlFlow.If choice) {
                return branch(choice, rest, variables);
            }
            assign(statement, variables);
        }
        return Optional.of(Expr.constant(type, null));
    }

    /** Each use of a variable computes its expression again, which would give {@code NEWID()} another value. */
    private static boolean mayBeRepeated(Expr value) {
        return value.weight() <= HEAVIEST && RexUtil.isDeterministic(value.node());
    }

    private Optional<Expr> branch(ControlFlow.If choice, List<Statement> rest, Map<String, Expr> variables) {
        Expr condition =
                context.expressions(scope(choice.condition(), variables)).bind(choice.condition());
        boolean guardsQuery = joined(
                        choice.children().stream()
                                .filter(Statement.class::isInstance)
                                .map(Statement.class::cast)
                                .toList(),
                        rest)
                .stream()
                .anyMatch(Inliner::mayQuery);
        if (guardsQuery
                && condition.value().isEmpty()
                && variables.values().stream().allMatch(value -> value.value().isPresent())) {
            // No variable could keep the query from running, and one call is cheap to interpret.
            return Optional.empty();
        }
        UnaryOperator<Expr> outer = whereReached;
        Statement otherwise = choice.otherwise();
        whereReached = value -> outer.apply(Logic.choose(condition, value, Expr.constant(value.type(), null)));
        Optional<Expr> then = run(joined(List.of(choice.then()), rest), copy(variables));
        whereReached = value -> outer.apply(Logic.choose(condition, Expr.constant(value.type(), null), value));
        Optional<Expr> other = then.flatMap(
                unused -> run(joined(otherwise == null ? List.of() : List.of(otherwise), rest), copy(variables)));
        whereReached = outer;
        return other.map(value -> Logic.choose(condition, then.orElseThrow(), value))
                .filter(result -> result.weight() <= HEAVIEST);
    }

    private void assign(Statement statement, Map<String, Expr> variables) {
        if (statement instanceof Statement.Assign assign) {
            set(assign.variable(), assign.value(), variables);
        } else if (statement instanceof Statement.Declare declare) {
            for (Statement.Declaration variable : declare.variables()) {
                Optional.ofNullable(variable.value())
                        .ifPresent(value ->
                                set(new Expression.Variable(variable.name(), declare.line()), value, variables));
            }
        } else if (statement instanceof Statement.Select select
                && select.query().body() instanceof QueryBody.Select body) {
            for (SelectItem item : body.items()) {
                SelectItem.Assignment assignment = (SelectItem.Assignment) item;
                set(
                        assignment.variable(),
                        body.from().isEmpty() ? assignment.value() : new Expression.Subquery(select.query()),
                        variables);
            }
        }
    }

    private void set(Expression.Variable variable, Expression value, Map<String, Expr> variables) {
        variables.put(variable.name(), value(value, read(variable, variables).type(), variables));
    }

    private Expr value(Expression written, TsqlType as, Map<String, Expr> variables) {
        Expr value = context.casts()
                .implicit(context.expressions(scope(written, variables)).bind(written), as);
        return value.value().map(Expr::constant).orElse(value);
    }

    /** DuckDB runs a subquery for all rows, whatever CASE it stands in. For those of other branches it gets NULLs. */
    private Scope scope(Node written, Map<String, Expr> variables) {
        UnaryOperator<Expr> guard = mayQuery(written) ? whereReached : UnaryOperator.identity();
        return Scope.root(inside.withVariables(variable -> {
            Expr value = read(variable, variables);
            return value.value().isPresent() ? value : guard.apply(value);
        }));
    }

    private static boolean mayQuery(Node written) {
        return written.findAll(Node.class).stream()
                .anyMatch(node -> node instanceof TableSource
                        || (node instanceof Expression.Call call && call.name().size() > 1));
    }

    private static Expr read(Expression.Variable variable, Map<String, Expr> variables) {
        return Optional.ofNullable(variables.get(variable.name()))
                .orElseThrow(() -> QueryError.UNKNOWN_VARIABLE.with(variable.name()));
    }

    private static Map<String, Expr> copy(Map<String, Expr> variables) {
        Map<String, Expr> copy = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        copy.putAll(variables);
        return copy;
    }

    private static List<Statement> joined(List<Statement> first, List<Statement> second) {
        List<Statement> all = new ArrayList<>(first);
        all.addAll(second);
        return all;
    }
}
