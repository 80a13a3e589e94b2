package io.lakeport.plan.functions.library.binary;

import static io.lakeport.plan.functions.BuiltIn.scalar;
import static java.util.Objects.requireNonNull;

import io.lakeport.plan.functions.BuiltIn;
import io.lakeport.plan.functions.library.operand.Operands;
import io.lakeport.tsql.types.Collation;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import io.lakeport.tsql.types.Value;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Tells what a {@code sql_variant} holds. */
public final class VariantFunctions {
    static final BuiltIn SQL_VARIANT_PROPERTY = scalar("SQL_VARIANT_PROPERTY")
            .takes(2)
            .is(call -> {
                // A variant keeps no collation of its own.
                Collation collation = call.type(call.type(0).isString() ? 0 : 1).collation();
                return call.java(
                        TsqlType.SQL_VARIANT,
                        List.of(call.as(0, TsqlType.SQL_VARIANT), Operands.text(call, 1)),
                        row -> property((Value) row.get(0), row.text(1).toLowerCase(Locale.ROOT), collation));
            });

    private VariantFunctions() {}

    private static @Nullable Value property(Value held, String property, Collation collation) {
        TsqlType type = held.type();
        return switch (property) {
            case "basetype" ->
                new Value(
                        TsqlType.SYSNAME,
                        type.is(TypeKind.DECIMAL) ? "numeric" : type.kind().sqlName());
            case "precision" -> Value.ofInt(precision(type));
            case "scale" -> Value.ofInt(type.scale());
            case "maxlength" -> Value.ofInt(type.is(TypeKind.DECIMAL) ? size(held) : ByteFunctions.largestSize(type));
            case "totalbytes" -> Value.ofInt((long) size(held) + headerSize(type));
            case "collation" -> type.isString() ? new Value(TsqlType.SYSNAME, collation.name()) : null;
            default -> null;
        };
    }

    private static int size(Value held) {
        return ByteFunctions.size(requireNonNull(held.content()), held.type());
    }

    private static int precision(TsqlType type) {
        int fraction = type.scale() == 0 ? 0 : type.scale() + 1;
        return switch (type.kind()) {
            case DATE -> 10;
            case TIME -> 8 + fraction;
            case SMALLDATETIME -> 16;
            case DATETIME, DATETIME2 -> 19 + fraction;
            case DATETIMEOFFSET -> 26 + fraction;
            default -> type.precision();
        };
    }

    private static int headerSize(TsqlType type) {
        return switch (type.kind()) {
            case CHAR, VARCHAR, NCHAR, NVARCHAR -> 8;
            case BINARY, VARBINARY, DECIMAL -> 4;
            case TIME, DATETIME2, DATETIMEOFFSET -> 3;
            default -> 2;
        };
    }
}
