package io.lakeport.wire.output;

import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.types.TsqlType;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDateTime;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.List;

/** Reads the rows of a result as text, in the same way in every zone and locale. */
public final class RowReader {
    private static final int DATE_END = 10;
    private static final int SECONDS_END = 19;

    private final ResultSet result;
    private final List<Column> described = new ArrayList<>();
    private final int[] types;
    private final int[] scales;
    private final char[] written = "0000-00-00 00:00:00.000000000".toCharArray();

    public RowReader(ResultSet result) throws SQLException {
        this.result = result;
        ResultSetMetaData columns = result.getMetaData();
        types = new int[columns.getColumnCount()];
        scales = new int[types.length];
        for (int i = 0; i < types.length; i++) {
            described.add(new Column(columns.getColumnLabel(i + 1), type(columns, i + 1), true));
            types[i] = columns.getColumnType(i + 1);
            scales[i] = columns.getScale(i + 1);
        }
    }

    public List<Column> columns() {
        return described;
    }

    /** As far as a printer needs it: text and bytes have no length. */
    private static TsqlType type(ResultSetMetaData columns, int column) throws SQLException {
        int scale = columns.getScale(column);
        return switch (columns.getColumnTypeName(column)) {
            case "bit" -> TsqlType.BIT;
            case "tinyint", "smallint" -> TsqlType.SMALLINT;
            case "int" -> TsqlType.INT;
            case "bigint" -> TsqlType.BIGINT;
            case "decimal", "numeric", "money", "smallmoney" -> TsqlType.decimal(columns.getPrecision(column), scale);
            case "real" -> TsqlType.REAL;
            case "float" -> TsqlType.FLOAT;
            case "date" -> TsqlType.DATE;
            case "time" -> TsqlType.time(scale);
            case "datetime", "smalldatetime", "datetime2" -> TsqlType.datetime2(scale);
            case "datetimeoffset" -> TsqlType.datetimeoffset(scale);
            case "binary", "varbinary", "image" -> TsqlType.VARBINARY_MAX;
            case "sql_variant" -> TsqlType.SQL_VARIANT;
            default -> TsqlType.NVARCHAR_MAX;
        };
    }

    /** The row that the result is at. */
    public List<Cell> row() throws SQLException {
        List<Cell> cells = new ArrayList<>(types.length);
        for (int i = 0; i < types.length; i++) {
            cells.add(types[i] == Types.DATE || types[i] == Types.TIMESTAMP ? moment(i) : cell(i + 1));
        }
        return cells;
    }

    /** The driver's own text of these goes through a calendar and a format string, at many times the cost. */
    private Cell moment(int index) throws SQLException {
        LocalDateTime moment = result.getObject(index + 1, LocalDateTime.class);
        if (moment == null) {
            return Cell.NULL;
        }
        digits(moment.getYear(), 0, 4);
        digits(moment.getMonthValue(), 5, 7);
        digits(moment.getDayOfMonth(), 8, DATE_END);
        if (types[index] == Types.DATE) {
            return new Cell(Cell.Kind.TEXT, new String(written, 0, DATE_END));
        }
        digits(moment.getHour(), 11, 13);
        digits(moment.getMinute(), 14, 16);
        digits(moment.getSecond(), 17, SECONDS_END);
        digits(moment.get(ChronoField.NANO_OF_SECOND), SECONDS_END + 1, written.length);
        int end = scales[index] == 0 ? SECONDS_END : SECONDS_END + 1 + scales[index];
        return new Cell(Cell.Kind.TEXT, new String(written, 0, end));
    }

    private void digits(int number, int start, int end) {
        int rest = number;
        for (int i = end - 1; i >= start; i--) {
            written[i] = (char) ('0' + rest % 10);
            rest /= 10;
        }
    }

    private Cell cell(int column) throws SQLException {
        Object value = result.getObject(column);
        boolean isPlain = value instanceof String
                || value instanceof Number
                || value instanceof Boolean
                || value instanceof byte[];
        // The driver's text of a time has every digit, and knows no time zone.
        return Cell.ofPlain(isPlain ? value : result.getString(column));
    }
}
