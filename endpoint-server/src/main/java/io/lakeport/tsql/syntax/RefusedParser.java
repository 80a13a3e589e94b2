package io.lakeport.tsql.syntax;

import io.lakeport.tsql.error.ServerError;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.syntax.lexer.Token;
import io.lakeport.tsql.syntax.lexer.Tokens;
import io.lakeport.tsql.syntax.tree.Modification;
import io.lakeport.tsql.syntax.tree.Name;
import io.lakeport.tsql.syntax.tree.Statement;
import java.util.Set;
import java.util.function.Supplier;

/** Reads the verb and target of statements that Lakeport always refuses, and finds where they end. */
final class RefusedParser {
    private static final Set<String> NEXT_STATEMENT = Set.of(
            ";",
            "END",
            "ELSE",
            "BEGIN",
            "BREAK",
            "CLOSE",
            "COMMIT",
            "CONTINUE",
            "CREATE",
            "DEALLOCATE",
            "DECLARE",
            "DELETE",
            "DENY",
            "EXEC",
            "EXECUTE",
            "GOTO",
            "GRANT",
            "IF",
            "INSERT",
            "OPEN",
            "PRINT",
            "RAISERROR",
            "RETURN",
            "REVERT",
            "REVOKE",
            "ROLLBACK",
            "SELECT",
            "SET",
            "TRUNCATE",
            "UPDATE",
            "USE",
            "WAITFOR",
            "WHILE");

    /** After these, a word such as {@code SET} or {@code IF} still belongs to the same statement. */
    private static final Set<String> CONTINUED_AFTER =
            Set.of("THEN", "ON", "UPDATE", "COLUMN", "CONSTRAINT", "AS", "ALL", "UNION");

    private static final Set<String> OBJECTS = Set.of(
            "TABLE",
            "INDEX",
            "VIEW",
            "FUNCTION",
            "PROC",
            "PROCEDURE",
            "SCHEMA",
            "SYNONYM",
            "LOGIN",
            "USER",
            "ROLE",
            "SECURITY",
            "SERVER",
            "AUTHORIZATION");

    private final Grammar grammar;
    private final Tokens tokens;

    RefusedParser(Grammar grammar, Tokens tokens) {
        this.grammar = grammar;
        this.tokens = tokens;
    }

    Statement statement(int line) {
        String verb = tokens.word();
        boolean changesRows = true;
        switch (verb) {
            case "BULK" -> verb += " " + tokens.expectAny("INSERT");
            case "INSERT" -> verb += " " + tokens.expectAny("BULK");
            case "COPY" -> verb += " " + tokens.expectAny("INTO");
            default -> {
                tokens.acceptAny("TABLE", "DATABASE");
                changesRows = false;
            }
        }
        return rest(
                line,
                verb,
                tokens.peek().isString() ? Name.of(tokens.string(), line) : grammar.names.table(),
                changesRows);
    }

    /** Reads the rest of a change. If that is to a lakehouse, it is refused as such even in a form that Lakeport lacks. */
    Statement whateverFollows(int line, String verb, Name target, Supplier<Statement> reader) {
        int start = tokens.position();
        try {
            return reader.get();
        } catch (SqlException e) {
            if (!e.is(ServerError.UNSUPPORTED) || target.isScratch()) {
                throw e;
            }
            int reached = tokens.position();
            tokens.rewind(start);
            while (tokens.position() < reached) {
                if (tokens.is("(")) {
                    tokens.skipParentheses();
                } else {
                    tokens.next();
                }
            }
            Statement refused = rest(line, verb, target, true);
            if (isAliasOfScratch(target, start)) {
                throw e;
            }
            return refused;
        }
    }

    /** Whether the tokens from {@code start} to the cursor give this name to a temporary table or a table variable. */
    private boolean isAliasOfScratch(Name target, int start) {
        for (int i = start - tokens.position(); i < -1; i++) {
            Token alias = tokens.peek(tokens.peek(i + 1).is("AS") ? i + 2 : i + 1);
            boolean isScratch =
                    tokens.peek(i).isVariable() || tokens.peek(i).text().startsWith("#");
            if (isScratch && alias.text().equalsIgnoreCase(target.toString())) {
                return true;
            }
        }
        return false;
    }

    /** Passes over what is left of a statement. */
    Statement rest(int line, String verb, Name target, boolean changesRows) {
        int openCases = 0;
        while (!tokens.atEnd() && (openCases > 0 || !atNextStatement())) {
            if (tokens.is("(")) {
                tokens.skipParentheses();
                continue;
            }
            Token token = tokens.next();
            openCases += token.is("CASE") ? 1 : token.is("END") && openCases > 0 ? -1 : 0;
        }
        return new Modification.Refused(line, verb, target, changesRows);
    }

    private boolean atNextStatement() {
        if (tokens.is("DROP") || tokens.is("ALTER")) {
            return OBJECTS.contains(tokens.peek(1).key());
        }
        boolean clause = tokens.is("SET")
                && !tokens.peek(1).isVariable()
                && (tokens.previous().is("DELETE")
                        || tokens.peek(1).is("(")
                        || tokens.peek(1).is("TBLPROPERTIES"));
        return tokens.is(";")
                || (tokens.isAny(NEXT_STATEMENT)
                        && !clause
                        && !CONTINUED_AFTER.contains(tokens.previous().key()));
    }
}
