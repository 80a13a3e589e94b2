package io.lakeport.plan.functions.library.binary;

import io.lakeport.plan.Expr;
import io.lakeport.plan.functions.BuiltIn;
import io.lakeport.plan.functions.library.operand.Operands;
import io.lakeport.tsql.error.FunctionError;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import java.util.Base64;
import java.util.List;

/** Base 64, in both alphabets of RFC 4648. */
public final class Base64Functions {
    private static final int LONGEST = 8000;

    static final BuiltIn BASE64_ENCODE = BuiltIn.scalar("BASE64_ENCODE")
            .takes(1, 2)
            .is(call -> {
                TsqlType source = call.type(0);
                if (!source.isBytes() && !source.is(TypeKind.NULL)) {
                    throw call.invalidArgument(0);
                }
                boolean isLong = source.isMax() || source.length() > LONGEST / 4 * 3;
                Expr urlSafe = call.size() == 1 ? Expr.integer(0) : call.as(1, TsqlType.BIGINT);
                return call.java(
                        TsqlType.varchar(isLong ? TsqlType.MAX : LONGEST),
                        List.of(call.as(0, TsqlType.VARBINARY_MAX), urlSafe),
                        row -> (row.integer(1) == 0
                                        ? Base64.getEncoder()
                                        : Base64.getUrlEncoder().withoutPadding())
                                .encodeToString(row.bytes(0)));
            });

    static final BuiltIn BASE64_DECODE = BuiltIn.scalar("BASE64_DECODE")
            .takes(1)
            .is(call -> call.java(
                    TsqlType.varbinary(call.type(0).isMax() ? TsqlType.MAX : LONGEST),
                    List.of(Operands.strictText(call, 0)),
                    row -> decode(row.text(0))));

    private Base64Functions() {}

    private static byte[] decode(String text) {
        try {
            return Base64.getDecoder()
                    .decode(text.replaceAll("[ \\t\\r\\n]", "")
                            .replace('-', '+')
                            .replace('_', '/'));
        } catch (IllegalArgumentException e) {
            throw FunctionError.INVALID_BASE64.with().causedBy(e);
        }
    }
}
