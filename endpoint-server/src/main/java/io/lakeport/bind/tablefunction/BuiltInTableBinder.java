package io.lakeport.bind.tablefunction;

import io.lakeport.bind.expression.CallBinder;
import io.lakeport.bind.expression.FieldBinder;
import io.lakeport.bind.expression.XmlMethodBinder;
import io.lakeport.bind.scope.BindContext;
import io.lakeport.bind.scope.Relation;
import io.lakeport.bind.scope.Scope;
import io.lakeport.plan.Expr;
import io.lakeport.plan.functions.Call;
import io.lakeport.plan.functions.TableFunction;
import io.lakeport.plan.functions.library.Library;
import io.lakeport.plan.functions.library.json.JsonMembers;
import io.lakeport.plan.functions.library.json.OpenJson;
import io.lakeport.plan.functions.library.math.Series;
import io.lakeport.plan.node.Plans;
import io.lakeport.plan.node.RowSource;
import io.lakeport.tsql.error.QueryError;
import io.lakeport.tsql.error.ServerError;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.TableSource;
import io.lakeport.tsql.types.Collation;
import io.lakeport.tsql.types.TsqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;

/** Binds the built-in functions that stand in {@code FROM}. */
record BuiltInTableBinder(BindContext context, Scope scope) {
    /** Empty if no built-in function has the name. */
    Optional<Relation> bind(TableSource.Function written) {
        if (written.name().size() == 1
                && written.arguments().size() == 1
                && written.arguments().get(0) instanceof Expression.XmlMethod method
                && method.kind() == Expression.XmlMethod.Kind.NODES) {
            return Optional.of(new XmlMethodBinder(context, scope).rows(method));
        }
        String name = written.name().toString().toUpperCase(Locale.ROOT);
        return switch (name) {
            case "GENERATE_SERIES" -> Optional.of(series(Series.of(call(written, 2, 3))));
            case "OPENJSON" -> structs(written).or(() -> Optional.of(openJson(call(written, 1, 2), written.schema())));
            case "SYS.DM_EXEC_DESCRIBE_FIRST_RESULT_SET" -> Optional.of(firstResult(call(written, 3, 3)));
            default ->
                context.builtIns().tableFunction(name).map(function -> {
                    if (Library.BUILT_INS.tableFunction(name).isEmpty()) {
                        context.statement().objects().noteUnrepeatable();
                    }
                    List<TableFunction.Output> outputs =
                            function.body().apply(call(written, function.least(), function.most()));
                    RelNode rows = generated(
                            outputs.stream().map(TableFunction.Output::rows).toList());
                    return table(
                            rows,
                            outputs.stream().map(TableFunction.Output::name).toList(),
                            Plans.columns(rows));
                });
        };
    }

    private Call call(TableSource.Function written, int least, int most) {
        int count = written.arguments().size();
        if (count < least || count > most) {
            throw (count < least ? QueryError.TOO_FEW_ARGUMENTS : QueryError.TOO_MANY_ARGUMENTS).with(written.name());
        }
        List<Expr> arguments = context.expressions(scope).bindAll(written.arguments());
        String name = written.name().last().toUpperCase(Locale.ROOT);
        return new Call(
                name,
                "",
                arguments,
                false,
                false,
                List.of(),
                CallBinder.NO_ROWS,
                context.casts(),
                context.session(scope));
    }

    private Relation firstResult(Call call) {
        return context.statement().objects().firstResult(knownText(call, 0), knownText(call, 1));
    }

    private String knownText(Call call, int argument) {
        Expr text = call.as(argument, TsqlType.NVARCHAR_MAX);
        if (!text.isClosed(false)) {
            throw ServerError.UNSUPPORTED.with(
                    "A column or a sub-query as an argument of sys.dm_exec_describe_first_result_set");
        }
        return context.statement().evaluator().apply(text).content() instanceof String written ? written : "";
    }

    private Relation series(Series series) {
        RelNode units =
                context.plans().leaf(new RowSource.Series(Expr.nodes(series.bounds())), List.of(TsqlType.BIGINT));
        return table(
                units,
                List.of("value"),
                List.of(series.value(Plans.columns(units).get(0))));
    }

    private Relation openJson(Call call, List<TableSource.JsonColumn> schema) {
        RelNode rows = generated(List.of(OpenJson.rows(call, !schema.isEmpty())));
        Expr row = Plans.columns(rows).get(0);
        if (schema.isEmpty()) {
            Expr value = OpenJson.value(row);
            return table(
                    rows,
                    List.of("key", "value", "type"),
                    List.of(
                            OpenJson.key(row),
                            value.retyped(value.type().collatedLike(call.type(0))),
                            OpenJson.type(row)));
        }
        List<Expr> values = new ArrayList<>();
        for (TableSource.JsonColumn column : schema) {
            TsqlType type = typeOf(column, call.type(0));
            values.add(OpenJson.column(row, column.name(), column.path(), type, column.asJson(), context.casts()));
        }
        return table(rows, schema.stream().map(TableSource.JsonColumn::name).toList(), values);
    }

    /** {@code OPENJSON … WITH} over an array of structs, which needs no JSON. */
    private Optional<Relation> structs(TableSource.Function written) {
        List<TableSource.JsonColumn> schema = written.schema();
        if (written.arguments().size() != 1
                || !(written.arguments().get(0) instanceof Expression.ColumnReference array)
                || schema.isEmpty()
                || schema.stream()
                        .anyMatch(column ->
                                column.asJson() || (column.path() != null && JsonMembers.isStrict(column.path())))) {
            return Optional.empty();
        }
        List<List<Object>> paths = schema.stream()
                .map(column ->
                        column.path() == null ? List.<Object>of(column.name()) : JsonMembers.steps(column.path()))
                .toList();
        return new FieldBinder(context, scope)
                .elements(
                        array.name(),
                        paths,
                        schema.stream().map(column -> column.type().declared()).toList())
                .map(elements -> {
                    RelNode rows = generated(elements.columns());
                    List<Expr> values = Plans.columns(rows);
                    for (int i = 0; i < values.size(); i++) {
                        values.set(i, context.casts().explicit(values.get(i), typeOf(schema.get(i), elements.json())));
                    }
                    return table(
                            rows,
                            schema.stream().map(TableSource.JsonColumn::name).toList(),
                            values);
                });
    }

    private TsqlType typeOf(TableSource.JsonColumn column, TsqlType json) {
        TsqlType type = column.type().declared().collatedLike(json);
        String collation = column.collation();
        return collation == null
                ? type
                : type.collated(context.expressions(scope).collation(collation), Collation.Strength.IMPLICIT);
    }

    private RelNode generated(List<Expr> columns) {
        return context.plans()
                .leaf(
                        new RowSource.Generated(Expr.nodes(columns)),
                        columns.stream().map(Expr::type).toList());
    }

    private Relation table(RelNode rows, List<String> names, List<Expr> values) {
        List<Expr> collated =
                values.stream().map(context.expressions(scope)::collated).toList();
        return new Relation(
                Plans.project(rows, collated),
                IntStream.range(0, names.size())
                        .mapToObj(i -> new Column(
                                names.get(i),
                                collated.get(i).type(),
                                collated.get(i).nullable()))
                        .toList());
    }
}
