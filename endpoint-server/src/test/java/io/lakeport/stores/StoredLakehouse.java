package io.lakeport.stores;

import io.lakeport.config.Configuration;
import io.lakeport.config.ConfigurationFile;
import io.lakeport.storage.cloud.StoreSettings;
import io.lakeport.testing.Sql;
import io.lakeport.testing.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A server with the local {@code lh_raw}, and with {@code lake} in a store behind a proxy. Tables are written in one and copied to the other. */
final class StoredLakehouse implements AutoCloseable {
    static final String SCAN = " OPTION (USE HINT ('DISABLE_RESULT_SET_CACHE'))";

    final Emulator store;
    final String folder = UUID.randomUUID().toString();
    final FaultProxy proxy;
    final TestServer server;
    Sql sql;

    /** @param settings more entries for {@code storage} */
    StoredLakehouse(Emulator store, String settings, Consumer<Configuration.Builder> more) throws Exception {
        this.store = store;
        store.start();
        store.put(folder + "/lake/Files/readme.txt", new byte[1]);
        proxy = new FaultProxy(store.port());
        StoreSettings storage = read(store.settings(proxy.port(), Emulator.SECRET) + ", " + settings);
        server = TestServer.start(
                (builder, home) -> more.accept(builder.storage(storage).lakehouse("lake", url("lake"))));
        sql = Sql.asAdministrator(server);
    }

    static StoreSettings read(String entries) throws IOException {
        Path file = Files.writeString(Files.createTempFile("storage", ".yaml"), "storage: {" + entries + "}");
        try {
            return ConfigurationFile.read(file, Map.of()).build().storage();
        } finally {
            Files.delete(file);
        }
    }

    String url(String path) {
        return store.url(Emulator.BUCKET, folder + "/" + path);
    }

    /** Copies a folder of {@code lh_raw}'s tables, and returns the keys. */
    List<String> publish(String table) throws IOException {
        return store.upload(local(table), key(table));
    }

    Path local(String table) {
        return server.lakehouse().resolve("Tables").resolve(table);
    }

    String key(String table) {
        return folder + "/lake/Tables/" + table;
    }

    List<String> takeDataRequests() {
        return proxy.takeRequests().stream()
                .filter(request -> request.contains(".parquet"))
                .toList();
    }

    List<Path> cachedFiles() throws IOException {
        try (Stream<Path> folders = Files.list(server.configuration().cacheFolder());
                Stream<Path> files =
                        Files.list(folders.filter(path -> path.toString().contains("lakeport-files-"))
                                .findAny()
                                .orElseThrow())) {
            return files.filter(file -> file.toString().endsWith(".data")).toList();
        }
    }

    void restart() throws Exception {
        sql.close();
        server.restart();
        sql = Sql.asAdministrator(server);
    }

    @Override
    public void close() throws Exception {
        sql.close();
        server.close();
        proxy.close();
    }
}
