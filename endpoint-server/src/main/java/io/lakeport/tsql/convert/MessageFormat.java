package io.lakeport.tsql.convert;

import io.lakeport.tsql.error.FunctionError;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import io.lakeport.tsql.types.Value;
import java.math.BigInteger;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The printf-style formatting of {@code RAISERROR} and {@code FORMATMESSAGE}. */
public final class MessageFormat {
    public static final int LONGEST = 2047;

    private static final Pattern SPECIFICATION = Pattern.compile(
            "%(?<flags>[-+0# ]*+)(?<width>\\*|\\d{1,9})?(?:\\.(?<precision>\\*|\\d{0,9}))?(?<size>I64|h|l)?(?<type>.?)",
            Pattern.DOTALL);

    private final List<Value> arguments;
    private int used;

    private MessageFormat(List<Value> arguments) {
        this.arguments = arguments;
    }

    /** An argument that is null or missing shows as {@code (null)}; a message that is too long ends in an ellipsis. */
    public static String format(String template, List<Value> arguments) {
        for (int i = 0; i < arguments.size(); i++) {
            TsqlType type = arguments.get(i).type();
            if (!type.isInteger() && !type.isString() && !type.isBytes()) {
                throw FunctionError.SUBSTITUTION_TYPE.with(type, i + 1);
            }
        }
        MessageFormat format = new MessageFormat(arguments);
        StringBuilder message = new StringBuilder();
        Matcher place = SPECIFICATION.matcher(template);
        int done = 0;
        for (; message.length() <= LONGEST && place.find(); done = place.end()) {
            message.append(template, done, place.start()).append(format.substitute(place));
        }
        message.append(template, done, template.length());
        return message.length() > LONGEST ? message.substring(0, LONGEST - 3) + "..." : message.toString();
    }

    private String substitute(Matcher place) {
        String type = place.group("type");
        if (place.group().equals("%%")) {
            return "%";
        } else if (type.isEmpty() || !"diosuxX".contains(type)) {
            throw FunctionError.INVALID_SPECIFICATION.with(place.group());
        }
        String flags = place.group("flags");
        int width = size(place.group("width"), 0);
        int precision = size(place.group("precision"), -1);
        Value value = next();
        Object content = value.content();
        boolean leftAligned = flags.contains("-") || width < 0;
        String text;
        if (content == null) {
            text = "(null)";
        } else if (type.equals("s") && content instanceof String string) {
            text = precision < 0 ? string : string.substring(0, Math.min(precision, string.length()));
        } else {
            boolean wide = "I64".equals(place.group("size"));
            if (type.equals("s")
                    || content instanceof String
                    || wide != value.type().is(TypeKind.BIGINT)) {
                throw FunctionError.SUBSTITUTION_MISMATCH.with(used);
            }
            long number = content instanceof Long whole
                    ? whole
                    : (Long) ByteDecoding.decode((byte[]) content, value.type(), TsqlType.INT);
            String prefix = prefix(number, type, flags);
            String digits = digits(number, type, wide);
            int least = precision < 0 && flags.contains("0") && !leftAligned ? width - prefix.length() : precision;
            text = prefix + "0".repeat(Math.max(0, least - digits.length())) + digits;
        }
        String padding = " ".repeat(Math.max(0, Math.abs(width) - text.length()));
        return leftAligned ? text + padding : padding + text;
    }

    private static String prefix(long number, String type, String flags) {
        if (type.equals("d") || type.equals("i")) {
            String positive = flags.contains("+") ? "+" : flags.contains(" ") ? " " : "";
            return number < 0 ? "-" : positive;
        } else if (!flags.contains("#") || number == 0 || type.equals("u")) {
            return "";
        }
        return type.equals("o") ? "0" : "0" + type;
    }

    private static String digits(long number, String type, boolean wide) {
        long unsigned = wide ? number : number & 0xFFFF_FFFFL;
        return switch (type) {
            case "o" -> Long.toOctalString(unsigned);
            case "u" -> Long.toUnsignedString(unsigned);
            case "x" -> Long.toHexString(unsigned);
            case "X" -> Long.toHexString(unsigned).toUpperCase(Locale.ROOT);
            default -> BigInteger.valueOf(number).abs().toString();
        };
    }

    private int size(@Nullable String written, int absent) {
        if (written == null) {
            return absent;
        }
        Object size = written.equals("*") ? next().content() : Long.valueOf("0" + written);
        if (!(size instanceof Long number)) {
            throw FunctionError.SUBSTITUTION_MISMATCH.with(used);
        }
        return (int) Math.max(-LONGEST - 1, Math.min(number, LONGEST + 1));
    }

    private Value next() {
        return used++ < arguments.size() ? arguments.get(used - 1) : new Value(TsqlType.NULL, null);
    }
}
