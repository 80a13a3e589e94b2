package io.lakeport.tsql.syntax.lexer;

import io.lakeport.tsql.error.SyntaxError;
import io.lakeport.tsql.memory.MemoryContext;
import io.lakeport.tsql.memory.Sizes;
import io.lakeport.tsql.syntax.lexer.Token.Kind;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Cuts a batch into tokens. */
final class Lexer {
    private static final int LONGEST_NAME = 128;
    private static final char BYTE_ORDER_MARK = 0xFEFF;
    private static final char ZERO_WIDTH_SPACE = 0x200B;
    private static final Set<String> PAIRS = Set.of(
            "<=", ">=", "<>", "!=", "!<", "!>", "<<", ">>", "::", "||", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=");

    /** A token with its text, and its part of the tree. */
    private static final int BYTES_PER_TOKEN = 128;

    private final MemoryContext memory = MemoryContext.current();
    private final String sql;
    private boolean quotedIdentifier;
    private final List<Token> tokens = new ArrayList<>();
    private int position;
    private int line = 1;
    private int start;
    private int startLine = 1;

    private Lexer(String sql, boolean quotedIdentifier) {
        this.sql = sql;
        this.quotedIdentifier = quotedIdentifier;
    }

    /** The tokens, the last of which is of the kind {@code END}. */
    static List<Token> scan(String sql, boolean quotedIdentifier) {
        Lexer lexer = new Lexer(sql, quotedIdentifier);
        // The tokens copy the text.
        lexer.memory.add(Sizes.of(sql));
        while (lexer.position < sql.length()) {
            lexer.step();
        }
        lexer.add(Kind.END, "", "");
        return lexer.tokens;
    }

    private void step() {
        start = position;
        startLine = line;
        char c = at(0);
        if (c <= ' ' || Character.isSpaceChar(c) || c == BYTE_ORDER_MARK || c == ZERO_WIDTH_SPACE) {
            advance();
        } else if (c == '-' && at(1) == '-') {
            while (position < sql.length() && at(0) != '\n' && at(0) != '\r') {
                position++;
            }
        } else if (c == '/' && at(1) == '*') {
            blockComment();
        } else if (c == '\'' || (c == '"' && !quotedIdentifier)) {
            add(Kind.STRING, quoted(c, true), "");
        } else if ((c == 'N' || c == 'n') && at(1) == '\'') {
            position++;
            add(Kind.UNICODE_STRING, quoted('\'', true), "");
        } else if (c == '[' || c == '"') {
            add(Kind.QUOTED_NAME, checkedName(quoted(c == '[' ? ']' : c, false)), "");
        } else if (c == '0' && (at(1) == 'x' || at(1) == 'X')) {
            binary();
        } else if (startsNumber(0)) {
            number();
        } else if (Character.getType(c) == Character.CURRENCY_SYMBOL
                && startsNumber(at(1) == '-' || at(1) == '+' ? 2 : 1)) {
            money();
        } else if (Character.isLetter(c)
                || c == '_'
                || c == '@'
                || c == '#'
                || (c == '$' && Character.isLetter(at(1)))) {
            word();
        } else {
            symbol();
        }
    }

    private void blockComment() {
        int depth = 0;
        do {
            if (position >= sql.length()) {
                throw SyntaxError.UNCLOSED_COMMENT.with().atLine(startLine);
            }
            if (at(0) == '/' && at(1) == '*') {
                depth++;
                position += 2;
            } else if (at(0) == '*' && at(1) == '/') {
                depth--;
                position += 2;
            } else {
                advance();
            }
        } while (depth > 0);
    }

    private String quoted(char closer, boolean string) {
        StringBuilder text = new StringBuilder();
        position++;
        while (position < sql.length()) {
            char c = advance();
            if (c == closer) {
                if (at(0) != closer) {
                    return text.toString();
                }
                position++;
            } else if (string && c == '\\' && (at(0) == '\n' || (at(0) == '\r' && at(1) == '\n'))) {
                // A backslash before a line break continues the string on the next line.
                position += at(0) == '\r' ? 1 : 0;
                advance();
                continue;
            }
            text.append(c);
        }
        throw SyntaxError.UNCLOSED_QUOTE
                .with(Quotation.of(text.toString(), true, sql, start))
                .atLine(startLine);
    }

    private void binary() {
        position += 2;
        while (HexFormat.isHexDigit(at(0))) {
            position++;
        }
        add(Kind.BINARY, sql.substring(start + 2, position), "");
    }

    private boolean startsNumber(int ahead) {
        return isDigit(at(ahead)) || (at(ahead) == '.' && isDigit(at(ahead + 1)));
    }

    private void number() {
        digitsWithPoint();
        if (at(0) == 'e' || at(0) == 'E') {
            position += at(1) == '+' || at(1) == '-' ? 2 : 1;
            digits();
        }
        add(Kind.NUMBER, sql.substring(start, position), "");
    }

    private void money() {
        position += at(1) == '-' || at(1) == '+' ? 2 : 1;
        digitsWithPoint();
        add(Kind.MONEY, sql.substring(start + 1, position), "");
    }

    private void digitsWithPoint() {
        digits();
        if (at(0) == '.') {
            position++;
            digits();
        }
    }

    private void digits() {
        while (isDigit(at(0))) {
            position++;
        }
    }

    private void word() {
        while (continuesWord(at(0))) {
            position++;
        }
        String text = checkedName(sql.substring(start, position));
        if (text.charAt(0) == '@') {
            add(Kind.VARIABLE, text, "");
            return;
        }
        String key = text.toUpperCase(Locale.ROOT);
        add(Keywords.isReserved(key) ? Kind.KEYWORD : Kind.WORD, text, key);
        // This option takes effect as the batch is read, not as it runs.
        int count = tokens.size();
        if (count > 2
                && tokens.get(count - 2).is("QUOTED_IDENTIFIER")
                && (key.equals("ON") || key.equals("OFF"))
                && (tokens.get(count - 3).is("SET") || tokens.get(count - 3).is(","))) {
            quotedIdentifier = key.equals("ON");
        }
    }

    private static boolean continuesWord(char c) {
        return Character.isLetterOrDigit(c)
                || c == '_'
                || c == '@'
                || c == '#'
                || c == '$'
                || Character.getType(c) == Character.NON_SPACING_MARK
                || Character.getType(c) == Character.COMBINING_SPACING_MARK;
    }

    private String checkedName(String name) {
        if (name.length() > LONGEST_NAME) {
            throw SyntaxError.IDENTIFIER_TOO_LONG
                    .with(Quotation.of(name, true, sql, start))
                    .atLine(startLine);
        }
        return name;
    }

    private void symbol() {
        boolean pair = position + 2 <= sql.length() && PAIRS.contains(sql.substring(position, position + 2));
        position += pair ? 2 : 1;
        String symbol = sql.substring(start, position);
        add(Kind.SYMBOL, symbol, symbol);
    }

    private void add(Kind kind, String text, String key) {
        memory.add(BYTES_PER_TOKEN);
        tokens.add(new Token(kind, text, key, startLine, start, position));
    }

    private char advance() {
        char c = sql.charAt(position++);
        if (c == '\n') {
            line++;
        }
        return c;
    }

    private char at(int ahead) {
        return position + ahead < sql.length() ? sql.charAt(position + ahead) : 0;
    }

    private static boolean isDigit(char c) {
        return c >= '0' && c <= '9';
    }
}
