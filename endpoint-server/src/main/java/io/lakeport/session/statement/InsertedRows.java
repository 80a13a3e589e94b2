package io.lakeport.session.statement;

import io.lakeport.bind.scope.Relation;
import io.lakeport.plan.node.Plans;
import io.lakeport.plan.operators.CommonType;
import io.lakeport.session.api.Response;
import io.lakeport.session.api.SilentResponse;
import io.lakeport.tsql.convert.ConversionOptions;
import io.lakeport.tsql.convert.ConversionRules;
import io.lakeport.tsql.convert.Conversions;
import io.lakeport.tsql.error.ScratchError;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.result.HeldRows;
import io.lakeport.tsql.result.RowChunk;
import io.lakeport.tsql.types.Collation;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.Value;
import java.util.List;
import java.util.stream.IntStream;

/** Keeps the results of a call for {@code INSERT … EXEC}. Its errors and messages still reach the client. */
final class InsertedRows extends SilentResponse {
    private final Response client;
    private final List<Column> columns;
    private final List<TsqlType> types;
    private final HeldRows held;
    private List<TsqlType> arriving = List.of();

    InsertedRows(Response client, List<Column> target) {
        this.client = client;
        // At full length, so that storing them can tell a value that is too long.
        columns = target.stream()
                .map(column -> column.type().isString() || column.type().isBytes()
                        ? new Column(
                                column.name(),
                                column.type()
                                        .withKind(CommonType.varying(column.type()))
                                        .withLength(TsqlType.MAX),
                                true)
                        : column)
                .toList();
        types = columns.stream().map(Column::type).toList();
        held = new HeldRows(types);
    }

    Relation relation(Plans plans) {
        return new Relation(plans.rows(held.rows(), types), columns);
    }

    @Override
    public void columns(List<Column> result) {
        if (result.size() != types.size()) {
            throw ScratchError.VALUE_COUNT.with();
        }
        arriving = result.stream().map(Column::type).toList();
        IntStream.range(0, types.size()).forEach(i -> ConversionRules.checkExplicit(arriving.get(i), types.get(i)));
    }

    @Override
    public void rows(RowChunk chunk) {
        for (int row = 0; row < chunk.size(); row++) {
            List<Value> values = chunk.row(row, arriving);
            held.add(IntStream.range(0, types.size())
                    .mapToObj(i -> converted(values.get(i), types.get(i)))
                    .toList());
        }
    }

    private static Value converted(Value value, TsqlType type) {
        Object content = value.content();
        return new Value(
                type,
                content == null ? null : Conversions.convert(content, value.type(), type, ConversionOptions.DEFAULT));
    }

    @Override
    public void error(SqlException error) {
        client.error(error);
    }

    @Override
    public void message(int number, int severity, int state, String text, int line) {
        client.message(number, severity, state, text, line);
    }

    @Override
    public void databaseChanged(String from, String to, Collation collation) {
        client.databaseChanged(from, to, collation);
    }

    @Override
    public void transactionChanged(TransactionEvent event) {
        client.transactionChanged(event);
    }
}
