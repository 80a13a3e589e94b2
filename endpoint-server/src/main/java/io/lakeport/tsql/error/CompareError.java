package io.lakeport.tsql.error;

import static io.lakeport.tsql.error.ErrorCode.Reach.SCOPE;

/** Faults in asking for a comparison. SQL Server has none, so they share the number of a bad argument. */
public enum CompareError implements ErrorCode {
    NOT_A_QUERY("The %s side of a comparison must be one SELECT, without INTO, or one EXEC of a named procedure."),
    NO_RESULT("The procedure %s gave no whole result to compare."),
    CALL_IN_MODULE("A comparison in a view, a function or another comparison cannot call a procedure."),
    LINKED_ARGUMENT("A linked procedure takes only values as its arguments, without OUTPUT or DEFAULT."),
    CHANGES("A procedure that is being compared cannot change definitions or rights, or run a check."),
    COLUMN_COUNT("The sides of a comparison need equally many columns: the left has %s, and the right %s."),
    UNKNOWN_KEY("The key '%s' is neither the name nor the position of one column. The left side has: %s."),
    MALFORMED_KEY("The key '%s' is not a list of columns with commas between them."),
    INCOMPARABLE("Column '%s' is %s on the left and %s on the right. CAST one side, so that they can be compared."),
    INVALID_TOLERANCE("A tolerance must be a number that is not negative, with at most 400 digits. '%s' is not."),
    UNKNOWN_OPTION("A comparison has no option '%s'. It has 'ignore case' and 'totals'.");

    private static final int NUMBER = 22450;

    private final Definition definition;

    CompareError(String template) {
        definition = new Definition(NUMBER, 16, SCOPE, template);
    }

    @Override
    public Definition definition() {
        return definition;
    }
}
