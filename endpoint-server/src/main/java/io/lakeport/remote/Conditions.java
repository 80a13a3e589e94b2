package io.lakeport.remote;

import io.lakeport.plan.Comparator;
import io.lakeport.plan.Expr;
import io.lakeport.plan.Operation;
import io.lakeport.plan.OperationKind;
import io.lakeport.plan.PlanOperator;
import io.lakeport.plan.operators.Keys;
import io.lakeport.tsql.types.Collation;
import io.lakeport.tsql.types.Value;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;

/** Writes conditions for a source. Text that it may compare otherwise than Lakeport does only narrows the rows. */
record Conditions(Dialect dialect, Terms terms) {
    private static final int DEEPEST = 20;
    private static final int LONGEST_LIST = 1000;

    /** @param exact false if it may let more rows through, and so has to be checked again */
    record Sent(String sql, boolean exact) {}

    Optional<Sent> translate(RexNode condition) {
        Optional<Term> computed = dialect instanceof ComputingDialect ? terms.of(condition) : Optional.empty();
        return computed.map(term -> exact(term.sql())).or(() -> translate(condition, 0));
    }

    private Optional<Sent> translate(RexNode condition, int depth) {
        if (!(condition instanceof RexCall call)
                || depth > DEEPEST
                || call.getOperands().size() > LONGEST_LIST) {
            return Optional.empty();
        }
        List<RexNode> operands = call.getOperands();
        Operation operation = PlanOperator.of(call).orElse(null);
        if (call.isA(SqlKind.NOT)) {
            return translate(operands.get(0), depth + 1)
                    .filter(Sent::exact)
                    .map(sent -> exact("NOT (" + sent.sql() + ")"));
        } else if (call.isA(SqlKind.AND) || call.isA(SqlKind.OR)) {
            return connected(call, depth);
        } else if (operation instanceof Operation.IsNull) {
            return terms.of(operands.get(0))
                    .filter(term -> dialect.compares(term.type())
                            || dialect.groupKey(term).isPresent())
                    .map(term -> exact(term.sql() + " IS NULL"));
        } else if (operation instanceof Operation.InList list) {
            return among(operands.get(0), list.values());
        } else if (operation instanceof Operation.Comparison comparison) {
            return compare(operands.get(0), comparison.comparator(), operands.get(1))
                    .or(() -> compare(operands.get(1), comparison.comparator().mirrored(), operands.get(0)));
        }
        return Optional.empty();
    }

    private Optional<Sent> connected(RexCall call, int depth) {
        List<Sent> parts = call.getOperands().stream()
                .flatMap(part -> translate(part, depth + 1).stream())
                .toList();
        boolean isWhole = parts.size() == call.getOperands().size();
        if (parts.isEmpty() || (call.isA(SqlKind.OR) && !isWhole)) {
            return Optional.empty();
        }
        return Optional.of(new Sent(
                parts.stream().map(Sent::sql).collect(Collectors.joining(" " + call.getKind() + " ", "(", ")")),
                isWhole && parts.stream().allMatch(Sent::exact)));
    }

    private Optional<Sent> compare(RexNode left, Comparator comparator, RexNode right) {
        if (Expr.of(left).type().isString()) {
            return comparator == Comparator.EQUAL && terms.of(unfolded(left)).isPresent()
                    ? constant(right).flatMap(value -> mayEqual(left, List.of(value)))
                    : Optional.empty();
        }
        // Between two families a source converts by its own rules, which can overflow.
        return comparable(left)
                .flatMap(term -> comparable(right)
                        .filter(other -> other.type().family() == term.type().family())
                        .map(Term::sql)
                        .or(() -> constant(right).flatMap(dialect::literal))
                        .map(other -> exact(term.sql() + " " + comparator.symbol() + " " + other))
                        .or(() -> constant(right).flatMap(value -> betweenMicroseconds(term, comparator, value))));
    }

    /** A Delta table holds whole microseconds, so none equals a finer moment, as {@code GETDATE()} gives. */
    private Optional<Sent> betweenMicroseconds(Term term, Comparator comparator, Value value) {
        if (!(dialect instanceof ComputingDialect
                && comparator.needsOrder()
                && value.content() instanceof LocalDateTime moment
                && !moment.equals(moment.truncatedTo(ChronoUnit.MICROS)))) {
            return Optional.empty();
        }
        return dialect.literal(new Value(value.type(), moment.truncatedTo(ChronoUnit.MICROS)))
                .map(earlier -> exact(term.sql() + (comparator.holds(1) ? " > " : " <= ") + earlier));
    }

    private Optional<Sent> among(RexNode operand, List<Value> values) {
        if (Expr.of(operand).type().isString()) {
            return mayEqual(operand, values);
        } else if (values.size() > LONGEST_LIST || values.stream().anyMatch(Value::isNull)) {
            return Optional.empty();
        }
        List<String> items = values.stream()
                .flatMap(value -> dialect.literal(value).stream())
                .toList();
        return comparable(operand)
                .filter(term -> items.size() == values.size())
                .map(term -> exact(term.sql() + " IN (" + String.join(", ", items) + ")"));
    }

    private Optional<Sent> mayEqual(RexNode key, List<Value> values) {
        if (values.isEmpty()
                || values.size() > LONGEST_LIST
                || !values.stream().allMatch(value -> value.content() instanceof String)) {
            return Optional.empty();
        }
        List<String> keys = values.stream()
                .map(value -> Keys.trim(String.valueOf(value.content())))
                .toList();
        return terms.of(unfolded(key))
                .filter(term -> term.type().isString())
                .flatMap(term -> dialect.mayEqual(
                        term,
                        keys,
                        isFolded(key) ? Expr.of(unfolded(key)).type().collation() : Collation.BINARY))
                .map(sql -> new Sent(sql, false));
    }

    private static boolean isFolded(RexNode key) {
        return PlanOperator.kindOf(key) == OperationKind.FOLD_CASE;
    }

    private static RexNode unfolded(RexNode key) {
        return isFolded(key) ? ((RexCall) key).getOperands().get(0) : key;
    }

    private Optional<Term> comparable(RexNode node) {
        return terms.of(node).filter(term -> !term.type().isString() && dialect.compares(term.type()));
    }

    private Optional<Value> constant(RexNode node) {
        return terms.constant(node).filter(found -> !found.isNull());
    }

    private static Sent exact(String sql) {
        return new Sent(sql, true);
    }
}
