package io.lakeport.stores;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import io.lakeport.storage.Location;
import io.lakeport.storage.cloud.CloudStorage;
import io.lakeport.stores.FaultProxy.Fault;
import io.lakeport.testing.Program;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/**
 * What the SDKs take from the environment. Each test runs them in a process that has no other variables, in which no host
 * name resolves, and in which the instance's metadata service is off. So only the stand-ins on loopback can be reached.
 */
@DisabledOnOs(OS.WINDOWS)
@Tag("long")
class CredentialsTest {
    private static final String ROLE = """
            <AssumeRoleWithWebIdentityResponse><AssumeRoleWithWebIdentityResult><Credentials>
            <AccessKeyId>key</AccessKeyId><SecretAccessKey>secret</SecretAccessKey><SessionToken>token</SessionToken>
            <Expiration>2999-01-01T00:00:00Z</Expiration></Credentials>
            <AssumedRoleUser><Arn>arn:aws:sts::1:assumed-role/reader/test</Arn></AssumedRoleUser>
            </AssumeRoleWithWebIdentityResult></AssumeRoleWithWebIdentityResponse>""";

    @TempDir
    Path folder;

    /** Takes settings and a URL in turn, and prints for each how many entries the folder has, or why that is not known. */
    static final class Lister {
        private Lister() {}

        public static void main(String[] arguments) {
            for (int i = 0; i < arguments.length; i += 2) {
                Path cache = Path.of(System.getProperty("user.home"));
                try (CloudStorage storage = new CloudStorage(StoredLakehouse.read(arguments[i]), cache)) {
                    int count = storage.list(Location.of(arguments[i + 1]), "", any -> true)
                            .size();
                    System.out.println("listed " + count);
                } catch (IOException failure) {
                    System.out.println(failure.getMessage());
                }
            }
            System.exit(0);
        }
    }

    @Test
    void aFailureOfStsIsNamedAndTriedAgain() throws Exception {
        AtomicInteger calls = new AtomicInteger();
        HttpServer sts = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        sts.createContext("/", exchange -> {
            try (exchange) {
                // The SDK tries up to four times by itself, so these fail the first listing and the second's first try.
                boolean fails = calls.incrementAndGet() <= 8;
                byte[] body = (fails ? "<ErrorResponse><Error><Message>hush</Message></Error></ErrorResponse>" : ROLE)
                        .getBytes(UTF_8);
                exchange.sendResponseHeaders(fails ? 503 : 200, body.length);
                exchange.getResponseBody().write(body);
            }
        });
        sts.start();
        try (MemoryS3 store = new MemoryS3()) {
            store.objects.put("lh/file", () -> new byte[1]);
            String settings = "s3: {endpoint: 'http://127.0.0.1:" + store.port() + "'}, retryFor: ";
            String output = list(
                    List.of(
                            "AWS_REGION=us-east-1",
                            "AWS_ROLE_ARN=arn:aws:iam::1:role/reader",
                            "AWS_WEB_IDENTITY_TOKEN_FILE=" + Files.writeString(folder.resolve("token"), "identity"),
                            "AWS_ENDPOINT_URL_STS=http://127.0.0.1:"
                                    + sts.getAddress().getPort()),
                    settings + "0",
                    "s3://lakes/lh",
                    settings + "60s",
                    "s3://lakes/lh");
            assertThat(output)
                    .containsSubsequence("STS answered HTTP 503", "listed 1")
                    .doesNotContain("hush");
        } finally {
            sts.stop(0);
        }
    }

    @Test
    void azureGoesThroughTheProxyToEachCloudsOwnHosts() throws Exception {
        String signed = "retryFor: 0, azure: {account: %s, sas: 'sv=1&sig=x'}";
        String principal = "retryFor: 0, azure: {tenantId: t, clientId: c, clientSecret: hush}";
        // It passes nothing on.
        try (FaultProxy proxy = new FaultProxy(0)) {
            proxy.rule = request -> Fault.DENIED;
            String output = list(
                    List.of("https_proxy=http://127.0.0.1:" + proxy.port(), "NO_PROXY=direct.blob.core.windows.net"),
                    signed.formatted("contoso"),
                    "abfss://lakes@contoso.dfs.core.windows.net/lh",
                    signed.formatted("direct"),
                    "abfss://lakes@direct.dfs.core.windows.net/lh",
                    signed.formatted("onelake"),
                    "https://0a1b.z0a.onelake.fabric.microsoft.com/sales/lh",
                    signed.formatted("onelake"),
                    "abfss://sales@westus-api.onelake.fabric.microsoft.com/lh",
                    signed.formatted("onelake"),
                    "https://api.onelake.fabric.microsoft.com/sales/lh",
                    principal,
                    "abfss://lakes@contoso.dfs.core.usgovcloudapi.net/lh",
                    principal,
                    "abfss://lakes@contoso.dfs.core.chinacloudapi.cn/lh",
                    principal,
                    "abfss://lakes@contoso.dfs.core.windows.net/lh");

            assertThat(proxy.takeRequests().stream()
                            .map(request -> request.split("[ :]", -1)[1])
                            .distinct())
                    .as(output)
                    .containsExactly(
                            "contoso.blob.core.windows.net",
                            "0a1b.z0a.blob.fabric.microsoft.com",
                            "westus-onelake.blob.fabric.microsoft.com",
                            "onelake.blob.fabric.microsoft.com",
                            "login.microsoftonline.us",
                            "login.chinacloudapi.cn",
                            "login.partner.microsoftonline.cn",
                            "login.microsoftonline.com");
            assertThat(output)
                    .contains("the proxy refused the connection (HTTP 403)", "no token could be had")
                    .doesNotContain("hush");
        }
    }

    private String list(List<String> variables, String... arguments) throws Exception {
        List<String> command =
                new ArrayList<>(List.of("env", "-i", "AWS_EC2_METADATA_DISABLED=true", "HOME=" + folder));
        command.addAll(variables);
        command.addAll(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Duser.home=" + folder,
                "-Djdk.net.hosts.file=" + Files.writeString(folder.resolve("hosts"), "127.0.0.1 localhost\n"),
                "-cp",
                System.getProperty("java.class.path"),
                Lister.class.getName()));
        command.addAll(List.of(arguments));
        return Program.run(command, Map.of(), "").output();
    }
}
