package io.lakeport.plan.functions.library.math;

import static io.lakeport.plan.functions.BuiltIn.scalar;

import io.lakeport.plan.Arguments;
import io.lakeport.plan.Expr;
import io.lakeport.plan.functions.BuiltIn;
import io.lakeport.plan.functions.Call;
import io.lakeport.plan.functions.library.operand.Operands;
import io.lakeport.tsql.error.FunctionError;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;

/** Works on the bits of an integer or a binary value, within the width of its type. */
public final class BitFunctions {
    static final BuiltIn LEFT_SHIFT = scalar("LEFT_SHIFT").takes(2).is(call -> shift(call, 1));
    static final BuiltIn RIGHT_SHIFT = scalar("RIGHT_SHIFT").takes(2).is(call -> shift(call, -1));

    static final BuiltIn BIT_COUNT = scalar("BIT_COUNT")
            .takes(1)
            .is(call -> onBits(
                    call, TsqlType.BIGINT, (bits, row) -> (long) bits.pattern().bitCount()));

    static final BuiltIn GET_BIT = scalar("GET_BIT")
            .takes(2)
            .is(call -> onBits(
                    call,
                    TsqlType.BIT,
                    (bits, row) -> bits.pattern().testBit(bits.position(row.integer(1), "get_bit"))));

    static final BuiltIn SET_BIT = scalar("SET_BIT")
            .takes(2, 3)
            .is(call -> onBits(call, call.type(0), (bits, row) -> {
                int position = bits.position(row.integer(1), "set_bit");
                long value = row.size() > 2 ? row.integer(2) : 1;
                if (value != 0 && value != 1) {
                    throw FunctionError.INVALID_BIT_VALUE.with();
                }
                return bits.with(
                        value == 1
                                ? bits.pattern().setBit(position)
                                : bits.pattern().clearBit(position));
            }));

    private BitFunctions() {}

    private static Expr onBits(Call call, TsqlType result, BiFunction<Bits, Arguments, Object> function) {
        TsqlType type = call.type(0);
        return call.java(result, operands(call), row -> function.apply(Bits.of(row.get(0), type), row));
    }

    private static Expr shift(Call call, int direction) {
        return onBits(call, call.type(0), (bits, row) -> {
            int distance = (int) Math.max(-bits.width(), Math.min(row.integer(1), bits.width()));
            return bits.with(bits.pattern().shiftLeft(direction * distance));
        });
    }

    private static List<Expr> operands(Call call) {
        TsqlType type = call.type(0);
        if (!type.isInteger() && (!type.isBytes() || (type.isMax() && call.size() > 1))) {
            throw call.invalidArgument(0);
        }
        List<Expr> operands = new ArrayList<>(List.of(call.argument(0)));
        for (int i = 1; i < call.size(); i++) {
            if (!call.type(i).isInteger() && !call.type(i).is(TypeKind.BIT)) {
                throw call.invalidArgument(i);
            }
            operands.add(Operands.whole(call, i));
        }
        return operands;
    }

    /** @param pattern the value read without a sign */
    private record Bits(BigInteger pattern, int width, TsqlType type) {
        static Bits of(Object value, TsqlType type) {
            if (value instanceof byte[] bytes) {
                return new Bits(new BigInteger(1, bytes), bytes.length * Byte.SIZE, type);
            }
            int width = switch (type.kind()) {
                case TINYINT -> Byte.SIZE;
                case SMALLINT -> Short.SIZE;
                case BIGINT -> Long.SIZE;
                default -> Integer.SIZE;
            };
            return new Bits(BigInteger.valueOf((Long) value).mod(BigInteger.ONE.shiftLeft(width)), width, type);
        }

        int position(long position, String function) {
            if (position < 0 || position >= width) {
                throw FunctionError.BIT_OUT_OF_RANGE.with(function, width - 1);
            }
            return (int) position;
        }

        Object with(BigInteger changed) {
            if (type.isBytes()) {
                byte[] bytes = changed.setBit(width).toByteArray();
                return Arrays.copyOfRange(bytes, bytes.length - width / Byte.SIZE, bytes.length);
            }
            long high = changed.longValue() << (Long.SIZE - width);
            return type.is(TypeKind.TINYINT) ? high >>> (Long.SIZE - width) : high >> (Long.SIZE - width);
        }
    }
}
