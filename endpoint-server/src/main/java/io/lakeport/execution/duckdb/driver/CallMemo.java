package io.lakeport.execution.duckdb.driver;

import io.lakeport.plan.Carrier;
import io.lakeport.tsql.types.TsqlType;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import org.duckdb.DuckDBReadableVector;
import org.jspecify.annotations.Nullable;

/**
 * Remembers a function's results by the raw bytes of its arguments, so that it is called about once for each distinct
 * value. A long string's bytes are a pointer, which holds only within one chunk. One thread uses it at a time.
 */
public final class CallMemo {
    public static final int MOST_ARGUMENTS = 3;

    private static final int SLOT_BITS = 14;
    private static final int MOST_ENTRIES = 1 << (SLOT_BITS - 1);
    private static final int LONGEST_RESULT = 64;
    private static final long ROWS_OF_TRIAL = 32_768;
    private static final Object NULL = new Object();

    private final boolean[] isString;
    /** For each argument two words of its bytes, and then one with a bit for each NULL and, if needed, the chunk. */
    private final long[] key;

    private final long[] keys;
    private final @Nullable Object[] results = new Object[1 << SLOT_BITS];
    private final ByteBuffer[] data;
    private final @Nullable ByteBuffer[] validity;
    private final int[] widths;
    private int entries;
    private long chunk;
    private long lookups;
    private long misses;

    public CallMemo(List<TsqlType> arguments) {
        int count = arguments.size();
        isString = new boolean[count];
        for (int i = 0; i < count; i++) {
            isString[i] =
                    Carrier.of(arguments.get(i)) == Carrier.VARCHAR || Carrier.of(arguments.get(i)) == Carrier.BLOB;
        }
        key = new long[2 * count + 1];
        keys = new long[key.length << SLOT_BITS];
        data = new ByteBuffer[count];
        validity = new ByteBuffer[count];
        widths = new int[count];
    }

    /** False once it has shown that too few values repeat. */
    public boolean paysOff() {
        return lookups < ROWS_OF_TRIAL || misses < lookups * 3 / 4;
    }

    /** Goes on to the next chunk. */
    public void read(List<DuckDBReadableVector> arguments) {
        chunk++;
        for (int i = 0; i < data.length; i++) {
            DuckDBReadableVector vector = arguments.get(i);
            data[i] = DriverInternals.data(vector);
            validity[i] = DriverInternals.validity(vector);
            widths[i] = (int) (data[i].capacity() / vector.rowCount());
        }
    }

    /** What the function gave for a row with the same arguments, or else gives for this one. */
    public @Nullable Object resultAt(int row, IntFunction<@Nullable Object> function) {
        lookups++;
        if (entries == MOST_ENTRIES) {
            Arrays.fill(results, null);
            entries = 0;
        }
        int slot = readKey(row);
        for (Object known = results[slot]; known != null; known = results[slot]) {
            if (holdsKey(slot)) {
                return known == NULL ? null : known;
            }
            slot = (slot + 1) & (results.length - 1);
        }
        misses++;
        Object result = function.apply(row);
        if (!(result instanceof String text && text.length() > LONGEST_RESULT)) {
            System.arraycopy(key, 0, keys, slot * key.length, key.length);
            results[slot] = result == null ? NULL : result;
            entries++;
        }
        return result;
    }

    /** Returns the key's first slot. */
    private int readKey(int row) {
        long marks = 0;
        long hash = 0;
        for (int i = 0; i < data.length; i++) {
            ByteBuffer valid = validity[i];
            boolean isNull = valid != null && (valid.get(row >>> 3) & (1 << (row & 7))) == 0;
            long low = isNull ? 0 : firstWord(data[i], widths[i], row);
            long high =
                    isNull || widths[i] < VectorWriter.WIDE ? 0 : data[i].getLong(row * VectorWriter.WIDE + Long.BYTES);
            boolean isPointer = isString[i] && (int) low > VectorWriter.LONGEST_INLINE_STRING;
            marks |= isNull ? 1L << i : isPointer ? chunk << MOST_ARGUMENTS : 0;
            key[2 * i] = low;
            key[2 * i + 1] = high;
            hash = mix(mix(hash + low) + high);
        }
        key[key.length - 1] = marks;
        return (int) (mix(hash + marks) >>> (Long.SIZE - SLOT_BITS));
    }

    private boolean holdsKey(int slot) {
        for (int i = 0; i < key.length; i++) {
            if (keys[slot * key.length + i] != key[i]) {
                return false;
            }
        }
        return true;
    }

    private static long firstWord(ByteBuffer values, int width, int row) {
        return switch (width) {
            case Byte.BYTES -> values.get(row);
            case Short.BYTES -> values.getShort(row * width);
            case Integer.BYTES -> values.getInt(row * width);
            default -> values.getLong(row * width);
        };
    }

    private static long mix(long bits) {
        return (bits ^ (bits >>> 32)) * 0x9E3779B97F4A7C15L;
    }
}
