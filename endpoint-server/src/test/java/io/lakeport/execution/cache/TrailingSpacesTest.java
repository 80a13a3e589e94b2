package io.lakeport.execution.cache;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeport.testing.Patience;
import io.lakeport.testing.Sql;
import io.lakeport.testing.TestServer;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

/** Strings are compared without their trailing spaces, whatever the server has learned of earlier files. */
class TrailingSpacesTest {
    private static final String NO_CACHE = " OPTION (USE HINT ('DISABLE_RESULT_SET_CACHE'))";

    @Test
    void aPaddedValueInANewFileJoinsItsGroup() throws Exception {
        try (TestServer server = TestServer.start();
                Sql sa = Sql.asAdministrator(server)) {
            server.table("visits")
                    .append("SELECT ['a', 'b', NULL][i % 3 + 1] AS page, (i % 2)::INT AS odd FROM range(120000) r(i)");
            server.table("pages").append("SELECT * FROM (VALUES ('a ', 'first'), ('b', 'second')) t(page, title)");
            check(sa, 40_000);
            awaitFindings(server, 3);
            check(sa, 40_000);
            server.table("visits").append("SELECT 'a  ' AS page, 0 AS odd");
            check(sa, 40_001);
            awaitFindings(server, 4);
            check(sa, 40_001);
        }
    }

    private static void check(Sql sa, int ofA) throws SQLException {
        assertThat(sa.rows("SELECT RTRIM(page), COUNT(*), SUM(odd) FROM visits GROUP BY page" + NO_CACHE))
                .containsExactlyInAnyOrder("a | " + ofA + " | 20000", "b | 40000 | 20000", "NULL | 40000 | 20000");
        assertThat(sa.rows("SELECT RTRIM(page), GROUPING(page), COUNT(DISTINCT odd) FROM visits GROUP BY ROLLUP (page)"
                        + NO_CACHE))
                .containsExactlyInAnyOrder("a | 0 | 2", "b | 0 | 2", "NULL | 0 | 2", "NULL | 1 | 2");
        assertThat(sa.rows("SELECT title, COUNT(*) FROM visits v JOIN pages p ON p.page = v.page GROUP BY title"
                        + NO_CACHE))
                .containsExactlyInAnyOrder("first | " + ofA, "second | 40000");
        assertThat(sa.rows("SELECT (SELECT COUNT(*) FROM visits v WHERE v.page = p.page) FROM pages p" + NO_CACHE))
                .containsExactlyInAnyOrder("" + ofA, "40000");
        assertThat(sa.rows("SELECT COUNT(DISTINCT page) FROM (SELECT page FROM visits UNION ALL SELECT 'b ') t"
                        + NO_CACHE))
                .containsExactly("2");
        assertThat(sa.rows(
                        "SELECT COUNT(*) FROM visits WHERE odd = 0 AND page IS NOT NULL GROUP BY page + IIF(odd = 0, ' ', ''), odd, odd + 1"
                                + NO_CACHE))
                .containsExactlyInAnyOrder("" + (ofA - 20_000), "20000");
    }

    private static void awaitFindings(TestServer server, int files) throws Exception {
        Patience.until(() -> server.server().services().pipeline().cache().all(TrailingSpaces.Findings.class).stream()
                        .mapToInt(findings -> findings.isUnpadded().size())
                        .sum()
                >= files);
    }
}
