package io.lakeport.plan.functions.library.text;

import io.lakeport.plan.Expr;
import io.lakeport.plan.Operation;
import io.lakeport.plan.operators.CommonType;
import io.lakeport.tsql.types.Collation;
import java.text.Normalizer;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** Finds strings in strings under a collation. Positions count characters, which are code points. */
record Matching(Collation collation) {
    static Matching of(List<Expr> strings) {
        return new Matching(strings.stream()
                .map(Expr::type)
                .reduce(CommonType::collating)
                .orElseThrow()
                .collation());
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
        return !collation.ignoresCase() && !collation.ignoresAccents();
    }

    /** The native template where the collation allows it. */
    String ifExact(String template) {
        return isExact() ? template : Operation.Java.CALL;
    }

    /** Without the differences that the collation ignores; every character keeps its position. */
    String fold(String text) {
        return isExact() ? text : map(text, this::fold);
    }

    int fold(int character) {
        int plain = character;
        if (collation.ignoresAccents() && character >= 0x80) {
            String parts = Normalizer.normalize(Character.toString(character), Normalizer.Form.NFD);
            boolean accented =
                    parts.codePoints().skip(1).allMatch(mark -> Character.getType(mark) == Character.NON_SPACING_MARK);
            plain = accented ? parts.codePointAt(0) : character;
        }
        int folded = collation.ignoresCase() ? Character.toLowerCase(plain) : plain;
        return Character.charCount(folded) == Character.charCount(character) ? folded : character;
    }
}
