package io.lakeport.app.logging;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.LayoutBase;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes an event as a line for people, or as a line of JSON. {@code logback.xml} sets it up. */
public final class LogLayout extends LayoutBase<ILoggingEvent> {
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSX", Locale.ROOT)
            .withZone(ZoneOffset.UTC);
    /** With these, a name could forge a line of the log or steer a terminal. */
    private static final Pattern CONTROLS = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}]+");

    private boolean asJson;

    public void setFormat(String format) {
        asJson = format.equalsIgnoreCase("json");
        if (!asJson && !format.equalsIgnoreCase("text")) {
            System.err.println("lakeport: LAKEPORT_LOG_FORMAT is text or json, not '" + format + "'. Using text.");
        }
    }

    @Override
    public String doLayout(ILoggingEvent event) {
        Map<String, Object> fields = new LinkedHashMap<>(event.getMDCPropertyMap());
        if (event.getKeyValuePairs() != null) {
            event.getKeyValuePairs().forEach(pair -> fields.put(pair.key, pair.value));
        }
        String trace = ThrowableProxyUtil.asString(event.getThrowableProxy());
        return asJson ? json(event, fields, trace) : text(event, fields, trace);
    }

    private static String text(ILoggingEvent event, Map<String, Object> fields, String trace) {
        String logger = event.getLoggerName();
        StringBuilder line = new StringBuilder(String.format(
                Locale.ROOT,
                "%s %-5s %s: %s",
                TIME.format(event.getInstant()),
                event.getLevel(),
                logger.substring(logger.lastIndexOf('.') + 1),
                event.getFormattedMessage()));
        fields.forEach((key, value) -> line.append(' ').append(key).append('=').append(value));
        // An exception's message can quote a name too.
        return Stream.concat(Stream.of(line.toString()), trace.lines().map(part -> "  " + part))
                .map(part -> CONTROLS.matcher(part).replaceAll(" ") + System.lineSeparator())
                .collect(Collectors.joining());
    }

    private static String json(ILoggingEvent event, Map<String, Object> fields, String trace) {
        ObjectNode json = JsonNodeFactory.instance
                .objectNode()
                .put("time", TIME.format(event.getInstant()))
                .put("level", event.getLevel().toString())
                .put("logger", event.getLoggerName())
                .put("thread", event.getThreadName())
                .put("message", event.getFormattedMessage());
        fields.forEach((key, value) -> {
            if (value instanceof Long || value instanceof Integer) {
                json.put(key, ((Number) value).longValue());
            } else {
                json.put(key, String.valueOf(value));
            }
        });
        return (trace.isEmpty() ? json : json.put("exception", trace)) + System.lineSeparator();
    }
}
