package io.lakeport.wire.output;

import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.regex.Pattern;
import org.dhatim.fastexcel.RichText;
import org.dhatim.fastexcel.Worksheet;

/** How one column's values go into a sheet. A number or a time of which a spreadsheet would lose a digit goes as text. */
final class XlsxColumn {
    private static final int MOST_DIGITS = 15;
    private static final int MOST_DECIMALS = 30;
    private static final int LONGEST_TEXT = 32_767;
    private static final int DATE_LENGTH = 10;
    private static final double MILLIS_PER_DAY = 86_400_000;
    private static final long NANOS_PER_MILLI = 1_000_000;
    private static final LocalDate DAY_ZERO = LocalDate.of(1899, 12, 30);

    /** Excel takes 1900 for a leap year, so spreadsheets disagree on the days before this one. */
    private static final LocalDate FIRST_DAY = LocalDate.of(1900, 3, 1);

    /** What XML cannot hold, and what looks like an escape (ECMA-376, ST_Xstring). */
    private static final Pattern ESCAPED =
            Pattern.compile("[\\x00-\\x08\\x0B-\\x1F\\uFFFE\\uFFFF]|_(?=x\\p{XDigit}{4})");

    private final String name;
    private final TsqlType type;

    XlsxColumn(Column column) {
        name = column.name();
        type = column.type();
    }

    /** Empty for the general format. */
    String format() {
        String time = type.scale() == 0 ? "hh:mm:ss" : "hh:mm:ss.000";
        return switch (type.family()) {
            case INTEGER, DECIMAL, MONEY ->
                type.scale() == 0 ? "0" : "0." + "0".repeat(Math.min(type.scale(), MOST_DECIMALS));
            case DATE -> "yyyy-mm-dd";
            case TIME -> time;
            case DATE_TIME -> "yyyy-mm-dd " + time;
            // Editing the cell then leaves it text, too.
            case STRING -> "@";
            default -> "";
        };
    }

    void putHeading(Worksheet sheet, int column) {
        putText(sheet, 0, column, name);
        sheet.style(0, column).bold().set();
        // A number or a date that is wider than its column shows as ####.
        int values = type.isExactNumber() ? Math.min(type.precision(), 20) : type.isTemporal() ? format().length() : 16;
        sheet.width(column, Math.min(60, Math.max(name.length(), type.is(TypeKind.DATETIMEOFFSET) ? 32 : values) + 3));
    }

    void put(Worksheet sheet, int row, int column, Cell cell) {
        if (cell.kind() == Cell.Kind.BIT) {
            sheet.value(row, column, cell.text().equals("1"));
        } else if (cell.kind() != Cell.Kind.NULL) {
            double number = cell.kind() == Cell.Kind.NUMBER ? number(cell.text()) : days(cell.text());
            if (Double.isNaN(number)) {
                putText(sheet, row, column, cell.text());
            } else {
                sheet.value(row, column, number);
            }
        }
    }

    /** NaN if a spreadsheet cannot hold it. */
    private double number(String text) {
        boolean fits = text.length() <= MOST_DIGITS
                || type.family() == TypeKind.Family.FLOAT
                || new BigDecimal(text).stripTrailingZeros().precision() <= MOST_DIGITS;
        return fits ? Double.parseDouble(text) : Double.NaN;
    }

    /** NaN for text, and for a time that a spreadsheet cannot hold. */
    private double days(String text) {
        return switch (type.family()) {
            case DATE -> day(text);
            case TIME -> partOfDay(text);
            case DATE_TIME -> day(text.substring(0, DATE_LENGTH)) + partOfDay(text.substring(DATE_LENGTH + 1));
            default -> Double.NaN;
        };
    }

    private static double day(String text) {
        LocalDate date = LocalDate.parse(text);
        return date.isBefore(FIRST_DAY) ? Double.NaN : (double) ChronoUnit.DAYS.between(DAY_ZERO, date);
    }

    private static double partOfDay(String text) {
        long nanos = LocalTime.parse(text).toNanoOfDay();
        return nanos % NANOS_PER_MILLI == 0 ? (double) nanos / NANOS_PER_MILLI / MILLIS_PER_DAY : Double.NaN;
    }

    /** Inline, as shared strings would all stay in memory. */
    private void putText(Worksheet sheet, int row, int column, String text) {
        if (text.length() > LONGEST_TEXT) {
            String cause = "A value of column '" + name + "' has " + text.length()
                    + " characters, and a spreadsheet's cell holds 32767. Shorten it with LEFT, or choose Parquet.";
            throw new UncheckedIOException(cause, new IOException(cause));
        }
        String escaped = ESCAPED.matcher(text)
                .replaceAll(match -> String.format(
                        Locale.ROOT, "_x%04X_", (int) match.group().charAt(0)));
        if (text.equals(text.strip())) {
            sheet.inlineString(row, column, escaped);
        } else {
            // Only in this form does the library tell readers to keep white space.
            sheet.inlineString(
                    row, column, RichText.builder().run(escaped).end().build());
        }
    }
}
