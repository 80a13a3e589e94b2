package io.lakeport.remote.linked.source;

import static java.util.Objects.requireNonNull;

import io.lakeport.tsql.types.TsqlType;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyOut;

/**
 * Reads PostgreSQL's rows through {@code COPY}, in its text format. A JDBC result is either held whole in memory or
 * fetched through a cursor, for which PostgreSQL uses no parallel workers.
 */
final class CopyCursor implements SourceCursor {
    private static final String UTC = "+00";

    private final PGConnection connection;
    private final String sql;
    private final List<TsqlType> types;
    private final @Nullable String[] fields;
    private @Nullable CopyOut copy;

    CopyCursor(Connection connection, String sql, List<TsqlType> types) throws SQLException {
        this.connection = connection.unwrap(PGConnection.class);
        this.sql = sql;
        this.types = types;
        fields = new String[types.size()];
    }

    @Override
    public boolean next() throws SQLException {
        if (copy == null) {
            copy = connection.getCopyAPI().copyOut("COPY (" + sql + ") TO STDOUT");
        }
        byte[] line = requireNonNull(copy).readFromCopy();
        if (line == null) {
            return false;
        }
        int start = 0;
        for (int i = 0; i < fields.length; i++) {
            int end = start;
            boolean isEscaped = false;
            for (; line[end] != '\t' && line[end] != '\n'; end++) {
                isEscaped |= line[end] == '\\';
            }
            String text = new String(line, start, end - start, StandardCharsets.UTF_8);
            fields[i] = isEscaped ? unescaped(text) : text;
            start = end + 1;
        }
        return true;
    }

    @Override
    public @Nullable Object value(int column) {
        String text = fields[column];
        if (text == null) {
            return null;
        }
        return switch (types.get(column).family()) {
            case BIT -> text.equals("t");
            case FLOAT -> types.get(column).equals(TsqlType.REAL) ? Float.parseFloat(text) : Double.parseDouble(text);
            case BYTES -> HexFormat.of().parseHex(text, "\\x".length(), text.length());
            case DATE_TIME -> text.endsWith(UTC) ? text.substring(0, text.length() - UTC.length()) : text;
            default -> text;
        };
    }

    @Override
    public void cancel() throws SQLException {
        connection.cancelQuery();
    }

    /** A copy that was read to its end has closed itself, and any other loses its connection. */
    @Override
    public void close() {}

    private static @Nullable String unescaped(String text) {
        if (text.equals("\\N")) {
            return null;
        }
        StringBuilder plain = new StringBuilder(text.length());
        int at = 0;
        while (at < text.length()) {
            char next = text.charAt(at++);
            if (next == '\\') {
                next = text.charAt(at++);
                int control = "bfnrtv".indexOf(next);
                next = control < 0 ? next : "\b\f\n\r\t\013".charAt(control);
            }
            plain.append(next);
        }
        return plain.toString();
    }
}
