package io.lakeport.tsql.syntax.lexer;

import io.lakeport.tsql.error.ErrorCode;
import io.lakeport.tsql.error.ServerError;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.error.SyntaxError;
import io.lakeport.tsql.syntax.lexer.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/**
 * A cursor over a batch's tokens. It pairs parentheses in advance, so that the parser can look past one in constant
 * time and never has to go back.
 */
public final class Tokens {
    private static final Set<String> AFTER_QUERY_OPERAND = Set.of("UNION", "EXCEPT", "INTERSECT", "ORDER", "FOR", ")");

    private final String sql;
    private final List<Token> tokens;
    private final int[] closer;
    private final boolean[] holdsQuery;
    private int position;

    public Tokens(String sql, boolean quotedIdentifier) {
        this.sql = sql;
        tokens = Lexer.scan(sql, quotedIdentifier);
        closer = new int[tokens.size()];
        holdsQuery = new boolean[tokens.size()];
        pairParentheses();
    }

    private void pairParentheses() {
        int last = tokens.size() - 1;
        int[] closers = new int[tokens.size()];
        int depth = 0;
        for (int i = last; i >= 0; i--) {
            if (at(i).is(")")) {
                closers[depth++] = i;
            } else if (at(i).is("(")) {
                closer[i] = depth > 0 ? closers[--depth] : last;
                holdsQuery[i] = at(i + 1).is("SELECT")
                        || at(i + 1).is("WITH")
                        || (holdsQuery[i + 1]
                                && AFTER_QUERY_OPERAND.contains(
                                        at(closer[i + 1] + 1).key()));
            }
        }
    }

    /** The whole batch. */
    public String sql() {
        return sql;
    }

    public Token peek() {
        return at(position);
    }

    public Token peek(int ahead) {
        return at(position + ahead);
    }

    public Token previous() {
        return at(Math.max(0, position - 1));
    }

    /** How many tokens have been read. */
    public int position() {
        return position;
    }

    /** Goes back to an earlier {@link #position}. */
    public void rewind(int earlier) {
        position = earlier;
    }

    public int line() {
        return peek().line();
    }

    public boolean atEnd() {
        return peek().kind() == Kind.END;
    }

    /** Whether the cursor is at a parenthesis that holds a query. */
    public boolean atSubquery() {
        return holdsQuery[position];
    }

    /** At an opening parenthesis: a token after its partner, counted from 0. */
    public Token afterParentheses(int ahead) {
        return at(closer[position] + 1 + ahead);
    }

    /** Passes over a parenthesis and all that it holds, if the cursor is at one. */
    public void skipParentheses() {
        if (is("(")) {
            position = closer[position];
            expect(")");
        }
    }

    public Token next() {
        if (atEnd()) {
            throw unexpected();
        }
        return at(position++);
    }

    public boolean is(String key) {
        return peek().is(key);
    }

    /** Whether these words or symbols come next, in this order. */
    public boolean is(String... keys) {
        for (int i = 0; i < keys.length; i++) {
            if (!peek(i).is(keys[i])) {
                return false;
            }
        }
        return true;
    }

    public boolean isAny(Set<String> keys) {
        return keys.contains(peek().key());
    }

    public boolean accept(String key) {
        boolean found = is(key);
        position += found ? 1 : 0;
        return found;
    }

    /** Takes all of these, or none. */
    public boolean accept(String... keys) {
        boolean found = is(keys);
        position += found ? keys.length : 0;
        return found;
    }

    public boolean acceptAny(String... keys) {
        for (String key : keys) {
            if (accept(key)) {
                return true;
            }
        }
        return false;
    }

    public void expect(String... keys) {
        for (String key : keys) {
            if (!accept(key)) {
                throw unexpected();
            }
        }
    }

    /** Takes one of these, and tells which. */
    public String expectAny(String... keys) {
        if (!acceptAny(keys)) {
            throw unexpected();
        }
        return previous().key();
    }

    /** Takes the first word, giving true, or the second. */
    public boolean either(String yes, String no) {
        return expectAny(yes, no).equals(yes);
    }

    public void expectEnd() {
        if (!atEnd()) {
            throw unexpected();
        }
    }

    public String identifier() {
        if (peek().isIdentifier() && peek().text().isEmpty()) {
            throw fail(SyntaxError.EMPTY_NAME);
        }
        return take(peek().isIdentifier() || atPublicSchema()).text();
    }

    /** PostgreSQL's usual schema is a reserved word here, but can be nothing else where a schema stands. */
    public boolean atPublicSchema() {
        return is("PUBLIC") && (peek(1).is(".") || previous().is("::"));
    }

    /** Any bare word, in upper case. */
    public String word() {
        return take(peek().isWord()).key();
    }

    public String variable() {
        return take(peek().isVariable()).text();
    }

    public String string() {
        return take(peek().isString()).text();
    }

    /** A whole number with no sign. */
    public long integer() {
        String text = peek().text();
        return Long.parseLong(take(peek().kind() == Kind.NUMBER
                        && text.length() <= 18
                        && text.chars().allMatch(Character::isDigit))
                .text());
    }

    private Token take(boolean fits) {
        if (!fits) {
            throw unexpected();
        }
        return next();
    }

    /** One or more items with commas between them. */
    public <T> List<T> list(Supplier<T> item) {
        List<T> items = new ArrayList<>();
        do {
            items.add(item.get());
        } while (accept(","));
        return List.copyOf(items);
    }

    public <T> T parenthesized(Supplier<T> content) {
        expect("(");
        T result = content.get();
        expect(")");
        return result;
    }

    public <T> List<T> parenthesizedList(Supplier<T> item) {
        return parenthesized(() -> list(item));
    }

    /** A list of names in parentheses, or an empty one if none comes next. */
    public List<String> optionalColumns() {
        return is("(") && !atSubquery() ? parenthesizedList(this::identifier) : List.of();
    }

    /** The syntax error for the next token. */
    public SqlException unexpected() {
        return failNear(peek().kind() == Kind.KEYWORD ? SyntaxError.NEAR_KEYWORD : SyntaxError.NEAR);
    }

    /** An error that quotes the next token, or the last one at the end of the batch. */
    public SqlException failNear(ErrorCode error) {
        Token token = atEnd() ? previous() : peek();
        String text = token.kind() == Kind.KEYWORD
                ? token.text()
                : Quotation.of(token.text(), token.isString(), sql, token.start());
        return error.with(text).atLine(token.line());
    }

    public SqlException fail(ErrorCode error, Object... arguments) {
        return error.with(arguments).atLine((atEnd() ? previous() : peek()).line());
    }

    public SqlException unsupported(String construct) {
        return fail(ServerError.UNSUPPORTED, construct);
    }

    private Token at(int index) {
        return tokens.get(Math.min(index, tokens.size() - 1));
    }
}
