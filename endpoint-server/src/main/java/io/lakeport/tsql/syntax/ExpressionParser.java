package io.lakeport.tsql.syntax;

import static java.util.Objects.requireNonNull;

import io.lakeport.tsql.syntax.lexer.Token;
import io.lakeport.tsql.syntax.lexer.Tokens;
import io.lakeport.tsql.syntax.primary.ClrMembers;
import io.lakeport.tsql.syntax.tree.Condition;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.Expression.BinaryOperator;
import io.lakeport.tsql.syntax.tree.Expression.UnaryOperator;
import io.lakeport.tsql.syntax.tree.Name;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads scalar expressions. */
final class ExpressionParser {
    /** The operators that bind like a sum, and are calls of functions. */
    private static final Map<String, String> FUNCTIONS = Map.of("<<", "LEFT_SHIFT", ">>", "RIGHT_SHIFT", "||", "||");

    private static final Map<String, BinaryOperator> ADDITIVE = Map.of(
            "+",
            BinaryOperator.ADD,
            "-",
            BinaryOperator.SUBTRACT,
            "&",
            BinaryOperator.BITWISE_AND,
            "|",
            BinaryOperator.BITWISE_OR,
            "^",
            BinaryOperator.BITWISE_XOR);
    private static final Map<String, BinaryOperator> MULTIPLICATIVE =
            Map.of("*", BinaryOperator.MULTIPLY, "/", BinaryOperator.DIVIDE, "%", BinaryOperator.MODULO);
    private static final Set<String> ASSIGNMENTS = Set.of("=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=");
    private static final Set<String> SYMBOLS_THAT_START = Set.of("(", "-", "+", "~", "{");

    private final Grammar grammar;
    private final Tokens tokens;

    ExpressionParser(Grammar grammar, Tokens tokens) {
        this.grammar = grammar;
        this.tokens = tokens;
    }

    Expression expression() {
        return grammar.depth.nested(this::sum);
    }

    /** An argument or a value to store. */
    Expression expressionOrDefault() {
        return tokens.accept("DEFAULT") ? new Expression.Default() : expression();
    }

    boolean atExpression() {
        return switch (tokens.peek().kind()) {
            case END -> false;
            case SYMBOL -> tokens.isAny(SYMBOLS_THAT_START);
            case KEYWORD -> tokens.is("NULL") || tokens.is("CASE") || grammar.calls.atKeywordCall();
            case WORD -> !tokens.peek(1).is(":");
            default -> true;
        };
    }

    /** A constant or a variable, where T-SQL allows no more than that. */
    Expression simple() {
        if (tokens.peek().isVariable()) {
            return variableOrGlobal();
        }
        if (tokens.is("{")) {
            return grammar.escapes.expression();
        }
        return tokens.acceptAny("-", "+")
                ? grammar.literals.number(tokens.previous().is("-"))
                : grammar.literals.literal();
    }

    Expression.Variable variable() {
        int line = tokens.line();
        return new Expression.Variable(tokens.variable(), line);
    }

    static boolean isAssignment(Token token) {
        return ASSIGNMENTS.contains(token.key());
    }

    /** Reads {@code = x} or a form such as {@code += x}, and gives the target's new value. */
    Expression assignedValue(Expression target) {
        if (!isAssignment(tokens.peek())) {
            throw tokens.unexpected();
        }
        String symbol = tokens.next().key().substring(0, 1);
        BinaryOperator operator = ADDITIVE.containsKey(symbol) ? ADDITIVE.get(symbol) : MULTIPLICATIVE.get(symbol);
        return operator == null ? expressionOrDefault() : new Expression.Binary(operator, target, expression());
    }

    private Expression sum() {
        Expression left = product();
        while (true) {
            BinaryOperator operator = ADDITIVE.get(tokens.peek().key());
            String function = FUNCTIONS.get(tokens.peek().key());
            if (operator == null && function == null) {
                return left;
            }
            Token symbol = tokens.next();
            grammar.depth.link();
            Expression right = grammar.depth.nested(this::product);
            left = operator != null
                    ? new Expression.Binary(operator, left, right)
                    : Expression.call(requireNonNull(function), symbol.line(), List.of(left, right));
        }
    }

    private Expression product() {
        Expression left = signed();
        BinaryOperator operator;
        while ((operator = MULTIPLICATIVE.get(tokens.peek().key())) != null) {
            tokens.next();
            grammar.depth.link();
            left = new Expression.Binary(operator, left, grammar.depth.nested(this::signed));
        }
        return left;
    }

    /** A sign binds more loosely than multiplication, so {@code 100 / -10 * 2} is {@code 100 / -(10 * 2)}. */
    private Expression signed() {
        if (tokens.accept("~")) {
            return new Expression.Unary(UnaryOperator.BITWISE_NOT, grammar.depth.nested(this::signed));
        }
        if (!tokens.acceptAny("-", "+")) {
            return suffixed();
        }
        boolean minus = tokens.previous().is("-");
        if (grammar.literals.atNumber()
                && !MULTIPLICATIVE.containsKey(tokens.peek(1).key())) {
            return grammar.literals.number(minus);
        }
        return new Expression.Unary(
                minus ? UnaryOperator.MINUS : UnaryOperator.PLUS, grammar.depth.nested(this::product));
    }

    private Expression suffixed() {
        Expression operand = primary();
        while (true) {
            int line = tokens.line();
            if (grammar.xml.atMethod()) {
                tokens.expect(".");
                operand = grammar.xml.method(operand, tokens.identifier());
            } else if (tokens.accept("COLLATE")) {
                operand = new Expression.Collate(operand, tokens.identifier());
            } else if (tokens.is("AT") && tokens.accept("AT", "TIME", "ZONE")) {
                operand = Expression.call("AT TIME ZONE", line, List.of(operand, grammar.depth.nested(this::primary)));
            } else {
                ClrMembers.refuseNext(tokens);
                return operand;
            }
            grammar.depth.link();
        }
    }

    private Expression primary() {
        Token token = tokens.peek();
        if (token.isVariable()) {
            return variableOrGlobal();
        }
        if (token.is("(")) {
            return tokens.atSubquery()
                    ? new Expression.Subquery(grammar.queries.subquery())
                    : tokens.parenthesized(this::expression);
        }
        if (token.is("{")) {
            return grammar.escapes.expression();
        }
        if (tokens.accept("CASE")) {
            return tokens.is("WHEN") ? searchedCase() : simpleCase();
        }
        if (token.isIdentifier() || tokens.atPublicSchema()) {
            return columnOrCall();
        }
        return grammar.calls.atKeywordCall() ? grammar.calls.keywordCall() : grammar.literals.literal();
    }

    private Expression variableOrGlobal() {
        Expression.Variable variable = variable();
        return variable.name().startsWith("@@")
                ? Expression.call(variable.name().toUpperCase(Locale.ROOT), variable.line(), List.of())
                : variable;
    }

    private Expression columnOrCall() {
        if (tokens.is("NEXT", "VALUE", "FOR")) {
            throw tokens.unsupported("NEXT VALUE FOR");
        }
        Name name = grammar.names.name();
        if (tokens.is("::")
                && Set.of("geography", "geometry", "hierarchyid")
                        .contains(name.last().toLowerCase(Locale.ROOT))) {
            throw tokens.unsupported("The data type " + name);
        }
        if (grammar.xml.isMethod(name)) {
            return grammar.xml.method(new Expression.ColumnReference(name.qualifier()), name.last());
        }
        return tokens.is("(") && !tokens.peek(1).is("SELECT")
                ? grammar.calls.call(name)
                : new Expression.ColumnReference(name);
    }

    private Expression searchedCase() {
        List<Expression.When> arms = new ArrayList<>();
        while (tokens.accept("WHEN")) {
            Condition condition = grammar.conditions.condition();
            tokens.expect("THEN");
            arms.add(new Expression.When(condition, expression()));
        }
        return new Expression.Case(List.copyOf(arms), endOfCase());
    }

    private Expression simpleCase() {
        Expression operand = expression();
        List<Expression.WhenValue> arms = new ArrayList<>();
        tokens.expect("WHEN");
        do {
            Expression value = expression();
            tokens.expect("THEN");
            arms.add(new Expression.WhenValue(value, expression()));
        } while (tokens.accept("WHEN"));
        return new Expression.SimpleCase(operand, List.copyOf(arms), endOfCase());
    }

    private @Nullable Expression endOfCase() {
        Expression otherwise = tokens.accept("ELSE") ? expression() : null;
        tokens.expect("END");
        return otherwise;
    }
}
