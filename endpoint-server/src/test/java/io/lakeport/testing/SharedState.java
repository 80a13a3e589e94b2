package io.lakeport.testing;

import io.lakeport.config.CacheSettings;
import io.lakeport.config.Configuration;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;

/** An empty database in PostgreSQL, which servers reach through a proxy. */
public record SharedState(String direct, TcpProxy network) implements AutoCloseable {
    public static SharedState create() throws Exception {
        String url = Postgres.shared().newDatabase();
        return new SharedState(
                url,
                new TcpProxy(List.of(URI.create(url.substring("jdbc:".length())).getPort())));
    }

    public String url() {
        return direct.replaceFirst("//[^/]+", "//127.0.0.1:" + network.port()) + "?sslmode=disable&user="
                + Postgres.USER;
    }

    /** @param folder for the server's caches */
    public Configuration.Builder use(Configuration.Builder settings, Path folder) {
        CacheSettings usual = CacheSettings.DEFAULT;
        return settings.state(url())
                .statePassword(() -> Postgres.PASSWORD)
                .cache(new CacheSettings(usual.memory(), usual.disk(), folder.resolve("cache"), usual.purgeInterval()));
    }

    public Configuration configuration() {
        return Configuration.builder()
                .state(url())
                .statePassword(() -> Postgres.PASSWORD)
                .build();
    }

    @Override
    public void close() throws IOException {
        network.close();
    }
}
