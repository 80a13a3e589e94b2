package io.lakeport.session.api;

import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.result.RowChunk;
import io.lakeport.tsql.types.Collation;
import java.util.List;
import java.util.OptionalLong;

/** Passes nothing on. A response that wants only a part of what a request produces overrides that part. */
public class SilentResponse implements Response {
    @Override
    public void columns(List<Column> columns) {}

    @Override
    public void rows(RowChunk chunk) {}

    @Override
    public void statementDone(Command command, OptionalLong rowCount) {}

    @Override
    public void error(SqlException error) {}

    @Override
    public void message(int number, int severity, int state, String text, int line) {}

    @Override
    public void databaseChanged(String from, String to, Collation collation) {}

    @Override
    public void transactionChanged(TransactionEvent event) {}

    @Override
    public void procedureBegan() {}

    @Override
    public void procedureEnded(int status, List<Output> outputs) {}
}
