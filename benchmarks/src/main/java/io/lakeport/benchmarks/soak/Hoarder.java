package io.lakeport.benchmarks.soak;

import io.lakeport.benchmarks.systems.RunningServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Random;

/** A login that tries again and again to make the server hold more than it may. */
record Hoarder(RunningServer server, Random random) {
    static final String LOGIN = "hoarder";

    /** Low, so that what this login takes and frees does not hide a leak. */
    static final String LIMITS = "limits: { heapPerLogin: 32MB }";

    private static final int NO_MEMORY = 701;
    private static final String BIG = "DECLARE @big varchar(max) = REPLICATE(CAST('x' AS varchar(max)), 500000); ";

    /** Each is repeated until it fails, with the number of the attempt for its question marks. */
    private static final List<String> BATCHES = List.of(
            BIG + "WHILE 1 = 1 SET @big += @big",
            BIG + "DECLARE c? CURSOR FOR SELECT id FROM ledger0 WHERE id < LEN(@big); OPEN c?",
            BIG + "DECLARE @h int, @sql nvarchar(max) = '--' + @big; EXEC sp_prepare @h OUTPUT, NULL, @sql",
            BIG + "BEGIN TRAN; SAVE TRAN @big",
            "SELECT MAX(REPLICATE(CAST(note AS varchar(max)), 60000)) FROM ledger1",
            "CREATE TABLE #t (n int); INSERT #t EXEC ('SELECT value FROM GENERATE_SERIES(1, 50000000)')");

    private static final int ENOUGH = 100;

    void hoard() throws SQLException {
        String batch = BATCHES.get(random.nextInt(BATCHES.size()));
        try (Connection connection = server.connect(LOGIN);
                Statement statement = connection.createStatement()) {
            for (int attempt = 0; attempt < ENOUGH; attempt++) {
                boolean isRows = statement.execute(batch.replace("?", Integer.toString(attempt)));
                // An error comes only after the counts of the statements before it.
                while (isRows || statement.getUpdateCount() != -1) {
                    isRows = statement.getMoreResults();
                }
            }
            throw new IllegalStateException("The budget did not stop " + batch);
        } catch (SQLException e) {
            if (e.getErrorCode() != NO_MEMORY) {
                throw e;
            }
        }
    }
}
