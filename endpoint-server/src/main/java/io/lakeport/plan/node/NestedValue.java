package io.lakeport.plan.node;

import io.lakeport.delta.type.DeltaType;
import io.lakeport.delta.type.Field;
import io.lakeport.plan.Expr;
import io.lakeport.plan.PlanOperator;
import io.lakeport.tsql.types.Names;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;

/**
 * What is known of a column that holds the JSON of a struct, an array or a map.
 *
 * @param isMasked whether it holds what a mask shows instead
 */
public record NestedValue(DeltaType type, boolean isMasked) {
    /** Follows the column down to its scan. Empty for any other column, and for one that an expression has changed. */
    public static Optional<NestedValue> of(RelNode node, int column) {
        if (node instanceof Leaf leaf) {
            return stored(leaf.source(), column).flatMap(field -> of(field.type(), false));
        } else if (node instanceof Project project) {
            return of(project.getProjects().get(column), project.getInput());
        } else if (node instanceof Join join) {
            int split = Plans.width(join.getLeft());
            return column < split ? of(join.getLeft(), column) : of(join.getRight(), column - split);
        } else if (node instanceof Union) {
            List<Optional<NestedValue>> branches = node.getInputs().stream()
                    .map(branch -> of(branch, column))
                    .distinct()
                    .toList();
            return branches.size() == 1 ? branches.get(0) : Optional.empty();
        }
        boolean passesOn =
                node instanceof Filter || node instanceof Barrier || node instanceof Sort || node instanceof Windowed;
        return passesOn && column < Plans.width(node.getInput(0)) ? of(node.getInput(0), column) : Optional.empty();
    }

    /** The field of a struct that has this name, exactly or else alone in another letter case. */
    public static Optional<Field> field(DeltaType parent, String name) {
        List<Field> found =
                parent instanceof DeltaType.Struct struct ? Names.match(name, struct.fields(), Field::name) : List.of();
        return found.size() == 1 ? Optional.of(found.get(0)) : Optional.empty();
    }

    private static Optional<NestedValue> of(DeltaType type, boolean isMasked) {
        return type.isNested() ? Optional.of(new NestedValue(type, isMasked)) : Optional.empty();
    }

    private static Optional<NestedValue> of(RexNode value, RelNode input) {
        if (!(value instanceof RexCall call)) {
            return value instanceof RexInputRef column ? of(input, column.getIndex()) : Optional.empty();
        }
        List<RexNode> operands = call.getOperands();
        return switch (PlanOperator.kindOf(call)) {
            case WIDEN, DECLARED, CHECKED_LENGTH -> of(operands.get(0), input);
            case MASKED -> of(operands.get(1), input).flatMap(hidden -> of(hidden.type, true));
            case MEMBER -> {
                Optional<NestedValue> found = of(operands.get(0), input);
                for (RexNode key : operands.subList(1, operands.size())) {
                    String name =
                            String.valueOf(Expr.of(key).value().orElseThrow().content());
                    found = found.flatMap(
                            parent -> field(parent.type, name).flatMap(field -> of(field.type(), parent.isMasked)));
                }
                yield found;
            }
            default -> Optional.empty();
        };
    }

    private static Optional<Field> stored(RowSource source, int column) {
        if (source instanceof RowSource.Bulk bulk) {
            return Optional.of(column - bulk.scan().factCount())
                    .filter(index -> index >= 0)
                    .map(index -> bulk.scan().columns().get(index).field());
        }
        List<Field> schema = source instanceof RowSource.Delta delta
                ? delta.snapshot().schema()
                : source instanceof RowSource.Changes changes
                        ? changes.feed().end().schema()
                        : List.of();
        return column < schema.size() ? Optional.of(schema.get(column)) : Optional.empty();
    }
}
