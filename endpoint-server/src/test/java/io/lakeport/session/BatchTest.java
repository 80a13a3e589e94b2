package io.lakeport.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.lakeport.testing.ResultText;
import io.lakeport.testing.TestServer;
import java.math.BigDecimal;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.sql.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What scripts cannot show of batches: remote calls, cancelling, and settings. */
class BatchTest {
    @Test
    void procedureAnswersARemoteCall() throws SQLException {
        try (TestServer server = TestServer.start();
                Connection connection = server.connect()) {
            ResultText.results(connection, """
                    CREATE PROCEDURE halve @amount decimal(9,2), @half decimal(9,2) OUTPUT, @label varchar(9) = 'half' AS
                    SELECT @label; SET @half = @amount / 2; RETURN 3""");
            try (CallableStatement call = connection.prepareCall("{? = call halve(?, ?)}")) {
                call.registerOutParameter(1, Types.INTEGER);
                call.setBigDecimal(2, new BigDecimal("5.00"));
                call.registerOutParameter(3, Types.DECIMAL, 2);
                ResultSet label = call.executeQuery();
                assertThat(label.next()).isTrue();
                assertThat(label.getString(1)).isEqualTo("half");
                assertThat(call.getInt(1)).isEqualTo(3);
                assertThat(call.getBigDecimal(3)).isEqualByComparingTo("2.5");
            }
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "DECLARE @n bigint = 0; WHILE 1 = 1 SET @n += 1",
                "WHILE 1 = 1 BEGIN TRY WAITFOR DELAY '01:00' END TRY BEGIN CATCH END CATCH",
                "again: GOTO again",
                """
                BEGIN TRAN
                EXEC ('CREATE FUNCTION spin() RETURNS int AS BEGIN DECLARE @n int; WHILE 1 = 1 SET @n = 1; RETURN 1 END')
                SELECT dbo.spin()"""
            })
    void endlessBatchCanBeCancelled(String sql) throws SQLException {
        try (Connection connection = TestServer.shared().connect();
                Statement statement = connection.createStatement()) {
            statement.setQueryTimeout(1);
            assertThatExceptionOfType(SQLTimeoutException.class).isThrownBy(() -> statement.execute(sql));
            assertThat(ResultText.rows(connection, "SELECT 1")).containsExactly("1");
        }
    }

    @Test
    void scratchTablesCanBeSwitchedOff() throws SQLException {
        try (TestServer server = TestServer.start((settings, folder) -> settings.scratchTables(false));
                Connection connection = server.connect()) {
            for (String sql :
                    new String[] {"CREATE TABLE #t (n int)", "DECLARE @t TABLE (n int)", "SELECT 1 AS n INTO #t"}) {
                assertThatExceptionOfType(SQLException.class)
                        .isThrownBy(() -> ResultText.results(connection, sql))
                        .withMessageContaining("scratchTables")
                        .satisfies(error -> assertThat(error.getErrorCode()).isEqualTo(24559));
            }
        }
    }
}
