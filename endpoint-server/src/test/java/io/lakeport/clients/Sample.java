package io.lakeport.clients;

import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/**
 * A value of one type. It is within what each client's language can hold: {@code TypesTest} has the extremes.
 *
 * @param meaning reads a client's text, whose form is the client's own affair
 */
record Sample(String type, String text, Function<String, Object> meaning) {
    static final String TEXT = "blå Ωμέγα 日本 😀";
    static final List<Sample> ALL = List.of(
            new Sample("bit", "1", text -> text.equals("1") || text.equalsIgnoreCase("true")),
            number("tinyint", "255"),
            number("smallint", "-32768"),
            number("int", "2147483647"),
            number("bigint", "-9223372036854775807"),
            number("real", "1.5"),
            number("float", "-1.25e100"),
            number("decimal(9,2)", "-1234567.89"),
            number("decimal(38,4)", "12345678901.2345"),
            number("smallmoney", "-214748.36"),
            number("money", "12345678901.2345"),
            new Sample("date", "2024-02-29", text -> text.substring(0, 10)),
            new Sample("time(6)", "23:59:58.123456", text -> LocalTime.parse(text.replaceAll(".*T|Z", ""))),
            moment("smalldatetime", "2024-02-29T13:45:00"),
            moment("datetime", "2024-02-29T13:45:30.500"),
            moment("datetime2(7)", "2024-02-29T13:45:30.123456"),
            new Sample(
                    "datetimeoffset(6)",
                    "2024-02-29T13:45:30.123456+05:45",
                    text -> OffsetDateTime.parse(iso(text)).toInstant()),
            new Sample("uniqueidentifier", "6f9619ff-8b86-d011-b42d-00c04fc964ff", Sample::lower),
            new Sample("char(6)", "blå!!!", text -> text),
            new Sample("varchar(3)", "日本😀", text -> text),
            new Sample("varchar(3000)", "日".repeat(3000), text -> text),
            new Sample("varchar(40)", TEXT, text -> text),
            new Sample("varchar(max)", TEXT.repeat(400), text -> text),
            new Sample("nchar(2)", "日本", text -> text),
            new Sample("nvarchar(40)", TEXT, text -> text),
            new Sample("nvarchar(max)", TEXT.repeat(400), text -> text),
            new Sample("binary(3)", "00ff10", Sample::lower),
            new Sample("varbinary(9)", "00ff10", Sample::lower),
            new Sample("varbinary(max)", "00ff10".repeat(3000), Sample::lower),
            // pymssql does not know this type, and gives the value's bytes.
            new Sample("sql_variant", "7", text -> text.equals("07000000") ? "7" : text));

    /** The value, a NULL of its type, and the value again in a column that cannot be NULL. */
    String query() {
        String literal = type.contains("binary") ? "0x" + text : type.equals("sql_variant") ? text : "N'" + text + "'";
        String value = "CAST(" + literal + " AS " + type + ")";
        return "SELECT " + value + " AS known, CAST(NULL AS " + type + ") AS unknown, ISNULL(" + value + ", " + literal
                + ") AS certain";
    }

    private static Sample number(String type, String text) {
        return new Sample(type, text, written -> new BigDecimal(written).stripTrailingZeros());
    }

    private static Sample moment(String type, String text) {
        return new Sample(
                type, text, written -> LocalDateTime.parse(iso(written).replace("Z", "")));
    }

    private static String iso(String text) {
        return text.replaceFirst(" (?=\\d\\d:)", "T").replace(" ", "");
    }

    private static String lower(String text) {
        return text.toLowerCase(Locale.ROOT);
    }
}
