package io.lakeport.storage.objects;

import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Reads the wait that a reply asks for, in seconds or as a date (RFC 9110, 10.2.3). */
final class RetryAfter {
    /** One wild header must not shut a store out until a restart. */
    private static final Duration LONGEST = Duration.ofMinutes(5);

    private RetryAfter() {}

    /** Zero if the reply asks for none. */
    static Duration of(Function<String, Optional<String>> headers) {
        String text = headers.apply("Retry-After").orElse("").strip();
        // The store's own clock is the one that its date goes by.
        Instant now = headers.apply("Date").flatMap(RetryAfter::date).orElseGet(Instant::now);
        Duration wait = text.matches("\\d{1,18}")
                ? Duration.ofSeconds(Long.parseLong(text))
                : Duration.between(now, date(text).orElse(now));
        return wait.isNegative() ? Duration.ZERO : Collections.min(List.of(wait, LONGEST));
    }

    private static Optional<Instant> date(String text) {
        try {
            return Optional.of(DateTimeFormatter.RFC_1123_DATE_TIME.parse(text, Instant::from));
        } catch (DateTimeParseException noDate) {
            return Optional.empty();
        }
    }
}
