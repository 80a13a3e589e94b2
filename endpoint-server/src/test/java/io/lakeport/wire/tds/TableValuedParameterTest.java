package io.lakeport.wire.tds;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.microsoft.sqlserver.jdbc.SQLServerDataTable;
import com.microsoft.sqlserver.jdbc.SQLServerPreparedStatement;
import io.lakeport.testing.TestServer;
import java.math.BigDecimal;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Microsoft's driver passes tables, and calls a function as it would a procedure. */
class TableValuedParameterTest {
    @AutoClose
    private static final TestServer SERVER = TestServer.start();

    private static final String TOTAL = "SELECT CONCAT(COUNT(*), ' ', SUM(price), ' ', MAX(name), ' ', MAX(day)) FROM ";

    @BeforeAll
    static void define() throws SQLException {
        try (Connection connection = SERVER.connect();
                Statement statement = connection.createStatement()) {
            statement.execute(
                    "CREATE TYPE dbo.lines AS TABLE (id int PRIMARY KEY, price money, name nvarchar(5), day date)");
            statement.execute("CREATE PROCEDURE dbo.total @lines dbo.lines READONLY AS " + TOTAL + "@lines");
            statement.execute(
                    "CREATE FUNCTION dbo.twice(@s varchar(5)) RETURNS varchar(10) AS BEGIN RETURN @s + @s END");
        }
    }

    @Test
    void aStatementTakesRowsEachTimeItRuns() throws SQLException {
        try (Connection connection = SERVER.connect();
                var query = (SQLServerPreparedStatement) connection.prepareStatement(TOTAL + "?")) {
            for (int rows : List.of(1, 3000, 2)) {
                query.setStructured(1, "dbo.lines", lines(rows, "Größe"));
                assertThat(first(query)).isEqualTo(rows + " " + 2 * rows + ".00 Größe 2024-02-29");
            }
            query.setStructured(1, "dbo.lines", lines(0, ""));
            assertThat(first(query)).isEqualTo("0   ");
            query.setStructured(1, "dbo.lines", (SQLServerDataTable) null);
            assertThat(first(query)).isEqualTo("0   ");
        }
    }

    @Test
    void theDriverFindsAProceduresType() throws SQLException {
        try (Connection connection = SERVER.connect();
                CallableStatement call = connection.prepareCall("{call dbo.total(?)}")) {
            call.setObject(1, lines(2, "a"));
            assertThat(first(call)).isEqualTo("2 4.00 a 2024-02-29");
        }
    }

    @Test
    void rowsMustFitTheType() throws SQLException {
        SQLServerDataTable twice = lines(1, "a");
        twice.addRow(0, null, null, null);
        SQLServerDataTable narrow = new SQLServerDataTable();
        narrow.addColumnMetadata("id", Types.INTEGER);
        narrow.addRow(1);
        try (Connection connection = SERVER.connect();
                var query = (SQLServerPreparedStatement) connection.prepareStatement("EXEC dbo.total ?")) {
            for (var bad :
                    Map.of(2627, twice, 500, narrow, 2628, lines(1, "too long")).entrySet()) {
                query.setStructured(1, "dbo.lines", bad.getValue());
                assertThatThrownBy(query::executeQuery).hasFieldOrPropertyWithValue("errorCode", bad.getKey());
            }
        }
    }

    @Test
    void aFunctionCanBeCalled() throws SQLException {
        try (Connection connection = SERVER.connect();
                CallableStatement call = connection.prepareCall("{? = call dbo.twice(?)}")) {
            call.registerOutParameter(1, Types.VARCHAR);
            call.setString(2, "ab");
            call.execute();
            assertThat(call.getString(1)).isEqualTo("abab");
        }
    }

    private static SQLServerDataTable lines(int count, String name) throws SQLException {
        SQLServerDataTable table = new SQLServerDataTable();
        table.addColumnMetadata("id", Types.INTEGER);
        table.addColumnMetadata("price", Types.DECIMAL);
        table.addColumnMetadata("name", Types.NVARCHAR);
        table.addColumnMetadata("day", Types.DATE);
        for (int id = 0; id < count; id++) {
            table.addRow(id, new BigDecimal("2.00"), name, "2024-02-29");
        }
        return table;
    }

    private static String first(PreparedStatement query) throws SQLException {
        try (ResultSet rows = query.executeQuery()) {
            rows.next();
            return rows.getString(1);
        }
    }
}
