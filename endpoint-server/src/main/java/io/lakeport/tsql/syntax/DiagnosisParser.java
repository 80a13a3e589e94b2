package io.lakeport.tsql.syntax;

import io.lakeport.tsql.syntax.lexer.Tokens;
import io.lakeport.tsql.syntax.tree.Diagnosis;
import io.lakeport.tsql.syntax.tree.Name;
import io.lakeport.tsql.syntax.tree.Statement;
import java.util.List;
import java.util.Set;

/** Reads {@code EXPLAIN}, {@code KILL} and the statements on statistics. */
record DiagnosisParser(Grammar grammar, Tokens tokens) {
    boolean isNext() {
        return tokens.is("KILL")
                || (tokens.is("EXPLAIN")
                        && Set.of("SELECT", "WITH", "(").contains(tokens.peek(1).key()))
                || (tokens.peek(1).is("STATISTICS")
                        && Set.of("CREATE", "UPDATE", "DROP")
                                .contains(tokens.peek().key()));
    }

    Statement statement(int line) {
        String verb = tokens.word();
        if (verb.equals("KILL")) {
            return tokens.peek().isString()
                    ? new Diagnosis.KillRequest(line, tokens.string())
                    : new Diagnosis.Kill(line, tokens.integer());
        } else if (verb.equals("EXPLAIN")) {
            if (grammar.queries.selectStatement(line, grammar.queries.with()) instanceof Statement.Select select
                    && select.into() == null) {
                return new Diagnosis.Explain(line, select.query());
            }
            throw tokens.unsupported("EXPLAIN of SELECT INTO");
        }
        tokens.expect("STATISTICS");
        if (verb.equals("DROP")) {
            return new Diagnosis.Statistics(line, verb, tokens.list(this::tableOfStatistics));
        } else if (verb.equals("CREATE")) {
            tokens.identifier();
            tokens.expect("ON");
        }
        Name table = grammar.names.name();
        if (tokens.is("(")) {
            tokens.skipParentheses();
        } else if (tokens.peek().isIdentifier()) {
            tokens.next();
        }
        if (tokens.accept("WHERE")) {
            grammar.conditions.condition();
        }
        if (tokens.accept("WITH")) {
            tokens.list(this::option);
        }
        return new Diagnosis.Statistics(line, verb, List.of(table));
    }

    private Name tableOfStatistics() {
        Name name = grammar.names.name();
        if (name.size() < 2) {
            throw tokens.unexpected();
        }
        return name.qualifier();
    }

    private String option() {
        String option = tokens.word();
        if (option.equals("SAMPLE")) {
            tokens.integer();
            tokens.expectAny("PERCENT", "ROWS");
        } else if (tokens.accept("=")) {
            tokens.next();
        }
        return option;
    }
}
