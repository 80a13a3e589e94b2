package io.lakeport.plan.functions.library.text;

import io.lakeport.plan.Expr;
import io.lakeport.plan.Operation;
import io.lakeport.plan.functions.library.operand.Operands;
import io.lakeport.plan.operators.CommonType;
import io.lakeport.plan.operators.Keys;
import io.lakeport.tsql.collation.Folding;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.Value;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;

/**
 * Finds strings in strings under a collation. Positions count characters, which are code points.
 *
 * @param type that in which the strings meet
 */
record Matching(TsqlType type, Folding folding) {
    static final Matching EXACT = new Matching(TsqlType.VARCHAR_MAX, Folding.of(TsqlType.VARCHAR_MAX));

    /** Is told the indexes in the Java string at which a match starts and ends, and says whether to go on. */
    interface Finds {
        boolean next(int start, int end);
    }

    static Matching of(List<Expr> strings) {
        TsqlType type = CommonType.of(
                strings.stream().filter(operand -> operand.type().isString()).toList());
        return new Matching(type, Folding.of(type));
    }

    static int length(String text) {
        return text.codePointCount(0, text.length());
    }

    /** The index in the Java string after that many characters, or its end. */
    static int offset(String text, long characters) {
        return text.offsetByCodePoints(0, (int) Math.max(0, Math.min(characters, length(text))));
    }

    /** Maps only letters that come in pairs, so that, as in SQL Server, ß and µ stay what they are. */
    static int upper(int character) {
        int upper = Character.toUpperCase(character);
        return Character.toLowerCase(upper) == character || character == 'ς' ? upper : character;
    }

    static int lower(int character) {
        int lower = Character.toLowerCase(character);
        return Character.toUpperCase(lower) == character || character == 'İ' ? lower : character;
    }

    static String map(String text, IntUnaryOperator mapping) {
        StringBuilder mapped = new StringBuilder(text.length());
        text.codePoints().map(mapping).forEach(mapped::appendCodePoint);
        return mapped.toString();
    }

    /** Whether only identical characters match, as they do in DuckDB's functions. */
    boolean isExact() {
        return type.collation().binary();
    }

    /** The native template, for the rows of operand 0 in which only identical characters can match the wanted ones. */
    String whereExact(Expr wanted, String template) {
        String exact = type.collation().ignoresCase() ? "[\\p{ASCII}&&[^A-Za-z]]*" : "\\p{ASCII}*";
        if (isExact()) {
            return template;
        }
        return wanted.value().map(Value::content).orElse(null) instanceof String known && known.matches(exact)
                ? Operands.orJava(Keys.IS_ASCII, template)
                : Operation.Java.CALL;
    }

    /** Without the differences that the collation ignores; every character keeps its position. */
    String fold(String text) {
        return isExact() ? text : folding.foldEach(text);
    }

    int fold(int character) {
        return folding.foldOne(character);
    }

    /** Finds the matches that do not overlap, from an index on. {@code ss} matches {@code ß}, but {@code s} does not. */
    void find(String wanted, String text, int from, Finds finds) {
        Folded sought = folded(wanted, 0);
        Folded searched = folded(text, from);
        int length = sought.text.length();
        int at = length == 0 ? -1 : searched.text.indexOf(sought.text);
        while (at >= 0) {
            boolean isWhole = searched.origin(at) >= 0 && searched.origin(at + length) >= 0;
            if (isWhole && !finds.next(from + searched.origin(at), from + searched.origin(at + length))) {
                return;
            }
            at = searched.text.indexOf(sought.text, at + (isWhole ? length : 1));
        }
    }

    /** @param origins for each index, that in the original, or -1 inside a ligature; empty if nothing has moved */
    private record Folded(String text, int[] origins) {
        int origin(int index) {
            return origins.length == 0 ? index : origins[index];
        }
    }

    private Folded folded(String text, int from) {
        if (isExact()) {
            return new Folded(text.substring(from), new int[0]);
        }
        StringBuilder folded = new StringBuilder();
        int[] origins = new int[text.length() - from + 1];
        for (int at = from; at < text.length(); at += Character.charCount(text.codePointAt(at))) {
            int start = folded.length();
            folding.append(text.codePointAt(at), folded);
            origins = folded.length() < origins.length ? origins : Arrays.copyOf(origins, 2 * folded.length());
            Arrays.fill(origins, start, folded.length(), -1);
            origins[start] = at - from;
        }
        origins[folded.length()] = text.length() - from;
        return new Folded(folded.toString(), origins);
    }
}
