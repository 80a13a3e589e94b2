package io.lakeport.plan.rewrite;

import io.lakeport.delta.type.DeltaType;
import io.lakeport.delta.type.DeltaType.Primitive;
import io.lakeport.delta.type.Field;
import io.lakeport.plan.Expr;
import io.lakeport.plan.Operation;
import io.lakeport.plan.OperationKind;
import io.lakeport.plan.PlanOperator;
import io.lakeport.plan.PlanTypes;
import io.lakeport.plan.node.FieldRead;
import io.lakeport.plan.node.LateralJoin;
import io.lakeport.plan.node.Leaf;
import io.lakeport.plan.node.Plans;
import io.lakeport.plan.node.RowSource;
import io.lakeport.plan.node.SubQueryPlans;
import io.lakeport.plan.node.Windowed;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.jspecify.annotations.Nullable;

/** Has a scan read a field of a struct as a column of its own, where the plan would take it out of the struct's JSON. */
public final class FieldPushDown {
    /** Past this many nodes no more fields are looked for. */
    private static final int MOST_VISITS = 5000;

    private static final Set<DeltaType> PLAIN_IN_JSON = Set.of(
            Primitive.STRING, Primitive.BOOLEAN, Primitive.BYTE, Primitive.SHORT, Primitive.INTEGER, Primitive.LONG);

    private static final Set<OperationKind> READING_FIELDS =
            Set.of(OperationKind.FIELD, OperationKind.MEMBER, OperationKind.MEMBERS);

    private final Map<Leaf, Leaf> shared = new HashMap<>();
    private int visits;

    /** A field of one of a node's columns. */
    private record Wanted(int column, FieldRead read, TsqlType type) {
        Wanted of(int other) {
            return new Wanted(other, read, type);
        }
    }

    private FieldPushDown() {}

    public static RelNode apply(RelNode plan) {
        return new FieldPushDown().visit(plan, List.of());
    }

    /** The node's columns, and then the wanted fields. {@link ColumnLineage} has traced each to a scan. */
    private RelNode visit(RelNode original, List<Wanted> wanted) {
        if (++visits > MOST_VISITS && wanted.isEmpty()) {
            return original;
        } else if (original instanceof Leaf leaf) {
            return leaf(leaf, wanted);
        }
        RelNode node = SubQueryPlans.replace(original, query -> visit(query.plan(), List.of()));
        if (node instanceof Project project) {
            Extraction extraction = new Extraction(
                    project.getInput(),
                    wanted.stream()
                            .map(field -> field.of(
                                    ((RexInputRef) project.getProjects().get(field.column())).getIndex()))
                            .toList());
            List<Expr> columns = new ArrayList<>(extraction.apply(project.getProjects()).stream()
                    .map(Expr::of)
                    .toList());
            IntStream.range(0, wanted.size()).forEach(i -> columns.add(extraction.column(i)));
            if (!extraction.fields.isEmpty()) {
                return Plans.project(visit(project.getInput(), extraction.fields), columns);
            }
        } else if (node instanceof Filter filter) {
            Extraction extraction = new Extraction(filter.getInput(), wanted);
            Expr condition = Expr.of(extraction.apply(filter.getCondition()));
            if (!extraction.fields.isEmpty()) {
                RelNode rows = Plans.filter(visit(filter.getInput(), extraction.fields), condition);
                return Plans.project(rows, Plans.columns(rows).subList(0, Plans.width(node) + wanted.size()));
            }
        } else if (node instanceof Windowed && !wanted.isEmpty()) {
            RelNode rows = Plans.mapInputs(node, input -> visit(input, wanted));
            List<Expr> columns = Plans.columns(rows);
            // The fields come out before the results of the window functions, and belong after them.
            Collections.rotate(columns.subList(Plans.width(node.getInput(0)), columns.size()), -wanted.size());
            return Plans.project(rows, columns);
        } else if (node instanceof Join join) {
            Extraction extraction = new Extraction(join, wanted);
            extraction.apply(join.getCondition());
            parameters(join).values().forEach(extraction::apply);
            if (!extraction.fields.isEmpty()) {
                return join(join, extraction, wanted.size());
            }
        }
        return Plans.mapInputs(node, input -> visit(input, wanted));
    }

    private RelNode leaf(Leaf leaf, List<Wanted> wanted) {
        if (leaf.source() instanceof RowSource.Shared source) {
            if (!shared.containsKey(leaf)) {
                shared.put(leaf, leaf.withSource(new RowSource.Shared(visit(source.plan(), List.of()))));
            }
            return Objects.requireNonNull(shared.get(leaf));
        } else if (wanted.isEmpty()) {
            return leaf;
        }
        List<TsqlType> types = new ArrayList<>(PlanTypes.columns(leaf.getRowType()));
        wanted.forEach(field -> types.add(field.type()));
        return new Leaf(
                leaf.getCluster(),
                new RowSource.Fields(
                        (RowSource.Delta) leaf.source(),
                        wanted.stream().map(Wanted::read).toList()),
                types);
    }

    /** @param passedOn how many of the fields are wanted above the join */
    private RelNode join(Join join, Extraction extraction, int passedOn) {
        List<Wanted> wanted = extraction.fields;
        int split = Plans.width(join.getLeft());
        int width = Plans.width(join);
        List<Wanted> ofLeft =
                wanted.stream().filter(field -> field.column() < split).toList();
        List<Wanted> ofRight =
                wanted.stream().filter(field -> field.column() >= split).toList();
        List<Integer> places = new ArrayList<>();
        IntStream.range(0, width).forEach(i -> places.add(i < split ? i : i + ofLeft.size()));
        wanted.forEach(field -> places.add(
                field.column() < split
                        ? split + ofLeft.indexOf(field)
                        : width + ofLeft.size() + ofRight.indexOf(field)));
        RexShuttle moved = new RexShuttle() {
            @Override
            public RexNode visitInputRef(RexInputRef column) {
                return new RexInputRef(places.get(column.getIndex()), column.getType());
            }
        };
        RexNode condition = moved.apply(extraction.apply(join.getCondition()));
        Map<Integer, RexNode> parameters = new LinkedHashMap<>(parameters(join));
        parameters.replaceAll((id, value) -> moved.apply(extraction.apply(value)));
        RelNode left = visit(join.getLeft(), ofLeft);
        RelNode right = visit(
                join.getRight(),
                ofRight.stream().map(field -> field.of(field.column() - split)).toList());
        RelNode rows = join instanceof LateralJoin
                ? new LateralJoin(left, right, condition, join.getJoinType(), parameters)
                : join.copy(join.getTraitSet(), condition, left, right, join.getJoinType(), false);
        return Plans.project(
                rows,
                places.subList(0, width + passedOn).stream()
                        .map(Plans.columns(rows)::get)
                        .toList());
    }

    private static Map<Integer, RexNode> parameters(Join join) {
        return join instanceof LateralJoin lateral ? lateral.parameters() : Map.of();
    }

    /** Turns the fields in a node's expressions into columns that follow those of its input. */
    private static final class Extraction extends RexShuttle {
        final List<Wanted> fields;
        private final RelNode input;

        Extraction(RelNode input, List<Wanted> passedOn) {
            this.input = input;
            fields = new ArrayList<>(passedOn);
        }

        Expr column(int field) {
            return Expr.column(Plans.width(input) + field, fields.get(field).type(), true);
        }

        @Override
        public RexNode visitCall(RexCall call) {
            OperationKind kind = PlanOperator.kindOf(call);
            Wanted field = READING_FIELDS.contains(kind) ? traced(call, kind) : null;
            if (field == null) {
                return super.visitCall(call);
            } else if (!fields.contains(field)) {
                fields.add(field);
            }
            if (kind != OperationKind.FIELD) {
                return column(fields.indexOf(field)).node();
            }
            TsqlType type = PlanTypes.tsql(call.getType());
            return Expr.java(
                            "field text",
                            type,
                            List.of(column(fields.indexOf(field))),
                            "CASE WHEN strlen({0}) > " + type.length() + " THEN " + Operation.Java.CALL
                                    + " ELSE {0} END",
                            row -> row.text(0).length() > type.length() ? null : row.text(0))
                    .node();
        }

        private @Nullable Wanted traced(RexCall call, OperationKind kind) {
            List<RexNode> operands = call.getOperands();
            if (!(PlanOperator.unwidened(operands.get(0)) instanceof RexInputRef column)) {
                return null;
            }
            List<Field> path = new ArrayList<>();
            Optional<Field> field = ColumnLineage.of(input, column.getIndex()).map(ColumnLineage::field);
            for (RexNode key : operands.subList(1, operands.size())) {
                field.ifPresent(path::add);
                field = field.map(Field::type)
                        .map(type -> kind == OperationKind.MEMBERS && type instanceof DeltaType.Array array
                                ? array.element()
                                : type)
                        .flatMap(parent -> member(parent, Expr.of(key).value().orElseThrow()));
            }
            field.ifPresent(path::add);
            boolean asText = kind == OperationKind.FIELD;
            return field.filter(last -> !asText || PLAIN_IN_JSON.contains(last.type()))
                            .isPresent()
                    ? new Wanted(
                            column.getIndex(),
                            new FieldRead(path, asText),
                            asText ? TsqlType.VARCHAR_MAX : PlanTypes.tsql(call.getType()))
                    : null;
        }

        private static Optional<Field> member(DeltaType parent, Value key) {
            return parent instanceof DeltaType.Struct struct
                    ? struct.fields().stream()
                            .filter(field -> field.name().equals(key.content()))
                            .findFirst()
                    : Optional.empty();
        }
    }
}
