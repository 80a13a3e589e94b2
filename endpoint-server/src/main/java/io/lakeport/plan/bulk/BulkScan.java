package io.lakeport.plan.bulk;

import io.lakeport.delta.type.DeltaType;
import io.lakeport.delta.type.Field;
import io.lakeport.sync.FilePattern;
import io.lakeport.sync.RawFile;
import io.lakeport.tsql.error.server.FileError;
import io.lakeport.tsql.types.Names;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What one {@code OPENROWSET} reads. A row starts with what is known of its file: its number, path and name, and the text
 * of each wildcard. The columns follow: those of a CSV file as text, and a line of JSON as one column.
 *
 * @param chosen the numbers of the files that the conditions above the scan do not rule out
 * @param isInferred whether the columns are meant to be all that the files have
 */
public record BulkScan(
        FilePattern pattern,
        BulkOptions options,
        List<RawFile> files,
        List<Integer> chosen,
        List<Source> columns,
        boolean isInferred) {
    /**
     * Where a column's values lie.
     *
     * @param path a column, and in Parquet the fields inside it
     * @param ordinal the column's place in a CSV file, from 1; 0 if its name finds it
     */
    public record Source(List<Field> path, int ordinal) {
        public static Source text(String name, int ordinal) {
            return new Source(List.of(Field.of(name, DeltaType.Primitive.STRING)), ordinal);
        }

        public Field field() {
            return path.get(path.size() - 1);
        }

        /** Its place among the columns of a CSV file, from 0. */
        public int positionIn(RawFile file, List<String> names) {
            if (ordinal > names.size()) {
                throw FileError.MALFORMED.with(
                        file.path(),
                        "it has " + names.size() + " columns, and so no column " + ordinal
                                + ". Check FIELDTERMINATOR, and FIRSTROW if it starts with a title");
            } else if (ordinal > 0) {
                return ordinal - 1;
            }
            String name = field().name();
            List<Integer> found =
                    Names.match(name, IntStream.range(0, names.size()).boxed().toList(), names::get);
            if (found.size() != 1) {
                throw FileError.MALFORMED.with(
                        file.path(),
                        "its header has " + (found.isEmpty() ? "no" : "more than one") + " column '" + name
                                + "'. Use WITH to pick columns by their numbers, or FIRSTROW if the header is not the first row");
            }
            return found.get(0);
        }
    }

    /** The names under which a query finds what is known of a file, but for its number. */
    public static List<String> factNames(FilePattern pattern) {
        return Stream.concat(
                        Stream.of("filepath()", "filename()"),
                        IntStream.rangeClosed(1, pattern.wildcardCount()).mapToObj(i -> "filepath(" + i + ")"))
                .toList();
    }

    /** How many columns tell of the file. */
    public int factCount() {
        return 1 + factNames(pattern).size();
    }

    public List<Object> facts(int number) {
        RawFile file = files.get(number);
        return Stream.<Object>concat(Stream.of((long) number, file.path(), file.name()), file.wildcards().stream())
                .toList();
    }

    public BulkScan choosing(List<Integer> numbers) {
        return new BulkScan(pattern, options, files, numbers, columns, isInferred);
    }
}
