package io.lakeport.tsql.syntax.primary;

import io.lakeport.tsql.error.SyntaxError;
import io.lakeport.tsql.syntax.lexer.Token;
import io.lakeport.tsql.syntax.lexer.Token.Kind;
import io.lakeport.tsql.syntax.lexer.Tokens;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.Value;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** Reads constants, and gives each the type that T-SQL gives it. */
public final class LiteralParser {
    /** Longer than any number that fits, leading zeros aside; it keeps huge inputs away from {@code BigDecimal}. */
    private static final int LONGEST_NUMBER = 500;

    private final Tokens tokens;

    public LiteralParser(Tokens tokens) {
        this.tokens = tokens;
    }

    public static Expression.Literal text(String text) {
        return sized(TsqlType.VARCHAR_MAX, text.length(), text);
    }

    public static Expression.Literal unicodeText(String text) {
        return sized(TsqlType.NVARCHAR_MAX, text.length(), text);
    }

    public static Expression.Literal integer(long number) {
        return literal(number == (int) number ? TsqlType.INT : TsqlType.BIGINT, number);
    }

    public boolean atNumber() {
        return tokens.peek().kind() == Kind.NUMBER || tokens.peek().kind() == Kind.MONEY;
    }

    public Expression.Literal literal() {
        if (tokens.accept("NULL")) {
            return literal(TsqlType.NULL, null);
        }
        return switch (tokens.peek().kind()) {
            case STRING -> text(tokens.next().text());
            case UNICODE_STRING -> unicodeText(tokens.next().text());
            case BINARY -> binary(tokens.next().text());
            default -> number(false);
        };
    }

    public Expression.Literal number(boolean negative) {
        if (!atNumber()) {
            throw tokens.unexpected();
        }
        Token token = tokens.peek();
        String text = token.text();
        Expression.Literal number;
        if (text.indexOf('e') >= 0 || text.indexOf('E') >= 0) {
            number = approximate(text, negative);
        } else if (text.length() > LONGEST_NUMBER) {
            throw tokens.failNear(SyntaxError.NUMBER_OUT_OF_RANGE);
        } else {
            BigDecimal value = negative ? new BigDecimal(text).negate() : new BigDecimal(text);
            number = token.kind() == Kind.MONEY ? money(value) : exact(value, text.indexOf('.') >= 0);
        }
        tokens.next();
        return number;
    }

    private Expression.Literal approximate(String text, boolean negative) {
        // The exponent's digits may be left out: 1e is 1e0.
        double value = Double.parseDouble(Character.isDigit(text.charAt(text.length() - 1)) ? text : text + "0");
        if (Double.isInfinite(value)) {
            throw tokens.failNear(SyntaxError.FLOAT_OUT_OF_RANGE);
        }
        return literal(TsqlType.FLOAT, negative ? -value : value);
    }

    private Expression.Literal money(BigDecimal value) {
        BigDecimal amount = value.setScale(4, RoundingMode.HALF_UP);
        if (amount.unscaledValue().bitLength() >= Long.SIZE) {
            throw tokens.failNear(SyntaxError.MONEY_OUT_OF_RANGE);
        }
        return literal(TsqlType.MONEY, amount);
    }

    private Expression.Literal exact(BigDecimal value, boolean hasPoint) {
        if (!hasPoint && value.unscaledValue().bitLength() < Integer.SIZE) {
            return integer(value.longValue());
        }
        int precision = Math.max(value.precision(), value.scale());
        if (precision > TsqlType.MAX_PRECISION) {
            throw tokens.failNear(SyntaxError.NUMBER_OUT_OF_RANGE);
        }
        return literal(TsqlType.decimal(precision, value.scale()), value);
    }

    private static Expression.Literal binary(String digits) {
        byte[] bytes = HexFormat.of().parseHex(digits.length() % 2 == 0 ? digits : "0" + digits);
        return sized(TsqlType.VARBINARY_MAX, bytes.length, bytes);
    }

    private static Expression.Literal sized(TsqlType unbounded, int length, Object content) {
        return literal(
                length > unbounded.lengthLimit() ? unbounded : unbounded.withLength(Math.max(1, length)), content);
    }

    private static Expression.Literal literal(TsqlType type, @Nullable Object content) {
        return new Expression.Literal(new Value(type, content));
    }
}
