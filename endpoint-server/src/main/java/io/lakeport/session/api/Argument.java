package io.lakeport.session.api;

import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An argument of a procedure call.
 *
 * @param name with its {@code @}, or empty when it is passed by position
 * @param output whether the caller wants the parameter's last value back
 * @param useDefault whether the caller asks for the parameter's default in place of the value
 */
public record Argument(
        String name,
        Value value,
        boolean output,
        boolean useDefault,
        @Nullable Table table) {
    /** What a table-valued argument has in place of a value. */
    public sealed interface Table {}

    /** A table variable of the caller's. */
    public record TableVariable(String name) implements Table {}

    /**
     * Rows from a client.
     *
     * @param width how many columns the client declared
     * @param positions those that the rows have values for, from 0; the others take their defaults
     */
    public record SentRows(int width, List<Integer> positions, List<TsqlType> types, List<List<Value>> rows)
            implements Table {}

    public Argument(String name, Value value, boolean output, boolean useDefault) {
        this(name, value, output, useDefault, null);
    }

    public static Argument of(String name, Table table) {
        return new Argument(name, new Value(TsqlType.NULL, null), false, false, table);
    }
}
