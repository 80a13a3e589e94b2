package io.lakeport.wire.tds.request;

import io.lakeport.session.api.BulkRows;
import io.lakeport.tsql.types.Value;
import io.lakeport.wire.tds.packet.MessageReader;
import io.lakeport.wire.tds.packet.TdsDialect;
import io.lakeport.wire.tds.type.ParameterDecoder;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** Reads a bulk load (MS-TDS 2.2.6.1), which has the tokens of a result: columns, rows, and perhaps a DONE. */
final class BulkDecoder implements Iterator<List<Value>> {
    private static final int COLUMNS = 0x81;
    private static final int ROW = 0xD1;
    private static final int DONE = 0xFD;
    private static final int MAX_COLUMNS = 1024;

    private final MessageReader in;
    private final List<ParameterDecoder.Field> fields = new ArrayList<>();

    private BulkDecoder(MessageReader in) {
        this.in = in;
    }

    static BulkRows decode(MessageReader in, TdsDialect dialect) {
        BulkDecoder decoder = new BulkDecoder(in);
        decoder.expect(COLUMNS);
        int count = in.uint16();
        if (count == 0 || count > MAX_COLUMNS) {
            throw MessageReader.malformed("a bulk load has " + count + " columns");
        }
        for (int i = 0; i < count; i++) {
            // The user type and the flags.
            in.skip(dialect.since72() ? 6 : 4);
            decoder.fields.add(new ParameterDecoder(in, dialect).column());
            in.text(in.uint8());
        }
        return new BulkRows(
                decoder.fields.stream().map(ParameterDecoder.Field::type).toList(), decoder);
    }

    @Override
    public boolean hasNext() {
        return in.remaining() > 0 && in.peek() != DONE;
    }

    @Override
    public List<Value> next() {
        expect(ROW);
        return fields.stream().map(field -> field.values().get()).toList();
    }

    private void expect(int token) {
        if (in.uint8() != token) {
            throw MessageReader.malformed("a bulk load has a token that is out of place");
        }
    }
}
