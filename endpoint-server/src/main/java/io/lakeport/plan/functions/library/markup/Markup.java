package io.lakeport.plan.functions.library.markup;

import static java.util.Objects.requireNonNull;

import io.lakeport.plan.Expr;
import io.lakeport.plan.Operation;
import io.lakeport.plan.OperationKind;
import io.lakeport.plan.PlanOperator;
import io.lakeport.plan.Template;
import io.lakeport.plan.node.Plans;
import io.lakeport.tsql.convert.ConversionOptions;
import io.lakeport.tsql.convert.Conversions;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import io.lakeport.tsql.types.Value;
import java.util.Base64;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;

/**
 * Text that is JSON already, and so is not escaped when it becomes part of more. Its type is a plain string; the
 * expression that made it says what it is.
 */
public enum Markup {
    JSON;

    private static final ConversionOptions ISO = ConversionOptions.DEFAULT.withStyle(126);

    /** A value as both notations write it, before quoting and escaping. */
    public static String text(Object value, TsqlType type) {
        if (value instanceof Value held) {
            return text(requireNonNull(held.content()), held.type());
        } else if (value instanceof byte[] bytes) {
            return Base64.getEncoder().encodeToString(bytes);
        }
        String text = (String) Conversions.convert(value, type, TsqlType.NVARCHAR_MAX, ISO);
        return type.is(TypeKind.DATETIMEOFFSET) ? text.replace("+00:00", "Z") : text;
    }

    public static Expr between(String before, Expr text, String after) {
        return Expr.sql(
                TsqlType.NVARCHAR_MAX,
                "{0} || {1} || {2}",
                Expr.constant(TsqlType.NVARCHAR_MAX, before),
                text,
                Expr.constant(TsqlType.NVARCHAR_MAX, after));
    }

    public Expr mark(Expr text) {
        return Expr.call(new Operation.Native(OperationKind.JSON_TEXT, Template.OPERAND), text.type(), List.of(text));
    }

    public boolean marks(RexNode value) {
        return marks(value, List.of());
    }

    /** Follows a column down to the expression that made it. */
    public boolean marks(RelNode plan, int column) {
        if (plan instanceof Project project) {
            return marks(project.getProjects().get(column), plan.getInputs());
        }
        return (plan instanceof Filter || plan instanceof Sort || plan instanceof Join)
                && marksInput(plan.getInputs(), column);
    }

    private boolean marks(RexNode value, List<RelNode> inputs) {
        Operation operation = PlanOperator.of(value).orElse(null);
        if (value instanceof RexInputRef column) {
            return marksInput(inputs, column.getIndex());
        } else if (PlanOperator.isLossless(value)) {
            return marks(((RexCall) value).getOperands().get(0), inputs);
        } else if (operation instanceof Operation.SubQuery query) {
            return query.isScalar() && marks(query.plan(), 0);
        }
        return PlanOperator.kindOf(value) == OperationKind.JSON_TEXT;
    }

    private boolean marksInput(List<RelNode> inputs, int column) {
        int index = column;
        for (RelNode input : inputs) {
            if (index < Plans.width(input)) {
                return marks(input, index);
            }
            index -= Plans.width(input);
        }
        return false;
    }
}
