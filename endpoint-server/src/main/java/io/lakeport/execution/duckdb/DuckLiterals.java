package io.lakeport.execution.duckdb;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import io.lakeport.plan.Carrier;
import io.lakeport.tsql.memory.MemoryContext;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.Value;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.StringJoiner;

/** Writes values for DuckDB. This is the only way by which a user's text gets into its SQL. */
final class DuckLiterals {
    private static final String NUL = "', chr(0), '";

    private DuckLiterals() {}

    static String of(Value value, TsqlType type) {
        Object content = value.content();
        return "CAST(" + (content == null ? "NULL" : quote(Carrier.text(type, content))) + " AS "
                + Carrier.sqlType(type) + ")";
    }

    /** Some columns of many rows, as a JSON array of arrays of strings: one value to bind, however many there are. */
    static String json(List<List<Value>> rows, List<Integer> columns) {
        StringJoiner all = new StringJoiner(",", "[", "]");
        for (List<Value> row : rows) {
            StringJoiner cells = new StringJoiner(",", "[", "]");
            for (int column : columns) {
                Value value = row.get(column);
                Object content = value.content();
                cells.add(content == null ? "null" : jsonString(Carrier.text(value.type(), content)));
            }
            MemoryContext.current().add(Templates.BYTES_PER_CHARACTER * cells.length());
            all.add(cells.toString());
        }
        return all.toString();
    }

    static String quote(String text) {
        MemoryContext.current()
                .add(Templates.BYTES_PER_CHARACTER
                        * (text.length()
                                + NUL.length()
                                        * text.chars().filter(c -> c == 0).count()));
        String quoted = "'" + text.replace("'", "''") + "'";
        // A NUL would end the statement's text.
        return text.indexOf('\0') < 0 ? quoted : "concat(" + quoted.replace("\0", NUL) + ")";
    }

    private static String jsonString(String text) {
        // The round trip replaces half a surrogate pair, as happens to text in the statement itself.
        String wellFormed = new String(text.getBytes(StandardCharsets.UTF_8), StandardCharsets.UTF_8);
        return "\"" + new String(JsonStringEncoder.getInstance().quoteAsString(wellFormed)) + "\"";
    }
}
