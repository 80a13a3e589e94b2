package io.lakeport.session.api;

import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.result.RowChunk;
import io.lakeport.tsql.types.Collation;
import io.lakeport.tsql.types.Value;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/**
 * Receives what a request produces, in order. A call blocks while the client is behind, and throws the cancellation
 * error once the request is cancelled or the client is gone.
 */
public interface Response {
    enum Command {
        SELECT,
        INSERT,
        UPDATE,
        DELETE,
        OTHER
    }

    enum TransactionEvent {
        BEGAN,
        COMMITTED,
        ROLLED_BACK
    }

    /** Starts a result, which {@link #statementDone}, {@link #resultCut} or {@link #error} ends. */
    void columns(List<Column> columns);

    /** Starts a result from a server cursor. Its last column is the row's status, which drivers hide. */
    default void cursorColumns(List<Column> columns) {
        columns(columns);
    }

    /** Follows {@link #columns} in browse mode. A column that is not in the map is an expression. */
    default void baseColumns(Map<Integer, BaseColumn> byIndex) {}

    /** Whether an actual plan may follow a result. Where results are stored or compared, it would pass for data. */
    default boolean takesPlans() {
        return false;
    }

    void rows(RowChunk chunk);

    void statementDone(Command command, OptionalLong rowCount);

    /** Ends a result after some of its rows, for an error that a {@code TRY} keeps from the client. */
    default void resultCut() {
        statementDone(Command.SELECT, OptionalLong.empty());
    }

    /** Ends a statement that failed, perhaps after some of its rows. The request may go on. */
    void error(SqlException error);

    /** A message that is no error, such as the text of {@code PRINT}. */
    void message(int number, int severity, int state, String text, int line);

    void databaseChanged(String from, String to, Collation collation);

    /** Only the outermost transaction is reported. */
    void transactionChanged(TransactionEvent event);

    /** A procedure starts, by {@code EXEC} or by {@link Session#call}. They nest. */
    void procedureBegan();

    /** The procedure ends, also after an error. Only the procedure of {@link Session#call} has outputs. */
    void procedureEnded(int status, List<Output> outputs);

    /** How long the current call has been blocked by a client that does not read. Any thread may ask. */
    default Duration waitingForClient() {
        return Duration.ZERO;
    }

    /** The column of a table that a result's column shows. The table's name has three parts. */
    record BaseColumn(List<String> table, String name, boolean isKey) {}

    /** The last value of the argument at this position of the call, from 0. */
    record Output(int position, String name, Value value) {
        /** In place of a position, for the value of a function. */
        public static final int RESULT = -1;
    }
}
