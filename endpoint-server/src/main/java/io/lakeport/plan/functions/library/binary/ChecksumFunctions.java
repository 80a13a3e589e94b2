package io.lakeport.plan.functions.library.binary;

import static io.lakeport.plan.functions.BuiltIn.scalar;

import io.lakeport.plan.Expr;
import io.lakeport.plan.functions.BuiltIn;
import io.lakeport.plan.functions.Call;
import io.lakeport.tsql.error.ServerError;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import java.util.List;
import org.apache.calcite.rex.RexUtil;

/** Checksums, of the types for which SQL Server's unpublished algorithm is known. */
public final class ChecksumFunctions {
    private static final int ROTATION = 4;

    static final BuiltIn CHECKSUM = scalar("CHECKSUM").takes(1, BuiltIn.MANY).is(call -> checksum(call, false));
    static final BuiltIn BINARY_CHECKSUM =
            scalar("BINARY_CHECKSUM").takes(1, BuiltIn.MANY).is(call -> checksum(call, true));

    private ChecksumFunctions() {}

    private static Expr checksum(Call call, boolean binary) {
        for (int i = 0; i < call.size(); i++) {
            TsqlType type = call.type(i);
            // CHECKSUM(NEWID()) is the usual way to a random number, and any algorithm gives one.
            boolean random = type.is(TypeKind.UNIQUEIDENTIFIER)
                    && !RexUtil.isDeterministic(call.argument(i).node());
            if (type.is(TypeKind.NULL)) {
                throw call.invalidArgument(i);
            } else if (!(random || type.isInteger() || type.is(TypeKind.BIT) || (binary && type.isString()))) {
                throw ServerError.UNSUPPORTED.with(
                        call.name() + " of " + type.kind().sqlName());
            }
        }
        List<TsqlType> types = call.types();
        return call.javaOnNulls(TsqlType.INT, call.arguments(), row -> {
            int sum = 0;
            for (int i = 0; i < row.size(); i++) {
                sum = Integer.rotateLeft(sum, ROTATION)
                        ^ (row.isNull(i) ? Integer.MAX_VALUE : hash(row.get(i), types.get(i)));
            }
            return (long) sum;
        });
    }

    private static int hash(Object value, TsqlType type) {
        if (value instanceof Long number) {
            if (number < 0 && !type.is(TypeKind.INT)) {
                throw ServerError.UNSUPPORTED.with("A checksum of a negative " + type);
            }
            return type.is(TypeKind.BIGINT) ? Long.hashCode(number) : number.intValue();
        } else if (value instanceof Boolean bit) {
            return bit ? 1 : 0;
        } else if (value instanceof String text) {
            int end = text.length();
            while (end > 0 && text.charAt(end - 1) == ' ') {
                end--;
            }
            if (end > 255 || text.chars().anyMatch(character -> character > 127)) {
                throw ServerError.UNSUPPORTED.with("BINARY_CHECKSUM of text beyond ASCII or 255 characters");
            }
            return text.chars().limit(end).reduce(0, (sum, character) -> Integer.rotateLeft(sum, ROTATION) ^ character);
        }
        return value.hashCode();
    }
}
