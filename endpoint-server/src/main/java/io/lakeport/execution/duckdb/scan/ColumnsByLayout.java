package io.lakeport.execution.duckdb.scan;

import io.lakeport.delta.parquet.FileLayout;
import io.lakeport.delta.parquet.StoredType.Member;
import io.lakeport.delta.type.Field;
import io.lakeport.storage.LakehouseException.Kind;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Files of one layout are read as they are stored, and each value is converted by position. */
final class ColumnsByLayout {
    private final FileLayout layout;
    private final String tableName;
    private final String sampleFile;
    private final SortedSet<Integer> positions = new TreeSet<>();
    private boolean readsTextAsBytes;

    ColumnsByLayout(FileLayout layout, String tableName, String sampleFile) {
        this.layout = layout;
        this.tableName = tableName;
        this.sampleFile = sampleFile;
    }

    /** The column's value in its carrying type. */
    String expression(Field column) {
        StoredValues values = new StoredValues(layout, column.name(), sampleFile);
        int position = values.find(column, layout.columns());
        if (position < 0) {
            return SqlText.nullOf(column.type());
        }
        Member stored = layout.columns().members().get(position);
        if (layout.usesLzo(stored.name())) {
            throw Kind.UNSUPPORTED_FILE.because("the data file " + sampleFile + " compresses column '" + column.name()
                    + "' with LZO, which Lakeport does not support");
        }
        positions.add(position);
        String value = column.type().isNested()
                ? new JsonSql(values, "column '" + column.name() + "' of table '" + tableName + "'")
                        .json("s" + position, stored.type(), column.type())
                : values.scalar("s" + position, stored.type(), column.type());
        readsTextAsBytes |= values.readsTextAsBytes();
        return SqlText.padded(value, column);
    }

    /** Whether the columns that were asked for have to be read from plain copies, which hold no others. */
    boolean needsCopies() {
        return !layout.isPlain(storedNames());
    }

    /** The table expression, for a list of paths and options that start with a comma. */
    String from(String paths, String options) {
        // Invalid UTF-8 is mended in a string, but must not be changed in a binary value.
        String validation = readsTextAsBytes ? "" : ", utf8_validation = 'replace'";
        Stream<Integer> stored = needsCopies()
                ? fetched()
                : IntStream.range(0, layout.columns().members().size()).boxed();
        return stored.map(position -> "s" + position)
                .collect(
                        Collectors.joining(", ", "read_parquet(" + paths + options + validation + ") AS stored(", ")"));
    }

    /** The names, in the files, of the columns that have to be at hand. */
    Set<String> storedNames() {
        return fetched()
                .map(position -> layout.columns().members().get(position).name())
                .collect(Collectors.toSet());
    }

    /** A copy cannot be without columns, even if only its rows are counted. */
    private Stream<Integer> fetched() {
        return positions.isEmpty() && !layout.isPlain(Set.of()) ? Stream.of(0) : positions.stream();
    }
}
