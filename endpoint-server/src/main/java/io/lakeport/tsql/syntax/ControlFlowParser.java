package io.lakeport.tsql.syntax;

import io.lakeport.tsql.error.SyntaxError;
import io.lakeport.tsql.syntax.lexer.Tokens;
import io.lakeport.tsql.syntax.primary.BatchScope;
import io.lakeport.tsql.syntax.tree.Condition;
import io.lakeport.tsql.syntax.tree.ControlFlow;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.Statement;
import java.util.List;
import java.util.Locale;

/** Reads blocks, branches, loops, jumps and the statements that raise errors. */
final class ControlFlowParser {
    private int openLoops;
    private int openHandlers;
    private final Grammar grammar;
    private final Tokens tokens;

    ControlFlowParser(Grammar grammar, Tokens tokens) {
        this.grammar = grammar;
        this.tokens = tokens;
    }

    Statement statement(int line) {
        return switch (tokens.word()) {
            case "BEGIN" -> tokens.accept("TRY") ? tryCatch(line) : new ControlFlow.Block(line, body());
            case "IF" ->
                new ControlFlow.If(
                        line,
                        grammar.conditions.condition(),
                        grammar.statements.statement(),
                        tokens.accept("ELSE") ? grammar.statements.statement() : null);
            case "WHILE" -> loop(line);
            case "BREAK" -> inLoop(new ControlFlow.Break(line), SyntaxError.BREAK_OUTSIDE_LOOP);
            case "CONTINUE" -> inLoop(new ControlFlow.Continue(line), SyntaxError.CONTINUE_OUTSIDE_LOOP);
            case "RETURN" -> exit(line);
            case "GOTO" ->
                grammar.scope.note(
                        new ControlFlow.Goto(line, tokens.identifier().toUpperCase(Locale.ROOT)));
            case "THROW" -> throwError(line);
            default -> raiseError(line);
        };
    }

    Statement label(int line) {
        String name = tokens.word();
        tokens.expect(":");
        return grammar.scope.declare(new ControlFlow.Label(line, name));
    }

    /** What follows a {@code BEGIN}: at least one statement, and the {@code END}. */
    List<Statement> body() {
        List<Statement> statements = grammar.statements.sequence();
        if (statements.isEmpty()) {
            throw tokens.unexpected();
        }
        tokens.expect("END");
        return statements;
    }

    private Statement tryCatch(int line) {
        List<Statement> body = body();
        tokens.expect("TRY", "BEGIN", "CATCH");
        openHandlers++;
        List<Statement> handler = grammar.statements.sequence();
        openHandlers--;
        tokens.expect("END", "CATCH");
        return new ControlFlow.Try(line, body, handler);
    }

    private Statement loop(int line) {
        Condition condition = grammar.conditions.condition();
        openLoops++;
        Statement body = grammar.statements.statement();
        openLoops--;
        return new ControlFlow.While(line, condition, body);
    }

    private Statement inLoop(Statement jump, SyntaxError otherwise) {
        if (openLoops == 0) {
            throw otherwise.with().atLine(jump.line());
        }
        return jump;
    }

    private Statement exit(int line) {
        Expression value = grammar.expressions.atExpression() ? grammar.expressions.expression() : null;
        BatchScope.Body body = grammar.scope.body();
        if (value == null && body == BatchScope.Body.SCALAR_FUNCTION) {
            throw SyntaxError.RETURN_NEEDS_VALUE.with().atLine(line);
        }
        if (value != null && (body == BatchScope.Body.BATCH || body == BatchScope.Body.TABLE_FUNCTION)) {
            throw SyntaxError.RETURN_VALUE_NOT_ALLOWED.with().atLine(line);
        }
        return new ControlFlow.Return(line, value);
    }

    private Statement throwError(int line) {
        if (grammar.literals.atNumber() || tokens.peek().isVariable() || tokens.is("-")) {
            return new Statement.Throw(line, List.of(grammar.expressions.simple(), nextArgument(), nextArgument()));
        }
        if (openHandlers == 0) {
            throw SyntaxError.RETHROW_OUTSIDE_CATCH.with().atLine(line);
        }
        return new Statement.Throw(line, List.of());
    }

    private Statement raiseError(int line) {
        tokens.expect("(");
        Expression message = grammar.expressions.simple();
        Expression severity = nextArgument();
        Expression state = nextArgument();
        List<Expression> arguments = tokens.accept(",") ? tokens.list(grammar.expressions::simple) : List.of();
        tokens.expect(")");
        List<String> options =
                tokens.accept("WITH") ? tokens.list(() -> tokens.expectAny("LOG", "NOWAIT", "SETERROR")) : List.of();
        return new Statement.RaiseError(line, message, severity, state, arguments, options);
    }

    private Expression nextArgument() {
        tokens.expect(",");
        return grammar.expressions.simple();
    }
}
