package io.lakeport.session.state;

import io.lakeport.tsql.error.HistoryError;
import java.time.OffsetDateTime;
import org.jspecify.annotations.Nullable;

/**
 * The moment at which a session reads its tables.
 *
 * @param moment null for the present
 * @param permanent whether it lasts until the connection closes, whatever the client or its pool does
 */
public record PointInTime(@Nullable OffsetDateTime moment, boolean permanent) {
    public static final PointInTime PRESENT = new PointInTime(null, false);

    public PointInTime movedTo(PointInTime other) {
        OffsetDateTime wanted = other.moment();
        if (permanent) {
            throw HistoryError.HELD_FOR_GOOD.with(moment);
        } else if (wanted != null && wanted.isAfter(OffsetDateTime.now(wanted.getOffset()))) {
            // Until then, each commit would change the answers.
            throw HistoryError.IN_THE_FUTURE.with(wanted);
        }
        return wanted == null ? PRESENT : other;
    }

    public PointInTime afterPoolReset() {
        return permanent ? this : PRESENT;
    }
}
