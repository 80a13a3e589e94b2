package io.lakeport.wire.tds.type;

import io.lakeport.tsql.result.ColumnVector;
import io.lakeport.tsql.result.RowChunk;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Turns columns into ROW tokens, a column at a time: one pass finds where each row starts, and another puts each
 * column's values in their places. Numbers and times go straight from their vector into the buffer.
 */
public final class RowEncoder {
    private static final int ROW = 0xD1;
    private static final int MOST_ROWS = 256;
    private static final int MOST_CELLS = 8192;

    /** Past this many bytes of long values, a run takes no further row. */
    private static final int MOST_STAGED = 256 << 10;

    /** Text doubles as UTF-16, and is then staged, placed in the reply, and cut into packets. */
    private static final int BYTES_PER_BYTE = 8;

    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private final WireType[] types;
    private final int runLength;
    private final int[] positions;
    private final ByteBuf staged = Unpooled.buffer(0);

    /** For each column that is staged, where its values start, and then where the last one ends. */
    private final int[][] offsets;

    public RowEncoder(WireType[] types) {
        this.types = types.clone();
        runLength = Math.max(1, Math.min(MOST_ROWS, MOST_CELLS / Math.max(1, types.length)));
        positions = new int[runLength];
        offsets = new int[types.length][runLength + 1];
    }

    /** About how much heap it takes to send the chunk, of which one run at a time is in the buffers. */
    public long workspace(RowChunk chunk) {
        long usualRun = chunk.length() * runLength / Math.max(runLength, chunk.size());
        return BYTES_PER_BYTE * Math.max(chunk.longestRow(), Math.min(usualRun, (long) MOST_STAGED * types.length));
    }

    /** Writes a run of rows from the first on, whole or not at all, and returns how many. The buffer is on the heap. */
    public int write(ByteBuf out, RowChunk chunk, int first) {
        int rows = stage(chunk, first);
        Arrays.fill(positions, 0, rows, 1);
        for (int column = 0; column < types.length; column++) {
            measure(column, chunk.columns().get(column), first, rows);
        }
        out.ensureWritable(Arrays.stream(positions, 0, rows).sum());
        byte[] bytes = out.array();
        int end = out.arrayOffset() + out.writerIndex();
        for (int row = 0; row < rows; row++) {
            int length = positions[row];
            bytes[end] = (byte) ROW;
            positions[row] = end + 1;
            end += length;
        }
        for (int column = 0; column < types.length; column++) {
            if (types[column].isPlain()) {
                placePlain(bytes, types[column], chunk.columns().get(column), first, rows);
            } else {
                placeStaged(bytes, offsets[column], rows);
            }
        }
        out.writerIndex(end - out.arrayOffset());
        return rows;
    }

    /** Encodes the columns whose lengths are known only then. */
    private int stage(RowChunk chunk, int first) {
        int rows = Math.min(runLength, chunk.size() - first);
        staged.clear();
        for (int column = 0; column < types.length; column++) {
            if (!types[column].isPlain()) {
                ColumnVector values = chunk.columns().get(column);
                offsets[column][0] = staged.writerIndex();
                for (int row = 0; row < rows; row++) {
                    types[column].writeValue(staged, values, first + row);
                    offsets[column][row + 1] = staged.writerIndex();
                    if (staged.writerIndex() - offsets[column][0] > MOST_STAGED) {
                        rows = row + 1;
                    }
                }
            }
        }
        return rows;
    }

    private void measure(int column, ColumnVector values, int first, int rows) {
        boolean isPlain = types[column].isPlain();
        int size = types[column].size();
        int[] starts = offsets[column];
        for (int row = 0; row < rows; row++) {
            positions[row] += isPlain ? 1 + (values.isNull(first + row) ? 0 : size) : starts[row + 1] - starts[row];
        }
    }

    private void placePlain(byte[] bytes, WireType type, ColumnVector values, int first, int rows) {
        WordEncoder encoder = type.words();
        int size = type.size();
        for (int row = 0; row < rows; row++) {
            int at = positions[row];
            if (values.isNull(first + row)) {
                bytes[at++] = 0;
            } else if (encoder != null) {
                bytes[at++] = (byte) size;
                at = put(bytes, at, encoder.word(values, first + row), size);
            } else {
                long unscaled = values.longAt(first + row);
                bytes[at++] = (byte) size;
                bytes[at++] = (byte) (unscaled < 0 ? 0 : 1);
                at = put(bytes, at, Math.abs(unscaled), size - 1);
            }
            positions[row] = at;
        }
    }

    private void placeStaged(byte[] bytes, int[] starts, int rows) {
        for (int row = 0; row < rows; row++) {
            int length = starts[row + 1] - starts[row];
            System.arraycopy(staged.array(), staged.arrayOffset() + starts[row], bytes, positions[row], length);
            positions[row] += length;
        }
    }

    private static int put(byte[] bytes, int at, long word, int size) {
        if (size == Long.BYTES) {
            LONGS.set(bytes, at, word);
        } else {
            for (int i = 0; i < size; i++) {
                bytes[at + i] = (byte) (word >>> (Byte.SIZE * i));
            }
        }
        return at + size;
    }
}
