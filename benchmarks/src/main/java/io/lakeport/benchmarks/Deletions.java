package io.lakeport.benchmarks;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.lakeport.app.demo.DeltaWriter;
import io.lakeport.app.demo.DuckParquetWriter;
import io.lakeport.benchmarks.data.DataFolder;
import io.lakeport.benchmarks.data.Retail;
import io.lakeport.benchmarks.data.VectorFile;
import io.lakeport.benchmarks.data.Workload;
import io.lakeport.benchmarks.race.Rows;
import io.lakeport.benchmarks.systems.BareDuckDb;
import io.lakeport.benchmarks.systems.Peer;
import io.lakeport.benchmarks.systems.RunningServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.roaringbitmap.RoaringBitmap;

/** Sales of which deletion vectors hide one in a hundred, beside a table that has only the rest. */
final class Deletions {
    static final String NO_COPIES = "cache: { disk: 0 }";

    private static final String IS_DELETED = "hash(sale_id) % 100 = 0";

    /** Keeps the columns optional, as in the files with vectors. Required ones would be quicker to read. */
    private static final String NO_ROW_OF_NULLS = " UNION ALL BY NAME SELECT NULL AS sale_id WHERE random() < 0";

    private static final ObjectMapper JSON = new ObjectMapper();

    private Deletions() {}

    static void besidePlainScan(DataFolder data) throws Exception {
        Workload retail = Retail.of(data, Retail.LARGE).first(4);
        Path lakehouse = data.get("deletions", folder -> write(retail, folder.resolve("Tables/stockline")));
        for (String settings : List.of(NO_COPIES, "")) {
            try (RunningServer server = new RunningServer(lakehouse, settings);
                    Connection sa = server.connect("sa")) {
                System.out.print(settings.isEmpty() ? "once warm: " : "at first: ");
                if (settings.isEmpty()) {
                    SmallFiles.awaitCopies(sa, retail);
                }
                retail.race(
                        1,
                        7,
                        (race, question) -> race.add("with vectors", () -> Rows.of(sa, question.uncached()))
                                .add(
                                        "plain",
                                        () -> Rows.of(
                                                sa, question.uncached().replace("stockline.sales", "stockline.kept"))));
            }
        }
    }

    private static void write(Workload retail, Path schema) throws IOException {
        Path source = retail.folder("sales");
        Path marked = schema.resolve("sales");
        Files.createDirectories(marked.resolve("_delta_log"));
        List<String> log = new ArrayList<>(List.of(VectorFile.PROTOCOL));
        try (DuckParquetWriter parquet = new DuckParquetWriter();
                BareDuckDb duck = BareDuckDb.on(retail);
                Stream<Path> commits = Files.list(source.resolve("_delta_log"))) {
            for (Path commit : commits.sorted().toList()) {
                for (String line : Files.readAllLines(commit)) {
                    JsonNode action = JSON.readTree(line);
                    if (action.get("add") instanceof ObjectNode add) {
                        Path file = Files.createLink(
                                marked.resolve(add.path("path").asText()),
                                source.resolve(add.path("path").asText()));
                        new DeltaWriter(parquet, schema.resolve("kept"))
                                .append("FROM " + DataFolder.literal(file) + " WHERE NOT " + IS_DELETED
                                        + NO_ROW_OF_NULLS);
                        add.set("deletionVector", vector(duck, file));
                    }
                    if (action.has("add") || action.has("metaData")) {
                        log.add(action.toString());
                    }
                }
            }
        } catch (SQLException e) {
            throw new IOException(e);
        }
        Files.write(marked.resolve("_delta_log/" + "0".repeat(20) + ".json"), log);
    }

    private static JsonNode vector(Peer duck, Path file) throws SQLException, IOException {
        RoaringBitmap rows = new RoaringBitmap();
        Rows.of(duck.connection(), "SELECT file_row_number FROM " + DataFolder.literal(file) + " WHERE " + IS_DELETED)
                .rows()
                .forEach(row -> rows.add(Integer.parseInt(row.get(0))));
        return VectorFile.write(file, rows);
    }
}
