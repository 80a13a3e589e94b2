package io.lakeport.config;

import io.lakeport.storage.Location;
import io.lakeport.storage.Polling;
import io.lakeport.storage.cloud.StoreAccess;
import io.lakeport.storage.cloud.StoreSettings;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads {@code storage} in the configuration file. No message quotes a value that may be a secret. */
final class StorageSection {

    private static final long SMALLEST_CACHE = 1 << 20;

    private StorageSection() {}

    static StoreSettings read(Setting setting) {
        Setting section = setting.withKeys(
                "s3", "azure", "locations", "cacheSize", "maxStaleness", "retryFor", "pollInterval", "pollAllTables");
        StoreSettings defaults = StoreSettings.DEFAULT;
        Map<Location, StoreAccess> locations = new LinkedHashMap<>();
        IdentityHashMap<StoreAccess, Supplier<? extends StoreAccess>> renewals = new IdentityHashMap<>();
        section.find("locations")
                .ifPresent(all -> all.entries().forEach((url, access) -> {
                    Location folder = Location.of(url);
                    if (folder.isLocal()) {
                        throw all.invalid("must have URLs for its keys, such as s3://bucket/folder");
                    }
                    // The key as it was written can hold a signature.
                    Setting named =
                            new Setting(access.file(), access.environment(), all.name() + "." + folder, access.node());
                    boolean isS3 = folder.store().startsWith("s3:");
                    locations.put(folder, renewed(named, own -> isS3 ? s3(own) : azure(own, false), renewals));
                }));
        return new StoreSettings(
                section.find("s3")
                        .map(s3 -> renewed(s3, StorageSection::s3, renewals))
                        .orElse(defaults.s3()),
                section.find("azure")
                        .map(azure -> renewed(azure, all -> azure(all, true), renewals))
                        .orElse(defaults.azure()),
                locations,
                section.find("cacheSize").map(StorageSection::cacheSize).orElse(defaults.cacheSize()),
                section.find("maxStaleness").map(Setting::time).orElse(defaults.maxStaleness()),
                section.find("retryFor").map(Setting::time).orElse(defaults.retryFor()),
                polling(section),
                first -> renewals.getOrDefault(first, () -> first).get());
    }

    private static Polling polling(Setting section) {
        Optional<Duration> interval = section.find("pollInterval").map(Setting::time);
        if (interval.filter(Duration::isZero).isPresent()) {
            throw section.require("pollInterval").invalid("must be longer than 0");
        }
        return new Polling(
                interval.orElse(Polling.DEFAULT.shortest()),
                interval.orElse(Polling.DEFAULT.longest()),
                section.find("pollAllTables").map(Setting::flag).orElse(Polling.DEFAULT.allTables()));
    }

    private static <T extends StoreAccess> T renewed(
            Setting setting,
            Function<Setting, T> reader,
            IdentityHashMap<StoreAccess, Supplier<? extends StoreAccess>> renewals) {
        Supplier<T> renewal = setting.renewed(reader);
        T first = renewal.get();
        renewals.put(first, renewal);
        return first;
    }

    private static StoreAccess.S3 s3(Setting setting) {
        Setting section = setting.withKeys("endpoint", "region", "pathStyle", "accessKey", "secretKey", "sessionToken");
        boolean hasKeys = count(section, "accessKey", "secretKey", "sessionToken") > 0;
        URI endpoint = endpoint(section);
        return new StoreAccess.S3(
                endpoint,
                text(section, "region"),
                section.find("pathStyle").map(Setting::flag).orElse(endpoint != null),
                hasKeys ? filled(section.require("accessKey")) : null,
                hasKeys ? filled(section.require("secretKey")) : null,
                text(section, "sessionToken"));
    }

    /** @param isForAll whether no location says which account the section is for */
    private static StoreAccess.Azure azure(Setting setting, boolean isForAll) {
        Setting section =
                setting.withKeys("account", "endpoint", "accountKey", "sas", "tenantId", "clientId", "clientSecret");
        StoreAccess.ServicePrincipal principal = count(section, "tenantId", "clientId", "clientSecret") == 0
                ? null
                : new StoreAccess.ServicePrincipal(
                        filled(section.require("tenantId")),
                        filled(section.require("clientId")),
                        filled(section.require("clientSecret")));
        if (count(section, "accountKey", "sas", "clientSecret") > 1) {
            throw section.invalid("takes only one of accountKey, sas and clientSecret");
        } else if (isForAll && count(section, "accountKey", "sas", "endpoint") > 0) {
            section.require("account");
        }
        String key = text(section, "accountKey");
        if (key != null && !key.matches("(?:[A-Za-z0-9+/]{4})*(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?")) {
            throw section.require("accountKey").invalid("must be the key in base64, as the portal shows it");
        }
        String account = text(section, "account");
        String sas = text(section, "sas");
        return new StoreAccess.Azure(
                endpoint(section),
                account == null ? null : account.toLowerCase(Locale.ROOT),
                key,
                sas == null ? null : sas.substring(sas.indexOf('?') + 1),
                principal);
    }

    private static @Nullable URI endpoint(Setting section) {
        String text = text(section, "endpoint");
        if (text == null) {
            return null;
        }
        String rule = "must be a URL such as https://host:9000, with no user and no query";
        try {
            URI url = new URI(text.replaceFirst("/$", ""));
            if (!text.matches("https?://[^@?#]+") || url.getHost() == null) {
                throw section.require("endpoint").invalid(rule);
            }
            return url;
        } catch (URISyntaxException quotesTheUrl) {
            throw section.require("endpoint").invalid(rule);
        }
    }

    private static long cacheSize(Setting setting) {
        if (setting.bytes() < SMALLEST_CACHE) {
            throw setting.invalid("must be at least 1MB");
        }
        return setting.bytes();
    }

    private static long count(Setting section, String... keys) {
        return Stream.of(keys).filter(key -> section.find(key).isPresent()).count();
    }

    private static @Nullable String text(Setting section, String key) {
        return section.find(key).map(StorageSection::filled).orElse(null);
    }

    /** A secret that comes from a file often ends in a line break. */
    private static String filled(Setting setting) {
        if (setting.text().isBlank()) {
            throw setting.invalid("is empty");
        }
        return setting.text().strip();
    }
}
