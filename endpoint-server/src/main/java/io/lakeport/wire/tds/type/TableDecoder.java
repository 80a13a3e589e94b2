package io.lakeport.wire.tds.type;

import io.lakeport.session.api.Argument;
import io.lakeport.tsql.memory.MemoryContext;
import io.lakeport.tsql.memory.Sizes;
import io.lakeport.tsql.types.Value;
import io.lakeport.wire.tds.packet.MessageReader;
import io.lakeport.wire.tds.packet.TdsDialect;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Reads a table-valued parameter (MS-TDS 2.2.5.5.5). */
public record TableDecoder(MessageReader in, TdsDialect dialect, MemoryContext memory) {
    private static final int NO_COLUMNS = 0xFFFF;
    private static final int TAKES_DEFAULT = 0x200;
    private static final int END = 0x00;
    private static final int ROW = 0x01;
    private static final int ORDER_UNIQUE = 0x10;
    private static final int COLUMN_ORDERING = 0x11;

    public boolean isNext() {
        return in.peek() == TypeCode.TABLE;
    }

    public Argument.SentRows read() {
        in.skip(1);
        // The type's database, schema and name. The parameter's declaration decides.
        for (int part = 0; part < 3; part++) {
            in.text(in.uint8());
        }
        int count = in.uint16();
        int width = count == NO_COLUMNS ? 0 : count;
        Map<Integer, ParameterDecoder.Field> fields = new TreeMap<>();
        for (int position = 0; position < width; position++) {
            in.skip(4);
            boolean isSent = (in.uint16() & TAKES_DEFAULT) == 0;
            ParameterDecoder.Field field = new ParameterDecoder(in, dialect).tableColumn();
            in.text(in.uint8());
            if (isSent) {
                fields.put(position, field);
            }
        }
        List<Integer> positions = order(List.copyOf(fields.keySet()));
        List<ParameterDecoder.Field> sent = positions.stream()
                .map(position -> Objects.requireNonNull(fields.get(position)))
                .toList();
        List<List<Value>> rows = new ArrayList<>();
        for (int token = in.uint8(); token != END; token = in.uint8()) {
            if (token != ROW) {
                throw MessageReader.malformed("a table-valued parameter has an unknown token among its rows");
            }
            List<Value> row = sent.stream().map(field -> field.values().get()).toList();
            memory.add(Sizes.of(row));
            rows.add(row);
        }
        return new Argument.SentRows(
                width,
                positions,
                sent.stream().map(ParameterDecoder.Field::type).toList(),
                rows);
    }

    /** The order in which each row has its values. */
    private List<Integer> order(List<Integer> declared) {
        List<Integer> order = declared;
        for (int token = in.uint8(); token != END; token = in.uint8()) {
            int count = in.uint16();
            if (token == ORDER_UNIQUE) {
                in.skip(3L * count);
            } else if (token == COLUMN_ORDERING) {
                order = IntStream.range(0, count)
                        .mapToObj(i -> in.uint16() - 1)
                        .filter(Set.copyOf(declared)::contains)
                        .toList();
            } else {
                throw MessageReader.malformed("a table-valued parameter has an unknown token after its columns");
            }
        }
        return order;
    }
}
