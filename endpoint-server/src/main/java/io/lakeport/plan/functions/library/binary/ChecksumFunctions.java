package io.lakeport.plan.functions.library.binary;

import static io.lakeport.plan.functions.BuiltIn.scalar;
import static java.util.Objects.requireNonNull;

import io.lakeport.plan.Expr;
import io.lakeport.plan.functions.BuiltIn;
import io.lakeport.plan.functions.Call;
import io.lakeport.plan.operators.Keys;
import io.lakeport.tsql.collation.CodePage;
import io.lakeport.tsql.collation.Folding;
import io.lakeport.tsql.convert.ConversionOptions;
import io.lakeport.tsql.convert.Conversions;
import io.lakeport.tsql.types.Ticks;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import io.lakeport.tsql.types.Value;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Checksums. Equal values always have the same. SQL Server's algorithm is unpublished, so the numbers are its own only
 * for the types that docs/functions.md lists.
 */
public final class ChecksumFunctions {
    private static final int ROTATION = 4;

    static final BuiltIn CHECKSUM =
            scalar("CHECKSUM").takes(1, Integer.MAX_VALUE).is(call -> checksum(call, false));
    static final BuiltIn BINARY_CHECKSUM =
            scalar("BINARY_CHECKSUM").takes(1, Integer.MAX_VALUE).is(call -> checksum(call, true));

    private ChecksumFunctions() {}

    private static Expr checksum(Call call, boolean binary) {
        for (int i = 0; i < call.size(); i++) {
            if (call.type(i).is(TypeKind.NULL) || (!binary && call.type(i).is(TypeKind.XML))) {
                throw call.invalidArgument(i);
            }
        }
        // BINARY_CHECKSUM leaves out what cannot be compared.
        List<Expr> operands = call.arguments().stream()
                .filter(argument -> !argument.type().is(TypeKind.XML))
                .toList();
        List<TsqlType> types = operands.stream().map(Expr::type).toList();
        return call.javaOnNulls(TsqlType.INT, operands, row -> (long) combine(IntStream.range(0, row.size())
                .map(i -> row.isNull(i) ? Integer.MAX_VALUE : hash(row.get(i), types.get(i), binary))));
    }

    private static int combine(IntStream parts) {
        return parts.reduce(0, (sum, part) -> Integer.rotateLeft(sum, ROTATION) ^ part);
    }

    private static int hash(Object value, TsqlType type, boolean binary) {
        return switch (type.family()) {
            case BIT -> (Boolean) value ? 1 : 0;
            case INTEGER -> type.is(TypeKind.BIGINT) ? value.hashCode() : ((Long) value).intValue();
            case DECIMAL -> ((BigDecimal) value).stripTrailingZeros().toString().hashCode();
            case MONEY -> Long.hashCode(((BigDecimal) value).movePointRight(4).longValue());
            case FLOAT -> Double.hashCode((Double) value + 0.0);
            case STRING -> combine(units(Keys.trim((String) value), type, binary));
            case XML -> throw new IllegalArgumentException("xml has no checksum");
            case BYTES -> combine(unsigned(withoutPadding((byte[]) value)));
            case GUID -> combine(unsigned(bytes(value, type)));
            case DATE -> (int) Ticks.days((LocalDate) value);
            case TIME -> Long.hashCode(Ticks.of((LocalTime) value));
            case DATE_TIME ->
                Long.hashCode(
                        type.is(TypeKind.DATETIME)
                                ? ByteBuffer.wrap(bytes(value, type)).getLong()
                                : Ticks.of((LocalDateTime) value));
            case OFFSET_DATE_TIME -> {
                OffsetDateTime moment = (OffsetDateTime) value;
                yield Long.hashCode(
                        Ticks.of(moment.toLocalDateTime()) - moment.getOffset().getTotalSeconds() * Ticks.PER_SECOND);
            }
            case VARIANT -> hash(requireNonNull(((Value) value).content()), ((Value) value).type(), binary);
        };
    }

    private static IntStream units(String text, TsqlType type, boolean binary) {
        if (binary || type.collation().binary()) {
            return type.isUnicode() ? text.chars() : unsigned(CodePage.bytes(text, type));
        }
        String folded = Keys.trim(Folding.of(type).fold(text));
        return type.hasSqlSortOrder() && type.collation().sortId() == SortOrder52.ID
                ? folded.chars().flatMap(SortOrder52::weights)
                : folded.chars();
    }

    private static byte[] bytes(Object value, TsqlType type) {
        return (byte[]) Conversions.convert(value, type, TsqlType.VARBINARY_MAX, ConversionOptions.DEFAULT);
    }

    /** Binary values compare as if padded with zeros. */
    private static byte[] withoutPadding(byte[] bytes) {
        int end = bytes.length;
        while (end > 0 && bytes[end - 1] == 0) {
            end--;
        }
        return Arrays.copyOf(bytes, end);
    }

    private static IntStream unsigned(byte[] bytes) {
        return IntStream.range(0, bytes.length).map(i -> Byte.toUnsignedInt(bytes[i]));
    }
}
