package io.lakeport.delta.skipping;

import io.lakeport.delta.type.DeltaType;
import io.lakeport.delta.type.DeltaType.Decimal;
import io.lakeport.delta.type.DeltaType.Primitive;
import io.lakeport.delta.type.TextValue;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** How values of one kind are ordered, and how far their statistics can be trusted. */
interface Domain<T> extends Comparator<T> {
    /** A constant or a partition value in this order; null if it has no safe place in it. */
    @Nullable
    T place(Object value);

    /**
     * A bound that certainly holds, from a logged minimum or maximum.
     *
     * @throws IllegalArgumentException if the text cannot be read
     */
    @Nullable
    T bound(String statistic, boolean upper);

    /** A bound for a file whose one value, a partition's, is known. */
    default @Nullable T boundOf(Object value, boolean upper) {
        return place(value);
    }

    /** Whether a file may hold NaN, which sorts last, although its maximum is finite. */
    default boolean hidesNaN() {
        return false;
    }

    static Domain<?> of(DeltaType type) {
        if (type instanceof Decimal decimal) {
            return new Exact(decimal.precision() > Exact.DIGITS_OF_DOUBLE, decimal.precision() - decimal.scale());
        }
        return switch (type instanceof Primitive primitive ? primitive : Primitive.VARIANT) {
            case BYTE, SHORT, INTEGER, LONG -> new Exact(false, Exact.DIGITS_OF_LONG);
            case FLOAT, DOUBLE -> new Approximate();
            case DATE, TIMESTAMP, TIMESTAMP_NTZ -> new Time(type != Primitive.DATE);
            case STRING -> new Text();
            case BOOLEAN, BINARY, VARIANT, VOID -> new Truth(type == Primitive.BOOLEAN);
        };
    }

    /** Integers and decimals. Some writers log decimals as doubles, which rounds long ones. */
    record Exact(boolean mayBeRounded, int wholeDigits) implements Domain<BigDecimal> {
        static final int DIGITS_OF_DOUBLE = 15;
        static final int DIGITS_OF_LONG = 19;

        /** delta-rs clamps the bounds of whole decimals to 64 bits. A checkpoint may round that once more. */
        private static final double CLAMPED = 0x1p63;

        @Override
        public @Nullable BigDecimal place(Object value) {
            if (value instanceof Long number) {
                return BigDecimal.valueOf(number);
            }
            return value instanceof BigDecimal number ? number : null;
        }

        @Override
        public @Nullable BigDecimal bound(String statistic, boolean upper) {
            BigDecimal logged = new BigDecimal(statistic);
            boolean isPastType = logged.signum() != 0 && (long) logged.precision() - logged.scale() > wholeDigits;
            if (isPastType || (mayBeRounded && Math.abs(logged.doubleValue()) == CLAMPED)) {
                return null;
            }
            if (!mayBeRounded && (logged.scale() == 0 || Math.abs(logged.doubleValue()) < 1e15)) {
                return logged;
            }
            BigDecimal slack = logged.abs().scaleByPowerOfTen(1 - DIGITS_OF_DOUBLE);
            return upper ? logged.add(slack) : logged.subtract(slack);
        }

        @Override
        public int compare(BigDecimal left, BigDecimal right) {
            return left.compareTo(right);
        }
    }

    /** Floats and doubles. Bounds allow for 32-bit rounding: of a constant, or of a column that was widened. */
    record Approximate() implements Domain<Double> {
        @Override
        public @Nullable Double place(Object value) {
            // Adding zero makes -0.0 equal to 0.0.
            return value instanceof Number number && Double.isFinite(number.doubleValue())
                    ? number.doubleValue() + 0.0
                    : null;
        }

        @Override
        public @Nullable Double bound(String statistic, boolean upper) {
            return boundOf(Double.parseDouble(statistic), upper);
        }

        @Override
        public @Nullable Double boundOf(Object value, boolean upper) {
            double logged = (Double) value;
            double slack = 2.0 * Math.ulp((float) logged);
            return place(upper ? logged + slack : logged - slack);
        }

        @Override
        public boolean hidesNaN() {
            return true;
        }

        @Override
        public int compare(Double left, Double right) {
            return left.compareTo(right);
        }
    }

    /** Dates and timestamps. Timestamps are logged to the millisecond only. */
    record Time(boolean cutToMillis) implements Domain<LocalDateTime> {
        /** Older bounds may be in the Julian calendar. */
        static final int FIRST_TRUSTED_YEAR = 1901;

        @Override
        public @Nullable LocalDateTime place(Object value) {
            if (value instanceof LocalDate date) {
                return date.atStartOfDay();
            }
            return value instanceof LocalDateTime time ? time : null;
        }

        @Override
        public @Nullable LocalDateTime bound(String statistic, boolean upper) {
            LocalDateTime logged = (LocalDateTime) TextValue.parse(statistic, Primitive.TIMESTAMP);
            if (logged.getYear() < FIRST_TRUSTED_YEAR || logged.getYear() > 9999) {
                return null;
            }
            // Zone offsets had seconds until 1972, and writers drop them.
            long millis = logged.getYear() <= 1972 ? 60_000 : 1;
            return cutToMillis ? logged.plus(upper ? millis : -millis, ChronoUnit.MILLIS) : logged;
        }

        @Override
        public int compare(LocalDateTime left, LocalDateTime right) {
            return left.compareTo(right);
        }
    }

    /**
     * Strings. A logged bound may be cut short, even inside a character, and a maximum may then end in a filler. Control
     * characters sort before the spaces that T-SQL ignores, so strings that hold one decide nothing.
     */
    record Text() implements Domain<String> {
        private static final String LAST = Character.toString(Character.MAX_CODE_POINT);

        @Override
        public @Nullable String place(Object value) {
            if (!(value instanceof String text) || !text.codePoints().allMatch(Text::isOrdinary)) {
                return null;
            }
            int end = text.length();
            while (end > 0 && text.charAt(end - 1) == ' ') {
                end--;
            }
            return text.substring(0, end);
        }

        @Override
        public @Nullable String bound(String statistic, boolean upper) {
            // What a writer puts in place of invalid UTF-8 does not sort as the value that is read.
            int replaced = statistic.indexOf('\uFFFD');
            int end = replaced < 0 ? statistic.length() : replaced;
            while (end > 0 && mayBeFiller(statistic.charAt(end - 1))) {
                end--;
            }
            String prefix = place(statistic.substring(0, end));
            if (prefix == null) {
                return null;
            }
            // The lower bound stays below a value that continues with a control character.
            return upper ? prefix + LAST : justBelow(prefix);
        }

        private static @Nullable String justBelow(String text) {
            if (text.isEmpty()) {
                return null;
            }
            int last = text.codePointBefore(text.length());
            return text.substring(0, text.length() - Character.charCount(last)) + Character.toString(last - 1) + LAST;
        }

        private static boolean mayBeFiller(char unit) {
            return unit == '?' || unit == 0x7F || unit >= Character.MIN_SURROGATE;
        }

        private static boolean isOrdinary(int codePoint) {
            return codePoint >= ' '
                    && codePoint != Character.MAX_CODE_POINT
                    && Character.getType(codePoint) != Character.SURROGATE;
        }

        @Override
        public int compare(String left, String right) {
            int shared = Math.min(left.length(), right.length());
            for (int i = 0; i < shared; i++) {
                if (left.charAt(i) != right.charAt(i)) {
                    return Integer.compare(left.codePointAt(i), right.codePointAt(i));
                }
            }
            return Integer.compare(left.length(), right.length());
        }
    }

    /** Booleans; for the types without an order, nothing has a place in it. */
    record Truth(boolean ordered) implements Domain<Boolean> {
        @Override
        public @Nullable Boolean place(Object value) {
            return (ordered && value instanceof Boolean truth) ? truth : null;
        }

        @Override
        public @Nullable Boolean bound(String statistic, boolean upper) {
            return place(TextValue.parse(statistic, Primitive.BOOLEAN));
        }

        @Override
        public int compare(Boolean left, Boolean right) {
            return left.compareTo(right);
        }
    }
}
