package io.lakeport.execution.duckdb.scan;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.lakeport.delta.Snapshot;
import io.lakeport.storage.Demand;
import io.lakeport.sync.LakehouseTable;
import io.lakeport.sync.Lakehouses;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.zip.CRC32;
import org.duckdb.DuckDBConnection;
import org.roaringbitmap.RoaringBitmap;

/** A Delta table whose Parquet files DuckDB writes, and a DuckDB that runs its scans. */
final class ScannedTable implements AutoCloseable {
    private static final ObjectMapper JSON = new ObjectMapper();

    final Path folder;
    final DeltaScanSql scans;
    OptionalInt stringLength = OptionalInt.empty();
    private final DuckDBConnection duck;
    private final Lakehouses lakehouses;
    private final List<Object> pending = new ArrayList<>();
    private int version;

    ScannedTable(Path home) throws IOException, SQLException {
        folder = Files.createDirectories(home.resolve("lh/Tables/t/_delta_log")).getParent();
        Path allowed = Files.createDirectory(home.resolve("allowed"));
        lakehouses = Lakehouses.open(Map.of("lh", home.resolve("lh").toString()), null, List.of(allowed.toString()));
        duck = (DuckDBConnection) DriverManager.getConnection("jdbc:duckdb:");
        execute("SET TimeZone = 'UTC'");
        execute("SET allowed_directories = "
                + lakehouses.readableRoots().stream()
                        .map(root -> SqlText.literal(root.toString()))
                        .toList());
        execute("SET enable_external_access = false");
        ScanFunctions functions = new ScanFunctions();
        functions.register(duck);
        scans = new DeltaScanSql(functions, allowed);
    }

    static Map<String, ?> field(String name, Object type) {
        return field(name, type, Map.of());
    }

    static Map<String, ?> field(String name, Object type, Map<String, ?> metadata) {
        return Map.of("name", name, "type", type, "nullable", true, "metadata", metadata);
    }

    static Map<String, ?> struct(Object... fields) {
        return Map.of("type", "struct", "fields", fields);
    }

    void define(Map<String, String> properties, List<String> partitions, Object... fields) throws IOException {
        pending.add(Map.of("protocol", Map.of("minReaderVersion", 3, "readerFeatures", List.of("columnMapping"))));
        String schema = JSON.writeValueAsString(struct(fields));
        pending.add(Map.of(
                "metaData",
                Map.of("schemaString", schema, "partitionColumns", partitions, "configuration", properties)));
    }

    void define(Object... fields) throws IOException {
        define(Map.of(), List.of(), fields);
    }

    /** Writes a file and adds it to the next commit. */
    void add(String name, String query, String... parquetOptions) throws SQLException {
        write(name, query, parquetOptions);
        log("add", name, Map.of());
    }

    void write(String name, String query, String... parquetOptions) throws SQLException {
        String options = parquetOptions.length == 0 ? "" : ", " + String.join(", ", parquetOptions);
        execute("COPY (" + query + ") TO "
                + SqlText.literal(folder.resolve(name).toString()) + " (FORMAT parquet" + options + ")");
    }

    void log(String action, String path, Map<String, ?> more) {
        Map<String, Object> file = new HashMap<>(more);
        file.put("path", path);
        pending.add(Map.of(action, file));
    }

    /** Writes a deletion vector's file, and returns the part of an action that names it. */
    Map<String, ?> deleted(String name, int... rows) throws IOException {
        RoaringBitmap bitmap = RoaringBitmap.bitmapOf(rows);
        ByteBuffer data =
                ByteBuffer.allocate(16 + bitmap.serializedSizeInBytes()).order(ByteOrder.LITTLE_ENDIAN);
        bitmap.serialize(data.putInt(1681511377).putLong(1).putInt(0));
        CRC32 checksum = new CRC32();
        checksum.update(data.array());
        ByteBuffer file = ByteBuffer.allocate(9 + data.capacity()).put((byte) 1).putInt(data.capacity());
        Path path = Files.write(
                folder.resolve(name),
                file.put(data.array()).putInt((int) checksum.getValue()).array());
        return Map.of(
                "deletionVector",
                Map.of(
                        "storageType",
                        "p",
                        "pathOrInlineDv",
                        path.toUri().toString(),
                        "offset",
                        1,
                        "sizeInBytes",
                        data.capacity(),
                        "cardinality",
                        rows.length));
    }

    /** Commits what is pending. */
    LakehouseTable commit() throws IOException {
        if (!pending.isEmpty()) {
            List<String> lines = new ArrayList<>();
            for (Object action : pending) {
                lines.add(JSON.writeValueAsString(action));
            }
            Path written = Files.write(folder.resolve("pending"), lines);
            Files.move(written, folder.resolve(String.format(Locale.ROOT, "_delta_log/%020d.json", version++)));
            pending.clear();
        }
        return lakehouses.all().get(0).find("dbo", "t").orElseThrow();
    }

    List<String> rows() throws IOException, SQLException {
        return query("SELECT * FROM (%s)");
    }

    /** Commits, and runs the query with a scan of all columns in place of its {@code %s}. */
    List<String> query(String around) throws IOException, SQLException {
        Snapshot snapshot = commit().latest();
        List<Integer> columns =
                IntStream.range(0, snapshot.schema().size()).boxed().toList();
        return run(context -> around.replace(
                "%s",
                scans.select(
                        snapshot,
                        snapshot.files(),
                        List.of(),
                        columns.stream().map(snapshot.schema()::get).toList(),
                        stringLength,
                        context)));
    }

    /** Each row as DuckDB prints its values, with bars between them. */
    List<String> run(Function<ScanContext, String> query) throws SQLException {
        List<String> parameters = new ArrayList<>();
        List<Runnable> releases = new ArrayList<>();
        String sql = query.apply(new ScanContext() {
            @Override
            public String bind(String value) {
                parameters.add(value);
                return "$" + parameters.size();
            }

            @Override
            public Demand demand() {
                return Demand.steady();
            }

            @Override
            public void onClose(Runnable release) {
                releases.add(release);
            }
        });
        try (PreparedStatement statement = duck.prepareStatement("SELECT COLUMNS(*)::VARCHAR FROM (" + sql + ")")) {
            for (int i = 0; i < parameters.size(); i++) {
                statement.setString(i + 1, parameters.get(i));
            }
            List<String> rows = new ArrayList<>();
            try (ResultSet result = statement.executeQuery()) {
                while (result.next()) {
                    StringJoiner row = new StringJoiner("|");
                    for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                        row.add(result.getString(column));
                    }
                    rows.add(row.toString());
                }
            }
            return rows;
        } finally {
            releases.forEach(Runnable::run);
        }
    }

    private void execute(String sql) throws SQLException {
        try (Statement statement = duck.createStatement()) {
            statement.execute(sql);
        }
    }

    @Override
    public void close() throws SQLException {
        lakehouses.close();
        duck.close();
    }
}
