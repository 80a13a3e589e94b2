package io.lakeport.plan;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** The arguments of a {@link RowFunction} for one row. The typed getters are for those that are not null. */
public record Arguments(@Nullable Object[] values) {
    public int size() {
        return values.length;
    }

    public boolean isNull(int index) {
        return values[index] == null;
    }

    public boolean anyIsNull() {
        for (Object value : values) {
            if (value == null) {
                return true;
            }
        }
        return false;
    }

    public Object get(int index) {
        return requireNonNull(values[index]);
    }

    public String text(int index) {
        return (String) get(index);
    }

    public long integer(int index) {
        return (Long) get(index);
    }

    public double real(int index) {
        return (Double) get(index);
    }

    /** Any exact number. */
    public BigDecimal decimal(int index) {
        return get(index) instanceof Long whole ? BigDecimal.valueOf(whole) : (BigDecimal) get(index);
    }

    public byte[] bytes(int index) {
        return (byte[]) get(index);
    }
}
