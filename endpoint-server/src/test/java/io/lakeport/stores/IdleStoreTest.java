package io.lakeport.stores;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeport.testing.Patience;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Requests cost money, so the server makes them only for someone. */
@Tag("long")
class IdleStoreTest {
    private StoredLakehouse lake;
    private int markers;

    @BeforeEach
    void start() throws Exception {
        // Whatever the watcher polls, it polls in each of its rounds.
        lake = new StoredLakehouse(Emulator.SEAWEEDFS, "pollInterval: 10ms", settings -> {});
        for (String table : List.of("dbo.checked", "dbo.other")) {
            lake.server.table(table).append("SELECT 1 AS n");
        }
        lake.publish("dbo");
        lake.sql.run("USE lake", "EXEC sys.sp_refresh_metadata");
    }

    @AfterEach
    void stop() throws Exception {
        if (lake != null) {
            lake.close();
        }
    }

    @Test
    void anIdleServerMakesNoRequestAndListingsAreStillFresh() throws Exception {
        assertThat(requestsWhileIdle()).isEmpty();

        lake.server.table("s.fresh").append("SELECT 1 AS n");
        lake.publish("s");
        lake.server.table("dbo.other").append("SELECT 2 AS n");
        lake.publish("dbo/other");
        lake.publish("dbo/checked").forEach(lake.store::delete);
        // Listings that follow each other within two seconds share a look.
        Thread.sleep(2000);

        assertThat(lake.sql.rows("SELECT name FROM sys.tables ORDER BY name")).containsExactly("fresh", "other");
        assertThat(lake.sql.rows("SELECT version FROM sys.lakehouse_tables WHERE table_name = 'other'"))
                .containsExactly("1");
        assertThat(requestsWhileIdle()).isEmpty();
    }

    @Test
    void aCheckOrAProtectionHasOnlyItsOwnTablePolledAndOnlyWhileItExists() throws Exception {
        lake.sql.run("EXEC sys.sp_add_check 'c', 'SELECT n FROM checked WHERE n > 1', 'on change'");
        Patience.until(() -> lake.sql.rows("SELECT last_status FROM sys.checks").contains("passed"));
        lake.server.table("dbo.checked").append("SELECT 2 AS n");
        lake.publish("dbo/checked");
        Patience.until(() -> !requestsWhileIdle().isEmpty());
        Patience.until(() -> lake.sql.rows("SELECT last_status FROM sys.checks").contains("failed"));
        assertThat(requestsWhileIdle()).allMatch(request -> request.contains("checked"));

        lake.sql.run("EXEC sys.sp_drop_check 'c'", "CREATE USER u WITHOUT LOGIN; DENY SELECT ON other TO u");
        Patience.until(() -> requestsWhileIdle().toString().matches("(?s)(?!.*checked).*other.*"));
        lake.sql.run("DROP USER u");
        Patience.until(() -> requestsWhileIdle().isEmpty());
    }

    /** Those of two whole rounds of the watcher, which show by the local tables that it finds. */
    private List<String> requestsWhileIdle() throws Exception {
        awaitRound();
        lake.proxy.takeRequests();
        awaitRound();
        awaitRound();
        return lake.proxy.takeRequests();
    }

    private void awaitRound() throws Exception {
        String marker = "marker" + ++markers;
        lake.server.table(marker).append("SELECT 1 AS n");
        Patience.until(() -> lake.sql.rows("SELECT name FROM lh_raw.sys.tables").contains(marker));
    }
}
