package io.lakeport.plan.operators;

import io.lakeport.plan.Expr;
import io.lakeport.plan.OperationKind;
import io.lakeport.tsql.collation.DictionaryOrder;
import io.lakeport.tsql.error.TypeError;
import io.lakeport.tsql.memory.MemoryContext;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.Value;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** {@code LIKE}, whose patterns have {@code [a-z]} classes that DuckDB's lack. */
public record Like(Casts casts) {
    private static final String NOTHING = "[^\\x{0}-\\x{10FFFF}]";

    /** As a regular expression, and compiled. */
    private static final long BYTES_PER_CHARACTER = 128;

    private static final int CHARACTERS_PER_LITERAL = 8;

    public Expr matches(Expr operand, Expr pattern, @Nullable Expr escape) {
        Expr text = asString(operand);
        Expr wanted = asString(pattern);
        TsqlType type = CommonType.of(text.type(), wanted.type());
        // A wildcard for one character takes a ligature whole.
        boolean expands = escape == null
                && plain(wanted).filter(written -> !written.contains("_")).isPresent();
        UnaryOperator<Expr> fold = value -> expands ? Keys.folded(value, type) : Keys.foldedEach(value, type);
        Expr folded = fold.apply(text);
        Expr sought = fold.apply(wanted);
        if (escape == null
                && plain(sought).filter(written -> written.endsWith("%")).isPresent()) {
            return like(folded, sought);
        }
        // Spaces after the text count only when either side is Unicode.
        String ending = type.isUnicode() ? "" : " *";
        if (escape == null
                && plain(sought)
                        .filter(written -> !written.endsWith("_") && !written.endsWith(" "))
                        .isPresent()) {
            return like(ending.isEmpty() ? folded : Keys.trimmed(folded), sought);
        }
        Expr regex = Expr.java(
                Keys.identity("like" + ending, type),
                TsqlType.VARCHAR_MAX,
                escape == null ? List.of(sought) : List.of(sought, fold.apply(asString(escape))),
                row -> toRegex(row.text(0), row.size() > 1 ? row.text(1) : null, type) + ending);
        return Expr.sql(TsqlType.BIT, "regexp_full_match({0}, {1})", folded, regex);
    }

    /** The pattern as a regular expression, in the syntax that Java and DuckDB share. */
    public static String toRegex(String pattern, @Nullable String escape, TsqlType type) {
        if (escape != null && escape.codePointCount(0, escape.length()) != 1) {
            throw TypeError.INVALID_ESCAPE.with(escape);
        }
        MemoryContext.current().needWorkspace(BYTES_PER_CHARACTER * pattern.length());
        int escapeCharacter = escape == null ? -1 : escape.codePointAt(0);
        int[] characters = pattern.codePoints().toArray();
        StringBuilder regex = new StringBuilder("(?s)");
        int at = 0;
        while (at < characters.length) {
            int character = characters[at++];
            if (character == escapeCharacter) {
                regex.append(at < characters.length ? literal(characters[at++]) : NOTHING);
            } else if (character == '[') {
                at = appendClass(characters, at, escapeCharacter, type, regex);
                MemoryContext.current().needWorkspace(BYTES_PER_CHARACTER / CHARACTERS_PER_LITERAL * regex.length());
            } else if (character == '%') {
                regex.append(".*");
            } else {
                regex.append(character == '_' ? "." : literal(character));
            }
        }
        return regex.toString();
    }

    /** Returns the position after the class. One that is empty or never closed matches nothing. */
    private static int appendClass(int[] characters, int start, int escape, TsqlType type, StringBuilder regex) {
        boolean negated = start < characters.length && characters[start] == '^';
        BitSet members = new BitSet();
        int at = negated ? start + 1 : start;
        while (at < characters.length && characters[at] != ']') {
            if (characters[at] == escape && at + 1 < characters.length) {
                at++;
            }
            int low = characters[at++];
            if (at + 1 < characters.length && characters[at] == '-' && characters[at + 1] != ']') {
                addRange(low, characters[at + 1], type, members);
                at += 2;
            } else {
                members.set(low);
            }
        }
        if (at >= characters.length || members.isEmpty()) {
            regex.append(negated && at < characters.length ? "." : NOTHING);
        } else {
            regex.append(negated ? "[^" : "[");
            int first = members.nextSetBit(0);
            while (first >= 0) {
                int end = members.nextClearBit(first);
                regex.append(literal(first)).append(end > first + 1 ? "-" + literal(end - 1) : "");
                first = members.nextSetBit(end);
            }
            regex.append(']');
        }
        return at + 1;
    }

    /** The characters that the collation sorts between two. The dictionary gives control characters no order. */
    private static void addRange(int low, int high, TsqlType type, BitSet members) {
        if (type.collation().binary() || high < ' ' || Math.max(low, high) > Character.MAX_VALUE) {
            members.set(low, Math.max(low, high + 1));
        } else {
            DictionaryOrder.of(type).addRange((char) low, (char) high, members);
        }
    }

    private static String literal(int character) {
        return "\\x{" + Integer.toHexString(character) + "}";
    }

    /** A constant pattern that means the same to DuckDB. */
    private static Optional<String> plain(Expr pattern) {
        return pattern.value().map(Value::content).map(String.class::cast).filter(text -> !text.contains("["));
    }

    private Expr asString(Expr value) {
        return value.type().isString() ? value : casts.implicit(value, TsqlType.VARCHAR_MAX);
    }

    private static Expr like(Expr text, Expr pattern) {
        return Expr.sql(TsqlType.BIT, "{0} LIKE {1}", text, pattern).as(OperationKind.LIKE);
    }
}
