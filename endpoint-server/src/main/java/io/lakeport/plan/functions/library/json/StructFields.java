package io.lakeport.plan.functions.library.json;

import io.lakeport.delta.type.Field;
import io.lakeport.plan.Carrier;
import io.lakeport.plan.Expr;
import io.lakeport.plan.Operation;
import io.lakeport.plan.OperationKind;
import io.lakeport.plan.RowFunction;
import io.lakeport.plan.Template;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Base64;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The fields of structs. A plan holds a struct as JSON, from which these expressions read a field back into its own type.
 * Where the struct comes straight from a scan, {@code FieldPushDown} has the scan read that field instead.
 */
public final class StructFields {
    private StructFields() {}

    /** @param path the fields on the way, the wanted one last */
    public static Expr member(Expr struct, List<Field> path, TsqlType type) {
        return Expr.java(
                        "member " + type + isNested(path),
                        type,
                        operands(struct, path),
                        row -> value(row.text(0), path, type))
                .as(OperationKind.MEMBER);
    }

    /** A list with that field of each element, for {@link #rows}. The type has no bytes. */
    public static Expr members(Expr array, List<Field> path, TsqlType type) {
        RowFunction list = row -> row.anyIsNull()
                ? null
                : JsonMembers.elements(row.text(0)).stream()
                        .map(element -> JsonText.isContainer(element) ? value(element, path, type) : null)
                        .map(value -> value == null ? "null" : JsonText.quote(Carrier.text(type, value)))
                        .collect(Collectors.joining(",", "[", "]"));
        Template typed = new Template(
                "CAST(from_json(" + Operation.Java.CALL + ", '[\"VARCHAR\"]') AS " + Carrier.sqlType(type) + "[])");
        return Expr.call(
                new Operation.Java(OperationKind.MEMBERS, "members " + type, typed, list),
                TsqlType.VARCHAR_MAX,
                operands(array, path));
    }

    /** A row for each value of {@link #members}. */
    public static Expr rows(Expr members, TsqlType type) {
        return Expr.sql(type, "unnest({0})", members).as(OperationKind.UNNEST);
    }

    /** What a mask shows in place of a nested value, whose fields can still be named. */
    public static Expr masked(Expr shown, Expr hidden) {
        return Expr.call(
                new Operation.Native(OperationKind.MASKED, Template.OPERAND), shown.type(), List.of(shown, hidden));
    }

    private static List<Expr> operands(Expr json, List<Field> path) {
        return Stream.concat(
                        Stream.of(json), path.stream().map(field -> Expr.constant(TsqlType.NVARCHAR_MAX, field.name())))
                .toList();
    }

    private static boolean isNested(List<Field> path) {
        return path.get(path.size() - 1).type().isNested();
    }

    private static @Nullable Object value(String struct, List<Field> path, TsqlType type) {
        JsonText text = new JsonText(struct);
        String json = text.find(path.stream().<Object>map(Field::name).toList())
                .map(text::of)
                .orElse("null");
        String plain = JsonText.plain(json);
        if (plain == null) {
            return null;
        }
        return switch (type.family()) {
            case BIT -> Boolean.valueOf(plain);
            case INTEGER -> Long.valueOf(plain);
            case DECIMAL -> new BigDecimal(plain).setScale(type.scale(), RoundingMode.UNNECESSARY);
            case FLOAT -> type.is(TypeKind.REAL) ? (double) Float.parseFloat(plain) : Double.parseDouble(plain);
            case BYTES -> Base64.getDecoder().decode(plain);
            case DATE -> LocalDate.parse(plain);
            case DATE_TIME -> LocalDateTime.parse(plain.replace("Z", ""));
            default -> isNested(path) ? json : plain;
        };
    }
}
