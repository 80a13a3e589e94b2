package io.lakeport.catalog.system;

import io.lakeport.catalog.Modules;
import io.lakeport.tsql.syntax.tree.Definition;
import io.lakeport.tsql.syntax.tree.Parameter;
import io.lakeport.tsql.types.TsqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A parameter of a procedure or function, counted from 1. Position 0, with no name, is a scalar function's result. */
public record RoutineParameter(SchemaObject routine, int position, String name, TsqlType type, boolean output) {
    public static List<RoutineParameter> all(VisibleCatalog catalog) {
        return catalog.routines().stream()
                .flatMap(routine -> of(routine).stream())
                .toList();
    }

    public static List<RoutineParameter> of(SchemaObject routine) {
        List<RoutineParameter> all = new ArrayList<>();
        result(routine).ifPresent(type -> all.add(new RoutineParameter(routine, 0, "", type, true)));
        int position = 1;
        for (Parameter parameter : declared(Modules.syntax(routine.module().orElseThrow()))) {
            all.add(new RoutineParameter(
                    routine, position++, parameter.name(), parameter.type().declared(), parameter.output()));
        }
        return all;
    }

    public static Optional<TsqlType> result(SchemaObject routine) {
        return Modules.syntax(routine.module().orElseThrow()) instanceof Definition.ScalarFunction function
                ? Optional.of(function.returns().declared())
                : Optional.empty();
    }

    private static List<Parameter> declared(Definition syntax) {
        if (syntax instanceof Definition.Procedure procedure) {
            return procedure.parameters();
        } else if (syntax instanceof Definition.ScalarFunction function) {
            return function.parameters();
        } else if (syntax instanceof Definition.InlineFunction function) {
            return function.parameters();
        }
        return syntax instanceof Definition.TableFunction function ? function.parameters() : List.of();
    }
}
