package io.lakeport.app.demo;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The expected forms are those of the Delta protocol. */
class DeltaWriterTest {
    private static final ObjectMapper JSON = new ObjectMapper();

    @AutoClose
    private final DuckParquetWriter parquet = new DuckParquetWriter();

    @TempDir
    Path folder;

    @Test
    void writesStatisticsAndNestedTypes() throws IOException {
        new DeltaWriter(parquet, folder).append("""
                SELECT n, 'nan'::DOUBLE AS d, TIMESTAMPTZ '2024-01-02 03:04:05.678901+01' AS t, {'a b': [1.5], 'm': MAP {'k': 1}} AS s
                FROM (VALUES (2), (NULL), (-1)) AS v(n)""");

        assertThat(JSON.readTree(actions(0, "add").get(0).get("stats").asText()))
                .isEqualTo(JSON.readTree("""
                {"numRecords": 3, "nullCount": {"n": 1, "d": 0, "t": 0},
                 "minValues": {"n": -1, "t": "2024-01-02T02:04:05.678Z"},
                 "maxValues": {"n": 2, "t": "2024-01-02T02:04:05.678Z"}}"""));
        JsonNode nested = JSON.readTree(
                        actions(0, "metaData").get(0).get("schemaString").asText())
                .at("/fields/3/type/fields");
        assertThat(List.of("/0/name", "/0/type/elementType", "/1/type/valueType"))
                .map(path -> nested.at(path).asText())
                .containsExactly("a b", "decimal(2,1)", "integer");
    }

    @Test
    void anOverwriteRemovesTheFilesOfEveryPartition() throws IOException {
        DeltaWriter table = new DeltaWriter(parquet, folder).partitionedBy("p");
        table.append("SELECT * FROM (VALUES (1, 'it''s'), (2, NULL)) AS v(n, p)");

        assertThat(table.overwrite("SELECT 3 AS n, 'x' AS p")).isEqualTo(1);
        assertThat(actions(0, "add"))
                .map(add -> add.get("partitionValues").toString())
                .containsExactly("{\"p\":\"it's\"}", "{\"p\":null}");
        assertThat(actions(1, "remove"))
                .map(remove -> remove.get("path"))
                .isEqualTo(
                        actions(0, "add").stream().map(add -> add.get("path")).toList());
    }

    @Test
    void theDemoHasExactlyTheSalesThatWereAskedFor() {
        RetailLakehouse.write(folder, 1001, rows -> {});

        String sales = DuckParquetWriter.literal(folder + "/Tables/stockline/sales/*.parquet");
        assertThat(parquet.run("SELECT count(*), count(DISTINCT sale_id), count(DISTINCT store_id), min(sale_date),"
                        + " year(max(sale_date)) FROM " + sales))
                .containsExactly(List.of("1001", "1001", "23", "2022-01-01", "2024"));
    }

    private List<JsonNode> actions(int version, String kind) throws IOException {
        List<JsonNode> actions = new ArrayList<>();
        for (String line : Files.readAllLines(folder.resolve("_delta_log/" + "0".repeat(19) + version + ".json"))) {
            actions.addAll(JSON.readTree(line).findValues(kind));
        }
        return actions;
    }
}
