package io.lakeport.config;

import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What the caches may take.
 *
 * @param memory in bytes, as is {@code disk}; 0 turns off what would be kept there
 * @param folder without one, {@code cache} in the state folder
 * @param purgeInterval how long deleted data may stay, once its table's change has been seen
 */
public record CacheSettings(
        long memory, long disk, @Nullable Path folder, Duration purgeInterval) {
    public static final CacheSettings DEFAULT = new CacheSettings(
            Math.min(512L << 20, Runtime.getRuntime().maxMemory() / 4), 10L << 30, null, Duration.ofMinutes(1));

    static CacheSettings read(Setting setting) {
        Setting section = setting.withKeys("memory", "disk", "folder", "purgeSeconds");
        return new CacheSettings(
                section.find("memory").map(CacheSettings::size).orElse(DEFAULT.memory),
                section.find("disk").map(CacheSettings::size).orElse(DEFAULT.disk),
                section.find("folder").map(Setting::path).orElse(null),
                section.find("purgeSeconds")
                        .map(seconds -> Duration.ofSeconds(seconds.integer(1, 86_400)))
                        .orElse(DEFAULT.purgeInterval));
    }

    private static long size(Setting setting) {
        return setting.text().equals("0") ? 0 : setting.bytes();
    }
}
