package io.lakeport.plan.functions.library.binary;

import static io.lakeport.plan.functions.BuiltIn.scalar;
import static java.util.Objects.requireNonNull;

import io.lakeport.plan.Expr;
import io.lakeport.plan.Operation;
import io.lakeport.plan.functions.BuiltIn;
import io.lakeport.plan.functions.Call;
import io.lakeport.plan.functions.library.operand.Operands;
import io.lakeport.plan.operators.Keys;
import io.lakeport.tsql.collation.CodePage;
import io.lakeport.tsql.error.FunctionError;
import io.lakeport.tsql.error.ServerError;
import io.lakeport.tsql.memory.MemoryContext;
import io.lakeport.tsql.types.Collation;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.Value;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.bouncycastle.jcajce.provider.digest.MD4;
import org.jspecify.annotations.Nullable;

/** Functions of the bytes in which SQL Server stores a value. */
public final class ByteFunctions {
    private static final int LARGEST_DECOMPRESSED = 64 << 20;
    private static final Map<String, String> ALGORITHMS = Map.of(
            "MD2", "MD2", "MD5", "MD5", "SHA", "SHA-1", "SHA1", "SHA-1", "SHA2_256", "SHA-256", "SHA2_512", "SHA-512");

    static final BuiltIn DATALENGTH = scalar("DATALENGTH").takes(1).is(call -> {
        TsqlType type = call.type(0);
        String shortcut = type.isBytes()
                ? "octet_length({0})"
                : type.isString() && !type.isUnicode() ? whereUtf8(type, 0, "strlen({0})") : Operation.Java.CALL;
        return call.java(Operands.positionType(call.argument(0)), call.arguments(), shortcut, row ->
                (long) size(row.get(0), type));
    });

    static final BuiltIn HASHBYTES = scalar("HASHBYTES").takes(2).is(call -> {
        Expr algorithm = Operands.strictText(call, 0);
        String name = call.constant(0)
                .map(known -> known.toString().toUpperCase(Locale.ROOT))
                .orElse("");
        boolean isNative = Set.of("MD5", "SHA1", "SHA2_256").contains(name)
                && !call.type(1).isUnicode();
        String shortcut = isNative
                ? whereUtf8(call.type(1), 1, "unhex(" + name.replace("2_", "").toLowerCase(Locale.ROOT) + "({1}))")
                : Operation.Java.CALL;
        TsqlType hashed = call.type(1);
        return call.java(
                TsqlType.varbinary(8000),
                List.of(algorithm, stored(call, 1)),
                shortcut,
                row -> hash(row.text(0), bytes(row.get(1), hashed)));
    });

    static final BuiltIn COMPRESS = scalar("COMPRESS").takes(1).is(call -> {
        TsqlType type = call.type(0);
        return call.java(TsqlType.VARBINARY_MAX, List.of(stored(call, 0)), row -> compress(bytes(row.get(0), type)));
    });

    static final BuiltIn DECOMPRESS = scalar("DECOMPRESS").takes(1).is(call -> {
        if (call.type(0).isString()) {
            throw call.invalidArgument(0);
        }
        return call.java(TsqlType.VARBINARY_MAX, List.of(stored(call, 0)), row -> decompress(row.bytes(0)));
    });

    private ByteFunctions() {}

    static int size(Object value, TsqlType type) {
        return switch (type.family()) {
            case STRING, BYTES -> bytes(value, type).length;
            case XML -> Character.BYTES * ((String) value).length();
            case VARIANT -> size(requireNonNull(((Value) value).content()), ((Value) value).type());
            // A decimal counts only the four-byte words that its digits fill.
            case DECIMAL ->
                1 + 4 * Math.max(1, (((BigDecimal) value).unscaledValue().abs().bitLength() + 31) / 32);
            default -> largestSize(type);
        };
    }

    static int largestSize(TsqlType type) {
        int time = type.scale() < 3 ? 3 : type.scale() < 5 ? 4 : 5;
        return switch (type.kind()) {
            case BIT, TINYINT -> 1;
            case SMALLINT -> 2;
            case DATE -> 3;
            case NULL, INT, REAL, SMALLMONEY, SMALLDATETIME -> 4;
            case BIGINT, FLOAT, MONEY, DATETIME -> 8;
            case UNIQUEIDENTIFIER -> 16;
            case DECIMAL -> type.precision() < 10 ? 5 : type.precision() < 20 ? 9 : type.precision() < 29 ? 13 : 17;
            case TIME -> time;
            case DATETIME2 -> time + 3;
            case DATETIMEOFFSET -> time + 5;
            case NCHAR, NVARCHAR -> 2 * type.length();
            case CHAR, VARCHAR, BINARY, VARBINARY -> type.length();
            case SQL_VARIANT -> 8016;
            case XML -> TsqlType.MAX;
        };
    }

    /** The native template, for the rows in which an operand has the bytes that DuckDB holds. */
    private static String whereUtf8(TsqlType type, int operand, String template) {
        return type.isString() && type.collation().codePage() != Collation.UTF8
                ? Operands.orJava(Keys.IS_ASCII.replace("{0}", "{" + operand + "}"), template)
                : template;
    }

    private static Expr stored(Call call, int index) {
        return call.type(index).isBytes() ? call.argument(index) : Operands.strictText(call, index);
    }

    private static byte[] bytes(Object value, TsqlType type) {
        return value instanceof String text ? CodePage.bytes(text, type) : (byte[]) value;
    }

    private static byte @Nullable [] hash(String algorithm, byte[] input) {
        String name = algorithm.toUpperCase(Locale.ROOT);
        if (name.equals("MD4")) {
            return new MD4.Digest().digest(input);
        }
        try {
            return ALGORITHMS.containsKey(name)
                    ? MessageDigest.getInstance(ALGORITHMS.get(name)).digest(input)
                    : null;
        } catch (NoSuchAlgorithmException e) {
            throw ServerError.UNSUPPORTED.with("HASHBYTES with " + name).causedBy(e);
        }
    }

    private static byte[] compress(byte[] input) {
        if (input.length == 0) {
            return input;
        }
        ByteArrayOutputStream compressed = new ByteArrayOutputStream();
        try (GZIPOutputStream gzip = new GZIPOutputStream(compressed)) {
            gzip.write(input);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        byte[] bytes = compressed.toByteArray();
        // The header's last two fields, as SQL Server fills them: the fastest method, on FAT.
        bytes[8] = 4;
        bytes[9] = 0;
        return bytes;
    }

    private static byte[] decompress(byte[] input) {
        if (input.length == 0) {
            return input;
        }
        try (GZIPInputStream gzip = new GZIPInputStream(new ByteArrayInputStream(input))) {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            for (byte[] part = gzip.readNBytes(1 << 20); part.length > 0; part = gzip.readNBytes(1 << 20)) {
                long size = (long) bytes.size() + part.length;
                if (size > LARGEST_DECOMPRESSED) {
                    throw FunctionError.VALUE_TOO_LARGE.with(LARGEST_DECOMPRESSED);
                }
                // The buffer doubles, and is copied at the end.
                MemoryContext.current().needWorkspace(3 * size);
                bytes.writeBytes(part);
            }
            return bytes.toByteArray();
        } catch (IOException e) {
            throw FunctionError.CORRUPT_COMPRESSION.with().causedBy(e);
        }
    }
}
