package io.lakeport.delta.skipping;

import io.lakeport.delta.action.DataFile;
import io.lakeport.delta.action.FileStatistics.Measure;
import io.lakeport.delta.parquet.CheckedFile;
import io.lakeport.delta.type.DeltaType;
import io.lakeport.delta.type.DeltaType.Decimal;
import io.lakeport.delta.type.DeltaType.Primitive;
import io.lakeport.delta.type.Field;
import io.lakeport.delta.type.TextValue;
import java.time.LocalDate;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/** What the log says of one stored column in one file, as far as the file's footer says the same. */
public record ExactStatistics(DataFile file, CheckedFile footer, Field column) {
    /** Strings and timestamps are logged cut short, and floats without their NaN. */
    private static final Set<DeltaType> LOGGED_WHOLE =
            Set.of(Primitive.BYTE, Primitive.SHORT, Primitive.INTEGER, Primitive.LONG, Primitive.DATE);

    /** The number of values that are not null. */
    public OptionalLong count() {
        return confirmed(Measure.NULL_COUNT).stream()
                .mapToLong(nulls -> file.statistics().rowCount() - Long.parseLong(nulls))
                .findAny();
    }

    /** The least or the greatest value. */
    public Optional<Object> extreme(Measure measure) {
        DeltaType type = column.type();
        try {
            return confirmed(measure)
                    .filter(logged -> LOGGED_WHOLE.contains(type) || type instanceof Decimal)
                    .map(logged -> TextValue.parse(logged, type))
                    .filter(ExactStatistics::isInEveryCalendar);
        } catch (IllegalArgumentException unfit) {
            return Optional.empty();
        }
    }

    private Optional<String> confirmed(Measure measure) {
        return file.deletionVector() == null && footer.confirms(measure, column)
                ? Optional.ofNullable(file.statistics().get(measure, column.physicalName()))
                : Optional.empty();
    }

    private static boolean isInEveryCalendar(Object value) {
        return !(value instanceof LocalDate date)
                || (date.getYear() >= Domain.Time.FIRST_TRUSTED_YEAR && date.getYear() <= 9999);
    }
}
