package io.lakeport.wire.tds.token;

import io.lakeport.tsql.result.BoxedVector;
import io.lakeport.tsql.types.Value;
import io.lakeport.wire.tds.packet.TdsDialect;
import io.lakeport.wire.tds.packet.Utf16;
import io.lakeport.wire.tds.type.WireType;
import io.netty.buffer.ByteBuf;
import java.util.Collections;

/** The last value of an output parameter; at a negative position, the value of a function. */
public record ReturnValue(int position, String name, Value value) implements TdsToken {
    private static final int OUTPUT_PARAMETER = 1;
    private static final int FUNCTION_RESULT = 2;

    @Override
    public void writeTo(ByteBuf out, TdsDialect dialect) {
        Utf16.writeName(out.writeByte(0xAC).writeShortLE(Math.max(position, 0)), name);
        out.writeByte(position < 0 ? FUNCTION_RESULT : OUTPUT_PARAMETER);
        ColumnMetadata.writeUserType(out, dialect);
        out.writeShortLE(0);
        WireType type = WireType.of(value, dialect);
        type.writeTypeInfo(out);
        type.writeValue(out, new BoxedVector(Collections.singletonList(value.content())), 0);
    }
}
