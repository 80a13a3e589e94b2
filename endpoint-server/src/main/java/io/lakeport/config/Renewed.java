package io.lakeport.config;

import java.time.Duration;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A setting that comes from files, which are read again as it is used. While they are unusable, the last value holds. */
final class Renewed<T> implements Supplier<T> {
    private static final Logger LOG = LoggerFactory.getLogger(Renewed.class);
    private static final Duration PAUSE = Duration.ofSeconds(1);

    private final Supplier<T> reader;
    private T value;
    private long readAt = System.nanoTime();
    private boolean isFaulty;

    Renewed(Supplier<T> reader) {
        this.reader = reader;
        value = reader.get();
    }

    @Override
    public synchronized T get() {
        if (System.nanoTime() - readAt >= PAUSE.toNanos()) {
            try {
                value = reader.get();
                isFaulty = false;
            } catch (StartException e) {
                if (!isFaulty) {
                    LOG.warn("A secret keeps its last value: {}", e.getMessage());
                }
                isFaulty = true;
            }
            readAt = System.nanoTime();
        }
        return value;
    }
}
