package io.lakeport.stores;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.lakeport.config.StartException;
import io.lakeport.storage.Location;
import io.lakeport.storage.cloud.CloudStorage;
import io.lakeport.storage.cloud.StoreSettings;
import io.lakeport.stores.FaultProxy.Fault;
import io.lakeport.testing.Patience;
import io.lakeport.testing.Sql;
import io.lakeport.testing.TestServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Stores that are paused, refuse, or ask for a wait. */
@Tag("long")
class AwayStoreTest {
    @ParameterizedTest
    @CsvSource({"AZURITE, PAUSED, capacity is paused", "AZURITE, DENIED, HTTP 403", "SEAWEEDFS, RESET, broke off"})
    void theServerStartsAndServesTheStoreOnceItAnswers(Emulator store, Fault fault, String cause) throws Exception {
        store.start();
        Path stores = TestServer.shared().lakehouse().resolve("Tables/stockline/stores");
        store.upload(stores, "away/lake/Tables/stores");
        store.upload(stores, "away/space/found/Tables/stores");
        try (FaultProxy proxy = new FaultProxy(store.port())) {
            proxy.rule = request -> fault;
            StoreSettings storage =
                    StoredLakehouse.read(store.settings(proxy.port(), Emulator.SECRET) + ", retryFor: 0");
            try (TestServer server = TestServer.start((builder, home) -> builder.storage(storage)
                            .lakehouse("lake", store.url(Emulator.BUCKET, "away/lake"))
                            .workspace(store.url(Emulator.BUCKET, "away/space"))
                            .allowLocation(store.url(Emulator.BUCKET, "away/more")));
                    Sql sql = Sql.asAdministrator(server)) {
                String count = "SELECT COUNT(DISTINCT region) FROM ";
                assertThat(sql.rows(count + "LH_RAW.stockline.stores")).containsExactly("4");
                for (String source : List.of("lake.dbo.stores", "lake.sys.tables", "found.dbo.stores")) {
                    assertThat((Throwable) sql.fails(24722, "SELECT * FROM " + source))
                            .hasMessageContaining(cause);
                }
                Sql.refusal(4060, () -> server.connect("sa", TestServer.PASSWORD, "found"));

                proxy.rule = request -> Fault.NONE;
                assertThat(sql.rows(count + "lake.dbo.stores")).containsExactly("4");
                assertThat(sql.rows("SELECT name FROM lake.sys.tables")).containsExactly("stores");
                Patience.until(() -> sql.rows("SELECT name FROM sys.databases").contains("found"));
                assertThat(sql.rows(count + "found.dbo.stores")).containsExactly("4");
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void wrongCredentialsAndAMissingBucketOrFolderFailOnlyTheirLakehouse(Emulator store) throws Exception {
        store.start();
        String wrong = "d3Jvbmcgc2VjcmV0";
        String locked = store.url(Emulator.BUCKET, "locked");
        String own = store.settings(store.port(), wrong).replaceFirst("^\\w+", "'" + locked + "'");
        StoreSettings storage =
                StoredLakehouse.read(store.settings(store.port(), Emulator.SECRET) + ", locations: {" + own + "}");
        try (TestServer server = TestServer.start((builder, home) -> builder.storage(storage)
                        .lakehouse("locked", locked)
                        .lakehouse("absent", store.url("absent", "lake"))
                        .lakehouse("typo", store.url(Emulator.BUCKET, "typo")));
                Sql sql = Sql.asAdministrator(server)) {
            assertThat((Throwable) sql.fails(24722, "SELECT * FROM locked.sys.tables"))
                    .hasMessageContaining("credentials")
                    .hasMessageNotContaining(wrong);
            assertThat((Throwable) sql.fails(24722, "SELECT * FROM absent.sys.tables"))
                    .hasMessageContaining("bucket, container or workspace does not exist");
            assertThat((Throwable) sql.fails(24722, "SELECT * FROM typo.sys.tables"))
                    .hasMessageContaining("typo does not exist");
        }
    }

    @Test
    void anAddressThatIsWrongInItselfEndsTheStart() {
        assertThatExceptionOfType(StartException.class)
                .isThrownBy(() -> TestServer.start((builder, home) -> builder.lakehouse("lake", "az://lakes/lh")))
                .withMessageContaining("Set storage.azure.account");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SEAWEEDFS | Retry-After: 60
            AZURITE   | Retry-After: 60
            AZURITE   | Retry-After: Mon, 01 Jan 2024 00:01:00 GMT;Date: Mon, 01 Jan 2024 00:00:00 GMT
            """)
    void noRequestIsMadeWhileTheStoreAsksToWait(Emulator store, String headers, @TempDir Path cache) throws Exception {
        store.start();
        try (FaultProxy proxy = new FaultProxy(store.port());
                CloudStorage storage =
                        new CloudStorage(StoredLakehouse.read(store.settings(proxy.port(), Emulator.SECRET)), cache)) {
            Location folder = storage.real(Location.of(store.url(Emulator.BUCKET, "throttled")));
            AtomicLong throttledUntil = new AtomicLong();
            proxy.rule = request -> {
                throttledUntil.compareAndSet(0, System.nanoTime() + 1_000_000_000);
                return System.nanoTime() - throttledUntil.get() < 0 ? Fault.RETRY_LATER : Fault.NONE;
            };
            assertThat(storage.list(folder, "", any -> true)).isEmpty();
            assertThat(proxy.takeRequests())
                    .as("one before the wait, and one after")
                    .hasSize(2);

            proxy.retryAfter = headers.replace(";", "\r\n");
            proxy.rule = request -> Fault.RETRY_LATER;
            for (int call = 0; call < 3; call++) {
                assertThat(catchThrowable(() -> storage.list(folder, "", any -> true)))
                        .isInstanceOf(IOException.class)
                        .hasMessageMatching(".*throttling.*asks to wait \\d\\d seconds");
            }
            assertThat(proxy.takeRequests()).hasSize(1);
        }
    }
}
