package io.lakeport.execution.duckdb.scan;

import io.lakeport.delta.parquet.FileLayout;
import io.lakeport.delta.parquet.StoredType;
import io.lakeport.delta.type.DeltaType;
import io.lakeport.delta.type.Field;
import io.lakeport.storage.LakehouseException.Kind;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Files of one layout are read as they are stored, and each value is converted by position. */
final class ColumnsByLayout {
    private static final StoredType VOID = new StoredType.Scalar(DeltaType.Primitive.VOID);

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
        return SqlText.padded(field(List.of(column)), column);
    }

    /** A value inside structs, for which DuckDB reads no other field. The path starts with the column. */
    String field(List<Field> path) {
        StoredValues values = new StoredValues(layout, path.get(0).name(), sampleFile);
        int position = locate(path.get(0), values);
        return position < 0
                ? SqlText.nullOf(path.get(path.size() - 1).type())
                : inside(
                        "s" + position, layout.columns().members().get(position).type(), path, values);
    }

    /** A list with one field of each struct in an array. The path starts with the array's column. */
    String list(List<Field> path) {
        StoredValues values = new StoredValues(layout, path.get(0).name(), sampleFile);
        int position = locate(path.get(0), values);
        StoredType stored =
                position < 0 ? VOID : layout.columns().members().get(position).type();
        if (stored instanceof StoredType.ListOf list) {
            return "list_transform(s" + position + ", lambda item: " + inside("item", list.element(), path, values)
                    + ")";
        } else if (!stored.equals(VOID)) {
            throw values.mismatch(stored, path.get(0).type());
        }
        return SqlText.nullOf(path.get(path.size() - 1).type()) + "[]";
    }

    /** Follows the rest of the path from the value of its first step. */
    private String inside(String start, StoredType startType, List<Field> path, StoredValues values) {
        DeltaType wanted = path.get(path.size() - 1).type();
        String value = start;
        StoredType stored = startType;
        for (int depth = 1; depth < path.size(); depth++) {
            if (stored instanceof StoredType.Lone lone) {
                value = "struct_pack(lone := " + value + ")";
                stored = lone.struct();
            }
            if (stored instanceof StoredType.Group group) {
                int position = values.find(path.get(depth), group);
                if (position < 0) {
                    return SqlText.nullOf(wanted);
                }
                value = SqlText.member(value, position);
                stored = group.members().get(position).type();
            } else if (!stored.equals(VOID)) {
                throw values.mismatch(stored, path.get(depth - 1).type());
            }
        }
        String result = wanted.isNested()
                ? new JsonSql(values, "column '" + path.get(0).name() + "' of table '" + tableName + "'")
                        .json(value, stored, wanted)
                : values.scalar(value, stored, wanted);
        readsTextAsBytes |= values.readsTextAsBytes();
        return result;
    }

    /** The column's position in the files, or -1 if they are older than the column. */
    private int locate(Field column, StoredValues values) {
        int position = values.find(column, layout.columns());
        if (position >= 0) {
            if (layout.usesLzo(layout.columns().members().get(position).name())) {
                throw Kind.UNSUPPORTED_FILE.because("the data file " + sampleFile + " compresses column '"
                        + column.name() + "' with LZO, which Lakeport does not support");
            }
            positions.add(position);
        }
        return position;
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
