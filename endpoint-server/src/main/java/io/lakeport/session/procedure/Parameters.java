package io.lakeport.session.procedure;

import io.lakeport.session.api.Argument;
import io.lakeport.session.api.Response;
import io.lakeport.session.frame.Frame;
import io.lakeport.session.frame.TableParameters;
import io.lakeport.tsql.error.BatchError;
import io.lakeport.tsql.error.DataError;
import io.lakeport.tsql.error.ErrorCode.Reach;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.Parameter;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.Value;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Matches the arguments of a call to the declared parameters, by position and then by name. */
final class Parameters {
    private final List<Parameter> declared;
    private final List<Argument> arguments;

    /** For each parameter that was given, the position of its argument. */
    private final Map<String, Integer> positions = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    /** @param first the position of the first argument that is meant for these parameters */
    Parameters(String procedure, List<Parameter> declared, List<Argument> arguments, int first) {
        this.declared = declared;
        this.arguments = arguments;
        Map<String, Parameter> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        declared.forEach(parameter -> byName.put(parameter.name(), parameter));
        if (arguments.size() - first > declared.size()) {
            throw BatchError.TOO_MANY_ARGUMENTS.with(procedure);
        }
        for (int position = first; position < arguments.size(); position++) {
            Argument argument = arguments.get(position);
            Parameter parameter =
                    argument.name().isEmpty() ? declared.get(position - first) : byName.get(argument.name());
            if (parameter == null) {
                throw BatchError.UNKNOWN_PARAMETER.with(argument.name(), procedure);
            } else if (positions.put(parameter.name(), position) != null) {
                throw BatchError.REPEATED_PARAMETER.with(parameter.name());
            } else if (argument.output() && !parameter.output()) {
                throw BatchError.NOT_AN_OUTPUT.with(parameter.name());
            }
        }
    }

    /** Gives the callee each parameter as a variable of its declared type. It must then run, which drops its tables. */
    void passTo(Frame caller, Frame callee, Function<String, SqlException> missing) {
        passValues(callee, missing);
        try {
            declared.stream()
                    .filter(parameter -> parameter.type().table().isPresent())
                    .forEach(parameter -> new TableParameters(caller, callee).pass(parameter, tableFor(parameter)));
        } catch (RuntimeException e) {
            callee.interpreter().runAll(List.of());
            throw e;
        }
    }

    private Argument.@Nullable Table tableFor(Parameter parameter) {
        Integer position = positions.get(parameter.name());
        Argument argument = position == null ? null : arguments.get(position);
        if (argument != null && argument.table() == null && !argument.useDefault()) {
            throw DataError.TYPE_CLASH.with(
                    argument.value().type().kind().sqlName(), parameter.type().name());
        }
        return argument == null ? null : argument.table();
    }

    private void passValues(Frame callee, Function<String, SqlException> missing) {
        for (Parameter parameter : declared) {
            if (parameter.type().table().isPresent()) {
                continue;
            }
            TsqlType type = parameter.type().declared();
            Integer position = positions.get(parameter.name());
            Expression fallback = parameter.defaultValue();
            Value value;
            if (position != null && arguments.get(position).table() != null) {
                throw DataError.TYPE_CLASH.with("table", type.kind().sqlName());
            } else if (position != null && !arguments.get(position).useDefault()) {
                value = converted(arguments.get(position).value(), type, callee);
            } else if (fallback != null) {
                value = callee.evaluate(execution -> execution.value(fallback, type));
            } else {
                throw missing.apply(parameter.name());
            }
            callee.variables().put(parameter.name(), value);
        }
    }

    private static Value converted(Value argument, TsqlType type, Frame callee) {
        try {
            return callee.evaluate(execution -> execution.convert(argument, type));
        } catch (SqlException e) {
            if (e.reach() == Reach.SCOPE) {
                throw e;
            }
            throw DataError.CANNOT_CONVERT
                    .with(argument.type().kind().sqlName(), type.kind().sqlName())
                    .reaching(Reach.STATEMENT);
        }
    }

    List<Response.Output> outputsOf(Frame callee) {
        List<Response.Output> outputs = new ArrayList<>();
        positions.forEach((name, position) -> {
            if (arguments.get(position).output()) {
                outputs.add(
                        new Response.Output(position, name, callee.variables().get(name)));
            }
        });
        outputs.sort(Comparator.comparingInt(Response.Output::position));
        return outputs;
    }
}
