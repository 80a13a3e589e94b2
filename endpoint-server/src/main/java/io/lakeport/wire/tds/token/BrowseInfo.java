package io.lakeport.wire.tds.token;

import io.lakeport.session.api.Response.BaseColumn;
import io.lakeport.tsql.result.Column;
import io.lakeport.wire.tds.packet.TdsDialect;
import io.lakeport.wire.tds.packet.Utf16;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.List;
import java.util.Map;

/** TABNAME and COLINFO: the tables and keys behind a result's columns. */
public record BrowseInfo(List<Column> columns, Map<Integer, BaseColumn> bases) implements TdsToken {
    private static final int EXPRESSION = 0x04;
    private static final int KEY = 0x08;
    private static final int DIFFERENT_NAME = 0x20;

    @Override
    public void writeTo(ByteBuf out, TdsDialect dialect) {
        List<List<String>> tables =
                bases.values().stream().map(BaseColumn::table).distinct().toList();
        ByteBuf names = Unpooled.buffer();
        for (List<String> table : tables) {
            names.writeByte(table.size());
            table.forEach(part -> Utf16.write(names.writeShortLE(part.length()), part));
        }
        ByteBuf entries = Unpooled.buffer();
        for (int i = 0; i < columns.size(); i++) {
            BaseColumn base = bases.get(i);
            entries.writeByte(i + 1);
            if (base == null) {
                entries.writeByte(0).writeByte(EXPRESSION);
            } else {
                boolean isRenamed = !base.name().equals(columns.get(i).name());
                entries.writeByte(tables.indexOf(base.table()) + 1)
                        .writeByte((base.isKey() ? KEY : 0) | (isRenamed ? DIFFERENT_NAME : 0));
                if (isRenamed) {
                    Utf16.writeName(entries, base.name());
                }
            }
        }
        // The tokens are optional, so a result that does not fit them goes without.
        if (tables.size() <= 0xFF && Math.max(names.readableBytes(), entries.readableBytes()) <= 0xFFFF) {
            TdsToken.withLength(out, 0xA4, () -> out.writeBytes(names));
            TdsToken.withLength(out, 0xA5, () -> out.writeBytes(entries));
        }
    }
}
