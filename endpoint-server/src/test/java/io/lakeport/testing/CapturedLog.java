package io.lakeport.testing;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import org.slf4j.LoggerFactory;

/** All that the server logs, at its most talkative, until this is closed. */
public final class CapturedLog implements AutoCloseable {
    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    private final PrintStream original = System.err;
    private final Logger logger = (Logger) LoggerFactory.getLogger("io.lakeport");
    private final Level level = logger.getLevel();

    public CapturedLog() {
        System.setErr(new PrintStream(bytes, true, StandardCharsets.UTF_8));
        logger.setLevel(Level.TRACE);
        logger.trace("Capturing");
    }

    public String text() {
        return bytes.toString(StandardCharsets.UTF_8);
    }

    @Override
    public void close() {
        logger.setLevel(level);
        System.setErr(original);
    }
}
