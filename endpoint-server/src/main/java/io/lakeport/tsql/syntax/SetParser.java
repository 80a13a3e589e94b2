package io.lakeport.tsql.syntax;

import io.lakeport.tsql.error.SyntaxError;
import io.lakeport.tsql.syntax.lexer.Token.Kind;
import io.lakeport.tsql.syntax.lexer.Tokens;
import io.lakeport.tsql.syntax.primary.ClrMembers;
import io.lakeport.tsql.syntax.primary.LiteralParser;
import io.lakeport.tsql.syntax.tree.ControlFlow;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.Modification;
import io.lakeport.tsql.syntax.tree.Statement;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Reads {@code SET}, for variables and for options. */
final class SetParser {
    private static final Set<String> SWITCHES = Set.of(
            "ANSI_DEFAULTS",
            "ANSI_NULL_DFLT_OFF",
            "ANSI_NULL_DFLT_ON",
            "ANSI_NULLS",
            "ANSI_PADDING",
            "ANSI_WARNINGS",
            "ARITHABORT",
            "ARITHIGNORE",
            "CONCAT_NULL_YIELDS_NULL",
            "CURSOR_CLOSE_ON_COMMIT",
            "FMTONLY",
            "FORCEPLAN",
            "IMPLICIT_TRANSACTIONS",
            "NO_BROWSETABLE",
            "NOCOUNT",
            "NOEXEC",
            "NUMERIC_ROUNDABORT",
            "PARSEONLY",
            "QUOTED_IDENTIFIER",
            "REMOTE_PROC_TRANSACTIONS",
            "RESULT_SET_CACHING",
            "SHOWPLAN_ALL",
            "SHOWPLAN_TEXT",
            "SHOWPLAN_XML",
            "XACT_ABORT");
    private static final Set<String> WITH_VALUE = Set.of(
            "CONTEXT_INFO",
            "DATEFIRST",
            "DATEFORMAT",
            "DEADLOCK_PRIORITY",
            "FIPS_FLAGGER",
            "LANGUAGE",
            "LOCK_TIMEOUT",
            "QUERY_GOVERNOR_COST_LIMIT",
            "ROWCOUNT",
            "TEXTSIZE");

    private final Grammar grammar;
    private final Tokens tokens;

    SetParser(Grammar grammar, Tokens tokens) {
        this.grammar = grammar;
        this.tokens = tokens;
    }

    Statement set(int line) {
        tokens.expect("SET");
        if (tokens.peek().isVariable()) {
            return assignment(line);
        }
        if (tokens.acceptAny("TRANSACTION", "TRAN")) {
            tokens.expect("ISOLATION", "LEVEL");
            return new Statement.SetOption(
                    line, List.of("TRANSACTION ISOLATION LEVEL"), LiteralParser.text(isolationLevel()));
        }
        if (tokens.accept("IDENTITY_INSERT")) {
            return new Modification.IdentityInsert(line, grammar.names.name(), tokens.either("ON", "OFF"));
        }
        if (tokens.is("OFFSETS")) {
            throw tokens.unsupported("SET " + tokens.peek().key());
        }
        if (tokens.isAny(WITH_VALUE)) {
            List<Statement> settings = tokens.list(() -> setting(line));
            return settings.size() == 1 ? settings.get(0) : new ControlFlow.Block(line, settings);
        }
        List<String> options = tokens.accept("STATISTICS")
                ? tokens.list(() -> "STATISTICS " + tokens.expectAny("IO", "TIME", "XML", "PROFILE"))
                : tokens.list(this::switchName);
        return new Statement.SetOption(line, options, LiteralParser.text(tokens.expectAny("ON", "OFF")));
    }

    private Statement setting(int line) {
        if (!tokens.isAny(WITH_VALUE)) {
            throw tokens.unexpected();
        }
        return new Statement.SetOption(line, List.of(tokens.word()), value());
    }

    private Statement assignment(int line) {
        Expression.Variable variable = grammar.expressions.variable();
        ClrMembers.refuseNext(tokens);
        if (tokens.is("=", "CURSOR")) {
            tokens.expect("=");
            return grammar.cursors.definition(line, variable.name());
        }
        if (tokens.is("=", "DEFAULT")) {
            tokens.next();
            throw tokens.unexpected();
        }
        return new Statement.Assign(line, variable, grammar.expressions.assignedValue(variable));
    }

    private String isolationLevel() {
        String first = tokens.expectAny("READ", "REPEATABLE", "SNAPSHOT", "SERIALIZABLE");
        return switch (first) {
            case "READ" -> "READ " + tokens.expectAny("COMMITTED", "UNCOMMITTED");
            case "REPEATABLE" -> "REPEATABLE " + tokens.expectAny("READ");
            default -> first;
        };
    }

    private Expression value() {
        return tokens.peek().isIdentifier() || tokens.is("OFF")
                ? LiteralParser.text(tokens.next().text().toUpperCase(Locale.ROOT))
                : grammar.expressions.simple();
    }

    private String switchName() {
        if (tokens.isAny(SWITCHES)) {
            return tokens.word();
        }
        throw tokens.peek().kind() == Kind.WORD
                ? tokens.fail(SyntaxError.UNKNOWN_OPTION, tokens.peek().text(), "SET option")
                : tokens.unexpected();
    }
}
