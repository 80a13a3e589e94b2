package io.lakeport.tsql.error.server;

import static io.lakeport.tsql.error.ErrorCode.Reach.SCOPE;
import static io.lakeport.tsql.error.ErrorCode.Reach.STATEMENT;

import io.lakeport.tsql.error.ErrorCode;
import io.lakeport.tsql.error.ErrorCode.Reach;

/** Linked databases, Spark and synonyms. No text here quotes a source's own message, which may hold data or a login. */
public enum LinkError implements ErrorCode {
    UNAVAILABLE(7303, 16, STATEMENT, "Cannot connect to %s: %s."),
    FAILED(7320, 16, STATEMENT, "The query failed at %s (%s). The server's log has its message."),
    TIMED_OUT(7399, 16, STATEMENT, "No answer came from %s within %s seconds."),
    DOES_NOT_FIT(7341, 16, STATEMENT, "A value of %s in %s does not fit %s exactly."),
    TOO_LONG(2628, 16, STATEMENT, "String or binary data would be truncated in %s: a value is longer than %s bytes."),
    NO_SPARK(7202, 16, STATEMENT, "The hint RUN_ON_SPARK needs the section 'spark' in the configuration file."),
    CONFLICTING_PLACES(1042, 15, STATEMENT, "Conflicting optimizer hints specified: RUN_ON_SPARK and RUN_LOCALLY."),
    TABLE_REPLACED(
            539, 16, STATEMENT, "The table '%s' was dropped or replaced while Spark read it. Run the query again."),
    UNREADABLE_COLUMN(7354, 16, STATEMENT, "The column '%s' of '%s' cannot be read: %s."),
    UNKNOWN_SERVER(
            7202,
            11,
            SCOPE,
            "Could not find server '%s' with a database '%s' among the linkedDatabases of the configuration file."),
    ONLY_CONFIGURED(
            40517,
            16,
            SCOPE,
            "%s is refused: only linkedDatabases in the configuration file can name a source. Query one as"
                    + " name.schema.table."),
    PROCEDURE_NOT_LISTED(
            7411,
            16,
            SCOPE,
            "The procedure '%s' is not among the 'procedures' of the linked database '%s' in the configuration file."),
    DANGLING_SYNONYM(5313, 16, SCOPE, "Synonym '%s' refers to an invalid object."),
    CHAINED_SYNONYM(470, 16, SCOPE, "The synonym \"%s\" referenced synonym \"%s\". Synonym chaining is not allowed.");

    private final Definition definition;

    LinkError(int number, int severity, Reach reach, String template) {
        definition = new Definition(number, severity, reach, template);
    }

    @Override
    public Definition definition() {
        return definition;
    }
}
