package io.lakeport.session.statement;

import io.lakeport.session.state.Variables;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.memory.MemoryContext;
import io.lakeport.tsql.memory.Sizes;
import io.lakeport.tsql.syntax.tree.Condition;
import io.lakeport.tsql.syntax.tree.Condition.Comparator;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.Node;
import io.lakeport.tsql.syntax.tree.SelectItem.Assignment;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;

/**
 * The string that {@code SELECT @s = @s + name} gathers, in linear time. Where the expression only passes the variable on
 * and puts text around it, each row is computed with a short mark in the variable's place, and what surrounds the mark
 * is collected. A row that does anything else to the mark is computed again with the real value.
 */
final class GrowingString implements AutoCloseable {
    /** No conversion to another type or to a code page leaves it whole, and no value can be made to hold it. */
    private static final String MARK = "x\uE000" + UUID.randomUUID();

    /** Copying a shorter string costs nothing. */
    private static final int SHORTEST = 1000;

    private final Variables variables;
    private final Assignment assignment;
    private final List<Expression.Variable> reads;
    private final List<Condition.Comparison> testsForEmpty = new ArrayList<>();
    private final MemoryContext memory = MemoryContext.current();

    /** While there are any, they stand for the variable's value. */
    private final Deque<String> pieces = new ArrayDeque<>();

    private long bytes;

    private GrowingString(Variables variables, Assignment assignment) {
        this.variables = variables;
        this.assignment = assignment;
        reads = readsIn(assignment.value());
    }

    /** Empty unless the assignment grows a string of unlimited length, which no other assignment uses. */
    static Optional<GrowingString> of(Assignment assignment, List<Assignment> all, Variables variables) {
        TsqlType type = variables.get(assignment.variable()).type();
        GrowingString string = new GrowingString(variables, assignment);
        boolean grows = type.isString()
                && type.isMax()
                && !string.reads.isEmpty()
                && all.stream()
                                .filter(other -> string.isIt(other.variable())
                                        || !string.readsIn(other.value()).isEmpty())
                                .count()
                        == 1
                && string.passesOn(assignment.value());
        return grows ? Optional.of(string) : Optional.empty();
    }

    /**
     * Takes one row, or else leaves the row to the caller, with the variable up to date.
     */
    boolean grow(IdentityHashMap<Expression, Value> row, Function<IdentityHashMap<Expression, Value>, Value> compute) {
        if (pieces.isEmpty() && !begin()) {
            return false;
        }
        Value mark = new Value(variables.get(assignment.variable()).type(), MARK);
        IdentityHashMap<Expression, Value> known = new IdentityHashMap<>(row);
        reads.forEach(read -> known.put(read, mark));
        // The sides differ. Numbers that differ are compared at once, where strings would take a query for each row.
        for (Condition.Comparison test : testsForEmpty) {
            known.put(test.left(), Value.ofInt(1));
            known.put(test.right(), Value.ofInt(0));
        }
        String text;
        try {
            text = Objects.toString(compute.apply(known).content(), "");
        } catch (SqlException perhapsOfTheMark) {
            text = "";
        }

        int at = text.indexOf(MARK);
        if (at < 0 || at != text.lastIndexOf(MARK)) {
            close();
            return false;
        }
        long size = Sizes.of(text);
        memory.add(size);
        bytes += size;
        if (at > 0) {
            pieces.addFirst(text.substring(0, at));
        }
        pieces.addLast(text.substring(at + MARK.length()));
        return true;
    }

    /** Gives the variable what has been collected. */
    @Override
    public void close() {
        if (!pieces.isEmpty()) {
            Value whole = new Value(variables.get(assignment.variable()).type(), String.join("", pieces));
            pieces.clear();
            memory.add(-bytes);
            bytes = 0;
            variables.put(assignment.variable().name(), whole);
        }
    }

    /** A string with a letter or a digit is empty under no collation. */
    private boolean begin() {
        if (variables.get(assignment.variable()).content() instanceof String text
                && text.length() >= SHORTEST
                && (testsForEmpty.isEmpty() || text.chars().anyMatch(c -> c < 0x80 && Character.isLetterOrDigit(c)))) {
            pieces.add(text);
        }
        return !pieces.isEmpty();
    }

    /** Whether the node does nothing with the variable but pass it on whole, and ask whether it is null or empty. */
    private boolean passesOn(Node node) {
        if (isIt(node) || readsIn(node).isEmpty()) {
            return true;
        } else if (node instanceof Condition.Comparison comparison) {
            testsForEmpty.add(comparison);
            return (comparison.operator() == Comparator.EQUAL || comparison.operator() == Comparator.NOT_EQUAL)
                    && isIt(comparison.left())
                    && comparison.right() instanceof Expression.Literal literal
                    && "".equals(literal.value().content());
        } else if (node instanceof Expression.Call call) {
            String name = call.name().toString();
            // ISNULL cuts its second argument to the type of its first.
            return (name.matches("(?i)CONCAT|COALESCE")
                            || (name.equalsIgnoreCase("ISNULL")
                                    && call.arguments().stream()
                                            .skip(1)
                                            .allMatch(second -> readsIn(second).isEmpty())))
                    && call.arguments().stream().allMatch(this::passesOn);
        }
        boolean isTransparent = node instanceof Expression.Case
                || node instanceof Expression.When
                || node instanceof Condition.IsNull
                || node instanceof Condition.Not
                || (node instanceof Expression.Binary binary && binary.operator() == Expression.BinaryOperator.ADD);
        return isTransparent && node.children().stream().allMatch(this::passesOn);
    }

    private List<Expression.Variable> readsIn(Node node) {
        return node.findAll(Expression.Variable.class).stream()
                .filter(this::isIt)
                .toList();
    }

    private boolean isIt(Node node) {
        return node instanceof Expression.Variable variable
                && variable.name().equalsIgnoreCase(assignment.variable().name());
    }
}
