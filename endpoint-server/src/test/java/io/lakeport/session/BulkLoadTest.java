package io.lakeport.session;

import static io.lakeport.testing.Sql.refusal;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.sqlserver.jdbc.SQLServerBulkCopy;
import com.microsoft.sqlserver.jdbc.SQLServerBulkCopyOptions;
import io.lakeport.testing.Sql;
import io.lakeport.testing.TestServer;
import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Bulk loads through Microsoft's JDBC driver. The rules are those of Microsoft's "Keep nulls or default values". */
class BulkLoadTest {
    private Sql sql;

    @BeforeEach
    void connect() throws SQLException {
        sql = Sql.asAdministrator(TestServer.shared());
    }

    @AfterEach
    void close() throws SQLException {
        sql.close();
    }

    @Test
    void everyTypeArrivesAsItLeft() throws SQLException {
        String values = """
                CAST(1 AS bit) a, CAST(255 AS tinyint) b, CAST(-2 AS smallint) c, 3 d, CAST(-4 AS bigint) e,
                CAST(1.5 AS real) f, 2.5e300 g, CAST(-1234567890123456789012345678.9 AS decimal(38, 10)) h,
                CAST(1.2345 AS money) i, CAST('0001-01-01' AS date) j, CAST('23:59:59.1234567' AS time) k,
                CAST('2024-02-29 01:02:03.997' AS datetime) l, CAST('2024-02-29 01:02' AS smalldatetime) m,
                CAST('9999-12-31 23:59:59.9999999' AS datetime2) n, CAST('2024-02-29 01:02:03 +05:45' AS datetimeoffset) o,
                CAST('6F9619FF-8B86-D011-B42D-00C04FC964FF' AS uniqueidentifier) p, CAST('blå😀' AS varchar(20)) q,
                CAST(N'日本' AS nchar(4)) r, REPLICATE(CAST(N'é' AS nvarchar(max)), 9000) s, 0x00FF t,
                CAST(0x01 AS varbinary(max)) u""";
        String query = "SELECT v.* FROM (VALUES (1), (2)) n(n) LEFT JOIN (SELECT " + values + ") v ON n.n = 1";
        sql.run("SELECT * INTO #copy FROM (" + query + ") q WHERE 1 = 0");

        load("#copy", query, false);

        assertThat(sql.rows("SELECT * FROM #copy")).containsExactlyInAnyOrderElementsOf(sql.rows(query));
    }

    @Test
    void aNullTakesTheDefaultUnlessNullsAreKept() throws SQLException {
        sql.run("CREATE TABLE #t (id int, note varchar(5) NULL DEFAULT 'none')");

        load("#t", "SELECT 1, CAST(NULL AS varchar(5)) UNION ALL SELECT 2, 'two'", false);
        load("#t", "SELECT 3, CAST(NULL AS varchar(5))", true);

        assertThat(sql.rows("SELECT * FROM #t ORDER BY id")).containsExactly("1 | none", "2 | two", "3 | NULL");
    }

    @Test
    void aLoadArrivesWhollyOrNotAtAll() throws SQLException {
        sql.run("CREATE TABLE #t (id int PRIMARY KEY)");

        refusal(2627, () -> load("#t", "SELECT value % 120000 FROM GENERATE_SERIES(0, 120000)", false));
        assertThat(sql.rows("SELECT COUNT(*) FROM #t")).containsExactly("0");

        load("#t", "SELECT value FROM GENERATE_SERIES(0, 120000)", false);
        assertThat(sql.rows("SELECT COUNT(*), MAX(id) FROM #t")).containsExactly("120001 | 120000");
    }

    @Test
    void aLakehousesTableIsRefused() throws SQLException {
        refusal(24559, () -> load("stockline.stores", "SELECT * FROM stockline.stores", false));

        assertThat(sql.rows("SELECT COUNT(*) FROM stockline.stores")).containsExactly("23");
    }

    private void load(String table, String query, boolean keepNulls) throws SQLException {
        try (Connection source = TestServer.shared().connect();
                SQLServerBulkCopy copy = new SQLServerBulkCopy(sql.connection())) {
            SQLServerBulkCopyOptions options = new SQLServerBulkCopyOptions();
            options.setKeepNulls(keepNulls);
            copy.setBulkCopyOptions(options);
            copy.setDestinationTableName(table);
            copy.writeToServer(source.createStatement().executeQuery(query));
        }
    }
}
