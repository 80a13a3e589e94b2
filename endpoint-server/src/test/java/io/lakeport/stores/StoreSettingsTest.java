package io.lakeport.stores;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.lakeport.config.StartException;
import io.lakeport.delta.action.LoggedPath;
import io.lakeport.storage.Demand;
import io.lakeport.storage.Fanout;
import io.lakeport.storage.Location;
import io.lakeport.storage.Storage.Entry;
import io.lakeport.storage.cloud.CloudStorage;
import io.lakeport.storage.cloud.StoreAccess;
import io.lakeport.storage.cloud.StoreSettings;
import io.lakeport.stores.FaultProxy.Fault;
import io.lakeport.testing.Patience;
import io.lakeport.testing.Sql;
import io.lakeport.testing.TestServer;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

@Tag("long")
class StoreSettingsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            s3: {accessKey: hush}                                | needs 'secretKey'
            s3: {endpoint: 'http://me:hush@127.0.0.1'}           | no user and no query
            azure: {accountKey: aHVzaA==}                        | needs 'account'
            azure: {account: a, accountKey: hush!}               | base64
            azure: {account: a, accountKey: hush, sas: hush}     | only one of
            azure: {clientSecret: hush}                          | needs 'tenantId'
            locations: {'az://c?sv=1&sig=hush': {sas: ' '}}      | is empty
            maxStaleness: soon                                   | a time such as
            """)
    void aFaultIsNamedWithoutTheSecret(String settings, String cause) {
        assertThatExceptionOfType(StartException.class)
                .isThrownBy(() -> StoredLakehouse.read(settings))
                .withMessageContaining(cause)
                .withMessageNotContaining("hush");
    }

    @Test
    void aSignatureInTheUrlIsUsedAndNeverShownAndStalenessSparesRequests() throws Exception {
        Emulator.AZURITE.start();
        try (FaultProxy proxy = new FaultProxy(Emulator.AZURITE.port())) {
            Emulator.AZURITE.upload(
                    TestServer.shared().lakehouse().resolve("Tables/stockline/stores"),
                    "signed space/one.Lakehouse/Tables/stores");
            // The key is wrong, so only the signature can open the workspace.
            StoreSettings storage =
                    StoredLakehouse.read(Emulator.AZURITE.settings(proxy.port(), "d3Jvbmc=") + ", maxStaleness: 1h");
            String url = "https://tester7.blob.core.windows.net/lakes/signed%20space?" + Emulator.azureSignature(1);
            try (TestServer server = TestServer.start(
                            (builder, home) -> builder.storage(storage).workspace(url));
                    Sql sql = Sql.asAdministrator(server)) {
                assertThat(sql.rows("SELECT COUNT(DISTINCT region) FROM one.dbo.stores"))
                        .containsExactly("4");
                assertThat(sql.rows("DESCRIBE DETAIL one.dbo.stores").toString())
                        .contains("abfss://lakes@tester7.dfs.core.windows.net/signed space/one.Lakehouse/Tables/stores")
                        .doesNotContain("sig=");
                proxy.rule = request -> Fault.RESET;
                assertThat(sql.rows("SELECT COUNT(DISTINCT region) FROM one.dbo.stores" + StoredLakehouse.SCAN))
                        .containsExactly("4");
            }
        }
    }

    @Test
    void aSignatureInTheUrlKeepsTheEndpointAndTheAccountOfItsLocation() throws Exception {
        StoreSettings storage = StoredLakehouse.read(
                        "locations: {'az://lakes': {account: own, endpoint: 'http://127.0.0.1:1/own', sas: old}}")
                .withSignatureOf("az://lakes/lh?sv=1&sig=x");
        assertThat(storage.locations().get(Location.of("az://lakes/lh")))
                .isEqualTo(
                        new StoreAccess.Azure(URI.create("http://127.0.0.1:1/own"), "own", null, "sv=1&sig=x", null));
    }

    @Test
    void keysInAnS3UrlAreLeftOutEvenWithASlashInThem() {
        assertThat(Location.of("s3a://KEY:hu/sh+@lakes/a:b@c")).hasToString("s3://lakes/a:b@c");
        assertThat(Location.of("s3://lakes/a:b@c")).hasToString("s3://lakes/a:b@c");
    }

    @Test
    void aSignatureInALoggedPathIsLeftOut() {
        assertThat(LoggedPath.decode("abfss://c@a.dfs.core.windows.net/t/a%20b.parquet?sv=1&sig=hu%2Bsh"))
                .isEqualTo("abfss://c@a.dfs.core.windows.net/t/a b.parquet");
        assertThat(LoggedPath.decode("p=a?sig=b/c.parquet")).isEqualTo("p=a?sig=b/c.parquet");
    }

    @Test
    void eachLocationGetsItsOwnCredentialsAndNoOtherAccountGetsAny(@TempDir Path cache) throws Exception {
        Emulator store = Emulator.AZURITE;
        store.start();
        store.put("scoped/inner/file", new byte[1]);
        try (FaultProxy proxy = new FaultProxy(store.port())) {
            String expired = "'az://lakes/scoped/inner': {endpoint: 'http://127.0.0.1:%d/tester7', sas: '%s'}"
                    .formatted(proxy.port(), Emulator.azureSignature(-1));
            String oneLake =
                    "'https://onelake.dfs.fabric.microsoft.com/My%%20Sales': {endpoint: 'http://127.0.0.1:%d/onelake', sas: 'sv=1&sig=x'}"
                            .formatted(proxy.port());
            try (CloudStorage storage = new CloudStorage(
                    StoredLakehouse.read(store.settings(proxy.port(), Emulator.SECRET) + ", retryFor: 0, locations: {"
                            + expired + ", " + oneLake + "}"),
                    cache)) {
                assertThat(list(storage, "az://lakes/scoped"))
                        .extracting(Entry::name)
                        .containsExactly("inner");
                assertFails(storage, "az://lakes/scoped/inner", "credentials");
                proxy.takeRequests();
                assertFails(storage, "abfss://lakes@another.dfs.core.windows.net/", "for the account 'tester7' alone");
                assertThat(proxy.takeRequests()).isEmpty();

                proxy.rule = request -> Fault.SERVER_ERROR;
                assertFails(storage, "abfss://My Sales@onelake.dfs.fabric.microsoft.com/lh.Lakehouse", "HTTP 500");
                assertThat(proxy.takeRequests())
                        .singleElement()
                        .asString()
                        .startsWith("GET /onelake/My%20Sales?")
                        .doesNotContain("Authorization");
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void aRenewedKeyIsUsedWithoutARestart(Emulator store, @TempDir Path folder) throws Exception {
        store.start();
        store.put("renewed/file", new byte[1]);
        Path key = Files.writeString(folder.resolve("key"), "d3Jvbmc=\n");
        String url = store.url(Emulator.BUCKET, "renewed");
        try (CloudStorage storage =
                new CloudStorage(StoredLakehouse.read(store.settings(store.port(), "${file:" + key + "}")), folder)) {
            assertFails(storage, url, "credentials");

            Files.writeString(key, Emulator.SECRET);

            Patience.until(() -> catchThrowable(() -> list(storage, url)) == null);
            assertThat(list(storage, url)).extracting(Entry::name).containsExactly("file");
        }
    }

    @Test
    void aListingOfSeveralPagesIsWhole(@TempDir Path cache) throws Exception {
        Emulator store = Emulator.SEAWEEDFS;
        store.start();
        List<String> names =
                IntStream.range(1000, 2003).mapToObj(i -> i + " +%é").toList();
        Fanout.each(names, 8, Demand.steady(), name -> store.put("paged/" + name, new byte[0]));
        try (CloudStorage storage =
                new CloudStorage(StoredLakehouse.read(store.settings(store.port(), Emulator.SECRET)), cache)) {
            assertThat(list(storage, "s3://lakes/paged"))
                    .extracting(Entry::name)
                    .containsExactlyElementsOf(names);
        }
    }

    @Test
    void serversThatShareTheCacheFolderEachHaveTheirOwnPartOfIt(@TempDir Path cache) throws Exception {
        try (CloudStorage one = new CloudStorage(StoreSettings.DEFAULT, cache)) {
            Path left;
            try (CloudStorage other = new CloudStorage(StoreSettings.DEFAULT, cache)) {
                left = other.cacheFolder();
                assertThat(left).isNotEqualTo(one.cacheFolder());
            }
            try (CloudStorage next = new CloudStorage(StoreSettings.DEFAULT, cache)) {
                assertThat(next.cacheFolder()).isEqualTo(left);
                assertThat(cache.toFile().list()).hasSize(2);
            }
        }
    }

    private static List<Entry> list(CloudStorage storage, String url) throws IOException {
        return storage.list(storage.real(Location.of(url)), "", any -> true);
    }

    private static void assertFails(CloudStorage storage, String url, String cause) {
        assertThatExceptionOfType(IOException.class)
                .isThrownBy(() -> list(storage, url))
                .withMessageContaining(cause)
                .withMessageNotContaining("sig");
    }
}
