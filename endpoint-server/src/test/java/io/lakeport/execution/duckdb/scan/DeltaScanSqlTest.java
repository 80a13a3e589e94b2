package io.lakeport.execution.duckdb.scan;

import static io.lakeport.execution.duckdb.scan.ScannedTable.field;
import static io.lakeport.execution.duckdb.scan.ScannedTable.struct;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakeport.catalog.DeltaColumns;
import io.lakeport.delta.ChangeFeed;
import io.lakeport.delta.Snapshot;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.types.Collation;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Expected values follow the Delta protocol and Parquet's specifications. */
class DeltaScanSqlTest {
    private ScannedTable table;

    @BeforeEach
    void open(@TempDir Path home) throws Exception {
        table = new ScannedTable(home);
    }

    @AfterEach
    void close() throws Exception {
        table.close();
    }

    @Test
    void oldFilesAreWidenedAndFilled() throws Exception {
        table.define(field("d", "decimal(10,4)"), field("n", "long"), field("it's $1", "string"), field("v", "void"));
        assertThat(table.rows()).isEmpty();
        table.add("old", "SELECT 1.25::DECIMAL(4,2) d, 1::INTEGER n");
        table.add("new", "SELECT 1.2345::DECIMAL(10,4) d, 5000000000 n, 'é'::VARCHAR \"it's $1\"");

        assertThat(table.rows()).containsExactlyInAnyOrder("1.2500|1|null|null", "1.2345|5000000000|é|null");
    }

    @Test
    void partitionValuesComeFromTheLogAndPathsAreNoPatterns() throws Exception {
        List<String> types = List.of("string", "date", "timestamp", "decimal(5,2)", "boolean", "binary", "double");
        table.define(
                Map.of(), types, types.stream().map(type -> field(type, type)).toArray());
        for (String name : List.of("a[1] *+%", "a1 x+%", "string=wrong")) {
            table.write(name, "SELECT 'wrong' string");
        }
        Map<String, String> values = Map.of(
                "string", "null",
                "date", "0001-01-01",
                "timestamp", "2024-01-01T01:00:00.000001+01:00",
                "decimal(5,2)", "1.5",
                "boolean", "true",
                "binary", "\u0001",
                "double", "-Infinity");
        table.log("add", "a%5B1%5D%20*+%25", Map.of("partitionValues", values));
        table.log("add", "string=wrong", Map.of("partitionValues", Map.of("string", "")));

        assertThat(table.rows())
                .containsExactlyInAnyOrder(
                        "null|0001-01-01|2024-01-01 00:00:00.000001|1.50|true|\\x01|-inf",
                        "null|null|null|null|null|null|null");
        assertThat(table.query("SELECT count(c0) FROM (%s)")).containsExactly("1");
    }

    @Test
    void vectorPositionsCountFromTheStartOfTheFile() throws Exception {
        table.define(field("i", "long"));
        table.write("a", "FROM range(10000) r(i)", "ROW_GROUP_SIZE 2048");
        table.log("add", "a", table.deleted("dv", 1, 9997, 9999));
        table.add("b", "SELECT 20000 i");

        assertThat(table.query("FROM (%s) WHERE c0 > 9995")).containsExactlyInAnyOrder("9996", "9998", "20000");
    }

    @Test
    void aDeletedRowCannotFailAQuery() throws Exception {
        table.define(field("s", "string"));
        table.write("a", "SELECT CASE WHEN i % 1000 = 0 THEN 'bad' ELSE '1' END s FROM range(300000) r(i)");
        table.log(
                "add",
                "a",
                table.deleted("dv", IntStream.range(0, 300).map(i -> i * 1000).toArray()));

        for (int attempt = 0; attempt < 10; attempt++) {
            assertThat(table.query("SELECT count(*) FROM (%s) WHERE c0::INTEGER = 2"))
                    .containsExactly("0");
        }
    }

    @Test
    void readsTheProtocolsInlineVector() throws Exception {
        table.define(field("i", "long"));
        table.write("a", "FROM range(30) r(i)");
        Map<String, ?> vector = Map.of(
                "storageType",
                "i",
                "pathOrInlineDv",
                "wi5b=000010000siXQKl0rr91000f55c8Xg0@@D72lkbi5=-{L",
                "sizeInBytes",
                40,
                "cardinality",
                6);
        table.log("add", "a", Map.of("deletionVector", vector));

        assertThat(table.query("FROM range(30) EXCEPT (%s)"))
                .containsExactlyInAnyOrder("3", "4", "7", "11", "18", "29");
    }

    @Test
    void aDamagedVectorFailsTheScanUntilItIsMended() throws Exception {
        table.define(field("i", "long"));
        table.write("a", "FROM range(2) r(i)");
        table.log("add", "a", table.deleted("dv.bin", 0));
        byte[] bytes = Files.readAllBytes(table.folder.resolve("dv.bin"));
        bytes[bytes.length - 6] ^= 1;
        Files.write(table.folder.resolve("dv.bin"), bytes);

        assertThatThrownBy(table::rows)
                .isInstanceOf(SqlException.class)
                .hasMessageContainingAll("lh.dbo.t", "dv.bin", "checksum");
        table.deleted("dv.bin", 0);
        assertThat(table.rows()).containsExactly("1");
    }

    @Test
    void missingAndDamagedDataFilesAreDiagnosed() throws Exception {
        table.define(field("i", "long"));
        table.add("good", "SELECT 1 i");
        table.log("add", "bad", Map.of());
        Snapshot snapshot = table.commit().latest();

        assertThatThrownBy(() -> table.query("SELECT count(*) FROM (%s)")).hasMessageContaining("bad");
        assertThat(DeltaScanSql.diagnose(snapshot, snapshot.files())
                        .orElseThrow()
                        .number())
                .isEqualTo(24596);
        Files.writeString(table.folder.resolve("bad"), "not Parquet");
        assertThat(DeltaScanSql.diagnose(snapshot, snapshot.files()).orElseThrow())
                .hasMessageContainingAll("lh.dbo.t", "/bad", "damaged");
    }

    @Test
    void aShallowCloneReadsAllowedFilesAndNoOthers() throws Exception {
        table.define(field("i", "long"));
        table.write("a", "SELECT 1 i");
        Path home = table.folder.resolve("../../..").normalize();
        Path source = Files.move(table.folder.resolve("a"), home.resolve("allowed/a b"));
        table.log("add", source.toUri().toString(), Map.of());
        assertThat(table.rows()).containsExactly("1");

        Files.createSymbolicLink(table.folder.resolve("link"), Files.copy(source, home.resolve("secret")));
        table.log("add", "link", Map.of());
        assertThatThrownBy(table::rows).hasMessageContaining("lies outside the served lakehouses");
        Snapshot snapshot = table.commit().latest();
        assertThat(DeltaScanSql.diagnose(snapshot, snapshot.files()).orElseThrow())
                .hasMessageContaining("allowedLocations");
    }

    @Test
    void nanIsNotHiddenByParquetStatistics() throws Exception {
        table.define(field("x", "double"));
        table.add("f", "FROM (VALUES (1::DOUBLE), ('NaN'::DOUBLE)) v(x)");

        assertThat(table.query("FROM (%s) WHERE c0 > 5")).containsExactly("nan");
    }

    @Test
    void mapsByIdAtAnyDepth() throws Exception {
        table.define(
                Map.of("delta.columnMapping.mode", "id"),
                List.of(),
                mapped("a", "integer", 1),
                mapped("s", struct(mapped("x", "string", 3), mapped("added", "long", 9)), 2));
        table.add(
                "f",
                "SELECT {col9: 'deep'} col1, 7 col2",
                "FIELD_IDS {col1: {__duckdb_field_id: 2, col9: 3}, col2: 1}");
        assertThat(table.rows()).containsExactly("7|{\"x\":\"deep\",\"added\":null}");

        table.add("without", "SELECT 1 col1");
        assertThatThrownBy(table::rows).hasMessageContaining("no field ids");
    }

    @Test
    void mapsByNameWhenColumnsSwap() throws Exception {
        table.define(
                Map.of("delta.columnMapping.mode", "name"),
                List.of(),
                mapped("col2", "long", 1),
                mapped("col1", "long", 2));
        table.add("f", "SELECT 2 col2, 1 col1");

        assertThat(table.rows()).containsExactly("1|2");
    }

    @Test
    void nestedColumnsAreJson() throws Exception {
        Object fields =
                struct(field("t", "timestamp"), field("d", "decimal(2,2)"), field("f", "float"), field("b", "binary"));
        table.define(
                field("s", fields),
                field("l", Map.of("type", "array", "elementType", "string")),
                field("m", Map.of("type", "map", "keyType", "integer", "valueType", "double")));
        table.add("f", """
                SELECT {t: TIMESTAMPTZ '2024-01-02 03:04:05.123456Z', d: -0.5::DECIMAL(2,2), f: 0.1::FLOAT, b: 'hi'::BLOB} s,
                    ['a"', NULL] l, MAP {1: 'NaN'::DOUBLE, 2: NULL} m
                UNION ALL SELECT NULL, [], MAP {}""");

        assertThat(table.rows())
                .containsExactlyInAnyOrder(
                        "{\"t\":\"2024-01-02T03:04:05.123456Z\",\"d\":-0.50,\"f\":0.1,\"b\":\"aGk=\"}"
                                + "|[\"a\\\"\",null]|{\"1\":\"NaN\",\"2\":null}",
                        "null|[]|{}");
    }

    @Test
    void filesOfDifferentWidthsKeepTheirNestedValues() throws Exception {
        table.define(field("l", Map.of("type", "array", "elementType", "integer")));
        table.add("narrow", "SELECT [1::TINYINT] l");
        table.add("wide", "SELECT [1000::SMALLINT] l");

        assertThat(table.rows()).containsExactlyInAnyOrder("[1]", "[1000]");
    }

    @Test
    void shreddedVariantsArePutTogether() throws Exception {
        table.define(field("v", "variant"));
        // The metadata holds the one name "a", and the value is the object {"a":7}.
        table.add("f", """
                SELECT {metadata: unhex('0101000161'), value: unhex('02010000020C07'), typed_value: {
                    b: {value: NULL::BLOB, typed_value: [{value: NULL::BLOB, typed_value: 1.50}, {value: unhex('04'), typed_value: NULL}]},
                    absent: {value: NULL::BLOB, typed_value: NULL::VARCHAR}}} v""");
        table.add("marked", "SELECT {x: [1, 2]}::VARIANT v");

        assertThat(table.rows()).containsExactlyInAnyOrder("{\"a\":7,\"b\":[1.5,true]}", "{\"x\":[1,2]}");
    }

    @Test
    void theCalendarIsChosenFileByFile() throws Exception {
        table.define(field("d", "date"), field("t", "timestamp"));
        // The Julian 1 January 1000 is the Gregorian 6 January.
        String query = "SELECT DATE '1000-01-06' d, TIMESTAMPTZ '1000-01-06 12:34:56Z' t";
        table.add(
                "julian",
                query,
                "KV_METADATA {'org.apache.spark.version': '3.5.0', 'org.apache.spark.legacyDateTime': ''}");
        table.add("gregorian", query, "KV_METADATA {'org.apache.spark.version': '3.5.0'}");

        assertThat(table.rows())
                .containsExactlyInAnyOrder("1000-01-01|1000-01-01 12:34:56", "1000-01-06|1000-01-06 12:34:56");
    }

    @Test
    void aValueBeyondTheStringLengthIsAnError() throws Exception {
        table.define(field("s", "string"), field("code", "string", Map.of("__CHAR_VARCHAR_TYPE_STRING", "varchar(5)")));
        table.add("f", "SELECT 'éé' s, 'abcde' code");
        table.stringLength = OptionalInt.of(4);

        assertThat(DeltaColumns.of(table.commit().latest(), Collation.BINARY, table.stringLength))
                .extracting(column -> column.type().toString())
                .containsExactly("varchar(4)", "varchar(20)");
        assertThat(table.rows()).containsExactly("éé|abcde");
        table.stringLength = OptionalInt.of(3);
        assertThatThrownBy(table::rows).hasMessageContainingAll("LP2628:", "lh.dbo.t", "stringLength");
    }

    @Test
    void theChangeFeedComesFromChangeFilesOrElseFromAddsAndRemoves() throws Exception {
        table.define(Map.of("delta.enableChangeDataFeed", "true"), List.of(), field("i", "long"));
        table.add("a", "FROM range(3) r(i)");
        table.commit();
        table.log("remove", "a", Map.of());
        table.log("add", "a", table.deleted("dv1", 0));
        table.commit();
        table.log("remove", "a", table.deleted("dv1", 0));
        table.log("add", "a", table.deleted("dv2", 1));
        table.commit();
        table.write("changes", "SELECT 9 i, 'update_postimage' _change_type");
        table.log("cdc", "changes", Map.of());
        table.add("b", "SELECT 9 i");
        table.commit();
        table.log("remove", "a", table.deleted("dv2", 1));
        ChangeFeed feed = table.commit().changes(1, 4);

        assertThat(table.run(
                        context -> table.scans.selectChanges(feed, List.of(2, 1, 0), OptionalInt.empty(), context)))
                .containsExactlyInAnyOrder(
                        "1|delete|0", "2|insert|0", "2|delete|1", "3|update_postimage|9", "4|delete|0", "4|delete|2");
    }

    private static Map<String, ?> mapped(String name, Object type, int id) {
        return field(name, type, Map.of("delta.columnMapping.id", id, "delta.columnMapping.physicalName", "col" + id));
    }
}
