package io.lakeport.plan.functions.library.text;

import static io.lakeport.plan.functions.BuiltIn.scalar;
import static io.lakeport.plan.functions.library.operand.Operands.orJava;
import static io.lakeport.plan.operators.Keys.IS_ASCII;

import io.lakeport.plan.Expr;
import io.lakeport.plan.Operation;
import io.lakeport.plan.functions.BuiltIn;
import io.lakeport.plan.functions.Call;
import io.lakeport.plan.functions.library.operand.Operands;
import io.lakeport.plan.operators.CommonType;
import io.lakeport.tsql.collation.CodePage;
import io.lakeport.tsql.collation.Folding;
import io.lakeport.tsql.error.FunctionError;
import io.lakeport.tsql.error.ServerError;
import io.lakeport.tsql.types.Collation;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Works on the single characters of a string, and on their codes. */
public final class CharacterFunctions {
    private static final int SOUNDEX_LENGTH = 4;

    /** The code of each letter from A to Z. */
    private static final String SOUNDS = "01230120022455012623010202";

    static final BuiltIn UPPER =
            scalar("UPPER").takes(1).is(call -> mapped(call, "upper", "iı", "İI", Matching::upper));
    static final BuiltIn LOWER =
            scalar("LOWER").takes(1).is(call -> mapped(call, "lower", "Iİ", "ıi", Matching::lower));
    static final BuiltIn REVERSE = scalar("REVERSE").takes(1).is(call -> {
        // DuckDB reverses whole graphemes, and keeps CR LF together.
        Expr text = Operands.text(call, 0);
        return call.java(
                text.type().withKind(CommonType.varying(text.type())),
                List.of(text),
                orJava(IS_ASCII + " AND NOT contains({0}, chr(13))", "reverse({0})"),
                row -> new StringBuilder(row.text(0)).reverse().toString());
    });

    /** The inverse of {@code CHAR}. As in SQL Server, it is 63 for a character that the code page lacks. */
    static final BuiltIn ASCII = scalar("ASCII").takes(1).is(call -> {
        Expr text = Operands.text(call, 0);
        CodePage codePage = CodePage.ofCodes(text.type().collation());
        return call.java(
                TsqlType.INT,
                List.of(text),
                orJava("unicode({0}) BETWEEN 0 AND 127", "unicode({0})"),
                row -> row.text(0).isEmpty()
                        ? null
                        : firstByte(codePage.code(row.text(0).codePointAt(0))));
    });

    static final BuiltIn UNICODE = scalar("UNICODE")
            .takes(1)
            .is(call -> call.java(
                    TsqlType.INT,
                    List.of(Operands.text(call, 0)),
                    "nullif(unicode({0}), -1)",
                    row -> row.text(0).isEmpty() ? null : (long) row.text(0).codePointAt(0)));

    /** A character of the database's code page. */
    static final BuiltIn CHAR = scalar("CHAR").takes(1).is(call -> {
        Collation collation = call.session().collation();
        CodePage codePage = CodePage.ofCodes(collation);
        return Expr.java(
                "CHAR " + collation.codePage(),
                TsqlType.sized(TypeKind.CHAR, 1),
                List.of(call.as(0, TsqlType.INT)),
                orJava("{0} BETWEEN 0 AND 127", "chr({0})"),
                row -> {
                    int character =
                            row.integer(0) < 0 || row.integer(0) > 255 ? -1 : codePage.character((int) row.integer(0));
                    return character < 0 ? null : Character.toString(character);
                });
    });

    static final BuiltIn NCHAR = scalar("NCHAR")
            .takes(1)
            .is(call -> call.java(TsqlType.nvarchar(2), List.of(call.as(0, TsqlType.INT)), row -> {
                int code = (int) row.integer(0);
                if (code >= Character.MIN_SURROGATE && code <= Character.MAX_SURROGATE) {
                    throw ServerError.UNSUPPORTED.with("NCHAR of half a surrogate pair");
                }
                return Character.isValidCodePoint(code) ? Character.toString(code) : null;
            }));

    static final BuiltIn UNISTR = scalar("UNISTR").takes(1, 2).is(call -> {
        Expr text = Operands.strictText(call, 0);
        Expr escape = call.size() > 1 ? Operands.strictText(call, 1) : Expr.constant(TsqlType.nvarchar(1), "\\");
        return call.java(
                text.type().withKind(CommonType.varying(text.type())),
                List.of(text, escape),
                row -> unescaped(row.text(0), row.text(1)));
    });

    static final BuiltIn SOUNDEX = scalar("SOUNDEX")
            .takes(1)
            .is(call -> call.java(TsqlType.varchar(5), Operands.texts(call), row -> soundex(row.text(0))));

    static final BuiltIn DIFFERENCE = scalar("DIFFERENCE")
            .takes(2)
            .is(call -> call.java(
                    TsqlType.INT, Operands.texts(call), row -> similarity(soundex(row.text(0)), soundex(row.text(1)))));

    private CharacterFunctions() {}

    private static long firstByte(byte[] code) {
        return code.length == 0 ? '?' : Byte.toUnsignedInt(code[0]);
    }

    /** @param from the letters that Turkish maps in its own way, to those of {@code to} */
    private static Expr mapped(Call call, String function, String from, String to, IntUnaryOperator mapping) {
        Expr text = Operands.text(call, 0);
        String special = Folding.hasDotlessI(text.type().collation()) ? from : "";
        return call.java(
                text.type().withKind(CommonType.varying(text.type())),
                List.of(text),
                special.isEmpty() ? orJava(IS_ASCII, function + "({0})") : Operation.Java.CALL,
                row -> Matching.map(
                        row.text(0),
                        letter -> special.indexOf(letter) < 0
                                ? mapping.applyAsInt(letter)
                                : to.charAt(special.indexOf(letter))));
    }

    /** The escape is followed by itself, by four hexadecimal digits, or by a plus sign and six. */
    private static String unescaped(String text, String escape) {
        if (!escape.matches("[^\\p{XDigit}+'\"\\s]")) {
            throw FunctionError.INVALID_UNICODE_ESCAPE.with();
        }
        String quoted = Pattern.quote(escape);
        String result = Pattern.compile(
                        quoted + "(?:(\\p{XDigit}{4}|\\+(?:0\\p{XDigit}|10)\\p{XDigit}{4})|(" + quoted + "))?")
                .matcher(text)
                .replaceAll(found -> {
                    if (found.group().equals(escape)) {
                        throw FunctionError.INVALID_UNICODE_ESCAPE.with();
                    }
                    return Matcher.quoteReplacement(
                            found.group(1) == null ? escape : Character.toString(Integer.parseInt(found.group(1), 16)));
                });
        if (result.codePoints().anyMatch(character -> Character.getType(character) == Character.SURROGATE)) {
            throw FunctionError.INVALID_UNICODE_ESCAPE.with();
        }
        return result;
    }

    /** It stops at the first character that is no letter. Only an upper-case H or W joins two like sounds. */
    private static String soundex(String text) {
        StringBuilder code = new StringBuilder();
        char previous = '0';
        for (int i = 0;
                i < text.length() && code.length() < SOUNDEX_LENGTH && Character.isLetter(text.charAt(i));
                i++) {
            char letter = (char) Matching.upper(text.charAt(i));
            char sound = letter <= 'Z' ? SOUNDS.charAt(letter - 'A') : '0';
            if (i == 0) {
                code.append(letter);
            } else if (sound != '0' && sound != previous) {
                code.append(sound);
            }
            previous = text.charAt(i) == 'H' || text.charAt(i) == 'W' ? previous : sound;
        }
        return code + "0".repeat(SOUNDEX_LENGTH - code.length());
    }

    /** Accounts of SQL Server differ on which code is looked for in which, so a pair for which that matters is refused. */
    private static long similarity(String first, String second) {
        if (first.equals(second)) {
            return SOUNDEX_LENGTH;
        }
        int level = level(first, second);
        if (level != level(second, first)) {
            throw ServerError.UNSUPPORTED.with("DIFFERENCE of the sounds " + first + " and " + second);
        }
        return level;
    }

    /** Microsoft's KB 100365: one for the same initial, and one for each digit that is found from the last find on. */
    private static int level(String searched, String wanted) {
        int level = searched.charAt(0) == wanted.charAt(0) ? 1 : 0;
        int from = 1;
        for (int i = 1; i < SOUNDEX_LENGTH; i++) {
            int found = searched.indexOf(wanted.charAt(i), from);
            level += found < 0 ? 0 : 1;
            from = Math.max(from, found);
        }
        return Math.min(level, SOUNDEX_LENGTH - 1);
    }
}
