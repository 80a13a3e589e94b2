package io.lakeport.wire.http;

import io.lakeport.session.api.Response;
import io.lakeport.session.api.SilentResponse;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.result.Cancellation;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.result.RowChunk;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Keeps the rows of a request, each by its columns' names, and its first error. */
public final class CollectedRows extends SilentResponse {
    private final List<Map<String, @Nullable Object>> rows = new ArrayList<>();
    private List<Column> columns = List.of();
    private @Nullable SqlException error;

    private CollectedRows() {}

    /** @throws SqlException if the request failed or was killed */
    public static List<Map<String, @Nullable Object>> of(BiConsumer<Response, Cancellation> request) {
        CollectedRows collected = new CollectedRows();
        Cancellation cancellation = new Cancellation();
        request.accept(collected, cancellation);
        if (collected.error != null) {
            throw collected.error;
        }
        cancellation.throwIfCancelled();
        return collected.rows;
    }

    @Override
    public void columns(List<Column> result) {
        columns = result;
    }

    @Override
    public void rows(RowChunk chunk) {
        for (int row = 0; row < chunk.size(); row++) {
            Map<String, @Nullable Object> values = new HashMap<>();
            for (int column = 0; column < columns.size(); column++) {
                values.put(
                        columns.get(column).name(), chunk.columns().get(column).valueAt(row));
            }
            rows.add(values);
        }
    }

    @Override
    public void error(SqlException failure) {
        error = error == null ? failure : error;
    }
}
