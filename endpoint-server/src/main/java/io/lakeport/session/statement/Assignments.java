package io.lakeport.session.statement;

import static java.util.Objects.requireNonNull;

import io.lakeport.bind.Binder;
import io.lakeport.bind.scope.Relation;
import io.lakeport.catalog.system.functions.SystemFunctions;
import io.lakeport.plan.functions.BuiltIn;
import io.lakeport.session.frame.Frame;
import io.lakeport.session.frame.ResultSender;
import io.lakeport.session.frame.StatementExecution;
import io.lakeport.tsql.error.QueryError;
import io.lakeport.tsql.error.ServerError;
import io.lakeport.tsql.memory.MemoryContext;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.Node;
import io.lakeport.tsql.syntax.tree.Query;
import io.lakeport.tsql.syntax.tree.QueryBody;
import io.lakeport.tsql.syntax.tree.SelectItem;
import io.lakeport.tsql.syntax.tree.SelectItem.Assignment;
import io.lakeport.tsql.syntax.tree.SortKey;
import io.lakeport.tsql.types.Value;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;

/**
 * {@code SELECT @v = …}. The query computes the parts that do not depend on the assigned variables; the rest is computed
 * row by row, so that {@code @list = @list + name} gathers every row.
 */
final class Assignments {
    private final Frame frame;
    private final List<Assignment> assignments;
    private final List<Expression> parts = new ArrayList<>();

    private final IdentityHashMap<Assignment, GrowingString> growing = new IdentityHashMap<>();

    Assignments(Frame frame, List<Assignment> assignments) {
        this.frame = frame;
        this.assignments = assignments;
    }

    /** Returns the number of rows. With none, the variables keep their values. */
    long run(Query query, QueryBody.Select select) {
        boolean accumulates = assignments.stream().anyMatch(assignment -> readsTarget(assignment.value()));
        Query built = queryOfParts(query, select, List.of());
        return frame.evaluate(execution -> {
            Relation result = execution.binder().bind(built);
            assignments.forEach(assignment -> GrowingString.of(assignment, assignments, frame.variables())
                    .ifPresent(string -> growing.put(assignment, string)));
            try {
                return execution.run(new ResultSender(frame).limited(result), chunk -> {
                    for (int row = accumulates ? 0 : chunk.size() - 1; row < chunk.size(); row++) {
                        assign(known(chunk.row(row, result.types())), execution);
                    }
                });
            } finally {
                growing.values().forEach(GrowingString::close);
            }
        });
    }

    /**
     * Assigns for each row, and then computes more values, which see the variables as they are by then.
     *
     * @param more the first is a key: a row is passed over if that is NULL, or the same as in the row before
     */
    void forEachRow(
            Query query,
            QueryBody.Select select,
            BiFunction<Binder, Query, Relation> binding,
            List<Expression> more,
            Consumer<List<Value>> sink) {
        Query built = queryOfParts(query, select, more);
        frame.evaluate(execution -> {
            Relation result = binding.apply(execution.binder(), built);
            Value[] lastKey = new Value[1];
            return execution.run(new ResultSender(frame).limited(result), chunk -> {
                for (int row = 0; row < chunk.size(); row++) {
                    IdentityHashMap<Expression, Value> known = known(chunk.row(row, result.types()));
                    Value key = requireNonNull(known.get(more.get(0)));
                    if (!key.isNull() && !key.equals(lastKey[0])) {
                        assign(known, execution);
                        sink.accept(values(more, known, execution));
                    }
                    lastKey[0] = key;
                }
            });
        });
    }

    private static List<Value> values(
            List<Expression> expressions, IdentityHashMap<Expression, Value> known, StatementExecution execution) {
        MemoryContext memory = MemoryContext.current().enter();
        try (memory) {
            Binder binder = execution.binder().knowing(known);
            return expressions.stream()
                    .map(value -> execution.compute(binder.bind(value)))
                    .toList();
        }
    }

    private Query queryOfParts(Query query, QueryBody.Select select, List<Expression> more) {
        boolean keepsRows = !select.distinct() && select.groupBy().isEmpty();
        assignments.forEach(assignment -> split(assignment.value(), keepsRows, false));
        more.forEach(value -> split(value, keepsRows, false));
        List<SelectItem> items = new ArrayList<>();
        // Without aliases, a column that is used twice would be ambiguous in the ORDER BY.
        parts.forEach(part -> items.add(new SelectItem.Single(part, "@" + items.size())));
        items.add(new SelectItem.Single(new Expression.Literal(Value.ofInt(1)), null));
        QueryBody body = select.withItems(items);
        return new Query(
                query.with(),
                body,
                query.orderBy().stream().map(this::withoutPosition).toList(),
                query.offset(),
                query.fetch(),
                query.serialization(),
                query.hints());
    }

    private IdentityHashMap<Expression, Value> known(List<Value> row) {
        IdentityHashMap<Expression, Value> known = new IdentityHashMap<>();
        for (int i = 0; i < parts.size(); i++) {
            known.put(parts.get(i), row.get(i));
        }
        return known;
    }

    private void assign(IdentityHashMap<Expression, Value> known, StatementExecution execution) {
        frame.cancellation().throwIfCancelled();
        MemoryContext memory = MemoryContext.current().enter();
        try (memory) {
            for (Assignment assignment : assignments) {
                GrowingString string = growing.get(assignment);
                if (string == null || !string.grow(known, marked -> value(assignment, marked, execution))) {
                    frame.variables().put(assignment.variable().name(), value(assignment, known, execution));
                }
            }
        }
    }

    private Value value(Assignment assignment, IdentityHashMap<Expression, Value> known, StatementExecution execution) {
        Binder binder = execution.binder().knowing(known);
        var type = frame.variables().get(assignment.variable()).type();
        return execution.compute(binder.casts().implicit(binder.bind(assignment.value()), type));
    }

    /** A position counts the assignments, which are not the columns of the query that runs. */
    private SortKey withoutPosition(SortKey key) {
        if (key.expression() instanceof Expression.Literal literal
                && literal.value().content() instanceof Long position) {
            if (position < 1 || position > assignments.size()) {
                throw QueryError.ORDER_POSITION.with(position);
            }
            return new SortKey(assignments.get(position.intValue() - 1).value(), key.descending());
        }
        return key;
    }

    /**
     * @param keepsRows whether the query may select bare columns in place of what is computed from them
     * @param mayBeSkipped whether the node is in an arm of a choice, which must not be computed ahead of it
     */
    private void split(Node node, boolean keepsRows, boolean mayBeSkipped) {
        if (node instanceof Expression.Literal) {
            return;
        } else if (node instanceof Expression part
                && (needsQuery(part) || (!readsTarget(part) && (!mayBeSkipped || isFetched(part))))) {
            parts.add(part);
            return;
        } else if (node instanceof Query) {
            throw ServerError.UNSUPPORTED.with(
                    "A condition with a sub-query, beside a variable that the same SELECT assigns,");
        }
        List<Node> children = new ArrayList<>(node.children());
        if (node instanceof Expression.Call call
                && SystemFunctions.ALL
                        .function(call.name().toString())
                        .filter(function -> function.keywordFirst())
                        .isPresent()) {
            call.arguments().stream().findFirst().ifPresent(children::remove);
        }
        children.forEach(child -> split(child, keepsRows, mayBeSkipped || (keepsRows && isChoice(node))));
    }

    private static boolean isChoice(Node node) {
        return node instanceof Expression.Case
                || node instanceof Expression.SimpleCase
                || (node instanceof Expression.Call call
                        && call.name().toString().matches("(?i)IIF|CHOOSE|COALESCE|ISNULL"));
    }

    private static boolean isFetched(Expression part) {
        return part instanceof Expression.ColumnReference
                || !part.findAll(Query.class).isEmpty();
    }

    /** Aggregates and subqueries see a variable as it was when the statement began. */
    private static boolean needsQuery(Expression part) {
        return part instanceof Expression.Subquery
                || (part instanceof Expression.Call call
                        && SystemFunctions.ALL
                                .function(call.name().toString())
                                .filter(function -> function.kind() != BuiltIn.Kind.SCALAR)
                                .isPresent());
    }

    private boolean readsTarget(Expression expression) {
        return expression.findAll(Expression.Variable.class).stream()
                .anyMatch(read -> assignments.stream()
                        .anyMatch(assignment -> assignment.variable().name().equalsIgnoreCase(read.name())));
    }
}
