package io.lakeport.plan.functions.library.culture;

import io.lakeport.tsql.convert.Moment;
import io.lakeport.tsql.types.Ticks;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** .NET's formats for dates, and for a {@code time}, which it takes as a {@code TimeSpan}. A refused format gives null. */
record DateFormat(Culture culture, Moment moment, TsqlType type) {
    private static final Pattern TOKEN = Pattern.compile(
            "'(?:[^'\\\\]|\\\\.)*+'|\"(?:[^\"\\\\]|\\\\.)*+\"|\\\\.|([dfFghHmMstyz])\\1*+|.", Pattern.DOTALL);
    private static final Pattern DAY_OF_MONTH = Pattern.compile("(?<![d'])dd?(?![de])");
    private static final int FRACTION_DIGITS = 7;

    @Nullable
    String format(String format) {
        if (format.length() > 1) {
            return custom(format);
        } else if (type.is(TypeKind.TIME)) {
            return standardSpan(format);
        }
        List<String> patterns = culture.dates().patterns();
        DateFormat invariant = new DateFormat(Culture.INVARIANT, moment, type);
        DateFormat universal = new DateFormat(Culture.INVARIANT, moment.inUtc(), type);
        return switch (format) {
            case "d", "D", "t", "T", "M", "Y" -> custom(patterns.get("dDtTMY".indexOf(format)));
            case "m", "y" -> format(format.toUpperCase(Locale.ROOT));
            case "f" -> custom(patterns.get(1) + " " + patterns.get(2));
            case "F" -> custom(patterns.get(1) + " " + patterns.get(3));
            case "U" -> type.is(TypeKind.DATETIMEOFFSET) ? null : format("F");
            case "g" -> custom(patterns.get(0) + " " + patterns.get(2));
            case "G" -> custom(patterns.get(0) + " " + patterns.get(3));
            case "" -> format("G") + (type.is(TypeKind.DATETIMEOFFSET) ? " " + moment.offsetText() : "");
            case "o", "O" -> invariant.custom("yyyy-MM-ddTHH:mm:ss.fffffffK");
            case "s" -> invariant.custom("yyyy-MM-ddTHH:mm:ss");
            case "r", "R" -> universal.custom("ddd, dd MMM yyyy HH:mm:ss 'GMT'");
            case "u" -> universal.custom("yyyy-MM-dd HH:mm:ssZ");
            default -> null;
        };
    }

    private @Nullable String standardSpan(String format) {
        boolean whole = moment.ticks() % Ticks.PER_SECOND == 0;
        String point = "'" + culture.numbers().point() + "'";
        return switch (format) {
            case "", "c", "t", "T" -> custom("hh':'mm':'ss" + (whole ? "" : "'.'fffffff"));
            case "g" -> custom("h':'mm':'ss" + (whole ? "" : point + "FFFFFFF"));
            case "G" -> custom("d':'hh':'mm':'ss" + point + "fffffff");
            default -> null;
        };
    }

    private @Nullable String custom(String format) {
        StringBuilder text = new StringBuilder();
        for (Matcher tokens = TOKEN.matcher(format); tokens.find(); ) {
            String token = tokens.group();
            String part = switch (token.charAt(0)) {
                case '\\' -> token.length() == 1 ? null : token.substring(1);
                case '\'', '"' ->
                    token.length() == 1
                            ? null
                            : token.substring(1, token.length() - 1).replaceAll("\\\\(.)", "$1");
                case '%' -> tokens.end() == format.length() || format.charAt(tokens.end()) == '%' ? null : "";
                case 'f', 'F' -> fraction(token);
                default -> type.is(TypeKind.TIME) ? spanField(token) : field(token, format);
            };
            if (part == null) {
                return null;
            } else if (part.isEmpty()
                    && token.startsWith("F")
                    && !type.is(TypeKind.TIME)
                    && text.toString().endsWith(".")) {
                text.setLength(text.length() - 1);
            }
            text.append(part);
        }
        return text.toString();
    }

    private @Nullable String fraction(String token) {
        if (token.length() > FRACTION_DIGITS) {
            return null;
        }
        Moment shown = type.is(TypeKind.DATETIME) ? moment.roundedTo(Moment.unit(type.scale())) : moment;
        String digits = padded((int) (shown.ticks() % Ticks.PER_SECOND), FRACTION_DIGITS)
                .substring(0, token.length());
        return token.startsWith("f") ? digits : digits.replaceFirst("0+$", "");
    }

    private @Nullable String spanField(String token) {
        return switch (token) {
            case "h", "hh" -> padded(moment.local().getHour(), token.length());
            case "m", "mm", "s", "ss" -> field(token, "");
            default -> token.startsWith("d") ? padded(0, token.length()) : null;
        };
    }

    private String field(String token, String format) {
        Culture.Names names = culture.dates().names();
        int year = moment.local().getYear()
                + (type.is(TypeKind.TIME) ? 0 : culture.dates().calendar().yearOffset());
        LocalDateTime local = moment.local();
        int length = token.length();
        int width = Math.min(length, 2);
        String half = names.halves().get(local.getHour() / 12);
        return switch (token.charAt(0)) {
            case 'y' -> padded(length <= 2 ? year % 100 : year, length);
            case 'M' ->
                length <= 2
                        ? padded(local.getMonthValue(), length)
                        : months(length, format).get(local.getMonthValue() - 1);
            case 'd' ->
                length <= 2
                        ? padded(local.getDayOfMonth(), length)
                        : (length == 3 ? names.shortDays() : names.days())
                                .get(local.getDayOfWeek().getValue() - 1);
            case 'H' -> padded(local.getHour(), width);
            case 'h' -> padded((local.getHour() + 11) % 12 + 1, width);
            case 'm' -> padded(local.getMinute(), width);
            case 's' -> padded(local.getSecond(), width);
            case 't' -> length == 1 && !half.isEmpty() ? half.substring(0, 1) : half;
            case 'z' ->
                length > 2
                        ? moment.offsetText()
                        : moment.offsetText().charAt(0) + padded(Math.abs(moment.offset()) / 60, length);
            case 'K' -> type.is(TypeKind.DATETIMEOFFSET) ? moment.offsetText() : "";
            case 'g' -> names.era();
            case '/' -> String.valueOf(culture.dates().separator());
            default -> token;
        };
    }

    private List<String> months(int length, String format) {
        Culture.Names names = culture.dates().names();
        return length == 3
                ? names.shortMonths()
                : DAY_OF_MONTH.matcher(format).find() ? names.monthsOfDays() : names.months();
    }

    private static String padded(int number, int length) {
        return StandardNumberFormat.padded(String.valueOf(number), length);
    }
}
