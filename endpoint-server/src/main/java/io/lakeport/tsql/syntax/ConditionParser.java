package io.lakeport.tsql.syntax;

import io.lakeport.tsql.error.SyntaxError;
import io.lakeport.tsql.syntax.lexer.Token.Kind;
import io.lakeport.tsql.syntax.lexer.Tokens;
import io.lakeport.tsql.syntax.primary.LiteralParser;
import io.lakeport.tsql.syntax.tree.Condition;
import io.lakeport.tsql.syntax.tree.Condition.Comparator;
import io.lakeport.tsql.syntax.tree.Expression;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads search conditions. */
final class ConditionParser {
    private static final Map<String, Comparator> COMPARATORS = Map.of(
            "=",
            Comparator.EQUAL,
            "<>",
            Comparator.NOT_EQUAL,
            "!=",
            Comparator.NOT_EQUAL,
            "<",
            Comparator.LESS,
            "<=",
            Comparator.LESS_OR_EQUAL,
            "!>",
            Comparator.LESS_OR_EQUAL,
            ">",
            Comparator.GREATER,
            ">=",
            Comparator.GREATER_OR_EQUAL,
            "!<",
            Comparator.GREATER_OR_EQUAL);
    private static final Set<String> AFTER_SCALAR = Set.of(
            "+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", "||", "!", ".", "IS", "IN", "LIKE", "BETWEEN", "NOT",
            "COLLATE");

    private final Grammar grammar;
    private final Tokens tokens;

    ConditionParser(Grammar grammar, Tokens tokens) {
        this.grammar = grammar;
        this.tokens = tokens;
    }

    Condition condition() {
        return grammar.depth.nested(this::disjunction);
    }

    @Nullable
    Condition after(String keyword) {
        return tokens.accept(keyword) ? condition() : null;
    }

    private Condition disjunction() {
        List<Condition> operands = new ArrayList<>();
        do {
            Condition operand = conjunction();
            operands.addAll(operand instanceof Condition.Or inner ? inner.operands() : List.of(operand));
        } while (tokens.accept("OR"));
        return operands.size() == 1 ? operands.get(0) : new Condition.Or(List.copyOf(operands));
    }

    private Condition conjunction() {
        List<Condition> operands = new ArrayList<>();
        do {
            Condition operand = negation();
            operands.addAll(operand instanceof Condition.And inner ? inner.operands() : List.of(operand));
        } while (tokens.accept("AND"));
        return operands.size() == 1 ? operands.get(0) : new Condition.And(List.copyOf(operands));
    }

    private Condition negation() {
        if (tokens.accept("NOT")) {
            return new Condition.Not(grammar.depth.nested(this::negation));
        }
        if (tokens.accept("EXISTS")) {
            return new Condition.Exists(grammar.queries.subquery());
        }
        if (tokens.is("CONTAINS") || tokens.is("FREETEXT")) {
            throw tokens.unsupported("Full-text search with " + tokens.peek().key());
        }
        return atNestedCondition() ? tokens.parenthesized(this::condition) : predicate(expression());
    }

    /** What follows a parenthesis tells whether it holds a condition or the start of a scalar. */
    private boolean atNestedCondition() {
        if (!tokens.is("(") || tokens.atSubquery()) {
            return false;
        }
        String next = tokens.afterParentheses(0).key();
        return !AFTER_SCALAR.contains(next)
                && !COMPARATORS.containsKey(next)
                && !(next.equals("AT") && tokens.afterParentheses(1).is("TIME"));
    }

    private Condition predicate(Expression left) {
        Comparator comparator = comparator();
        if (comparator != null) {
            if (tokens.acceptAny("ALL", "ANY", "SOME")) {
                return new Condition.Quantified(
                        comparator, left, tokens.previous().is("ALL"), grammar.queries.subquery());
            }
            return new Condition.Comparison(comparator, left, expression());
        }
        if (tokens.accept("IS")) {
            return negatedIf(tokens.accept("NOT"), nullOrDistinct(left));
        }
        if (left instanceof Expression.Call call && call.name().toString().equalsIgnoreCase("REGEXP_LIKE")) {
            return new Condition.Comparison(Comparator.EQUAL, call, LiteralParser.integer(1));
        }
        boolean negated = tokens.accept("NOT");
        if (tokens.accept("IN")) {
            return negatedIf(
                    negated,
                    tokens.atSubquery()
                            ? new Condition.InQuery(left, grammar.queries.subquery())
                            : new Condition.InList(left, tokens.parenthesizedList(this::expression)));
        }
        if (tokens.accept("LIKE")) {
            return negatedIf(negated, new Condition.Like(left, expression(), escape()));
        }
        if (tokens.accept("BETWEEN")) {
            Expression low = expression();
            tokens.expect("AND");
            return negatedIf(negated, new Condition.Between(left, low, expression()));
        }
        throw negated ? tokens.unexpected() : tokens.failNear(SyntaxError.NOT_A_CONDITION);
    }

    private @Nullable Comparator comparator() {
        // SQL Server lets a space stand inside an operator, as in "> =".
        Comparator spaced =
                tokens.peek().kind() == Kind.SYMBOL && tokens.peek(1).kind() == Kind.SYMBOL
                        ? COMPARATORS.get(tokens.peek().key() + tokens.peek(1).key())
                        : null;
        if (spaced != null) {
            tokens.next();
            tokens.next();
            return spaced;
        }
        return COMPARATORS.containsKey(tokens.peek().key())
                ? COMPARATORS.get(tokens.next().key())
                : null;
    }

    private Condition nullOrDistinct(Expression left) {
        if (tokens.accept("NULL")) {
            return new Condition.IsNull(left);
        }
        tokens.expect("DISTINCT", "FROM");
        return new Condition.IsDistinct(left, expression());
    }

    private @Nullable Expression escape() {
        boolean braced = tokens.is("{", "ESCAPE") && tokens.accept("{");
        Expression escape = tokens.accept("ESCAPE") ? expression() : null;
        if (braced) {
            tokens.expect("}");
        }
        return escape;
    }

    private static Condition negatedIf(boolean negated, Condition condition) {
        return negated ? new Condition.Not(condition) : condition;
    }

    private Expression expression() {
        return grammar.expressions.expression();
    }
}
