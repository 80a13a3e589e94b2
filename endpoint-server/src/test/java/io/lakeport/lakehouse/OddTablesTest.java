package io.lakeport.lakehouse;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.lakeport.testing.ResultText;
import io.lakeport.testing.Sql;
import io.lakeport.testing.TestServer;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Files, logs and values that are rare or slightly wrong. The rows follow Parquet's Logical Types, and Spark. */
class OddTablesTest {
    private static final ObjectMapper JSON = new ObjectMapper();

    @AutoClose
    private static final TestServer SERVER = TestServer.start();

    private static int tables;

    private final String name = "odd" + ++tables;
    private final Path folder = SERVER.lakehouse().resolve("Tables").resolve(name);
    private final List<Object> files = new ArrayList<>();
    private Map<String, ?> protocol = Map.of("minReaderVersion", 1);
    private Map<String, String> properties = Map.of();
    private List<String> partitions = List.of();

    @AutoClose
    private final Sql sql = Sql.asAdministrator(SERVER);

    OddTablesTest() throws SQLException {}

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            k = 12345678901234567890124  | 12345678901234567890124  | 9223372036854775807  | 9223372036854775807  | 0
            k < -9999999999999999999999  | -12345678901234567890124 | -9223372036854775808 | -9223372036854775808 | 0
            k > 9999999999999999999999   | 12345678901234567890124  | 1                    | 9.223372036854776e18 | 0
            k = 5                        | 5                        | 9                    | 1                    | 0
            k = 5                        | 5                        | 5                    | 5                    | 1
            k = -5                       | -5                       | 3.4e38               | 3.4e38               | 0
            k IS NULL                    | NULL                     | 1                    | 9                    | 0
            """)
    void falseStatisticsHideNoRow(String condition, String value, String min, String max, int nulls) throws Exception {
        add(Map.of("stats", statistics(1, "k", min, max, nulls)), "optional binary k (DECIMAL(38,0));", row -> {
            if (!value.equals("NULL")) {
                row.add("k", Binary.fromConstantByteArray(new BigInteger(value).toByteArray()));
            }
        });
        commit(field("k", "decimal(38,0)"));
        assertThat(rows("SELECT k FROM @ WHERE " + condition)).containsExactly(value);
    }

    @ParameterizedTest
    @CsvSource({"n, 1, 5, 5, 0", "n, 7, 5, 5, 0", "n, 1, 0, 5, 0", "n, 1, 5, 6, 0", "n, 1, 5, 5, 1", "other, 1, 5, 5, 0"
    })
    void theLogAnswersAsAScanDoes(String stored, int records, String min, String max, int nulls) throws Exception {
        add(
                Map.of("stats", statistics(records, "n", min, max, nulls)),
                "optional int64 " + stored + ";",
                row -> row.add(stored, 5L));
        commit(field("n", "long"));
        String value = stored.equals("n") ? "5" : "NULL";
        assertThat(rows("SELECT COUNT(*) FROM @")).containsExactly("1");
        assertThat(rows("SELECT COUNT(n) FROM @")).containsExactly(stored.equals("n") ? "1" : "0");
        assertThat(rows("SELECT MIN(n) FROM @")).containsExactly(value);
        assertThat(rows("SELECT MAX(n) FROM @")).containsExactly(value);
    }

    @Test
    void olderListsKeepTheirStructs() throws Exception {
        add(Map.of(), """
                optional group a (LIST) { repeated int32 element; }
                optional group b (LIST) { repeated group array { optional int32 x; } }
                optional group c (LIST) { repeated group c_tuple { required int32 x; } }
                optional group d (LIST) { repeated group pair { required int32 x; required int32 y; } }
                repeated group e { required int32 x; }
                optional group f (LIST) { repeated group array (LIST) { repeated int32 array; } }
                optional group g (LIST) { repeated group bag { optional int32 array_element; } }
                """, row -> {
            row.addGroup("a").append("element", 1).append("element", 2);
            Group b = row.addGroup("b");
            b.addGroup(0).add("x", 3);
            b.addGroup(0);
            row.addGroup("c").addGroup(0).add("x", 4);
            row.addGroup("d").addGroup(0).append("x", 5).append("y", 6);
            row.addGroup("e").add("x", 7);
            row.addGroup("f").addGroup(0).add("array", 8);
            row.addGroup("g").addGroup(0).add(0, 9);
        });
        Object structs = array(Map.of("type", "struct", "fields", List.of(field("x", "integer"))));
        commit(
                field("a", array("integer")),
                field("b", structs),
                field("c", structs),
                field("d", structs),
                field("e", structs),
                field("f", array(array("integer"))),
                field("g", array("integer")));
        assertThat(rows("SELECT * FROM @"))
                .containsExactly(
                        "[1,2] | [{\"x\":3},{\"x\":null}] | [{\"x\":4}] | [{\"x\":5}] | [{\"x\":7}] | [[8]] | [9]");
    }

    @Test
    void formsThatDuckDbRefusesAreReadThroughACopy() throws Exception {
        String schema = """
                required int32 id;
                optional binary document (BSON);
                optional fixed_len_byte_array(12) span (INTERVAL);
                optional group keys (MAP) { repeated group key_value { required int32 key; } }
                optional group old (MAP_KEY_VALUE) { repeated group map { required int32 key; optional int32 value; } }
                """;
        add(Map.of(), schema, row -> {
            row.append("id", 1).append("document", bytes("0500000000")).append("span", bytes("01".repeat(12)));
            row.addGroup("keys").addGroup(0).add("key", 2);
            row.addGroup("old").addGroup(0).append("key", 3).append("value", 4);
        });
        Object map = Map.of("type", "map", "keyType", "integer", "valueType", "integer");
        commit(
                field("id", "long"),
                field("document", "binary"),
                field("span", "binary"),
                field("keys", map),
                field("old", map));
        assertThat(rows("SELECT * FROM @"))
                .containsExactly("1 | 0x0500000000 | 0x" + "01".repeat(12) + " | {\"2\":null} | {\"3\":4}");
        assertThat(rows("SELECT old FROM @")).containsExactly("{\"3\":4}");
        assertThat(rows("SELECT COUNT(*) FROM @")).containsExactly("1");
    }

    @Test
    void aGeometryIsItsWellKnownBinary() throws Exception {
        String point = "0101000000000000000000F03F0000000000000040";
        add(Map.of(), "optional binary place (GEOMETRY);", row -> row.add("place", bytes(point)));
        commit(field("place", "binary"));
        assertThat(rows("SELECT place FROM @")).containsExactly("0x" + point);
    }

    @Test
    void anUnknownTypeFailsOnlyTheQueriesThatUseIt() throws Exception {
        protocol = Map.of("minReaderVersion", 3, "readerFeatures", List.of("geospatial"));
        add(
                Map.of("stats", statistics(1, "gap", "2", "2", 0)),
                "required int32 id; optional int64 gap;",
                row -> row.append("id", 1).append("gap", 2L));
        commit(
                field("id", "integer"),
                field("gap", "interval day to second"),
                field("places", array("geometry(OGC:CRS84)")));
        assertThat(rows("SELECT id FROM @")).containsExactly("1");
        assertThat(sql.fails(40517, "SELECT COUNT(gap) FROM " + name).getMessage())
                .contains("'gap'", "interval day to second");
        assertThat(sql.fails(40517, "SELECT places FROM " + name).getMessage()).contains("geometry");
    }

    @ParameterizedTest
    @CsvSource({"timestampWithoutTimezone, timestamp_ntz", "timestampNanos, timestamp_nanos"})
    void nanosecondsAreCutInAnyNumberOfFiles(String feature, String type) throws Exception {
        protocol = Map.of("minReaderVersion", 3, "readerFeatures", List.of(feature));
        String bound = "\"2023-12-31T23:59:59.999Z\"";
        for (int i = 0; i < 300; i++) {
            add(
                    Map.of("stats", statistics(1, "t", bound, bound, 0)),
                    "optional int64 t (TIMESTAMP(NANOS,false));",
                    row -> row.add("t", 1_704_067_199_999_999_999L));
        }
        commit(field("t", type));
        assertThat(rows("SELECT t, COUNT(*) FROM @ GROUP BY t")).containsExactly("2023-12-31 23:59:59.999999 | 300");
    }

    @Test
    void oddValuesAreMended() throws Exception {
        partitions = List.of("part");
        add(
                Map.of("partitionValues", Map.of("part", "é"), "stats", "{\"numRecords\":1}"),
                "optional binary code (STRING); optional binary cut (STRING); optional int64 t (TIMESTAMP(MICROS,true));",
                row -> row.append("code", "aé").append("cut", bytes("61C3")).append("t", 253_402_300_800_000_000L));
        Map<String, ?> padded = Map.of("__CHAR_VARCHAR_TYPE_STRING", "char(4)");
        commit(
                field("code", "string", padded),
                field("part", "string", padded),
                field("cut", "string"),
                field("t", "timestamp"));
        assertThat(rows("SELECT code, part, cut FROM @")).containsExactly("'aé  ' | 'é   ' | a?");
        assertThat(rows("SELECT part, COUNT(*) FROM @ GROUP BY part")).containsExactly("'é   ' | 1");
        assertThat(
                        rows(
                                "SELECT TRY_CAST(t AS datetime2), TRY_CAST(t AS date), TRY_CONVERT(varchar(30), t, 120) FROM @"))
                .containsExactly("NULL | NULL | NULL");
    }

    @Test
    void partitionValuesAsDeltaRsLogsThem() throws Exception {
        partitions = List.of("n", "b");
        add(
                Map.of("partitionValues", Map.of("n", "__HIVE_DEFAULT_PARTITION__", "b", "\\u0001\\u00FF")),
                "required int32 id;",
                row -> row.add("id", 1));
        commit(field("id", "integer"), field("n", "integer"), field("b", "binary"));
        assertThat(rows("SELECT * FROM @ WHERE n IS NULL")).containsExactly("1 | NULL | 0x01FF");
    }

    @Test
    void aMappedColumnWithALongName() throws Exception {
        protocol =
                Map.of("minReaderVersion", 3, "readerFeatures", List.of(), "writerFeatures", List.of("columnMapping"));
        properties = Map.of("delta.columnMapping.mode", "name");
        add(Map.of(), "required int32 col1;", row -> row.add("col1", 7));
        commit(field("q".repeat(300), "integer", Map.of("delta.columnMapping.physicalName", "col1")));
        assertThat(ResultText.results(sql.connection(), "SELECT * FROM " + name))
                .containsExactly(List.of("q".repeat(255) + " int", "7"));
    }

    @Test
    void aRefusalNamesItsFileOnlyToThoseWhoMaySeeEverything() throws Exception {
        add(
                Map.of(),
                "required double n; required int32 pay;",
                row -> row.append("n", 1.5).append("pay", 1));
        commit(field("n", "integer"), field("pay", "integer"));
        String query = "SELECT n FROM " + name;
        assertThat(sql.fails(40517, query).getMessage()).contains("0.parquet", "double", "integer");
        sql.addLogin("limited");
        sql.run("GRANT SELECT (n) ON " + name + " TO limited");
        try (Sql limited = Sql.as("limited", SERVER)) {
            assertThat(limited.fails(40517, query).getMessage()).contains(name).doesNotContain("0.parquet");
        }
    }

    private List<String> rows(String query) throws SQLException {
        return sql.rows(query.replace("@", name));
    }

    /** Writes a file of one row. */
    private void add(Map<String, ?> facts, String columns, Consumer<Group> values) throws IOException {
        MessageType schema = MessageTypeParser.parseMessageType("message m { " + columns + " }");
        String path = files.size() + ".parquet";
        try (ParquetWriter<Group> writer = ExampleParquetWriter.builder(
                        new LocalOutputFile(Files.createDirectories(folder).resolve(path)))
                .withConf(new PlainParquetConfiguration())
                .withType(schema)
                .build()) {
            Group row = new SimpleGroup(schema);
            values.accept(row);
            writer.write(row);
        }
        Map<String, Object> action = new HashMap<>(facts);
        action.put("path", path);
        files.add(Map.of("add", action));
    }

    private void commit(Object... fields) throws IOException {
        String schema = JSON.writeValueAsString(Map.of("type", "struct", "fields", fields));
        List<Object> actions = new ArrayList<>(files);
        actions.add(Map.of("protocol", protocol));
        actions.add(Map.of(
                "metaData",
                Map.of("schemaString", schema, "partitionColumns", partitions, "configuration", properties)));
        List<String> lines = new ArrayList<>();
        for (Object action : actions) {
            lines.add(JSON.writeValueAsString(action));
        }
        Path log = Files.createDirectory(folder.resolve("_delta_log"));
        Files.move(Files.write(folder.resolve("pending"), lines), log.resolve("0".repeat(20) + ".json"));
    }

    private static String statistics(int records, String column, String min, String max, int nulls) {
        return "{'numRecords':%s,'minValues':{'%s':%s},'maxValues':{'%2$s':%s},'nullCount':{'%2$s':%s}}"
                .replace('\'', '"')
                .formatted(records, column, min, max, nulls);
    }

    private static Object field(String name, Object type) {
        return field(name, type, Map.of());
    }

    private static Object field(String name, Object type, Map<String, ?> metadata) {
        return Map.of("name", name, "type", type, "metadata", metadata);
    }

    private static Object array(Object element) {
        return Map.of("type", "array", "elementType", element);
    }

    private static Binary bytes(String hex) {
        return Binary.fromConstantByteArray(HexFormat.of().parseHex(hex));
    }
}
