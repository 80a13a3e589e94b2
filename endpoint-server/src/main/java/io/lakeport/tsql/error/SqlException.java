package io.lakeport.tsql.error;

import io.lakeport.tsql.error.ErrorCode.Reach;

/** A failure that a client sees, with SQL Server's number for it. */
public final class SqlException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final int number;
    private final int severity;
    private final int state;
    private final String text;
    private final Reach reach;
    private int line;
    private String procedure = "";
    private boolean isOnRow;
    private String template = "";

    public SqlException(int number, int severity, int state, String text, Reach reach) {
        super(text);
        this.number = number;
        this.severity = severity;
        this.state = state;
        this.text = text;
        this.reach = reach;
    }

    /** Sets the line unless it is known already: the innermost place knows best. */
    public SqlException atLine(int sourceLine) {
        if (line == 0) {
            line = sourceLine;
        }
        return this;
    }

    /** Names the module that failed, unless an inner one is named already. */
    public SqlException inProcedure(String name) {
        if (procedure.isEmpty()) {
            procedure = name;
        }
        return this;
    }

    /** Notes that an expression raised it over some row, whose values the message may quote. */
    public SqlException onRow() {
        isOnRow = true;
        return this;
    }

    public boolean isOnRow() {
        return isOnRow;
    }

    /** The same error, ending more or less than it did. */
    public SqlException reaching(Reach other) {
        return new SqlException(number, severity, state, text, other)
                .fromTemplate(template)
                .atLine(line)
                .inProcedure(procedure);
    }

    /** The same error, with another message. */
    public SqlException withText(String other) {
        return new SqlException(number, severity, state, other, reach)
                .fromTemplate(template)
                .atLine(line)
                .inProcedure(procedure);
    }

    public SqlException withState(int other) {
        return new SqlException(number, severity, other, text, reach)
                .fromTemplate(template)
                .atLine(line)
                .inProcedure(procedure);
    }

    public SqlException causedBy(Throwable cause) {
        initCause(cause);
        return this;
    }

    public boolean is(ErrorCode code) {
        return number == code.definition().number();
    }

    SqlException fromTemplate(String unfilled) {
        template = unfilled;
        return this;
    }

    /** The message without the names and values that it quotes. It is empty if the text is the user's own. */
    public String description() {
        return template.replaceAll("%(\\d+\\$)?[-,.\\d]*[a-zA-Z]", "…").replace("%%", "%");
    }

    public int number() {
        return number;
    }

    public int severity() {
        return severity;
    }

    public int state() {
        return state;
    }

    public Reach reach() {
        return reach;
    }

    /** The line of the batch, from 1; 0 while it is unknown. */
    public int line() {
        return line;
    }

    /** The module that raised the error, or an empty string. */
    public String procedure() {
        return procedure;
    }

    @Override
    public String getMessage() {
        return text;
    }
}
