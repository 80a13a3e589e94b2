package io.lakeport.wire.tls;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.lakeport.config.Configuration;
import io.lakeport.config.StartException;
import io.lakeport.testing.CapturedLog;
import io.lakeport.testing.Patience;
import io.lakeport.testing.SharedState;
import io.lakeport.testing.Sql;
import io.lakeport.testing.TestServer;
import java.io.OutputStream;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.X509Certificate;
import java.sql.DriverManager;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.concurrent.CompletableFuture;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.bouncycastle.openssl.jcajce.JcePEMEncryptorBuilder;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ServerCertificateTest {
    @TempDir
    static Path folder;

    private static ServerCertificate first;
    private static ServerCertificate second;

    @BeforeAll
    static void generate() {
        first = generated("first");
        second = generated("second");
    }

    @Test
    void aGeneratedOneNamesTheHostAndIsKeptForItsOwnerAlone() throws Exception {
        assertThat(first.chain().get(0).getSubjectAlternativeNames())
                .<Object>extracting(name -> name.get(1))
                .contains("localhost", "127.0.0.1", "lake.example");
        assertThat(generated("first").chain()).isEqualTo(first.chain());
        assertThat(Files.getPosixFilePermissions(folder.resolve("first/tls/server.pem")))
                .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    }

    @Test
    void readsAPemChainAndAnEncryptedKey() throws Exception {
        String chain = "\uFEFF" + (first.publicPem() + second.publicPem()).replace("\n", "\r\n");
        Path file = Files.writeString(folder.resolve("chain.crt"), chain, StandardCharsets.UTF_16LE);
        StringWriter pem = new StringWriter();
        try (JcaPEMWriter writer = new JcaPEMWriter(pem)) {
            writer.writeObject(
                    first.key(),
                    new JcePEMEncryptorBuilder("AES-128-CBC")
                            .setProvider(new BouncyCastleProvider())
                            .build("secret".toCharArray()));
        }
        Path key = Files.writeString(folder.resolve("chain.key"), pem.toString());

        assertThat(CertificateFiles.read(file, key, "secret").chain())
                .containsExactly(first.chain().get(0), second.chain().get(0));
        assertThatThrownBy(() -> CertificateFiles.read(file, key, "wrong")).hasMessageContaining("tls.password");
        assertThatThrownBy(() -> CertificateFiles.read(file, null, null)).hasMessageContaining("tls.key");
    }

    @Test
    void readsAPfxFile() throws Exception {
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(null, null);
        store.setKeyEntry(
                "a", first.key(), "secret".toCharArray(), first.chain().toArray(Certificate[]::new));
        Path file = folder.resolve("a.pfx");
        try (OutputStream out = Files.newOutputStream(file)) {
            store.store(out, "secret".toCharArray());
        }

        assertThat(CertificateFiles.read(file, null, "secret").chain()).isEqualTo(first.chain());
        assertThatThrownBy(() -> CertificateFiles.read(file, null, "wrong"))
                .isInstanceOf(StartException.class)
                .hasMessageContaining("password");
    }

    @Test
    void refusesTheKeyOfAnotherCertificate() {
        assertThatThrownBy(() -> CertificateFiles.read(
                        folder.resolve("first/tls/server.pem"), folder.resolve("second/tls/server.pem"), null))
                .hasMessageContaining("does not belong");
    }

    @Test
    void aGeneratedOneIsRenewedAMonthBeforeItsEndForTheSameNames() throws Exception {
        CertificateShelf shelf = new CertificateShelf.InFolder(folder.resolve("renewed"));
        shelf.replace("", Files.readString(folder.resolve("first/tls/server.pem")));
        Instant end = first.chain().get(0).getNotAfter().toInstant();
        assertThat(GeneratedCertificate.keptOn(shelf, "other.example", end.minus(Duration.ofDays(31)))
                        .chain())
                .isEqualTo(first.chain());

        X509Certificate renewed = GeneratedCertificate.keptOn(shelf, "other.example", end.minus(Duration.ofDays(29)))
                .chain()
                .get(0);

        renewed.checkValidity(Date.from(end.plus(Duration.ofDays(3000))));
        assertThat(renewed.getSubjectAlternativeNames())
                .<Object>extracting(name -> name.get(1))
                .contains("lake.example", "other.example")
                .doesNotHaveDuplicates();
    }

    @Test
    void replicasThatRenewTogetherEndWithTheSameOne() throws Exception {
        try (SharedState state = SharedState.create()) {
            CertificateShelf shelf = CertificateShelf.of(state.configuration());
            shelf.replace("", Files.readString(folder.resolve("first/tls/server.pem")));
            Instant end = first.chain().get(0).getNotAfter().toInstant();

            CompletableFuture<ServerCertificate> other =
                    CompletableFuture.supplyAsync(() -> GeneratedCertificate.keptOn(shelf, "two", end));
            ServerCertificate own = GeneratedCertificate.keptOn(shelf, "one", end);

            assertThat(own.chain()).isEqualTo(other.get().chain()).isNotEqualTo(first.chain());
        }
    }

    @Test
    @Tag("long")
    void aRunningServerTakesNewFilesOnceTheyFitEachOther() throws Exception {
        Path certificate = Files.writeString(folder.resolve("live.crt"), first.publicPem());
        Path key = Files.copy(folder.resolve("first/tls/server.pem"), folder.resolve("live.key"));
        Path old = Files.copy(certificate, folder.resolve("old.crt"));
        Configuration.Tls tls = new Configuration.Tls(certificate, key, null, true);
        try (TestServer server = TestServer.start((settings, own) -> settings.tls(tls));
                CapturedLog log = new CapturedLog();
                Sql open = Sql.asAdministrator(server)) {
            Files.writeString(certificate, second.publicPem());
            Patience.until(() -> log.text().contains("does not belong"));
            assertThat(shows(server, old)).isTrue();

            Files.copy(folder.resolve("second/tls/server.pem"), key, StandardCopyOption.REPLACE_EXISTING);

            Patience.until(() -> shows(server, certificate));
            assertThat(shows(server, old)).isFalse();
            assertThat(open.rows("SELECT 1")).containsExactly("1");
        }
    }

    private static boolean shows(TestServer server, Path certificate) {
        String url = "jdbc:lakeport://127.0.0.1:" + server.port() + "/lh_raw?serverCertificate=" + certificate;
        return catchThrowable(() -> DriverManager.getConnection(url, "sa", TestServer.PASSWORD)
                        .close())
                == null;
    }

    private static ServerCertificate generated(String state) {
        return ServerCertificate.of(Configuration.builder()
                .host("lake.example")
                .state(folder.resolve(state).toString())
                .build());
    }
}
