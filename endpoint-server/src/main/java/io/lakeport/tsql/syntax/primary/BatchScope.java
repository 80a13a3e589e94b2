package io.lakeport.tsql.syntax.primary;

import io.lakeport.tsql.error.SyntaxError;
import io.lakeport.tsql.syntax.lexer.Tokens;
import io.lakeport.tsql.syntax.tree.ControlFlow;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** What a batch has declared so far, and what kind of body it is. A module takes a whole batch, so one scope serves. */
public final class BatchScope {
    public enum Body {
        BATCH,
        PROCEDURE,
        SCALAR_FUNCTION,
        TABLE_FUNCTION
    }

    private final Tokens tokens;
    private final Set<String> variables = new HashSet<>();
    private final Set<String> labels = new HashSet<>();
    private final List<ControlFlow.Goto> jumps = new ArrayList<>();
    private Body body = Body.BATCH;

    public BatchScope(Tokens tokens) {
        this.tokens = tokens;
    }

    public Body body() {
        return body;
    }

    public void enter(Body module) {
        body = module;
    }

    /** Reads the name of a new variable. */
    public String declareVariable() {
        int line = tokens.line();
        String name = tokens.variable();
        if (!variables.add(name.toUpperCase(Locale.ROOT))) {
            throw SyntaxError.DUPLICATE_VARIABLE.with(name).atLine(line);
        }
        return name;
    }

    public ControlFlow.Label declare(ControlFlow.Label label) {
        if (!labels.add(label.name())) {
            throw SyntaxError.DUPLICATE_LABEL.with(label.name()).atLine(label.line());
        }
        return label;
    }

    public ControlFlow.Goto note(ControlFlow.Goto jump) {
        jumps.add(jump);
        return jump;
    }

    public void checkJumps() {
        for (ControlFlow.Goto jump : jumps) {
            if (!labels.contains(jump.label())) {
                throw SyntaxError.UNKNOWN_LABEL.with(jump.label()).atLine(jump.line());
            }
        }
    }
}
