package io.lakeport.session;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeport.testing.Sql;
import io.lakeport.testing.TestServer;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

/** The statuses are those of Microsoft's page on sp_getapplock. */
class ApplicationLocksTest {
    @Test
    void aLockLastsAsLongAsItsOwner() throws Exception {
        try (Sql one = Sql.asAdministrator(TestServer.shared());
                Sql other = Sql.asAdministrator(TestServer.shared())) {
            assertThat(take(one, "Shared", "Transaction")).isEqualTo("-999");
            one.run("BEGIN TRANSACTION");
            assertThat(take(one, "Shared", "Transaction")).isEqualTo("0");
            assertThat(take(other, "Exclusive", "Session")).isEqualTo("-1");
            assertThat(take(other, "Update", "Session")).isEqualTo("0");
            one.run("COMMIT");
            assertThat(take(other, "Exclusive", "Session")).isEqualTo("0");

            other.run("EXEC sp_releaseapplock 'load', 'Session'");
            assertThat(take(one, "Update", "Session")).isEqualTo("-1");
            other.run("EXEC sp_releaseapplock 'load', 'Session'");
            assertThat(take(one, "Update", "Session")).isEqualTo("0");
            other.fails(1223, "EXEC sp_releaseapplock 'load', 'Session'");
        }
    }

    private static String take(Sql session, String mode, String owner) throws SQLException {
        return session.rows("DECLARE @status int; EXEC @status = sp_getapplock 'load', '" + mode + "', '" + owner
                        + "', 0; SELECT @status")
                .get(0);
    }
}
