package io.lakeport.catalog.system;

import io.lakeport.tsql.convert.TypeNames;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.types.TsqlType;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A documented column that has one value in every row, mostly because Lakeport lacks what it describes. */
record FixedColumn(Column column, @Nullable Object value) {
    private static final Pattern DECLARATION = Pattern.compile("(\\w+) (\\w+)(?:\\((\\w+)\\))?( NULL)?(?: = (\\w+))?");

    /** Reads {@code name type [NULL] [= value], ...}. With no value, a column is NULL if it can be, and else zero. */
    static List<FixedColumn> parse(String declarations) {
        return Arrays.stream(declarations.split(",", -1))
                .map(declaration -> of(declaration.strip()))
                .toList();
    }

    private static FixedColumn of(String declaration) {
        Matcher parts = DECLARATION.matcher(declaration);
        if (!parts.matches()) {
            throw new IllegalArgumentException("Not a column: " + declaration);
        }
        String size = parts.group(3);
        List<Integer> sizes =
                size == null ? List.of() : List.of(size.equals("max") ? TsqlType.MAX : Integer.parseInt(size));
        TsqlType type = TypeNames.resolve(parts.group(2), sizes, TypeNames.DECLARED_LENGTH);
        boolean nullable = parts.group(4) != null;
        String written = parts.group(5) == null && !nullable ? "0" : parts.group(5);
        return new FixedColumn(
                new Column(parts.group(1), type, nullable), written == null ? null : read(type, written));
    }

    /** Other types stand only in views without rows. */
    private static @Nullable Object read(TsqlType type, String written) {
        return switch (type.family()) {
            case BIT -> written.equals("1");
            case INTEGER -> Long.valueOf(written);
            case STRING -> written;
            default -> null;
        };
    }
}
