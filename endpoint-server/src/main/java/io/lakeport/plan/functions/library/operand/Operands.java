package io.lakeport.plan.functions.library.operand;

import io.lakeport.plan.Expr;
import io.lakeport.plan.Operation;
import io.lakeport.plan.functions.Call;
import io.lakeport.tsql.convert.ConversionRules;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import io.lakeport.tsql.types.Value;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Turns a call's arguments into the operands that functions of every family work on. */
public final class Operands {
    private Operands() {}

    /** A template that computes the rows that meet a condition natively, and leaves the rest to Java. */
    public static String orJava(String condition, String value) {
        return "CASE WHEN " + condition + " THEN " + value + " ELSE " + Operation.Java.CALL + " END";
    }

    /** The argument as a string; any other type but {@code sql_variant} and {@code xml} is converted. */
    public static Expr text(Call call, int index) {
        TsqlType type = call.type(index);
        if (type.is(TypeKind.SQL_VARIANT) || type.is(TypeKind.XML)) {
            throw call.invalidArgument(index);
        }
        return type.isString() ? call.argument(index) : call.as(index, TsqlType.varchar(textLength(type)));
    }

    /** An argument that has to be a string already. */
    public static Expr strictText(Call call, int index) {
        if (!call.type(index).isString() && !call.type(index).is(TypeKind.NULL)) {
            throw call.invalidArgument(index);
        }
        return text(call, index);
    }

    public static List<Expr> texts(Call call) {
        return IntStream.range(0, call.size()).mapToObj(i -> text(call, i)).toList();
    }

    /** A count or a position, as a {@code bigint}. A fraction is cut off. */
    public static Expr whole(Call call, int index) {
        if (!ConversionRules.allowsImplicit(call.type(index), TsqlType.BIGINT)) {
            throw call.invalidArgument(index);
        }
        return call.as(index, TsqlType.BIGINT);
    }

    /** The argument's value, if it is a constant integer. */
    public static Optional<Long> knownInteger(Expr operand) {
        return operand.value()
                .map(Value::content)
                .filter(Long.class::isInstance)
                .map(Long.class::cast);
    }

    /** The varying string type for a result made from these strings: Unicode if any is, and cut to the limit. */
    public static TsqlType textType(List<Expr> sources, long length) {
        boolean unicode = sources.stream().anyMatch(source -> source.type().isUnicode());
        TsqlType type = unicode ? TsqlType.NVARCHAR_MAX : TsqlType.VARCHAR_MAX;
        return length == TsqlType.MAX ? type : type.withLength((int) Math.max(1, Math.min(length, type.lengthLimit())));
    }

    /** The length of a result that can outgrow its source: the limit, unless the source has none. */
    public static long grown(Expr source) {
        return source.type().isMax() ? TsqlType.MAX : Integer.MAX_VALUE;
    }

    /** The type of a position in, or the length of, this value. */
    public static TsqlType positionType(Expr value) {
        return value.type().isMax() ? TsqlType.BIGINT : TsqlType.INT;
    }

    private static int textLength(TsqlType type) {
        return switch (type.kind()) {
            case NULL, BIT -> 1;
            case TINYINT -> 4;
            case SMALLINT -> 6;
            case INT -> 12;
            case BIGINT -> 24;
            case REAL, FLOAT -> 23;
            case DECIMAL -> 41;
            case BINARY, VARBINARY -> type.length();
            default -> 40;
        };
    }
}
