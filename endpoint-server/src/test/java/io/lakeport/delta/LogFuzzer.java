package io.lakeport.delta;

import com.fasterxml.jackson.databind.node.TextNode;
import io.lakeport.delta.action.DataFile;
import io.lakeport.delta.skipping.FilePredicate;
import io.lakeport.storage.LakehouseException;
import io.lakeport.storage.LocalStorage;
import io.lakeport.storage.Location;
import io.lakeport.storage.Sandbox;
import io.lakeport.testing.TestServer;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;

/**
 * Jazzer's target for the Delta log. The first byte says what the rest is: a commit, or the schema, the statistics or a
 * partition value within one. The files that the log names are not opened.
 */
public final class LogFuzzer {
    private static final String SCHEMA = """
            {"type":"struct","fields":[{"name":"p","type":"timestamp"},{"name":"n","type":"long","metadata":\
            {"delta.typeChanges":[{"fromType":"integer","toType":"long"}]}},{"name":"d","type":"decimal(9,2)"},\
            {"name":"s","type":"string"},{"name":"t","type":"timestamp"},{"name":"f","type":"double"},\
            {"name":"m","type":{"type":"map","keyType":"date","valueType":{"type":"array","elementType":"byte"}}}]}""";
    private static final String STATISTICS = """
            {"numRecords":3,"minValues":{"n":1,"d":1.5e1,"s":"a","t":"2024-01-01T00:00:00.000Z","f":-1.0},\
            "maxValues":{"n":9,"d":25.25,"s":"z"},"nullCount":{"n":0,"m":{"x":1}},"tightBounds":true}""";
    private static final String PARTITION = "2024-02-29 12:00:00.5";
    private static final List<Object> CONSTANTS =
            List.of(1L, BigDecimal.TEN, 1.0, true, "m", LocalDate.EPOCH, LocalDateTime.of(2024, 1, 1, 0, 0));

    private static Path folder;

    private LogFuzzer() {}

    public static void fuzzerInitialize() throws IOException {
        folder = Files.createTempDirectory("lakeport-fuzz").toRealPath();
        Files.createDirectory(folder.resolve(DeltaLog.FOLDER));
        List<String> seeds = List.of(commit(SCHEMA, "{\"numRecords\":3}", PARTITION), SCHEMA, STATISTICS, PARTITION);
        for (int mode = 0; mode < seeds.size(); mode++) {
            Files.writeString(Path.of("seed-" + mode), (char) mode + seeds.get(mode));
        }
    }

    public static void fuzzerTearDown() {
        TestServer.delete(folder);
    }

    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        if (input.length == 0) {
            return;
        }
        // This encoding keeps every byte, so that the file can be invalid UTF-8.
        String text = new String(input, 1, input.length - 1, StandardCharsets.ISO_8859_1);
        String commit = switch (input[0] & 3) {
            case 0 -> text;
            case 1 -> commit(text, STATISTICS, PARTITION);
            case 2 -> commit(SCHEMA, text, PARTITION);
            default -> commit(SCHEMA, STATISTICS, text);
        };
        Files.writeString(folder.resolve("_delta_log/00000000000000000000.json"), commit, StandardCharsets.ISO_8859_1);
        Location root = Location.of(folder);
        try {
            DeltaLog log = new DeltaLog(new Sandbox(new LocalStorage(), List.of(root)), root, "t");
            use(log.latest());
            log.history(history -> history.commits(1));
        } catch (LakehouseException refusal) {
            // The one right way to fail.
        }
    }

    /** Statistics and partition values are decoded only when a query needs them. */
    private static void use(Snapshot snapshot) {
        for (int i = 0; i < snapshot.schema().size(); i++) {
            snapshot.magnitude(i);
            snapshot.files(new FilePredicate.IsNull(i));
            for (Object constant : CONSTANTS) {
                snapshot.files(new FilePredicate.Comparison(i, FilePredicate.Operator.LESS, constant));
            }
            for (DataFile file : snapshot.files()) {
                snapshot.partitionColumns().forEach(file::partitionValue);
            }
        }
    }

    private static String commit(String schema, String statistics, String partition) {
        return """
                {"commitInfo":{"timestamp":1}}
                {"protocol":{"minReaderVersion":3,"minWriterVersion":7,"readerFeatures":["deletionVectors"]}}
                {"metaData":{"id":"t","schemaString":%s,"partitionColumns":["p"],\
                "configuration":{"delta.columnMapping.mode":"none"}}}
                {"add":{"path":"a%%20b","size":1,"stats":%s,"partitionValues":{"p":%s}}}
                {"remove":{"path":"c","deletionVector":\
                {"storageType":"i","pathOrInlineDv":"","sizeInBytes":0,"cardinality":1}}}
                """.formatted(new TextNode(schema), new TextNode(statistics), new TextNode(partition));
    }
}
