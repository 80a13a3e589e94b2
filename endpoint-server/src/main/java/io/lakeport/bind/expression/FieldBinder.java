package io.lakeport.bind.expression;

import io.lakeport.bind.scope.BindContext;
import io.lakeport.bind.scope.Correlation;
import io.lakeport.bind.scope.Scope;
import io.lakeport.catalog.DeltaColumns;
import io.lakeport.catalog.security.MaskFunction;
import io.lakeport.delta.type.DeltaType;
import io.lakeport.delta.type.Field;
import io.lakeport.plan.Expr;
import io.lakeport.plan.Logic;
import io.lakeport.plan.functions.library.json.StructFields;
import io.lakeport.plan.node.NestedValue;
import io.lakeport.plan.operators.DeclaredCast;
import io.lakeport.tsql.error.QueryError;
import io.lakeport.tsql.error.ServerError;
import io.lakeport.tsql.syntax.tree.Name;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Binds {@code column.field}. It reads the column as any expression does, so its permissions and masks hold. */
public record FieldBinder(BindContext context, Scope scope) {
    /** A column, or a field of one, in the query that it belongs to. */
    private record Found(
            Expr value, NestedValue form, @Nullable Correlation edge) {
        /** Only what is needed of the value crosses into a subquery. */
        Expr here(Expr part) {
            return edge == null ? part : edge.capture(part);
        }
    }

    /** @param json the type of the array as a column */
    public record Elements(TsqlType json, List<Expr> columns) {}

    /** Empty unless the name starts with a column that holds a struct. */
    Optional<Expr> field(Name name) {
        return find(name).map(found -> found.here(found.value()));
    }

    /**
     * The columns of {@code OPENJSON … WITH} over an array of structs, each as an expression that gives a row for each
     * element. Empty unless all of them are sure to equal what the array's JSON would give.
     *
     * @param paths for each column, the steps of its lax path
     */
    public Optional<Elements> elements(Name name, List<List<Object>> paths, List<TsqlType> types) {
        Found array = find(name).orElse(null);
        if (array == null || array.form().isMasked() || !(array.form().type() instanceof DeltaType.Array list)) {
            return Optional.empty();
        }
        List<List<Field>> fields =
                paths.stream().map(steps -> exactPath(list.element(), steps)).toList();
        if (!IntStream.range(0, fields.size()).allMatch(i -> convertsAsText(fields.get(i), types.get(i)))) {
            return Optional.empty();
        }
        return Optional.of(new Elements(
                array.value().type(),
                fields.stream()
                        .map(path -> StructFields.rows(
                                array.here(StructFields.members(array.value(), path, ownType(path))), ownType(path)))
                        .toList()));
    }

    private Optional<Found> find(Name name) {
        Name column = scope.columnIn(name);
        Correlation edge = scope.edgeOf(column);
        Scope owner = edge == null ? scope : edge.outside();
        List<String> keys = name.parts().subList(column.size(), name.size());
        return owner.nested(column).map(form -> {
            Expr value = owner.column(column);
            if (keys.isEmpty()) {
                return new Found(value, form, edge);
            }
            List<Field> path = new ArrayList<>();
            DeltaType type = form.type();
            for (String key : keys) {
                path.add(NestedValue.field(type, key)
                        .orElseThrow(() -> QueryError.UNKNOWN_COLUMN.with(name).atLine(name.line())));
                type = path.get(path.size() - 1).type();
            }
            return new Found(member(value, path, form.isMasked(), name), new NestedValue(type, form.isMasked()), edge);
        });
    }

    private Expr member(Expr struct, List<Field> path, boolean isMasked, Name name) {
        Field field = path.get(path.size() - 1);
        if (field.type().contains(DeltaType.Unsupported.class::isInstance)) {
            throw ServerError.UNSUPPORTED.with("The type of the field " + name);
        }

        TsqlType own = ownType(path).collatedLike(struct.type());

        TsqlType shown = DeltaColumns.fieldType(field, struct.type());
        Expr value = StructFields.member(struct, path, own);
        if (!isMasked) {
            return new DeclaredCast(own, shown).apply(value, name.qualifier().toString(), name.last());
        }
        Expr none = Expr.constant(shown, null);
        Expr masked = shown.isString()
                ? context.casts().explicit(struct, shown)
                : Logic.choose(Logic.isNull(struct), none, MaskFunction.blank(none, context.casts()));
        return field.type().isNested() ? StructFields.masked(masked, value) : masked;
    }

    private static TsqlType ownType(List<Field> path) {
        return DeltaColumns.type(Field.of("", path.get(path.size() - 1).type()), OptionalInt.empty());
    }

    /** JSON paths heed letter case. Empty if the steps lead to no field. */
    private static List<Field> exactPath(DeltaType element, List<Object> steps) {
        List<Field> path = new ArrayList<>();
        for (Object step : steps) {
            Optional<Field> next = NestedValue.field(
                            path.isEmpty() ? element : path.get(path.size() - 1).type(), step.toString())
                    .filter(field -> field.name().equals(step));
            if (next.isEmpty()) {
                return List.of();
            }
            path.add(next.get());
        }
        return path;
    }

    /** Whether a cast of the field gives what a cast of its text in JSON does. */
    private static boolean convertsAsText(List<Field> path, TsqlType to) {
        if (path.isEmpty()
                || to.isBytes()
                || path.get(path.size() - 1)
                        .type()
                        .contains(type -> type.isNested() || type instanceof DeltaType.Unsupported)) {
            return false;
        }
        TsqlType own = ownType(path);
        return own.isString()
                || own.kind() == to.kind()
                || (own.isInteger() && to.isInteger())
                || (own.isExactNumber() && to.isNumber() && !to.isInteger() && !to.is(TypeKind.REAL));
    }
}
