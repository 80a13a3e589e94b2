package io.lakeport.tsql.syntax;

import io.lakeport.tsql.syntax.lexer.Token;
import io.lakeport.tsql.syntax.lexer.Tokens;
import io.lakeport.tsql.syntax.primary.LiteralParser;
import io.lakeport.tsql.syntax.tree.Condition;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.Name;
import io.lakeport.tsql.syntax.tree.SortKey;
import io.lakeport.tsql.syntax.tree.TableDefinition;
import io.lakeport.tsql.syntax.tree.TypeName;
import io.lakeport.tsql.syntax.tree.Window;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Reads function calls, among them those with a syntax of their own. */
final class CallParser {
    private static final Set<String> WITHOUT_PARENTHESES =
            Set.of("CURRENT_TIMESTAMP", "CURRENT_DATE", "CURRENT_USER", "SESSION_USER", "SYSTEM_USER", "USER");
    private static final Set<String> RESERVED_NAMES =
            Set.of("LEFT", "RIGHT", "COALESCE", "NULLIF", "CONVERT", "TRY_CONVERT", "IDENTITY");
    private static final Set<String> TRIM_SIDES = Set.of("LEADING", "TRAILING", "BOTH");

    private final Grammar grammar;
    private final Tokens tokens;

    CallParser(Grammar grammar, Tokens tokens) {
        this.grammar = grammar;
        this.tokens = tokens;
    }

    boolean atKeywordCall() {
        return tokens.isAny(WITHOUT_PARENTHESES)
                || (tokens.isAny(RESERVED_NAMES) && tokens.peek(1).is("("));
    }

    Expression keywordCall() {
        if (tokens.accept("IDENTITY")) {
            return tokens.parenthesized(this::identity);
        }
        Token word = tokens.next();
        return WITHOUT_PARENTHESES.contains(word.key())
                ? Expression.call(word.key(), word.line(), List.of())
                : call(Name.of(word.key(), word.line()));
    }

    /** Reads what follows a function's name. */
    Expression call(Name name) {
        String builtIn = name.size() == 1 ? name.last().toUpperCase(Locale.ROOT) : "";
        boolean orNull = builtIn.startsWith("TRY_");
        return switch (builtIn) {
            case "CAST", "TRY_CAST" -> tokens.parenthesized(() -> cast(orNull));
            case "CONVERT", "TRY_CONVERT" -> tokens.parenthesized(() -> convert(orNull));
            case "PARSE", "TRY_PARSE" -> tokens.parenthesized(() -> parse(orNull));
            case "IIF" -> tokens.parenthesized(this::iif);
            case "TRIM" -> tokens.parenthesized(() -> trim(name.line()));
            case "ISJSON" -> tokens.parenthesized(() -> isJson(name.line()));
            case "JSON_OBJECT" -> tokens.parenthesized(() -> json(name, true));
            case "JSON_ARRAY" -> tokens.parenthesized(() -> json(name, false));
            case "JSON_OBJECTAGG" -> tokens.parenthesized(() -> json(name, true));
            case "JSON_ARRAYAGG" -> tokens.parenthesized(() -> json(name, false));
            default -> plainCall(name);
        };
    }

    private Expression.Call plainCall(Name name) {
        tokens.expect("(");
        boolean distinct =
                tokens.acceptAny("DISTINCT", "ALL") && tokens.previous().is("DISTINCT");
        boolean star = !distinct && tokens.accept("*");
        List<Expression> arguments = star || (!distinct && tokens.is(")"))
                ? List.of()
                : tokens.list(grammar.expressions::expressionOrDefault);
        tokens.expect(")");
        List<SortKey> withinGroup =
                tokens.accept("WITHIN", "GROUP") ? tokens.parenthesized(grammar.queries::orderBy) : List.of();
        boolean ignoreNulls = tokens.accept("IGNORE", "NULLS");
        if (!ignoreNulls) {
            tokens.accept("RESPECT", "NULLS");
        }
        Window over = tokens.accept("OVER") ? grammar.windows.over() : null;
        return new Expression.Call(name, arguments, distinct, star, withinGroup, ignoreNulls, over);
    }

    /** The arguments of a call that can have nothing else, with their parentheses. */
    List<Expression> arguments() {
        return tokens.accept("(", ")") ? List.of() : tokens.parenthesizedList(grammar.expressions::expressionOrDefault);
    }

    private Expression cast(boolean orNull) {
        Expression operand = expression();
        tokens.expect("AS");
        return new Expression.Cast(operand, grammar.names.type(), null, orNull);
    }

    private Expression convert(boolean orNull) {
        TypeName type = grammar.names.type();
        tokens.expect(",");
        return new Expression.Cast(expression(), type, tokens.accept(",") ? expression() : null, orNull);
    }

    private Expression parse(boolean orNull) {
        Expression operand = expression();
        tokens.expect("AS");
        return new Expression.Parse(
                operand, grammar.names.type(), tokens.accept("USING") ? expression() : null, orNull);
    }

    /** The type is that of a NULL, which is the first argument. */
    private Expression identity() {
        Expression typed = new Expression.Cast(
                new Expression.Literal(new Value(TsqlType.NULL, null)), grammar.names.type(), null, false);
        TableDefinition.Identity steps =
                tokens.accept(",") ? grammar.tableDefinitions.seedAndIncrement() : new TableDefinition.Identity(1, 1);
        return Expression.call(
                "IDENTITY",
                tokens.line(),
                List.of(typed, LiteralParser.integer(steps.seed()), LiteralParser.integer(steps.increment())));
    }

    private Expression iif() {
        Condition condition = grammar.conditions.condition();
        tokens.expect(",");
        Expression.When arm = new Expression.When(condition, expression());
        tokens.expect(",");
        return new Expression.Case(List.of(arm), expression());
    }

    private Expression trim(int line) {
        boolean sided = tokens.isAny(TRIM_SIDES) && !tokens.peek(1).is(")");
        String function = switch (sided ? tokens.word() : "BOTH") {
            case "LEADING" -> "LTRIM";
            case "TRAILING" -> "RTRIM";
            default -> "TRIM";
        };
        if (sided && tokens.accept("FROM")) {
            return Expression.call(function, line, List.of(expression()));
        }
        Expression first = expression();
        if (!sided && !tokens.is("FROM")) {
            return Expression.call(function, line, List.of(first));
        }
        tokens.expect("FROM");
        return Expression.call(function, line, List.of(expression(), first));
    }

    /** The kind of JSON, a bare word, becomes a string. */
    private Expression isJson(int line) {
        List<Expression> arguments = new ArrayList<>(List.of(expression()));
        if (tokens.accept(",")) {
            arguments.add(new Expression.Literal(new Value(TsqlType.SYSNAME, tokens.word())));
        }
        return Expression.call("ISJSON", line, List.copyOf(arguments));
    }

    private Expression json(Name name, boolean object) {
        List<Expression> arguments = new ArrayList<>();
        if (!tokens.is(")") && !tokens.is("NULL", "ON") && !tokens.is("ABSENT", "ON")) {
            do {
                arguments.add(expression());
                if (object) {
                    tokens.expect(":");
                    arguments.add(expression());
                }
            } while (tokens.accept(","));
        }
        List<SortKey> order = tokens.is("ORDER") ? grammar.queries.orderBy() : List.of();
        boolean absent = tokens.accept("ABSENT", "ON", "NULL") || (!tokens.accept("NULL", "ON", "NULL") && !object);
        // There is no json type, so the result is text either way.
        tokens.accept("RETURNING", "JSON");
        return new Expression.Call(name, List.copyOf(arguments), false, false, order, absent, null);
    }

    private Expression expression() {
        return grammar.expressions.expression();
    }
}
