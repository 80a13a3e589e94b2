package io.lakeport.tsql.syntax;

import io.lakeport.tsql.error.SyntaxError;
import io.lakeport.tsql.syntax.lexer.Token.Kind;
import io.lakeport.tsql.syntax.lexer.Tokens;
import io.lakeport.tsql.syntax.primary.BatchScope;
import io.lakeport.tsql.syntax.primary.LiteralParser;
import io.lakeport.tsql.syntax.tree.ControlFlow;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.Query;
import io.lakeport.tsql.syntax.tree.Statement;
import io.lakeport.tsql.syntax.tree.Statement.TransactionAction;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Reads a batch's statements, and hands each to the parser of its subject. */
final class StatementParser {
    private static final Set<String> UNSUPPORTED = Set.of(
            "BACKUP",
            "CHECKPOINT",
            "DBCC",
            "RECONFIGURE",
            "SHUTDOWN",
            "SETUSER",
            "READTEXT",
            "WRITETEXT",
            "UPDATETEXT");

    private int begun;
    private final Grammar grammar;
    private final Tokens tokens;

    StatementParser(Grammar grammar, Tokens tokens) {
        this.grammar = grammar;
        this.tokens = tokens;
    }

    List<Statement> batch() {
        List<Statement> statements = sequence();
        tokens.expectEnd();
        grammar.scope.checkJumps();
        return statements;
    }

    /** Statements up to an {@code END}, or to the end of the batch. */
    List<Statement> sequence() {
        List<Statement> statements = new ArrayList<>();
        skipSemicolons();
        while (!tokens.atEnd() && !tokens.is("END")) {
            statements.add(statement());
        }
        return List.copyOf(statements);
    }

    Statement statement() {
        begun++;
        grammar.xml.forgetNamespaces();
        Statement statement = grammar.depth.nested(this::dispatch);
        skipSemicolons();
        return statement;
    }

    void skipSemicolons() {
        while (tokens.is(";")) {
            tokens.next();
        }
    }

    /** Whether the statement being read is the first of its batch. */
    boolean isFirst() {
        return begun == 1;
    }

    private Statement dispatch() {
        int line = tokens.line();
        if (tokens.peek().kind() == Kind.WORD && tokens.peek(1).is(":")) {
            return grammar.controlFlow.label(line);
        }
        DiagnosisParser diagnoses = new DiagnosisParser(grammar, tokens);
        if (diagnoses.isNext()) {
            return diagnoses.statement(line);
        }
        if (tokens.isAny(UNSUPPORTED)) {
            throw tokens.unsupported(tokens.peek().key());
        }
        return switch (tokens.peek().key()) {
            case "SELECT", "(", "WITH", "INSERT", "UPDATE", "DELETE", "MERGE" -> dataStatement(line);
            case "DECLARE" -> declare(line);
            case "SET" -> grammar.settings.set(line);
            case "BEGIN" ->
                tokens.peek(1).is("TRAN")
                                || tokens.peek(1).is("TRANSACTION")
                                || tokens.peek(1).is("DISTRIBUTED")
                        ? transaction(line)
                        : grammar.controlFlow.statement(line);
            case "IF", "WHILE", "BREAK", "CONTINUE", "RETURN", "GOTO", "THROW", "RAISERROR" ->
                grammar.controlFlow.statement(line);
            case "COMMIT", "ROLLBACK", "SAVE" -> transaction(line);
            case "EXEC", "EXECUTE" -> grammar.executions.execute(line);
            case "REVERT" -> grammar.executions.revert(line);
            case "OPEN", "FETCH", "CLOSE", "DEALLOCATE" -> grammar.cursors.statement(line);
            case "CREATE", "ALTER" -> grammar.definitions.createOrAlter(line);
            case "DROP" -> grammar.definitions.drop(line);
            case "GRANT", "DENY", "REVOKE" -> grammar.permissions.permit(line);
            case "TRUNCATE" -> grammar.modifications.truncate(line);
            case "BULK", "COPY", "RESTORE", "OPTIMIZE", "VACUUM" -> grammar.refusals.statement(line);
            case "PRINT", "USE", "WAITFOR", "DESCRIBE", "DESC" -> command(line);
            default -> {
                if (!isFirst() || !tokens.peek().isIdentifier()) {
                    throw tokens.unexpected();
                }
                yield grammar.executions.procedureCall(line);
            }
        };
    }

    private Statement dataStatement(int line) {
        List<Query.CommonTable> with = grammar.queries.with();
        return switch (tokens.peek().key()) {
            case "INSERT" -> grammar.modifications.insert(line, with);
            case "UPDATE" -> grammar.modifications.update(line, with);
            case "DELETE" -> grammar.modifications.delete(line, with);
            case "MERGE" -> grammar.modifications.merge(line, with);
            default -> grammar.queries.selectStatement(line, with);
        };
    }

    private Statement command(int line) {
        return switch (tokens.word()) {
            case "PRINT" -> new Statement.Print(line, grammar.expressions.expression());
            case "USE" -> {
                if (grammar.scope.body() != BatchScope.Body.BATCH) {
                    throw tokens.fail(SyntaxError.USE_IN_MODULE);
                }
                yield new Statement.Use(line, tokens.identifier());
            }
            case "WAITFOR" -> {
                if (!tokens.either("DELAY", "TIME")) {
                    throw tokens.unsupported("WAITFOR TIME");
                }
                yield new Statement.WaitFor(line, grammar.expressions.simple());
            }
            default -> {
                boolean history = tokens.either("HISTORY", "DETAIL");
                yield new Statement.Describe(
                        line,
                        history,
                        grammar.names.name(),
                        history && tokens.accept("LIMIT") ? tokens.integer() : null);
            }
        };
    }

    private Statement declare(int line) {
        tokens.expect("DECLARE");
        if (!tokens.peek().isVariable()) {
            return grammar.cursors.definition(line, tokens.identifier());
        }
        if (tokens.peek(tokens.peek(1).is("AS") ? 2 : 1).is("TABLE")) {
            String name = grammar.scope.declareVariable();
            tokens.accept("AS");
            tokens.expect("TABLE");
            return new Statement.DeclareTable(line, name, grammar.tableDefinitions.definition(), null);
        }
        List<Statement.Declaration> all = tokens.list(this::declaration);
        if (all.stream().allMatch(variable -> variable.type().table().isEmpty())) {
            return new Statement.Declare(line, all);
        }
        return new ControlFlow.Block(
                line,
                all.stream()
                        .map(variable -> variable.type()
                                .table()
                                .filter(table -> variable.value() == null)
                                .<Statement>map(table ->
                                        new Statement.DeclareTable(line, variable.name(), table, variable.type()))
                                .orElseGet(() -> new Statement.Declare(line, List.of(variable))))
                        .toList());
    }

    private Statement.Declaration declaration() {
        String name = grammar.scope.declareVariable();
        tokens.accept("AS");
        return new Statement.Declaration(
                name, grammar.names.type(), tokens.accept("=") ? grammar.expressions.expression() : null);
    }

    private Statement transaction(int line) {
        TransactionAction action = TransactionAction.valueOf(tokens.word());
        if (tokens.is("DISTRIBUTED")) {
            throw tokens.unsupported("A distributed transaction");
        }
        if (action != TransactionAction.SAVE && !tokens.is("TRAN") && !tokens.is("TRANSACTION")) {
            tokens.accept("WORK");
            return new Statement.Transaction(line, action, null);
        }
        tokens.expectAny("TRAN", "TRANSACTION");
        Expression name = null;
        if (tokens.peek().isVariable()) {
            name = grammar.expressions.variable();
        } else if (action == TransactionAction.SAVE || grammar.names.atBareAlias()) {
            name = LiteralParser.unicodeText(tokens.identifier());
        }
        if (tokens.accept("WITH", "MARK") && tokens.peek().isString()) {
            tokens.next();
        }
        return new Statement.Transaction(line, action, name);
    }
}
