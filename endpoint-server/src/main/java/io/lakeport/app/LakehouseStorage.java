package io.lakeport.app;

import io.lakeport.config.Configuration;
import io.lakeport.config.StartException;
import io.lakeport.storage.Location;
import io.lakeport.storage.cloud.CloudStorage;
import io.lakeport.storage.cloud.StoreSettings;
import io.lakeport.sync.SyncSettings;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The way to a server's lakehouses.
 *
 * @param cloud null if every location is local, so that nothing of object stores is loaded
 */
public record LakehouseStorage(
        SyncSettings settings, @Nullable CloudStorage cloud) implements AutoCloseable {
    /** The last try may start just before the retries end, and then wait this long for an answer. */
    private static final Duration LAST_TRY = Duration.ofSeconds(15);

    public static LakehouseStorage of(Configuration configuration) {
        List<String> locations = new ArrayList<>(configuration.allowedLocations());
        configuration.lakehouses().values().forEach(lakehouse -> locations.add(lakehouse.location()));
        Stream.ofNullable(configuration.workspace()).forEach(locations::add);
        if (locations.stream().allMatch(location -> Location.of(location).isLocal())) {
            return new LakehouseStorage(SyncSettings.DEFAULT, null);
        }
        StoreSettings stores = configuration.storage();
        for (String location : locations) {
            stores = stores.withSignatureOf(location);
        }
        try {
            CloudStorage cloud = new CloudStorage(stores, configuration.cacheFolder());
            Duration timeout = stores.retryFor().plus(LAST_TRY);
            Duration usual = SyncSettings.DEFAULT.timeout();
            return new LakehouseStorage(
                    new SyncSettings(
                            cloud,
                            SyncSettings.DEFAULT.pollInterval(),
                            timeout.compareTo(usual) > 0 ? timeout : usual,
                            stores.maxStaleness(),
                            stores.polling()),
                    cloud);
        } catch (IOException e) {
            throw new StartException(
                    "The cache folder " + configuration.cacheFolder() + " cannot be written: " + e + ".", e);
        }
    }

    /** These folders, and the one that holds fetched files. */
    public List<Path> readable(List<Path> localRoots) {
        return Stream.concat(localRoots.stream(), Stream.ofNullable(cloud).map(CloudStorage::cacheFolder))
                .toList();
    }

    @Override
    public void close() throws IOException {
        if (cloud != null) {
            cloud.close();
        }
    }
}
