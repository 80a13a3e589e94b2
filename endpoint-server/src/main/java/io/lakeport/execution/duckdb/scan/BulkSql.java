package io.lakeport.execution.duckdb.scan;

import io.lakeport.delta.parquet.FileLayout;
import io.lakeport.delta.type.DeltaType.Primitive;
import io.lakeport.plan.bulk.BulkOptions;
import io.lakeport.plan.bulk.BulkScan;
import io.lakeport.plan.bulk.FileFailures;
import io.lakeport.plan.bulk.TextRows;
import io.lakeport.storage.Fanout;
import io.lakeport.storage.Storage.LocalFiles;
import io.lakeport.sync.RawFile;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.error.server.FileError;
import io.lakeport.tsql.error.server.LakehouseError;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Writes the DuckDB query for some columns of raw files. Files that can be read alike share a SELECT. */
public final class BulkSql {
    /** A guess, which only decides how a statement waits for its turn. */
    private static final int BYTES_PER_ROW = 20;

    private final BulkScan scan;
    private final List<Integer> facts;
    private final List<BulkScan.Source> columns;
    private final Path workFolder;
    private final ScanContext context;
    /** By the path that DuckDB is given. */
    private final Map<String, RawFile> opened = new LinkedHashMap<>();

    /** @param positions of the wanted columns */
    private record TextLayout(int width, List<Integer> positions, String terminator, String quote, long skipped) {}

    public BulkSql(BulkScan scan, List<Integer> wanted, Path workFolder, ScanContext context) {
        this.scan = scan;
        this.workFolder = workFolder;
        this.context = context;
        int factCount = scan.factCount();
        facts = wanted.stream().filter(column -> column < factCount).toList();
        columns = wanted.stream()
                .skip(facts.size())
                .map(column -> scan.columns().get(column - factCount))
                .toList();
    }

    public String select() {
        List<String> selects = FileFailures.naming(
                scan.pattern().toString(),
                () -> scan.options().format() == BulkOptions.Format.PARQUET ? parquet() : text());
        // Columns were found by an earlier look at each file.
        eachFile(number -> scan.files().get(number).requireUnchanged());
        return selects.isEmpty()
                ? projection(
                                List.of(),
                                columns.stream()
                                        .map(column ->
                                                SqlText.nullOf(column.field().type()))) + " WHERE false"
                : String.join(" UNION ALL ", selects);
    }

    public long estimatedRows() {
        return scan.chosen().stream()
                        .mapToLong(number -> scan.files().get(number).size())
                        .sum()
                / BYTES_PER_ROW;
    }

    /** Whether a message of DuckDB's names one of the files. */
    public boolean isNamedIn(String message) {
        return opened.keySet().stream().anyMatch(message::contains);
    }

    /** DuckDB's messages count lines their own way, and quote rows. So the files that it failed on are read again. */
    public static SqlException diagnose(List<BulkSql> scans, String message) {
        List<BulkSql> named =
                scans.stream().filter(sql -> sql.isNamedIn(message)).toList();
        List<BulkSql> suspects = named.isEmpty() ? scans : named;
        try {
            suspects.forEach(sql ->
                    sql.suspects(message).forEach(file -> FileFailures.run(file.path(), () -> sql.check(file))));
        } catch (SqlException cause) {
            return cause;
        }
        BulkSql first = suspects.get(0);
        List<RawFile> files = first.suspects(message);
        String name =
                files.size() == 1 ? files.get(0).path() : first.scan.pattern().toString();
        return first.scan.options().format() == BulkOptions.Format.PARQUET
                ? LakehouseError.CORRUPT_DATA.with("File '" + name + "' cannot be read: it is damaged.")
                : FileError.MALFORMED.with(
                        name,
                        "its lines are uneven, for example in how they end. Add PARSER_VERSION = '1.0', which is slower and allows that");
    }

    private List<RawFile> suspects(String message) {
        boolean isNamed = isNamedIn(message);
        return opened.keySet().stream()
                .filter(path -> !isNamed || message.contains(path))
                .map(opened::get)
                .toList();
    }

    private void check(RawFile file) {
        file.requireUnchanged();
        if (scan.options().format() != BulkOptions.Format.PARQUET) {
            try (TextRows rows = TextRows.open(file, scan.options())) {
                rows.check(context.demand());
            }
        }
    }

    private void eachFile(Consumer<Integer> work) {
        int width = scan.files().get(0).location().isLocal() ? 1 : Fanout.WIDTH;
        FileFailures.run(
                scan.pattern().toString(),
                () -> Fanout.each(
                        scan.chosen(),
                        width,
                        context.demand(),
                        number -> FileFailures.run(scan.files().get(number).path(), () -> work.accept(number))));
    }

    private List<String> parquet() {
        eachFile(number -> scan.files().get(number).layout());
        Map<FileLayout, List<Integer>> groups = scan.chosen().stream()
                .collect(Collectors.groupingBy(
                        number -> scan.files().get(number).layout(), LinkedHashMap::new, Collectors.toList()));
        return groups.values().stream()
                .map(numbers ->
                        parquet(numbers, scan.files().get(numbers.get(0)).layout()))
                .toList();
    }

    private String parquet(List<Integer> numbers, FileLayout layout) {
        List<RawFile> files = numbers.stream().map(scan.files()::get).toList();
        ColumnsByLayout reader = new ColumnsByLayout(
                layout, scan.pattern().toString(), files.get(0).path());
        String list = projection(numbers, columns.stream().map(column -> reader.field(column.path())));
        if (reader.needsCopies()) {
            throw LakehouseError.UNSUPPORTED_FEATURE.with(
                    "File '" + files.get(0).path()
                            + "' cannot be read: it has a rare Parquet form that Lakeport reads only in tables.");
        }
        LocalFiles local = RawFile.fetch(files, reader.storedNames(), context.demand());
        context.onClose(local.release());
        IntStream.range(0, files.size()).forEach(i -> opened.put(local.paths().get(i), files.get(i)));
        // Parquet's minima and maxima leave NaN out.
        boolean hasFloats = columns.stream()
                .map(column -> column.field().type())
                .anyMatch(type -> type == Primitive.FLOAT || type == Primitive.DOUBLE);
        return list + " FROM "
                + reader.from(
                        SqlText.pathList(local.paths().stream(), context),
                        ", hive_partitioning = false, can_have_nan = " + hasFloats);
    }

    private List<String> text() {
        LocalText.Source source = new LocalText.Source(scan.options(), workFolder, context);
        Map<TextLayout, Map<Integer, String>> groups = new LinkedHashMap<>();
        for (int number : scan.chosen()) {
            context.demand().throwIfCancelled();
            RawFile file = scan.files().get(number);
            try (TextRows rows = TextRows.open(file, scan.options())) {
                if (!rows.names().isEmpty()) {
                    List<Integer> positions = positions(file, rows.names());
                    LocalText local = source.of(file, rows);
                    opened.put(local.path(), file);
                    groups.computeIfAbsent(
                                    new TextLayout(
                                            rows.names().size(),
                                            positions,
                                            local.terminator(),
                                            local.quote(),
                                            local.skipped()),
                                    absent -> new LinkedHashMap<>())
                            .put(number, local.path());
                }
            }
        }
        return groups.entrySet().stream()
                .map(group -> text(group.getKey(), group.getValue()))
                .toList();
    }

    private List<Integer> positions(RawFile file, List<String> names) {
        if (scan.isInferred() && names.size() != scan.columns().size()) {
            throw FileError.MALFORMED.with(
                    file.path(),
                    "it has " + names.size() + " columns, but the first file has "
                            + scan.columns().size() + ". List the columns that all files have in WITH");
        }
        return columns.stream().map(column -> column.positionIn(file, names)).toList();
    }

    private String text(TextLayout layout, Map<Integer, String> paths) {
        List<Integer> numbers = List.copyOf(paths.keySet());
        String files = SqlText.pathList(paths.values().stream(), context)
                + ", hive_partitioning = false, compression = 'uncompressed'";
        if (scan.options().format() == BulkOptions.Format.JSONL) {
            return projection(numbers, columns.stream().map(line -> "json::VARCHAR")) + " FROM read_ndjson_objects("
                    + files
                    + ") WHERE CASE WHEN starts_with(json, '{') THEN true ELSE error('Malformed JSON in file ' || filename) END";
        }
        String quote = SqlText.literal(layout.quote());
        return projection(numbers, layout.positions().stream().map(position -> "s" + position)) + " FROM read_csv("
                + files
                + ", auto_detect = false, header = false, allow_quoted_nulls = false, skip = " + layout.skipped()
                + ", delim = " + SqlText.literal(layout.terminator()) + ", quote = " + quote + ", escape = " + quote
                + IntStream.range(0, layout.width())
                        .mapToObj(i -> "s" + i + ": 'VARCHAR'")
                        .collect(Collectors.joining(", ", ", columns = {", "})"));
    }

    private String projection(List<Integer> numbers, Stream<String> values) {
        return SqlText.projection(Stream.concat(facts.stream().map(fact -> fact(fact, numbers)), values)
                .toList());
    }

    private String fact(int column, List<Integer> numbers) {
        String list = SqlText.boundList(
                numbers.stream()
                        .map(number -> scan.facts(number).get(column).toString())
                        .toList(),
                context);
        return "list_extract(" + list + (column == 0 ? "::INTEGER[]" : "") + ", "
                + (numbers.size() > 1 ? "file_index::BIGINT + 1" : "1") + ")";
    }
}
