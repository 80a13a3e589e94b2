package io.lakeport.tsql.syntax;

import static java.util.Map.entry;

import io.lakeport.tsql.syntax.lexer.Tokens;
import io.lakeport.tsql.syntax.primary.LiteralParser;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.Name;
import io.lakeport.tsql.syntax.tree.TypeName;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads ODBC's escapes in braces, which drivers pass on as they are, into the T-SQL that means the same. */
final class OdbcEscapeParser {
    private static final int ODBC_CANONICAL_STYLE = 121;
    private static final Map<String, String> RENAMED = Map.ofEntries(
            entry("UCASE", "UPPER"),
            entry("LCASE", "LOWER"),
            entry("LENGTH", "LEN"),
            entry("CHAR_LENGTH", "LEN"),
            entry("CHARACTER_LENGTH", "LEN"),
            entry("OCTET_LENGTH", "DATALENGTH"),
            entry("LOCATE", "CHARINDEX"),
            entry("REPEAT", "REPLICATE"),
            entry("INSERT", "STUFF"),
            entry("IFNULL", "ISNULL"),
            entry("ATAN2", "ATN2"),
            entry("NOW", "GETDATE"),
            entry("CURRENT_TIMESTAMP", "GETDATE"),
            entry("DATABASE", "DB_NAME"),
            entry("USER", "USER_NAME"),
            entry("DAYOFMONTH", "DAY"));
    private static final Map<String, String> TYPES = Map.ofEntries(
            entry("BIGINT", "bigint"),
            entry("INTEGER", "int"),
            entry("SMALLINT", "smallint"),
            entry("TINYINT", "tinyint"),
            entry("BIT", "bit"),
            entry("DOUBLE", "float"),
            entry("FLOAT", "float"),
            entry("REAL", "real"),
            entry("DECIMAL", "decimal"),
            entry("NUMERIC", "decimal"),
            entry("CHAR", "char"),
            entry("VARCHAR", "varchar"),
            entry("WCHAR", "nchar"),
            entry("WVARCHAR", "nvarchar"),
            entry("BINARY", "binary"),
            entry("VARBINARY", "varbinary"),
            entry("DATE", "date"),
            entry("TIME", "time"),
            entry("TIMESTAMP", "datetime"),
            entry("GUID", "uniqueidentifier"));

    private final Grammar grammar;
    private final Tokens tokens;

    OdbcEscapeParser(Grammar grammar, Tokens tokens) {
        this.grammar = grammar;
        this.tokens = tokens;
    }

    Expression expression() {
        int line = tokens.line();
        tokens.expect("{");
        Expression result = switch (tokens.expectAny("FN", "D", "TS", "T", "GUID")) {
            case "FN" -> function(tokens.word(), line);
            case "GUID" -> cast(LiteralParser.text(tokens.string()), "uniqueidentifier");
            case "T" ->
                new Expression.Binary(
                        Expression.BinaryOperator.ADD,
                        cast(cast(call("GETDATE", line), "date"), "datetime"),
                        datetime());
            default -> datetime();
        };
        tokens.expect("}");
        return result;
    }

    private Expression datetime() {
        return new Expression.Cast(
                LiteralParser.text(tokens.string()),
                new TypeName("datetime", List.of()),
                LiteralParser.integer(ODBC_CANONICAL_STYLE),
                false);
    }

    private Expression function(String name, int line) {
        if (name.equals("EXTRACT")) {
            tokens.expect("(");
            Expression part = part(tokens.word(), line);
            tokens.expect("FROM");
            Expression date = grammar.expressions.expression();
            tokens.expect(")");
            return call("DATEPART", line, part, date);
        }
        List<Expression> arguments = grammar.calls.arguments();
        Expression translated = switch (arguments.size()) {
            case 0 -> withoutArguments(name, line);
            case 1 -> withOne(name, line, arguments.get(0));
            case 2 -> withTwo(name, line, arguments.get(0), arguments.get(1));
            case 3 -> withThree(name, line, arguments);
            default -> null;
        };
        return translated != null ? translated : Expression.call(RENAMED.getOrDefault(name, name), line, arguments);
    }

    private static @Nullable Expression withoutArguments(String name, int line) {
        return switch (name) {
            case "CURDATE", "CURRENT_DATE" -> cast(call("GETDATE", line), "date");
            case "CURTIME", "CURRENT_TIME" -> cast(call("GETDATE", line), "time");
            default -> null;
        };
    }

    private static @Nullable Expression withOne(String name, int line, Expression argument) {
        return switch (name) {
            case "HOUR", "MINUTE", "SECOND", "QUARTER", "WEEK", "DAYOFYEAR" ->
                call("DATEPART", line, part(name, line), argument);
            case "DAYOFWEEK" -> dayOfWeek(argument, line);
            case "DAYNAME" -> call("DATENAME", line, part("WEEKDAY", line), argument);
            case "MONTHNAME" -> call("DATENAME", line, part("MONTH", line), argument);
            case "BIT_LENGTH" ->
                new Expression.Binary(
                        Expression.BinaryOperator.MULTIPLY,
                        call("DATALENGTH", line, argument),
                        LiteralParser.integer(8));
            default -> null;
        };
    }

    /** Sunday is 1, whatever {@code DATEFIRST} says. */
    private static Expression dayOfWeek(Expression date, int line) {
        Expression shifted = new Expression.Binary(
                Expression.BinaryOperator.ADD,
                call("DATEPART", line, part("WEEKDAY", line), date),
                call("@@DATEFIRST", line));
        Expression fromZero =
                new Expression.Binary(Expression.BinaryOperator.SUBTRACT, shifted, LiteralParser.integer(1));
        return new Expression.Binary(
                Expression.BinaryOperator.ADD,
                new Expression.Binary(Expression.BinaryOperator.MODULO, fromZero, LiteralParser.integer(7)),
                LiteralParser.integer(1));
    }

    private @Nullable Expression withTwo(String name, int line, Expression first, Expression second) {
        return switch (name) {
            case "CONCAT" -> new Expression.Binary(Expression.BinaryOperator.ADD, first, second);
            case "MOD" -> new Expression.Binary(Expression.BinaryOperator.MODULO, first, second);
            case "TRUNCATE" -> call("ROUND", line, first, second, LiteralParser.integer(1));
            case "CONVERT" -> {
                String word = constant(second, "SQL_").replace("TYPE_", "");
                String type = TYPES.get(word);
                if (type == null) {
                    throw tokens.unsupported("The ODBC type SQL_" + word);
                }
                yield cast(first, type);
            }
            default -> null;
        };
    }

    private @Nullable Expression withThree(String name, int line, List<Expression> arguments) {
        if (!name.equals("TIMESTAMPADD") && !name.equals("TIMESTAMPDIFF")) {
            return null;
        }
        String unit = constant(arguments.get(0), "SQL_TSI_").replace("FRAC_SECOND", "MILLISECOND");
        return call(name.replace("TIMESTAMP", "DATE"), line, part(unit, line), arguments.get(1), arguments.get(2));
    }

    /** One of ODBC's named constants, without its prefix. */
    private String constant(Expression argument, String prefix) {
        String word = argument instanceof Expression.ColumnReference column
                ? column.name().toString().toUpperCase(Locale.ROOT)
                : "";
        if (!word.startsWith(prefix)) {
            throw tokens.unexpected();
        }
        return word.substring(prefix.length());
    }

    private static Expression part(String name, int line) {
        return new Expression.ColumnReference(Name.of(name.toLowerCase(Locale.ROOT), line));
    }

    private static Expression call(String function, int line, Expression... arguments) {
        return Expression.call(function, line, List.of(arguments));
    }

    private static Expression cast(Expression operand, String type) {
        return new Expression.Cast(operand, new TypeName(type, List.of()), null, false);
    }
}
