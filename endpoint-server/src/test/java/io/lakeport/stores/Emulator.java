package io.lakeport.stores;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.azure.core.util.BinaryData;
import com.azure.storage.blob.BlobContainerClient;
import com.azure.storage.blob.BlobServiceClientBuilder;
import com.azure.storage.blob.sas.BlobContainerSasPermission;
import com.azure.storage.blob.sas.BlobServiceSasSignatureValues;
import com.azure.storage.common.StorageSharedKeyCredential;
import io.lakeport.storage.Fanout;
import io.lakeport.testing.Patience;
import io.lakeport.testing.Program;
import io.lakeport.testing.TestServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.GenericContainer;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;

/** An object store on loopback, with one bucket: in a container where Docker runs, else from PATH. Without either, the test skips. */
enum Emulator {
    SEAWEEDFS("weed", "chrislusf/seaweedfs:4.18") {
        private S3Client client;

        @Override
        List<String> arguments(String host, int port, String folder) throws IOException {
            return List.of(
                    "server",
                    "-ip=127.0.0.1",
                    "-ip.bind=" + host,
                    "-dir=" + folder,
                    "-s3",
                    "-s3.port=" + port,
                    "-s3.port.iceberg=0",
                    "-master.port=" + freePort(),
                    "-volume.port=" + freePort(),
                    "-filer.port=" + freePort(),
                    "-master.telemetry=false",
                    "-master.volumeSizeLimitMB=512",
                    "-volume.max=32");
        }

        @Override
        void createBucket() {
            client = S3Client.builder()
                    .region(Region.US_EAST_1)
                    .defaultsMode(DefaultsMode.STANDARD)
                    .endpointOverride(URI.create("http://127.0.0.1:" + port()))
                    .forcePathStyle(true)
                    .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                    .credentialsProvider(StaticCredentialsProvider.create(AwsBasicCredentials.create(ACCOUNT, SECRET)))
                    .build();
            client.createBucket(request -> request.bucket(BUCKET));
        }

        @Override
        void put(String key, byte[] bytes) {
            client.putObject(request -> request.bucket(BUCKET).key(key), RequestBody.fromBytes(bytes));
        }

        @Override
        void delete(String key) {
            client.deleteObject(request -> request.bucket(BUCKET).key(key));
        }

        @Override
        String url(String bucket, String folder) {
            return "s3a://" + bucket + "/" + folder;
        }

        @Override
        String settings(int port, String secret) {
            return "s3: {endpoint: 'http://127.0.0.1:%d', region: us-east-1, accessKey: %s, secretKey: '%s'}"
                    .formatted(port, ACCOUNT, secret);
        }
    },

    AZURITE("azurite-blob", "mcr.microsoft.com/azure-storage/azurite:3.35.0") {
        @Override
        List<String> arguments(String host, int port, String folder) {
            return List.of(
                    "--blobHost",
                    host,
                    "--blobPort",
                    "" + port,
                    "--inMemoryPersistence",
                    "--silent",
                    "--disableTelemetry",
                    "--skipApiVersionCheck");
        }

        @Override
        void createBucket() {
            container = new BlobServiceClientBuilder()
                    .endpoint("http://127.0.0.1:" + port() + "/" + ACCOUNT)
                    .credential(new StorageSharedKeyCredential(ACCOUNT, SECRET))
                    .buildClient()
                    .createBlobContainer(BUCKET);
        }

        @Override
        void put(String key, byte[] bytes) {
            container.getBlobClient(key).getBlockBlobClient().upload(BinaryData.fromBytes(bytes), true);
        }

        @Override
        void delete(String key) {
            container.getBlobClient(key).delete();
        }

        @Override
        String url(String bucket, String folder) {
            return "abfss://" + bucket + "@" + ACCOUNT + ".dfs.core.windows.net/" + folder;
        }

        @Override
        String settings(int port, String secret) {
            return "azure: {endpoint: 'http://127.0.0.1:%d/%s', account: %2$s, accountKey: '%s'}"
                    .formatted(port, ACCOUNT, secret);
        }
    };

    static final String BUCKET = "lakes";
    static final String ACCOUNT = "tester7";
    static final String SECRET = "c2VjcmV0IG9mIHRoZSB0ZXN0cw==";
    private static final Map<String, String> ENVIRONMENT = Map.of(
            "AWS_ACCESS_KEY_ID", ACCOUNT, "AWS_SECRET_ACCESS_KEY", SECRET, "AZURITE_ACCOUNTS", ACCOUNT + ":" + SECRET);

    private static BlobContainerClient container;

    private final String program;
    private final String image;
    private int port;
    private boolean isReady;

    Emulator(String program, String image) {
        this.program = program;
        this.image = image;
    }

    abstract List<String> arguments(String host, int port, String folder) throws IOException;

    abstract void createBucket();

    abstract void put(String key, byte[] bytes);

    abstract void delete(String key);

    abstract String url(String bucket, String folder);

    /** The store's entry under {@code storage} in a configuration file. */
    abstract String settings(int port, String secret);

    int port() {
        return port;
    }

    /** A signature that allows nothing but to read and to list. */
    static String azureSignature(int hoursFromNow) {
        return container.generateSas(new BlobServiceSasSignatureValues(
                OffsetDateTime.now(ZoneOffset.UTC).plusHours(hoursFromNow), BlobContainerSasPermission.parse("rl")));
    }

    /** Starts it, unless it runs already. It ends with the tests. */
    synchronized void start() throws Exception {
        if (port == 0) {
            port = DockerClientFactory.instance().isDockerAvailable() ? inContainer() : installed();
        }
        if (!isReady) {
            Patience.until(this::listens);
            createBucket();
            put("ready", new byte[1]);
            isReady = true;
        }
    }

    /** Copies the files under a folder, and returns their keys. */
    List<String> upload(Path folder, String prefix) throws IOException {
        try (Stream<Path> paths = Files.walk(folder)) {
            return Fanout.map(paths.filter(Files::isRegularFile).toList(), file -> {
                String key = prefix + "/" + folder.relativize(file);
                try {
                    put(key, Files.readAllBytes(file));
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
                return key;
            });
        }
    }

    private int inContainer() throws IOException {
        List<String> command = new ArrayList<>(this == AZURITE ? List.of(program) : List.of());
        command.addAll(arguments("0.0.0.0", 9000, "/data"));
        GenericContainer<?> running = new GenericContainer<>(image);
        running.withEnv(ENVIRONMENT)
                .withCommand(command.toArray(String[]::new))
                .withExposedPorts(9000)
                .start();
        return running.getFirstMappedPort();
    }

    private int installed() throws IOException {
        assumeTrue(Program.isOnPath(program), "This test needs Docker, or " + program + " on PATH");
        Path folder = Files.createTempDirectory("lakeport-" + program);
        int chosen = freePort();
        List<String> command = new ArrayList<>(List.of(program));
        command.addAll(arguments("127.0.0.1", chosen, folder.toString()));
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("log").toFile());
        builder.environment().putAll(ENVIRONMENT);
        Process process = builder.start();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            process.destroyForcibly().onExit().join();
            TestServer.delete(folder);
        }));
        return chosen;
    }

    private boolean listens() {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            return socket.isConnected();
        } catch (IOException notYet) {
            return false;
        }
    }

    /** SeaweedFS also takes the port 10,000 higher. Both lie below those that the system hands out. */
    private static int freePort() {
        while (true) {
            int port = ThreadLocalRandom.current().nextInt(12_000, 22_000);
            try (ServerSocket one = new ServerSocket(port, 1, InetAddress.getLoopbackAddress());
                    ServerSocket other = new ServerSocket(port + 10_000, 1, InetAddress.getLoopbackAddress())) {
                return Math.min(one.getLocalPort(), other.getLocalPort());
            } catch (IOException taken) {
                continue;
            }
        }
    }
}
