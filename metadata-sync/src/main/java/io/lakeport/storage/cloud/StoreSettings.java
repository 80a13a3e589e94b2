package io.lakeport.storage.cloud;

import io.lakeport.storage.Location;
import io.lakeport.storage.Polling;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * How object stores are used.
 *
 * @param locations folders with an access of their own; the innermost wins
 * @param cacheSize the most bytes of fetched files on the local disk
 * @param maxStaleness how old a check of a table's log may be for a statement to rely on it
 * @param retryFor how long a request is tried again after passing faults
 * @param renewal gives one of these accesses with its secrets as they are now
 */
public record StoreSettings(
        StoreAccess.S3 s3,
        StoreAccess.Azure azure,
        Map<Location, StoreAccess> locations,
        long cacheSize,
        Duration maxStaleness,
        Duration retryFor,
        Polling polling,
        UnaryOperator<StoreAccess> renewal) {
    public static final StoreSettings DEFAULT = new StoreSettings(
            StoreAccess.S3.DEFAULT,
            StoreAccess.Azure.DEFAULT,
            Map.of(),
            20L << 30,
            Duration.ZERO,
            Duration.ofSeconds(15),
            Polling.DEFAULT,
            UnaryOperator.identity());

    public StoreSettings {
        locations = Collections.unmodifiableMap(new LinkedHashMap<>(locations));
    }

    /** If the URL ends in a shared access signature, these settings with that signature for its folder. */
    public StoreSettings withSignatureOf(String url) {
        Location folder = Location.of(url);
        String query = url.substring(url.indexOf('?') + 1);
        if (folder.isLocal() || !url.contains("?") || !("&" + query).contains("&sig=")) {
            return this;
        }
        Map<Location, StoreAccess> more = new LinkedHashMap<>(locations);
        boolean isOwnAccount =
                folder.store().startsWith("az://") || folder.store().contains("@" + azure.account() + ".");
        more.put(
                folder,
                Stores.innermost(locations, folder, s3) instanceof StoreAccess.Azure own
                        ? new StoreAccess.Azure(own.endpoint(), own.account(), null, query, null)
                        : new StoreAccess.Azure(isOwnAccount ? azure.endpoint() : null, null, null, query, null));
        return new StoreSettings(s3, azure, more, cacheSize, maxStaleness, retryFor, polling, renewal);
    }
}
