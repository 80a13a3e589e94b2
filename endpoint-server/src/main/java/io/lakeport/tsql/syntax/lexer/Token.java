package io.lakeport.tsql.syntax.lexer;

/**
 * A word, constant or symbol.
 *
 * @param text without quotes and escapes
 * @param key what the grammar matches: a bare word in upper case, a symbol, or else empty
 */
public record Token(Kind kind, String text, String key, int line, int start, int end) {
    public enum Kind {
        WORD,
        KEYWORD,
        QUOTED_NAME,
        VARIABLE,
        STRING,
        UNICODE_STRING,
        NUMBER,
        MONEY,
        BINARY,
        SYMBOL,
        END
    }

    public boolean is(String wordOrSymbol) {
        return key.equals(wordOrSymbol);
    }

    public boolean isIdentifier() {
        return kind == Kind.WORD || kind == Kind.QUOTED_NAME;
    }

    /** A bare word, reserved or not. */
    public boolean isWord() {
        return kind == Kind.WORD || kind == Kind.KEYWORD;
    }

    public boolean isString() {
        return kind == Kind.STRING || kind == Kind.UNICODE_STRING;
    }

    public boolean isVariable() {
        return kind == Kind.VARIABLE;
    }
}
