package io.lakeport.clients;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.lakeport.testing.Sql;
import io.lakeport.testing.TestServer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import schemacrawler.schema.Catalog;
import schemacrawler.schema.Table;
import schemacrawler.schemacrawler.LoadOptionsBuilder;
import schemacrawler.schemacrawler.SchemaCrawlerOptionsBuilder;
import schemacrawler.schemacrawler.SchemaInfoLevelBuilder;
import schemacrawler.tools.utility.SchemaCrawlerUtility;
import us.fatehi.utility.datasource.DatabaseConnectionSources;
import us.fatehi.utility.datasource.MultiUseUserCredentials;

/** Tools that explore a database by themselves, on the demo's lakehouse with one relationship and one view. */
class ToolsTest {
    private static final ObjectMapper JSON = new ObjectMapper();
    /** Held, or its level would be forgotten. */
    private static final Logger CRAWLER_LOG = Logger.getLogger("us.fatehi");

    private static TestServer server;
    private static Sql sa;

    @BeforeAll
    static void start() throws SQLException {
        server = TestServer.start();
        sa = Sql.asAdministrator(server);
        sa.run(
                "ALTER TABLE stockline.stores ADD CONSTRAINT pk_stores PRIMARY KEY NONCLUSTERED (store_id) NOT ENFORCED",
                "ALTER TABLE stockline.sales ADD CONSTRAINT sold_in FOREIGN KEY (store_id)"
                        + " REFERENCES stockline.stores (store_id) NOT ENFORCED",
                "CREATE VIEW stockline.regions AS SELECT DISTINCT region FROM stockline.stores");
    }

    @AfterAll
    static void stop() throws SQLException {
        sa.close();
        server.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"pyodbc", "pymssql"})
    void sqlAlchemyReflectsAndPandasReads(String driver) throws Exception {
        JsonNode found = run(Toolbox.PYTHON, Toolbox.script("reflect.py"), driver);

        assertThat(texts(found.get("tables"))).contains("sales", "stores", "products", "regions");
        assertThat(texts(found.get("columns"))).contains("sale_id BIGINT", "sale_date DATE", "amount DECIMAL(12, 2)");
        assertThat(texts(found.get("primary_key"))).containsExactly("store_id");
        assertThat(texts(found.get("foreign_keys"))).containsExactly("stockline.stores.store_id");
        assertThat(found.get("view").asText()).contains("SELECT DISTINCT region");
        assertThat(found.get("rows").asInt()).isEqualTo(TestServer.SALES);
        assertThat(List.of(found.get("amount").asText())).isEqualTo(sa.rows("SELECT SUM(amount) FROM stockline.sales"));
        assertThat(found.get("store").asText()).isEqualTo("York");
    }

    @Test
    void schemaCrawlerCrawls() throws Exception {
        CRAWLER_LOG.setLevel(Level.WARNING);
        Catalog catalog;
        try (var connections = DatabaseConnectionSources.newDatabaseConnectionSource(
                server.url() + ";databaseName=lh_raw", new MultiUseUserCredentials("sa", TestServer.PASSWORD))) {
            catalog = SchemaCrawlerUtility.getCatalog(
                    connections,
                    SchemaCrawlerOptionsBuilder.newSchemaCrawlerOptions()
                            .withLoadOptions(LoadOptionsBuilder.builder()
                                    .withSchemaInfoLevel(SchemaInfoLevelBuilder.maximum())
                                    .toOptions()));
        }

        assertThat(catalog.getTables())
                .extracting(Table::getFullName)
                .contains("lh_raw.stockline.sales", "lh_raw.stockline.regions");
        assertThat(table(catalog, "sales").getColumns())
                .extracting(column ->
                        column.getName() + " " + column.getColumnDataType().getName())
                .contains("sale_id bigint", "sale_date date", "amount decimal");
        assertThat(table(catalog, "stores").getPrimaryKey().getName()).isEqualTo("pk_stores");
        assertThat(table(catalog, "regions").getDefinition()).contains("SELECT DISTINCT region");
    }

    @Test
    @Tag("long")
    void supersetDrawsASavedChart() throws Exception {
        List<String> bars = texts(run(Toolbox.SUPERSET, Toolbox.script("superset_chart.py")));

        assertThat(bars).hasSizeGreaterThan(12).containsExactlyInAnyOrderElementsOf(sa.rows("""
                SELECT CONVERT(char(7), sale_date, 23), SUM(amount) FROM stockline.sales
                GROUP BY CONVERT(char(7), sale_date, 23)"""));
    }

    private static Table table(Catalog catalog, String name) {
        return catalog.getTables().stream()
                .filter(table -> table.getFullName().equals("lh_raw.stockline." + name))
                .findFirst()
                .orElseThrow();
    }

    private static JsonNode run(Toolbox toolbox, String... arguments) throws Exception {
        try (Conversation script = new Conversation(toolbox.command(server.port(), arguments))) {
            return JSON.readTree(script.hear());
        }
    }

    private static List<String> texts(JsonNode array) {
        List<String> texts = new ArrayList<>();
        array.forEach(item -> texts.add(item.asText()));
        return texts;
    }
}
