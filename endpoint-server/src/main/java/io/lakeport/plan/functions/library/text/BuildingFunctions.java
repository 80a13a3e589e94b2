package io.lakeport.plan.functions.library.text;

import static io.lakeport.plan.functions.BuiltIn.scalar;
import static io.lakeport.plan.functions.library.operand.Operands.orJava;

import io.lakeport.plan.Arguments;
import io.lakeport.plan.Expr;
import io.lakeport.plan.Logic;
import io.lakeport.plan.functions.BuiltIn;
import io.lakeport.plan.functions.Call;
import io.lakeport.plan.functions.library.operand.Operands;
import io.lakeport.plan.operators.Arithmetic;
import io.lakeport.plan.operators.Operator;
import io.lakeport.tsql.error.FunctionError;
import io.lakeport.tsql.memory.MemoryContext;
import io.lakeport.tsql.memory.Sizes;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Puts strings together. */
public final class BuildingFunctions {
    /** Far below SQL Server's 2 GB, so that one value cannot take the server's heap. */
    private static final int LARGEST_VALUE = 64 << 20;

    private static final int LONGEST = 8000;

    static final BuiltIn CONCAT = scalar("CONCAT").takes(2, BuiltIn.MANY).is(call -> joined(call, false));
    static final BuiltIn CONCAT_WS = scalar("CONCAT_WS").takes(3, BuiltIn.MANY).is(call -> joined(call, true));

    /** Unlike {@code +}, the operator never adds numbers. */
    static final BuiltIn PIPES = scalar("||")
            .takes(2)
            .is(call -> new Arithmetic(call.casts()).apply(Operator.ADD, piped(call, 0), piped(call, 1)));

    static final BuiltIn STUFF = scalar("STUFF").takes(4).is(call -> {
        if (call.type(0).isBytes()) {
            return stuffBytes(call);
        }
        List<Expr> texts = List.of(Operands.text(call, 0), Operands.text(call, 3));
        List<Expr> operands =
                List.of(texts.get(0), Operands.whole(call, 1), Operands.whole(call, 2), orEmpty(texts.get(1), ""));
        String shortcut = orJava(
                "{1} BETWEEN 1 AND length({0}) AND {2} BETWEEN 0 AND 1000000000",
                "left({0}, {1} - 1) || {3} || substring({0}, {1} + {2})");
        Expr stuffed = call.java(
                Operands.textType(texts, TsqlType.MAX),
                operands,
                shortcut,
                row -> stuff(row.text(0), row, row.text(3)));
        return call.casts().explicit(stuffed, Operands.textType(texts, totalLength(texts)));
    });

    static final BuiltIn REPLICATE = scalar("REPLICATE").takes(2).is(call -> {
        Expr text = Operands.text(call, 0);
        Expr count = Operands.whole(call, 1);
        long length = text.type().isMax()
                ? TsqlType.MAX
                : text.type().length()
                        * Math.max(0, Math.min(Operands.knownInteger(count).orElse(Long.MAX_VALUE), LONGEST));
        TsqlType type = Operands.textType(List.of(text), length);
        String shortcut =
                orJava("{1} BETWEEN 0 AND 4000 AND strlen({0}) * least({1}, 4000) <= 4000", "repeat({0}, {1})");
        return call.java(type, List.of(text, count), shortcut, row -> replicate(row.text(0), row.integer(1), type));
    });

    static final BuiltIn SPACE = scalar("SPACE").takes(1).is(call -> {
        Expr count = Operands.whole(call, 0);
        TsqlType type = Operands.textType(
                List.of(), Math.max(1, Operands.knownInteger(count).orElse(Long.MAX_VALUE)));
        return call.java(
                type,
                List.of(count),
                "CASE WHEN {0} >= 0 THEN repeat(' ', least({0}, 8000)) END",
                row -> replicate(" ", row.integer(0), type));
    });

    static final BuiltIn STRING_AGG =
            BuiltIn.of(BuiltIn.Kind.ORDERED_AGGREGATE, "STRING_AGG").takes(2).is(BuildingFunctions::aggregate);

    private BuildingFunctions() {}

    public static void checkSize(long size) {
        if (size > LARGEST_VALUE) {
            throw FunctionError.VALUE_TOO_LARGE.with(LARGEST_VALUE);
        }
        MemoryContext.current().needWorkspace(Character.BYTES * size);
    }

    private static Expr joined(Call call, boolean separated) {
        List<Expr> parts = new ArrayList<>();
        for (int i = 0; i < call.size(); i++) {
            // A sql_variant fails as its implicit conversion does.
            parts.add(
                    call.type(i).is(TypeKind.SQL_VARIANT) ? call.as(i, TsqlType.VARCHAR_MAX) : Operands.text(call, i));
        }
        long length = totalLength(parts);
        if (separated) {
            length += length == TsqlType.MAX ? 0 : (long) parts.get(0).type().length() * (parts.size() - 3);
            parts.set(0, orEmpty(parts.get(0), ""));
        }
        TsqlType type = Operands.textType(parts, length);
        TsqlType whole = length <= type.length() ? type : type.withLength(TsqlType.MAX);
        String places =
                IntStream.range(0, parts.size()).mapToObj(i -> "{" + i + "}").collect(Collectors.joining(", "));
        Expr result = Expr.fold(whole, parts, row -> join(row, separated))
                .orElseGet(() -> Expr.sql(whole, (separated ? "concat_ws(" : "concat(") + places + ")", parts));
        return call.casts().explicit(result, type).withNullable(false);
    }

    private static Expr piped(Call call, int index) {
        boolean isKept = call.type(index).isBytes()
                || (call.argument(index).isBareNull() && call.type(1 - index).isBytes());
        return isKept ? call.argument(index) : Operands.text(call, index);
    }

    private static String join(Arguments row, boolean separated) {
        String separator = separated ? row.text(0) : "";
        MemoryContext.current().needWorkspace(Sizes.of(separator) * row.size());
        return IntStream.range(separated ? 1 : 0, row.size())
                .filter(i -> !row.isNull(i))
                .mapToObj(row::text)
                .collect(Collectors.joining(separator));
    }

    private static long totalLength(List<Expr> parts) {
        return parts.stream().anyMatch(part -> part.type().isMax())
                ? TsqlType.MAX
                : parts.stream().mapToLong(part -> part.type().length()).sum();
    }

    private static Expr orEmpty(Expr value, Object empty) {
        return Logic.choose(Logic.isNull(value), Expr.constant(value.type(), empty), value);
    }

    private static Expr stuffBytes(Call call) {
        Expr inserted = call.type(3).isBytes() ? call.argument(3) : call.as(3, TsqlType.varbinary(LONGEST));
        List<Expr> operands = List.of(
                call.argument(0), Operands.whole(call, 1), Operands.whole(call, 2), orEmpty(inserted, new byte[0]));
        Expr stuffed = call.java(TsqlType.VARBINARY_MAX, operands, row -> {
            String result = stuff(
                    new String(row.bytes(0), StandardCharsets.ISO_8859_1),
                    row,
                    new String(row.bytes(3), StandardCharsets.ISO_8859_1));
            return result == null ? null : result.getBytes(StandardCharsets.ISO_8859_1);
        });
        return call.casts().explicit(stuffed, TsqlType.varbinary((int)
                Math.min(totalLength(List.of(call.argument(0), inserted)), LONGEST)));
    }

    private static @Nullable String stuff(String text, Arguments row, String inserted) {
        long start = row.integer(1);
        long count = Math.min(row.integer(2), Integer.MAX_VALUE);
        if (start < 1 || start > Matching.length(text) || count < 0) {
            return null;
        }
        return text.substring(0, Matching.offset(text, start - 1))
                + inserted
                + text.substring(Matching.offset(text, start - 1 + count));
    }

    /** Only whole copies are kept within the limit. */
    private static @Nullable String replicate(String text, long count, TsqlType type) {
        if (count < 0 || text.isEmpty()) {
            return count < 0 ? null : "";
        }
        int size = type.isUnicode() ? text.length() : Matching.length(text);
        long copies = Math.min(count, type.isMax() ? Integer.MAX_VALUE : type.lengthLimit() / size);
        checkSize(copies * size);
        return text.repeat((int) copies);
    }

    private static Expr aggregate(Call call) {
        TsqlType source = call.type(0);
        if (source.is(TypeKind.NULL) || source.isBytes() || source.is(TypeKind.UNIQUEIDENTIFIER)) {
            throw call.invalidArgument(0);
        } else if (source.isString() && !source.isUnicode() && call.type(1).isUnicode()) {
            throw call.invalidArgument(1);
        }
        Expr text = source.isString()
                ? call.argument(0)
                : call.as(0, Operands.text(call, 0).type().withKind(TypeKind.NVARCHAR));
        Expr separator = orEmpty(Operands.strictText(call, 1), "");
        if (separator.value().isEmpty()) {
            throw FunctionError.VARYING_SEPARATOR.with();
        }
        TsqlType type = Operands.textType(List.of(text), Operands.grown(text));
        Expr all = call.join(type.withLength(TsqlType.MAX), text, separator);
        return type.isMax()
                ? all
                : call.java(type, List.of(all), orJava("strlen({0}) <= " + type.length(), "{0}"), row -> {
                    if ((type.isUnicode() ? row.text(0).length() : Matching.length(row.text(0))) > type.length()) {
                        throw FunctionError.AGGREGATE_TOO_LONG.with();
                    }
                    return row.text(0);
                });
    }
}
