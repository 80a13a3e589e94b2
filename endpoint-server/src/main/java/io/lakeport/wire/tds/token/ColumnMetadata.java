package io.lakeport.wire.tds.token;

import io.lakeport.tsql.error.ServerError;
import io.lakeport.tsql.result.Column;
import io.lakeport.wire.tds.packet.TdsDialect;
import io.lakeport.wire.tds.packet.Utf16;
import io.lakeport.wire.tds.type.RowEncoder;
import io.lakeport.wire.tds.type.WireType;
import io.netty.buffer.ByteBuf;
import java.util.List;

/** Describes a result, without which its ROW tokens make no sense. */
public final class ColumnMetadata implements TdsToken {
    private static final int NULLABLE = 0x01;
    private static final int CASE_SENSITIVE = 0x02;
    private static final int MAX_COLUMNS = 0xFFFE;

    private final List<Column> columns;
    private final WireType[] types;

    public ColumnMetadata(List<Column> columns, TdsDialect dialect) {
        if (columns.size() > MAX_COLUMNS) {
            throw ServerError.UNSUPPORTED.with("A result of more than " + MAX_COLUMNS + " columns");
        }
        this.columns = List.copyOf(columns);
        types = columns.stream()
                .map(column -> new WireType(column.type(), column.fitsInBytes(), dialect))
                .toArray(WireType[]::new);
    }

    static void writeUserType(ByteBuf out, TdsDialect dialect) {
        out.writeZero(dialect.since72() ? 4 : 2);
    }

    @Override
    public void writeTo(ByteBuf out, TdsDialect dialect) {
        out.writeByte(0x81).writeShortLE(types.length);
        for (int i = 0; i < types.length; i++) {
            Column column = columns.get(i);
            boolean caseSensitive =
                    column.type().isString() && !column.type().collation().ignoresCase();
            writeUserType(out, dialect);
            boolean nullable = column.nullable() || types[i].impliesNullable();
            out.writeShortLE((nullable ? NULLABLE : 0) | (caseSensitive ? CASE_SENSITIVE : 0));
            types[i].writeTypeInfo(out);
            if (types[i].namesTable()) {
                out.writeShortLE(0);
            }
            Utf16.writeName(out, column.name());
        }
    }

    public RowEncoder rowEncoder() {
        return new RowEncoder(types);
    }
}
