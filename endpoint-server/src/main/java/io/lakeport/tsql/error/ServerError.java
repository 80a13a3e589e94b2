package io.lakeport.tsql.error;

import static io.lakeport.tsql.error.ErrorCode.Reach.BATCH;
import static io.lakeport.tsql.error.ErrorCode.Reach.SCOPE;
import static io.lakeport.tsql.error.ErrorCode.Reach.STATEMENT;

import io.lakeport.tsql.error.ErrorCode.Reach;

/** What Lakeport refuses by design, does not have, or could not do. */
public enum ServerError implements ErrorCode {
    DATA_IS_READ_ONLY(
            24559,
            16,
            SCOPE,
            "Data Manipulation Language (DML) statements are not supported for this table type: %s cannot change"
                    + " '%s', because Lakeport is read-only. Change the data in the lakehouse, with Spark or another"
                    + " Delta writer."),
    TABLES_ARE_READ_ONLY(
            368,
            14,
            SCOPE,
            "%s was denied, because Lakeport is read-only. Do this in the lakehouse, with Spark or another Delta"
                    + " writer; the change shows here at once."),
    UNSUPPORTED(40517, 16, SCOPE, "%s is not supported by Lakeport."),
    TOO_COMPLEX(8623, 16, SCOPE, "The query is too complex to plan: %s. Simplify it."),
    OUT_OF_MEMORY(701, 17, BATCH, "There is insufficient memory to run this query."),
    ENGINE_RESTARTED(40197, 17, BATCH, "The query engine had a fatal error, and was restarted. Try again."),
    SCRATCH_LOST(
            41305,
            17,
            BATCH,
            "Rows that this statement needs were lost when the query engine was restarted. Drop"
                    + " the #temp tables or close the cursors that it uses, and make them again."),
    CANCELLED(3617, 16, BATCH, "The statement was cancelled."),
    UNKNOWN_DATABASE(911, 16, BATCH, "Database '%s' does not exist. Make sure that the name is entered correctly."),
    INTERNAL(8624, 16, STATEMENT, "Internal error %s. The server's log has the details.");

    private final Definition definition;

    ServerError(int number, int severity, Reach reach, String template) {
        definition = new Definition(number, severity, reach, template);
    }

    @Override
    public Definition definition() {
        return definition;
    }
}
