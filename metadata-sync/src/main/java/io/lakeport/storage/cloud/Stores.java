package io.lakeport.storage.cloud;

import io.lakeport.storage.Location;
import io.lakeport.storage.StoreException;
import io.lakeport.storage.StoreException.BadSettings;
import io.lakeport.storage.objects.Bucket;
import java.io.IOException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the bucket of a location, with the credentials that are meant for it. An SDK is loaded at its first use. */
final class Stores implements AutoCloseable {
    private static final String S3 = "s3://";
    private static final String BARE_CONTAINER = "az://";
    private static final Pattern AZURE = Pattern.compile("abfss://(.+)@(([^.]+)[^@]*)\\.dfs\\.([^@]+)");

    private final StoreSettings settings;
    private final Map<Location, StoreAccess> byFolder = new HashMap<>();
    private final Map<Key, Opened> buckets = new HashMap<>();

    /** Requests may be under way with the credentials before the present ones. */
    private final Map<Key, Opened> replaced = new HashMap<>();

    /** @param access as it was at the start */
    private record Key(String store, StoreAccess access) {}

    private record Opened(StoreAccess access, Bucket bucket, Runnable close) {}

    Stores(StoreSettings settings) {
        this.settings = settings;
        settings.locations().forEach((folder, access) -> byFolder.put(spelled(folder), access));
    }

    /** The location in its one spelling: {@code az://container} gets the configured account. */
    Location spelled(Location location) {
        if (!location.store().startsWith(BARE_CONTAINER)) {
            return location;
        }
        String account = innermost(settings.locations(), location, settings.azure()) instanceof StoreAccess.Azure own
                        && own.account() != null
                ? own.account()
                : settings.azure().account();
        if (account == null) {
            return location;
        }
        String host = account + (account.equals("onelake") ? ".dfs.fabric.microsoft.com" : ".dfs.core.windows.net");
        return new Location(
                "abfss://" + location.store().substring(BARE_CONTAINER.length()) + "@" + host, location.path());
    }

    synchronized Bucket bucket(Location location) throws IOException {
        String store = location.store();
        Key key =
                new Key(store, innermost(byFolder, location, store.startsWith(S3) ? settings.s3() : settings.azure()));
        StoreAccess present = settings.renewal().apply(key.access());
        Opened opened = buckets.get(key);
        if (opened == null || !opened.access().equals(present)) {
            opened = open(store, present);
            Optional.ofNullable(buckets.put(key, opened))
                    .map(earlier -> replaced.put(key, earlier))
                    .ifPresent(idle -> idle.close().run());
        }
        return opened.bucket();
    }

    private Opened open(String store, StoreAccess access) throws StoreException {
        Matcher azure = AZURE.matcher(store);
        try {
            if (store.startsWith(S3) && access instanceof StoreAccess.S3 s3) {
                if (!store.matches("s3://[\\w.-]+")) {
                    throw new BadSettings("that is no name of a bucket");
                }
                S3Store opened = new S3Store(store.substring(S3.length()), s3);
                return new Opened(access, new Bucket(opened, settings.retryFor()), opened::close);
            } else if (azure.matches() && access instanceof StoreAccess.Azure own) {
                // OneLake is one account, whichever of its hosts is named.
                boolean isOneLake =
                        "onelake".equals(own.account()) && azure.group(4).equals("fabric.microsoft.com");
                if (own.account() != null && !own.account().equals(azure.group(3)) && !isOneLake) {
                    throw new BadSettings("the configured credentials are for the account '" + own.account()
                            + "' alone. Give this one its own under storage.locations");
                }
                String host = azure.group(2) + ".blob." + azure.group(4);
                AzureStore opened = new AzureStore(host, azure.group(3), azure.group(1), own);
                return new Opened(access, new Bucket(opened, settings.retryFor()), () -> {});
            }
        } catch (RuntimeException rejected) {
            throw new BadSettings("its settings under 'storage' are not valid ("
                    + rejected.getClass().getSimpleName() + ")");
        }
        throw new BadSettings(
                store.startsWith(BARE_CONTAINER)
                        ? "az:// does not name the storage account. Set storage.azure.account"
                        : "it is no address in S3, Azure Storage or OneLake. For another host, write s3://bucket or az://container, and set its 'endpoint' under 'storage'");
    }

    static StoreAccess innermost(Map<Location, StoreAccess> folders, Location location, StoreAccess otherwise) {
        return folders.entrySet().stream()
                .filter(folder -> location.isWithin(folder.getKey()))
                .max(Comparator.comparingInt(folder -> folder.getKey().path().length()))
                .map(Map.Entry::getValue)
                .orElse(otherwise);
    }

    @Override
    public synchronized void close() {
        Stream.concat(buckets.values().stream(), replaced.values().stream())
                .forEach(opened -> opened.close().run());
    }
}
