package io.lakeport.catalog.system;

import io.lakeport.catalog.Modules;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.syntax.tree.Definition;
import io.lakeport.tsql.syntax.tree.Parameter;
import io.lakeport.tsql.syntax.tree.TypeName;
import io.lakeport.tsql.types.TsqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A parameter of a procedure or function, counted from 1. Position 0, with no name, is a scalar function's result. */
public record RoutineParameter(
        SchemaObject routine,
        int position,
        String name,
        TsqlType type,
        boolean output,
        Optional<TypeName.UserDefined> user) {
    public static List<RoutineParameter> all(VisibleCatalog catalog) {
        return catalog.routines().stream()
                .flatMap(routine -> of(routine).stream())
                .toList();
    }

    /** None for a routine that an earlier version let in with a faulty type, which must not hide the others. */
    public static List<RoutineParameter> of(SchemaObject routine) {
        try {
            Definition syntax = Modules.syntax(routine.module().orElseThrow());
            List<RoutineParameter> all = new ArrayList<>();
            if (syntax instanceof Definition.ScalarFunction function) {
                all.add(of(routine, 0, "", function.returns(), true));
            }
            int position = 1;
            for (Parameter parameter : syntax.parameters()) {
                all.add(of(routine, position++, parameter.name(), parameter.type(), parameter.output()));
            }
            return all;
        } catch (SqlException faulty) {
            return List.of();
        }
    }

    private static RoutineParameter of(SchemaObject routine, int position, String name, TypeName type, boolean output) {
        return new RoutineParameter(
                routine,
                position,
                name,
                type.table().isPresent() ? TsqlType.VARBINARY_MAX : type.declared(),
                output,
                Optional.ofNullable(type.user()));
    }

    public static Optional<TsqlType> result(SchemaObject routine) {
        return of(routine).stream()
                .filter(parameter -> parameter.position == 0)
                .findFirst()
                .map(RoutineParameter::type);
    }

    public boolean isTable() {
        return user.map(TypeName.UserDefined::table).isPresent();
    }

    public String typeName() {
        return isTable() ? "table type" : type.kind().sqlName();
    }
}
