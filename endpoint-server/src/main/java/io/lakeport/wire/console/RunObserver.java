package io.lakeport.wire.console;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.lakeport.session.api.Response;
import io.lakeport.tsql.result.Column;
import io.lakeport.wire.http.QueryEvents;
import io.lakeport.wire.output.Cell;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Keeps all rows of a run for download, and lets through no more than a page can hold. */
final class RunObserver implements QueryEvents.Observer {
    private static final long MOST_ROWS = 1_100_000;
    private static final long MOST_CELLS = 16_000_000;
    private static final long MOST_CHARACTERS = 200_000_000;

    /** Of each result, whatever those before it have taken. */
    private static final long FEWEST_ROWS = 100;

    private final Consumer<Boolean> onTransaction;
    private Optional<ResultSpool> spool = Optional.empty();
    private long rows;
    private long cells;
    private long characters;

    RunObserver(Consumer<Boolean> onTransaction) {
        this.onTransaction = onTransaction;
    }

    void keepIn(ResultSpool results) {
        spool = Optional.of(results);
    }

    @Override
    public void resultBegan(List<Column> columns) {
        rows = 0;
        spool.ifPresent(results -> results.begin(columns));
    }

    @Override
    public boolean row(List<Cell> row) {
        spool.ifPresent(results -> results.add(row));
        cells += row.size();
        row.forEach(cell -> characters += cell.text().length());
        return ++rows <= FEWEST_ROWS || (rows <= MOST_ROWS && cells <= MOST_CELLS && characters <= MOST_CHARACTERS);
    }

    @Override
    public void resultIsWhole(ObjectNode done) {
        done.put("total", rows);
        spool.ifPresent(ResultSpool::end);
    }

    @Override
    public void transactionChanged(Response.TransactionEvent event) {
        onTransaction.accept(event == Response.TransactionEvent.BEGAN);
    }
}
