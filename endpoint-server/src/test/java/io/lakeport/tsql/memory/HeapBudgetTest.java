package io.lakeport.tsql.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakeport.testing.Patience;
import io.lakeport.testing.Sql;
import io.lakeport.testing.TestServer;
import org.junit.jupiter.api.Test;

/** What is counted against a login's part of the heap, and that it is given back. */
class HeapBudgetTest {
    private static final String BIG = "DECLARE @big varchar(max) = REPLICATE(CAST('x' AS varchar(max)), 500000); ";

    @Test
    void theLastQuarterIsKeptForLoginsThatHoldLittle() {
        HeapBudget budget = new HeapBudget(64 << 20, 32 << 20);
        MemoryContext ann = budget.open("ann");
        ann.add(32 << 20);
        assertThatThrownBy(() -> budget.open("ann").add(1 << 20)).hasMessageContaining("32 MiB (limits.heapPerLogin)");
        budget.open("bob").add(16 << 20);
        assertThatThrownBy(() -> budget.open("cy").add(3 << 20)).hasMessageContaining("64 MiB (limits.heap)");
        budget.open("cy").add(2 << 20);

        MemoryContext forgotten = ann.child();
        ann.close();
        forgotten.add(1 << 20);
        assertThat(budget.used()).isEqualTo(18 << 20);
    }

    @Test
    void aLoginGetsBackWhatItFreesAndLargeCursorsTakeNextToNothing() throws Exception {
        try (TestServer server = TestServer.limited("heapPerLogin: 8MB")) {
            try (Sql sql = Sql.asAdministrator(server)) {
                for (int i = 0; i < 6; i++) {
                    sql.run(BIG + "DECLARE c" + i + " CURSOR FOR SELECT @big");
                }
                sql.fails(701, BIG + "SET @big += @big");
                for (int i = 0; i < 6; i++) {
                    sql.run("DEALLOCATE c" + i);
                }
                sql.run(BIG + "SET @big += @big");

                String eachTime =
                        "EXEC sp_executesql N'DECLARE c CURSOR LOCAL FOR SELECT LEN(@s); OPEN c', N'@s varchar(max)', @big;"
                                + " BEGIN TRAN; SAVE TRAN @big; COMMIT;"
                                + " EXEC sp_prepare @h OUTPUT, NULL, @comment; EXEC sp_unprepare @h";
                sql.run(BIG + "DECLARE @i int = 0, @h int, @comment nvarchar(max) = '--' + LEFT(@big, 200000);"
                        + " WHILE @i < 30 BEGIN SET @i += 1; " + eachTime + " END");

                assertThat(
                                sql.rows(
                                        "DECLARE many CURSOR SCROLL FOR SELECT value, REPLICATE('x', 100) FROM GENERATE_SERIES(1, 300000) ORDER BY 1 DESC;"
                                                + " OPEN many; DECLARE @n int, @s varchar(100); FETCH ABSOLUTE 250000 FROM many INTO @n, @s; SELECT @n, @@CURSOR_ROWS"))
                        .containsExactly("50001 | 300000");
            }
            Patience.until(() -> server.server().services().heap().used() == 0);
        }
    }
}
