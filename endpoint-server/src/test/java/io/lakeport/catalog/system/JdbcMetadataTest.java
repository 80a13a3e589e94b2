package io.lakeport.catalog.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.lakeport.app.demo.RetailLakehouse;
import io.lakeport.testing.ResultText;
import io.lakeport.testing.TestServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Browses through Microsoft's driver. The expected values are those that {@link DatabaseMetaData} specifies. */
class JdbcMetadataTest {
    private static final String DATABASE = TestServer.DATABASE;

    private static TestServer server;
    private static Connection owner;
    private static Connection reader;

    @BeforeAll
    static void start() throws Exception {
        server = TestServer.start();
        server.table("shop.order_lines")
                .append(
                        "SELECT 1 AS id, 2.50::DECIMAL(9,2) AS price, 'x' AS note, DATE '2024-01-02' AS placed FROM range(3)");
        server.table("shop.orderXlines").append("SELECT 1 AS id");
        Path commit = server.lakehouse().resolve("Tables/shop/orderXlines/_delta_log/00000000000000000000.json");
        Files.writeString(
                commit,
                Files.readString(commit)
                        .replace("\"metaData\":{", "\"metaData\":{\"description\":\"Größe\",")
                        .replace("\\\"metadata\\\":{}", "\\\"metadata\\\":{\\\"comment\\\":\\\"The key\\\"}"));
        owner = server.connect();
        try (Statement statement = owner.createStatement()) {
            statement.execute("EXEC sp_refresh_metadata");
            statement.execute("CREATE VIEW shop.cheap AS SELECT id FROM shop.order_lines");
            statement.execute("CREATE PROCEDURE shop.report @day date, @total bigint OUTPUT AS SELECT @total = 1");
            statement.execute(
                    "CREATE LOGIN ann WITH PASSWORD = 'Ann-pass-1'; CREATE USER ann; GRANT SELECT ON shop.cheap TO ann");
        }
        reader = server.connect("ann", "Ann-pass-1", DATABASE);
    }

    @AfterAll
    static void stop() throws SQLException {
        reader.close();
        owner.close();
        server.close();
    }

    @Test
    void listsDatabasesSchemasAndTables() throws SQLException {
        DatabaseMetaData metadata = owner.getMetaData();
        assertEquals(List.of(DATABASE, "master"), cells(metadata.getCatalogs(), "TABLE_CAT"));
        assertEquals(
                List.of("shop lh_raw"), cells(metadata.getSchemas(DATABASE, "sho%"), "TABLE_SCHEM", "TABLE_CATALOG"));
        assertTrue(cells(metadata.getSchemas(), "TABLE_SCHEM").containsAll(List.of("dbo", "shop")));
        assertEquals(
                List.of("orderXlines TABLE", "order_lines TABLE", "cheap VIEW"),
                cells(
                        metadata.getTables(DATABASE, "shop", "%", new String[] {"TABLE", "VIEW"}),
                        "TABLE_NAME",
                        "TABLE_TYPE"));
        assertEquals(
                List.of("cheap"), cells(metadata.getTables(null, "shop", null, new String[] {"VIEW"}), "TABLE_NAME"));
        assertEquals(
                List.of("order_lines"), cells(metadata.getTables(null, null, "order\\_lines", null), "TABLE_NAME"));
    }

    @Test
    void describesColumns() throws SQLException {
        assertEquals(
                List.of(
                        "1 id " + Types.INTEGER + " int 10 0 NO",
                        "2 price " + Types.DECIMAL + " decimal 9 2 NO",
                        "3 note " + Types.VARCHAR + " varchar 2147483647 null NO",
                        "4 placed " + Types.DATE + " date 10 0 NO"),
                cells(
                        owner.getMetaData().getColumns(DATABASE, "shop", "order\\_lines", "%"),
                        "ORDINAL_POSITION",
                        "COLUMN_NAME",
                        "DATA_TYPE",
                        "TYPE_NAME",
                        "COLUMN_SIZE",
                        "DECIMAL_DIGITS",
                        "IS_AUTOINCREMENT"));
    }

    @Test
    void listsTypes() throws SQLException {
        List<String> types = cells(owner.getMetaData().getTypeInfo(), "TYPE_NAME", "DATA_TYPE", "PRECISION");
        assertTrue(
                types.containsAll(List.of(
                        "bigint " + Types.BIGINT + " 19",
                        "float " + Types.DOUBLE + " 53",
                        "time " + Types.TIME + " 16",
                        "datetime2 " + Types.TIMESTAMP + " 27",
                        "nvarchar " + Types.NVARCHAR + " 4000")),
                types::toString);
    }

    @Test
    void findsNoKeysAndNoIndexes() throws SQLException {
        DatabaseMetaData metadata = owner.getMetaData();
        assertEquals(List.of(), cells(metadata.getPrimaryKeys(DATABASE, "shop", "order_lines"), "PK_NAME"));
        assertEquals(List.of(), cells(metadata.getImportedKeys(DATABASE, "shop", "order_lines"), "FK_NAME"));
        assertEquals(
                List.of(), cells(metadata.getBestRowIdentifier(DATABASE, "shop", "order_lines", 0, true), "SCOPE"));
        assertEquals(
                List.of(DatabaseMetaData.tableIndexStatistic + " null 3"),
                cells(
                        metadata.getIndexInfo(DATABASE, "shop", "order_lines", false, true),
                        "TYPE",
                        "INDEX_NAME",
                        "CARDINALITY"));
    }

    @Test
    void describesProcedures() throws SQLException {
        DatabaseMetaData metadata = owner.getMetaData();
        assertEquals(List.of("report;1"), cells(metadata.getProcedures(DATABASE, "shop", "%"), "PROCEDURE_NAME"));
        assertEquals(
                List.of(
                        "@RETURN_VALUE " + DatabaseMetaData.procedureColumnReturn + " int",
                        "@day " + DatabaseMetaData.procedureColumnIn + " date",
                        "@total " + DatabaseMetaData.procedureColumnInOut + " bigint"),
                cells(
                        metadata.getProcedureColumns(DATABASE, "shop", "report;1", "%"),
                        "COLUMN_NAME",
                        "COLUMN_TYPE",
                        "TYPE_NAME"));
    }

    @Test
    void showsCommentsOnlyWithTheirTable() throws SQLException {
        String sql = "SELECT minor_id, name, value FROM sys.extended_properties "
                + "WHERE OBJECT_SCHEMA_NAME(major_id) = 'shop' ORDER BY minor_id";
        assertEquals(
                List.of("0 | MS_Description | Größe", "1 | MS_Description | The key"), ResultText.rows(owner, sql));
        assertEquals(List.of(), ResultText.rows(reader, "SELECT value FROM sys.extended_properties"));
    }

    @Test
    void givesCommentsThroughTheFunctionToo() throws SQLException {
        String list = "SELECT objname, value FROM fn_listextendedproperty(NULL, 'SCHEMA', 'shop', 'TABLE', %s, NULL)";
        assertThat(lines(owner, list.formatted("NULL, NULL"))).containsExactly("orderXlines | Größe");
        assertThat(lines(owner, list.formatted("'orderXlines', 'COLUMN'"))).containsExactly("id | The key");
        assertThat(lines(reader, list.formatted("'orderXlines', 'COLUMN'"))).isEmpty();
    }

    @Test
    void everyCatalogViewCanBeReadWholeAndHidesWhatIsNotGranted() throws SQLException {
        List<String> views = lines(owner, "SELECT SCHEMA_NAME(schema_id) + '.' + name FROM sys.system_views");
        assertThat(views).contains("sys.tables", "INFORMATION_SCHEMA.PARAMETERS");
        String tableId = lines(owner, "SELECT OBJECT_ID('shop.orderXlines')").get(0);
        for (String view : views) {
            assertThat(String.join("\n", lines(reader, "SELECT * FROM " + view)))
                    .as(view)
                    .doesNotContain("orderXlines", tableId, "Größe");
        }
    }

    @Test
    void idsOutlastARestartAndKeysWaitForATableThatIsAway() throws Exception {
        String objects = "SELECT object_id, schema_id, name FROM sys.all_objects ORDER BY 1";
        String keys = "EXEC sp_refresh_metadata; SELECT name FROM sys.objects WHERE parent_object_id <> 0 ORDER BY 1";
        try (TestServer own = TestServer.start()) {
            List<String> before;
            try (Connection first = own.connect()) {
                before = lines(first, RetailLakehouse.KEYS + "; " + objects);
            }
            own.restart();
            try (Connection second = own.connect()) {
                assertThat(lines(second, objects)).isEqualTo(before);
                Path stores = own.lakehouse().resolve("Tables/stockline/stores");
                Path away = Files.move(stores, own.lakehouse().resolve("away"));
                assertThat(lines(second, keys)).containsExactly("fk_sales_product", "pk_products", "pk_sales");
                Files.move(away, stores);
                assertThat(lines(second, keys)).hasSize(5).contains("fk_sales_store", "pk_stores");
            }
        }
    }

    /** The rows of a batch's last result. */
    private static List<String> lines(Connection connection, String sql) throws SQLException {
        List<List<String>> results = ResultText.results(connection, sql);
        return results.get(results.size() - 1).stream().skip(1).toList();
    }

    @Test
    void showsAUserOnlyWhatWasGranted() throws SQLException {
        DatabaseMetaData metadata = reader.getMetaData();
        assertEquals(List.of("cheap"), cells(metadata.getTables(null, null, "%", null), "TABLE_NAME"));
        assertEquals(
                List.of("cheap id"), cells(metadata.getColumns(null, null, "%", "%"), "TABLE_NAME", "COLUMN_NAME"));
        assertEquals(List.of(), cells(metadata.getColumns(null, "shop", "order_lines", "%"), "COLUMN_NAME"));
        assertEquals(List.of(), cells(metadata.getIndexInfo(DATABASE, "shop", "order_lines", false, true), "TYPE"));
        assertEquals(List.of(), cells(metadata.getProcedures(null, null, "%"), "PROCEDURE_NAME"));
        assertEquals(List.of(), cells(metadata.getProcedureColumns(null, null, "%", "%"), "COLUMN_NAME"));
    }

    private static List<String> cells(ResultSet result, String... columns) throws SQLException {
        try (result) {
            List<String> rows = new ArrayList<>();
            while (result.next()) {
                List<String> row = new ArrayList<>();
                for (String column : columns) {
                    row.add(String.valueOf(result.getObject(column)));
                }
                rows.add(String.join(" ", row));
            }
            return rows;
        }
    }
}
