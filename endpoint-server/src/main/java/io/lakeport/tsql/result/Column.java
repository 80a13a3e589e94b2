package io.lakeport.tsql.result;

import io.lakeport.tsql.types.TsqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * A column of a result or a table. An expression without an alias has the empty name.
 *
 * @param fitsInBytes whether each value of a {@code char(n)} or {@code varchar(n)} is known to take at most n bytes
 */
public record Column(String name, TsqlType type, boolean nullable, boolean fitsInBytes) {
    public Column(String name, TsqlType type, boolean nullable) {
        this(name, type, nullable, false);
    }

    /** A column without a name of its own gets its position added. */
    public static List<Column> withDistinctNames(List<Column> columns) {
        Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        List<Column> named = new ArrayList<>();
        for (Column column : columns) {
            String name = column.name();
            while (name.isEmpty() || !taken.add(name)) {
                name += "_" + (named.size() + 1);
            }
            named.add(new Column(name, column.type(), column.nullable()));
        }
        return named;
    }
}
