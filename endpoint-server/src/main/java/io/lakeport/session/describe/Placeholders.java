package io.lakeport.session.describe;

import io.lakeport.tsql.syntax.tree.ControlFlow;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.Parameter;
import io.lakeport.tsql.syntax.tree.Query;
import io.lakeport.tsql.syntax.tree.QueryBody;
import io.lakeport.tsql.syntax.tree.Statement;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.Value;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What stands in for the variables of a batch that is bound but not run. */
public final class Placeholders {
    private Placeholders() {}

    /** NULL for each parameter and variable; but 1 for those that count rows, where NULL is an error. */
    public static Map<String, Value> values(List<Parameter> parameters, List<Statement> batch) {
        Map<String, TsqlType> types = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        parameters.stream()
                .filter(parameter -> parameter.type().table().isEmpty())
                .forEach(parameter ->
                        types.put(parameter.name(), parameter.type().declared()));
        all(batch, Statement.Declare.class)
                .flatMap(declare -> declare.variables().stream())
                .filter(variable -> !variable.type().name().equalsIgnoreCase("cursor"))
                .forEach(variable -> types.put(variable.name(), variable.type().declared()));
        Set<String> counts = rowCounts(batch);
        Map<String, Value> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        types.forEach((name, type) -> values.put(name, counts.contains(name) ? one(type) : new Value(type, null)));
        return values;
    }

    public static List<Statement> tableDeclarations(List<Parameter> parameters, List<Statement> batch) {
        return Stream.<Statement>concat(
                        parameters.stream()
                                .flatMap(parameter -> parameter
                                        .type()
                                        .table()
                                        .map(table -> new Statement.DeclareTable(
                                                1, parameter.name(), table, parameter.type()))
                                        .stream()),
                        all(batch, Statement.DeclareTable.class))
                .toList();
    }

    /** The variables in {@code TOP}, {@code OFFSET} and {@code FETCH}. */
    static Set<String> rowCounts(List<Statement> batch) {
        return batch.stream()
                .flatMap(statement -> Stream.concat(
                        statement.findAll(QueryBody.Top.class).stream().map(QueryBody.Top::count),
                        statement.findAll(Query.class).stream()
                                .flatMap(query -> Stream.of(query.offset(), query.fetch()))))
                .filter(Objects::nonNull)
                .flatMap(count -> count.findAll(Expression.Variable.class).stream())
                .map(Expression.Variable::name)
                .collect(Collectors.toCollection(() -> new TreeSet<>(String.CASE_INSENSITIVE_ORDER)));
    }

    private static <T> Stream<T> all(List<Statement> batch, Class<T> kind) {
        return batch.stream().flatMap(statement -> statement.findAll(kind, ControlFlow.class::isInstance).stream());
    }

    private static Value one(TsqlType type) {
        return switch (type.family()) {
            case INTEGER -> new Value(type, 1L);
            case FLOAT -> new Value(type, 1.0);
            case DECIMAL -> new Value(type, BigDecimal.ONE.setScale(type.scale()));
            default -> new Value(type, null);
        };
    }
}
