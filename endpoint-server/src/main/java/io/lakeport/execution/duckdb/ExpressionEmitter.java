package io.lakeport.execution.duckdb;

import static java.util.Objects.requireNonNull;

import io.lakeport.plan.Carrier;
import io.lakeport.plan.Comparator;
import io.lakeport.plan.Expr;
import io.lakeport.plan.Operation;
import io.lakeport.plan.OperationKind;
import io.lakeport.plan.OperationKind.Property;
import io.lakeport.plan.PlanOperator;
import io.lakeport.plan.PlanTypes;
import io.lakeport.plan.node.Plans;
import io.lakeport.plan.rewrite.CorrelatedSums;
import io.lakeport.tsql.error.DataError;
import io.lakeport.tsql.error.ServerError;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.Value;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;

/** Writes the expressions of one plan node as DuckDB SQL. Each comes out as one unit, which needs no parentheses. */
final class ExpressionEmitter {
    /** A longer operand is computed once and named, so that nested templates cannot multiply its text. */
    private static final int LONGEST_REPEATED = 1500;

    private static final int LONGEST_INLINE_LIST = 64;

    /** DuckDB's optimizer takes cubic time for a deep or wide expression, but looks no further than a lambda. */
    private static final int STEPS_BETWEEN_FENCES = 32;

    private static final int LONGEST_OPEN_LIST = 128;

    /** Each becomes a join, in a chain that DuckDB plans in cubic time. */
    private static final int MAX_SUB_QUERIES = 256;

    private final PlanEmitter plan;
    private final Select input;
    private int depth;
    private int subQueries;
    /** Whether a CASE around the current expression may keep rows from reaching it. */
    private boolean conditional;

    ExpressionEmitter(PlanEmitter plan, Select input) {
        this.plan = plan;
        this.input = input;
    }

    String emit(RexNode node) {
        plan.budget().enterExpression();
        depth++;
        String sql = write(node);
        plan.budget().leaveExpression();
        return depth-- % STEPS_BETWEEN_FENCES == 0
                        && node instanceof RexCall call
                        && !call.getOperands().isEmpty()
                ? fenced(sql)
                : sql;
    }

    private String write(RexNode node) {
        if (node instanceof RexInputRef column) {
            return Templates.repeated(input.column(column.getIndex()));
        } else if (node instanceof RexDynamicParam parameter) {
            return Templates.repeated(requireNonNull(plan.outerValues().get(parameter.getIndex())));
        } else if (node instanceof RexLiteral && (node.isAlwaysTrue() || node.isAlwaysFalse())) {
            return String.valueOf(node.isAlwaysTrue());
        } else if (node instanceof RexCall call && FloatOverflow.canHappenIn(call)) {
            FloatOverflow checked = new FloatOverflow(call);
            return fill(checked.template(), checked.operands(), property -> false);
        } else if (node instanceof RexCall call) {
            Optional<Operation> operation = PlanOperator.of(call);
            if (operation.isPresent()) {
                return operation.get().accept(new OfCall(call));
            } else if (call.isA(SqlKind.AND) || call.isA(SqlKind.OR)) {
                return connect(call);
            } else if (call.isA(SqlKind.NOT)) {
                return "(NOT " + emit(call.getOperands().get(0)) + ")";
            }
        }
        throw new IllegalStateException("no SQL for " + node);
    }

    List<String> emitAll(List<RexNode> nodes) {
        return nodes.stream().map(this::emit).toList();
    }

    private String connect(RexCall call) {
        String keyword = " " + call.getKind() + " ";
        List<String> open = new ArrayList<>();
        List<String> packed = new ArrayList<>();
        boolean isLong = call.getOperands().size() > LONGEST_OPEN_LIST;
        for (RexNode operand : call.getOperands()) {
            String sql = emit(operand);
            (isLong && !(call.isA(SqlKind.AND) && mayJoin(operand)) ? packed : open)
                    .add(call.isA(SqlKind.AND) && wouldGoLast(operand) ? fenced(sql) : sql);
        }
        for (int i = 0; i < packed.size(); i += STEPS_BETWEEN_FENCES) {
            open.add(fenced(
                    String.join(keyword, packed.subList(i, Math.min(packed.size(), i + STEPS_BETWEEN_FENCES)))));
        }
        return "(" + String.join(keyword, open) + ")";
    }

    private static boolean mayJoin(RexNode condition) {
        return PlanOperator.of(condition).orElse(null) instanceof Operation.Comparison comparison
                && comparison.comparator() == Comparator.EQUAL
                && RelOptUtil.InputFinder.bits(condition).cardinality() > 1;
    }

    /** Of the conditions that may call Java, DuckDB tests an equality with a constant last, though it removes the most rows. */
    private static boolean wouldGoLast(RexNode condition) {
        return new Operation.Comparison(Comparator.EQUAL)
                        .equals(PlanOperator.of(condition).orElse(null))
                && PlanOperator.kindOf(((RexCall) condition).getOperands().get(0)) == OperationKind.FOLD_CASE
                && Expr.of(((RexCall) condition).getOperands().get(1)).value().isPresent();
    }

    static String fenced(String sql) {
        return "invoke(lambda fenced: fenced, " + sql + ")";
    }

    private String fill(String template, List<RexNode> nodes, Predicate<Property> properties) {
        boolean wasConditional = conditional;
        conditional |= properties.test(Property.CONDITIONAL);
        List<String> operands = emitAll(nodes);
        conditional = wasConditional;

        int[] uses = Templates.uses(template, operands.size());
        List<String> inner = new ArrayList<>(operands);
        Map<String, String> named = new LinkedHashMap<>();
        for (int i = 0; i < uses.length; i++) {
            String operand = operands.get(i);
            if (uses[i] > 1
                    && (operand.length() > LONGEST_REPEATED
                            || hasSubQuery(nodes.get(i))
                            || !RexUtil.isDeterministic(nodes.get(i)))) {
                inner.set(i, plan.newName());
                named.put(inner.get(i), operand);
            }
        }
        // DuckDB allows no unnest or subquery in the body of a lambda.
        if (named.isEmpty()
                || properties.test(Property.MANY_ROWS)
                || IntStream.range(0, uses.length)
                        .anyMatch(i -> !named.containsKey(inner.get(i)) && hasSubQuery(nodes.get(i)))) {
            return unit(template, Templates.fill(template, operands));
        }
        return "invoke(lambda " + String.join(", ", named.keySet()) + ": " + Templates.fill(template, inner) + ", "
                + String.join(", ", named.values()) + ")";
    }

    /** DuckDB runs a subquery for all rows, but a second row is an error only for those that ask for its value. */
    private String failingWhenUsed(String query) {
        return "invoke(lambda found: CASE WHEN found.n > 1 THEN error('"
                + plan.resources().markFor(DataError.SUBQUERY_RETURNED_MANY.with())
                + "') ELSE found.v END, (SELECT {'n': count(*), 'v': first(c)} FROM (" + query + ") found(c)))";
    }

    private static String unit(String template, String sql) {
        return template.equals("{0}") || (template.startsWith("CAST(") && isOneCall(template)) ? sql : "(" + sql + ")";
    }

    private static boolean isOneCall(String template) {
        int depth = 0;
        for (int i = template.indexOf('('); i < template.length() - 1; i++) {
            depth += template.charAt(i) == '(' ? 1 : template.charAt(i) == ')' ? -1 : 0;
            if (depth == 0) {
                return false;
            }
        }
        return true;
    }

    private static boolean hasSubQuery(RexNode node) {
        Operation operation = PlanOperator.of(node).orElse(null);
        return operation instanceof Operation.SubQuery
                || (operation instanceof Operation.InList list && list.values().size() > LONGEST_INLINE_LIST)
                || (node instanceof RexCall call
                        && call.getOperands().stream().anyMatch(ExpressionEmitter::hasSubQuery));
    }

    private final class OfCall implements Operation.Visitor<String> {
        private final TsqlType type;
        private final List<RexNode> operands;

        OfCall(RexCall call) {
            type = PlanTypes.tsql(call.getType());
            operands = call.getOperands();
        }

        @Override
        public String constant(Operation.Constant constant) {
            return DuckLiterals.of(constant.value(), type);
        }

        @Override
        public String nativeCall(Operation.Native call) {
            return fill(call.template().sql(), operands, call.kind()::is);
        }

        @Override
        public String comparison(Operation.Comparison comparison) {
            return fill("{0} " + comparison.comparator().symbol() + " {1}", operands, property -> false);
        }

        @Override
        public String isNull() {
            return fill("{0} IS NULL", operands, property -> false);
        }

        @Override
        public String over(Operation.Over over) {
            return "CAST(" + AggregateSql.window(over, type, emitAll(operands)) + " AS " + Carrier.sqlType(type) + ")";
        }

        @Override
        public String inList(Operation.InList list) {
            TsqlType itemType = PlanTypes.tsql(operands.get(0).getType());
            List<Value> values = list.values();
            String items = values.size() <= LONGEST_INLINE_LIST
                    ? values.stream()
                            .map(value -> DuckLiterals.of(value, itemType))
                            .collect(Collectors.joining(", "))
                    : plan.leaves().known(values.stream().map(List::of).toList(), List.of(itemType), List.of(0));
            return "(" + emit(operands.get(0)) + " IN (" + items + "))";
        }

        @Override
        public String java(Operation.Java java) {
            String call = plan.javaFunctions()
                    .template(java, operands.stream().map(Expr::of).toList(), type, plan.resources());
            return fill(java.template().sql().replace(Operation.Java.CALL, call), operands, java.kind()::is);
        }

        @Override
        public String failure(Operation.Failure failure) {
            return "CAST(error('" + plan.resources().markFor(failure.error()) + "') AS " + Carrier.sqlType(type) + ")";
        }

        @Override
        public String subQuery(Operation.SubQuery subQuery) {
            if (++subQueries > MAX_SUB_QUERIES) {
                throw ServerError.TOO_COMPLEX.with("one clause has more than 256 sub-queries");
            }
            List<String> values = emitAll(operands);
            int own = values.size() - subQuery.parameters().size();
            for (int i = own; i < values.size(); i++) {
                plan.outerValues().put(subQuery.parameters().get(i - own), values.get(i));
            }
            RelNode wide = subQuery.isScalar()
                    ? CorrelatedSums.widened(subQuery.plan()).orElse(null)
                    : null;
            String query = plan.inner(
                    !subQuery.parameters().isEmpty(), () -> plan.query(wide == null ? subQuery.plan() : wide));
            if (wide != null) {
                return "CAST((" + query + ") AS " + Carrier.sqlType(type) + ")";
            } else if (conditional && subQuery.isScalar() && !Plans.hasAtMostOneRow(subQuery.plan())) {
                return failingWhenUsed(query);
            }
            String sql = "(" + test(subQuery.form(), values.subList(0, own)) + "(" + query + "))";
            Templates.checkLength(sql);
            return sql;
        }

        /** What stands before the subquery. */
        private static String test(Operation.SubQuery.Form form, List<String> compared) {
            String row = "(" + String.join(", ", compared) + ") ";
            return switch (form.kind()) {
                case SCALAR -> "";
                case EXISTS -> "EXISTS ";
                case ANY, ALL ->
                    form.equals(Operation.SubQuery.Form.IN)
                            ? row + "IN "
                            : row + form.comparator().symbol() + " " + form.kind() + " ";
            };
        }
    }
}
