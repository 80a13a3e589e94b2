package io.lakeport.session.describe;

import io.lakeport.plan.operators.CommonType;
import io.lakeport.tsql.syntax.tree.Condition;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.Node;
import io.lakeport.tsql.syntax.tree.Parameter;
import io.lakeport.tsql.syntax.tree.Statement;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import io.lakeport.tsql.types.Value;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Deduces a type for each undeclared parameter of a batch, from what it is compared with, passed to or stored in. The
 * batch is bound with a bare NULL for each, which shows the types of the expressions around them.
 */
public final class ParameterTypes {
    /** For a parameter that meets nothing with a type. Text converts to whatever is needed. */
    private static final TsqlType ANYTHING = TsqlType.nvarchar(4000);

    /** @param formal the procedure's parameter that it is passed to */
    public record Deduced(
            String name, TsqlType type, @Nullable String formal, boolean output) {}

    private final List<Statement> batch;
    /** The names as first written, by their lower case, in the order of their first use. */
    private final Map<String, String> undeclared = new LinkedHashMap<>();

    private final Map<String, Deduced> deduced = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final IdentityHashMap<Expression, TsqlType> bound = new IdentityHashMap<>();

    public ParameterTypes(List<Parameter> declared, List<Statement> batch) {
        this.batch = batch;
        Map<String, Value> known = Placeholders.values(declared, batch);
        all(Expression.Variable.class)
                .map(Expression.Variable::name)
                .filter(name -> !known.containsKey(name))
                .forEach(name -> undeclared.putIfAbsent(name.toLowerCase(Locale.ROOT), name));
        Set<String> counts = Placeholders.rowCounts(batch);
        undeclared.values().stream()
                .filter(counts::contains)
                .forEach(name -> deduced.put(name, new Deduced(name, TsqlType.BIGINT, null, false)));
    }

    /** The values to bind the batch with. */
    public Map<String, Value> placeholders() {
        Map<String, Value> values = new LinkedHashMap<>();
        undeclared
                .values()
                .forEach(name -> values.put(
                        name,
                        deduced.containsKey(name) ? new Value(TsqlType.BIGINT, 1L) : new Value(TsqlType.NULL, null)));
        return values;
    }

    /** Takes the type that the binder found for an expression. */
    public void note(Expression expression, TsqlType type) {
        bound.put(expression, type);
    }

    /** If the expression is a parameter that has no type yet, gives it this one. */
    public void expect(Expression expression, TsqlType type) {
        if (expression instanceof Expression.Variable variable) {
            deduced.putIfAbsent(variable.name(), new Deduced(variable.name(), type, null, false));
        }
    }

    public void pass(List<Statement.Argument> arguments, List<Parameter> formals) {
        for (int position = 0; position < arguments.size(); position++) {
            Statement.Argument argument = arguments.get(position);
            Stream<Parameter> fitting = argument.name() == null
                    ? formals.stream().skip(position)
                    : formals.stream().filter(formal -> formal.name().equalsIgnoreCase(argument.name()));
            if (argument.value() instanceof Expression.Variable variable) {
                fitting.findFirst()
                        .filter(formal -> formal.type().table().isEmpty())
                        .ifPresent(formal -> deduced.putIfAbsent(
                                variable.name(),
                                new Deduced(
                                        variable.name(), formal.type().declared(), formal.name(), argument.output())));
            }
        }
    }

    public List<Deduced> deduce() {
        all(Node.class).forEach(this::compare);
        return undeclared.values().stream()
                .map(name -> deduced.getOrDefault(name, new Deduced(name, ANYTHING, null, false)))
                .toList();
    }

    private void compare(Node node) {
        if (node instanceof Condition.Comparison comparison) {
            Condition.Comparator operator = comparison.operator();
            alike(node, operator != Condition.Comparator.EQUAL && operator != Condition.Comparator.NOT_EQUAL);
        } else if (node instanceof Condition.InList || node instanceof Condition.IsDistinct) {
            alike(node, false);
        } else if (node instanceof Condition.Between || node instanceof Expression.Binary) {
            alike(node, true);
        } else if (node instanceof Expression.Cast cast && bound.containsKey(cast)) {
            expect(cast.operand(), bound.get(cast));
        }
    }

    /** Gives the node's operands the type of the first of them that has one. */
    private void alike(Node node, boolean widens) {
        List<Expression> operands =
                node.children().stream().map(Expression.class::cast).toList();
        operands.stream()
                .map(operand -> bound.getOrDefault(operand, TsqlType.NULL))
                .filter(type -> !type.is(TypeKind.NULL))
                .findFirst()
                .map(type -> widens ? widened(type) : type)
                .ifPresent(type -> operands.forEach(operand -> expect(operand, type)));
    }

    /** A bound of a range may be longer or finer than any of the values, and must not be cut to fit them. */
    private static TsqlType widened(TsqlType type) {
        if (type.isString() || type.isBytes()) {
            return type.withKind(CommonType.varying(type)).withLength(type.isMax() ? TsqlType.MAX : type.lengthLimit());
        }
        return switch (type.kind()) {
            case DECIMAL ->
                type.scale() <= 19 && type.precision() - type.scale() <= 19 ? TsqlType.decimal(38, 19) : type;
            case TIME -> TsqlType.time(7);
            case DATETIME2 -> TsqlType.datetime2(7);
            case DATETIMEOFFSET -> TsqlType.datetimeoffset(7);
            default -> type;
        };
    }

    private <T> Stream<T> all(Class<T> kind) {
        return batch.stream().flatMap(statement -> statement.findAll(kind).stream());
    }
}
