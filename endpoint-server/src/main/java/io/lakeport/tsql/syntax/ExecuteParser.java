package io.lakeport.tsql.syntax;

import io.lakeport.tsql.error.SyntaxError;
import io.lakeport.tsql.syntax.lexer.Tokens;
import io.lakeport.tsql.syntax.primary.LiteralParser;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.Name;
import io.lakeport.tsql.syntax.tree.SecurityStatement;
import io.lakeport.tsql.syntax.tree.Statement;
import io.lakeport.tsql.syntax.tree.TableDefinition;
import io.lakeport.tsql.syntax.tree.TypeName;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads {@code EXECUTE} in all its forms, and {@code REVERT}. */
final class ExecuteParser {
    private final Grammar grammar;
    private final Tokens tokens;

    ExecuteParser(Grammar grammar, Tokens tokens) {
        this.grammar = grammar;
        this.tokens = tokens;
    }

    Statement execute(int line) {
        tokens.expectAny("EXEC", "EXECUTE");
        if (tokens.accept("AS")) {
            return executeAs(line);
        }
        if (!tokens.accept("(")) {
            return procedureCall(line);
        }
        List<Expression> parts = new ArrayList<>();
        do {
            parts.add(stringOrVariable());
        } while (tokens.accept("+"));
        if (tokens.is(",") || tokens.is(")", "AT")) {
            throw tokens.unsupported("EXECUTE AT a linked server");
        }
        tokens.expect(")");
        SecurityStatement.Impersonation runAs = tokens.accept("AS") ? impersonation() : null;
        return new Statement.ExecuteString(line, List.copyOf(parts), runAs, options());
    }

    /** What follows {@code EXECUTE}, which a batch's first statement may leave out. */
    Statement procedureCall(int line) {
        String returnVariable = null;
        if (tokens.peek().isVariable() && tokens.peek(1).is("=")) {
            returnVariable = tokens.variable();
            tokens.next();
        }
        String procedureVariable = tokens.peek().isVariable() ? tokens.variable() : null;
        Name procedure = procedureVariable == null ? grammar.names.name() : null;
        if (tokens.is(";") && tokens.peek(1).text().equals("1")) {
            // Drivers list procedures with their group number, as p;1, and tools call them so.
            tokens.next();
            tokens.integer();
        }
        List<Statement.Argument> arguments = atArgument() ? tokens.list(this::argument) : List.of();
        for (int i = 1; i < arguments.size(); i++) {
            if (arguments.get(i).name() == null && arguments.get(i - 1).name() != null) {
                throw SyntaxError.POSITIONAL_AFTER_NAMED.with(i + 1).atLine(line);
            }
        }
        return new Statement.Execute(line, returnVariable, procedure, procedureVariable, arguments, options());
    }

    Statement revert(int line) {
        tokens.expect("REVERT");
        return new SecurityStatement.Revert(
                line, tokens.accept("WITH", "COOKIE", "=") ? grammar.expressions.simple() : null);
    }

    private boolean atArgument() {
        return switch (tokens.peek().kind()) {
            case END -> false;
            case KEYWORD -> tokens.is("NULL") || tokens.is("DEFAULT");
            case SYMBOL -> tokens.is("-") || tokens.is("+") || tokens.is("{");
            case WORD -> grammar.names.atBareAlias();
            default -> true;
        };
    }

    private Statement.Argument argument() {
        String name = null;
        if (tokens.peek().isVariable() && tokens.peek(1).is("=")) {
            name = tokens.variable();
            tokens.next();
        }
        Expression value = tokens.accept("DEFAULT") ? new Expression.Default() : value();
        boolean output = tokens.acceptAny("OUTPUT", "OUT");
        if (output && !(value instanceof Expression.Variable)) {
            throw tokens.fail(SyntaxError.OUTPUT_OF_CONSTANT);
        }
        return new Statement.Argument(name, value, output);
    }

    /** A procedure's argument or a parameter's default, where a bare word is a string. */
    Expression value() {
        return tokens.peek().isIdentifier()
                ? LiteralParser.unicodeText(tokens.next().text())
                : grammar.expressions.simple();
    }

    private Statement.@Nullable ResultSets options() {
        boolean hasMore = tokens.accept("WITH", "RECOMPILE")
                ? tokens.accept(",")
                : tokens.is("WITH", "RESULT") && tokens.accept("WITH");
        if (!hasMore) {
            return null;
        }
        tokens.expect("RESULT", "SETS");
        Statement.ResultSets results = tokens.accept("UNDEFINED")
                ? null
                : new Statement.ResultSets(
                        tokens.accept("NONE") ? List.of() : tokens.parenthesizedList(this::resultSet));
        tokens.accept(",", "RECOMPILE");
        return results;
    }

    private List<TableDefinition.Column> resultSet() {
        if (tokens.is("AS")) {
            throw tokens.unsupported("WITH RESULT SETS (AS " + tokens.peek(1).key() + " …)");
        }
        return tokens.parenthesizedList(() -> {
            String name = tokens.identifier();
            TypeName type = grammar.names.type();
            String collation = grammar.names.optionalCollation();
            boolean nullable = tokens.accept("NULL") || !tokens.accept("NOT", "NULL");
            return new TableDefinition.Column(name, type, collation, nullable, null, null);
        });
    }

    private Statement executeAs(int line) {
        if (tokens.accept("CALLER")) {
            return new SecurityStatement.ExecuteAs(
                    line, new SecurityStatement.Impersonation(false, new Expression.Default()), false, null);
        }
        return new SecurityStatement.ExecuteAs(
                line,
                impersonation(),
                tokens.accept("WITH", "NO", "REVERT"),
                tokens.accept("WITH", "COOKIE", "INTO") ? tokens.variable() : null);
    }

    private SecurityStatement.Impersonation impersonation() {
        boolean login = tokens.either("LOGIN", "USER");
        tokens.expect("=");
        return new SecurityStatement.Impersonation(login, stringOrVariable());
    }

    private Expression stringOrVariable() {
        return tokens.peek().isString() ? grammar.literals.literal() : grammar.expressions.variable();
    }
}
