package io.lakeport.tsql.result;

import static java.util.Objects.requireNonNull;

import io.lakeport.tsql.types.Ticks;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A column whose values are Java objects already. */
public record BoxedVector(List<? extends @Nullable Object> values) implements ColumnVector {
    @Override
    public boolean isNull(int row) {
        return values.get(row) == null;
    }

    @Override
    public @Nullable Object valueAt(int row) {
        return values.get(row);
    }

    @Override
    public long longAt(int row) {
        Object value = requireNonNull(values.get(row));
        if (value instanceof Boolean bit) {
            return bit ? 1 : 0;
        } else if (value instanceof BigDecimal decimal) {
            return decimal.unscaledValue().longValueExact();
        } else if (value instanceof LocalDate date) {
            return Ticks.days(date);
        } else if (value instanceof LocalTime time) {
            return Ticks.of(time);
        } else if (value instanceof LocalDateTime moment) {
            return Ticks.of(moment);
        }
        return (Long) value;
    }

    @Override
    public boolean hasLengths() {
        Object first = values.stream().filter(Objects::nonNull).findFirst().orElse(null);
        return first instanceof String || first instanceof byte[];
    }

    @Override
    public int lengthAt(int row) {
        Object value = values.get(row);
        return value instanceof String text ? text.length() : value instanceof byte[] bytes ? bytes.length : 0;
    }

    @Override
    public double doubleAt(int row) {
        return (Double) requireNonNull(values.get(row));
    }

    @Override
    public byte[] bytesAt(int row) {
        Object value = requireNonNull(values.get(row));
        return value instanceof String text ? text.getBytes(StandardCharsets.UTF_8) : (byte[]) value;
    }
}
