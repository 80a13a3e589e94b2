package io.lakeport.config;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** What keeps one client from taking what the others need. */
public record Limits(Connections connections, Requests requests, Space space, Heap heap) {
    public static final Limits DEFAULT = new Limits(
            new Connections(
                    2000,
                    1000,
                    Duration.ofMinutes(1),
                    Duration.ofHours(8),
                    Duration.ofSeconds(30),
                    Duration.ofHours(1)),
            new Requests(64L << 20, Duration.ofHours(2), Duration.ofMinutes(10), 250, 500, 32),
            new Space(null, null, 4L << 30),
            Heap.of(Runtime.getRuntime().maxMemory() / 5 * 2));

    private static final int MOST_CONNECTIONS = 30_000;
    private static final long LARGEST_REQUEST = 1L << 30;

    /**
     * @param drainTime how long running requests may go on once the server is told to stop
     * @param consoleIdleTime how long a sign-in to the console lasts without being used
     */
    public record Connections(
            int most,
            int perLogin,
            Duration loginTime,
            Duration idleTime,
            Duration drainTime,
            Duration consoleIdleTime) {}

    /**
     * @param size in bytes
     * @param stallTime how long a client may leave a result unread, or a large request half sent
     * @param perLogin how many run at once
     * @param queueLength how many scans may wait for their turn
     * @param openResults how many may wait for their clients to read
     */
    public record Requests(
            long size, Duration time, Duration stallTime, int perLogin, int queueLength, int openResults) {}

    /** In bytes. What is not given follows from the machine. */
    public record Space(@Nullable Long memory, @Nullable Long spill, long scratchPerLogin) {
        /** Most of what the heap leaves, as not all that DuckDB takes is counted. */
        public long memoryOrDefault() {
            if (memory != null) {
                return memory;
            }
            long machine = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class)
                    .getTotalMemorySize();
            return Math.max(machine / 10, (machine - Runtime.getRuntime().maxMemory()) / 10 * 7);
        }

        /** Half, so that the state and the caches keep some room. */
        public long spillOrDefault(Path folder) {
            return spill != null ? spill : folder.toFile().getUsableSpace() / 2;
        }
    }

    /** The bytes of the Java heap that all sessions may hold, and those of one login. */
    public record Heap(long most, long perLogin) {
        static Heap of(long most) {
            return new Heap(most, most / 2);
        }
    }

    static Limits read(Setting setting) {
        Setting section = setting.withKeys(
                "connections",
                "connectionsPerLogin",
                "loginTime",
                "idleTime",
                "drainTime",
                "consoleIdleTime",
                "requestSize",
                "queryTime",
                "stallTime",
                "queriesPerLogin",
                "queueLength",
                "openResults",
                "memory",
                "heap",
                "heapPerLogin",
                "spill",
                "scratchPerLogin");
        return new Limits(connections(section), requests(section), space(section), heap(section));
    }

    private static Connections connections(Setting section) {
        Connections usual = DEFAULT.connections;
        int most = count(section, "connections", usual.most);
        return new Connections(
                most,
                count(section, "connectionsPerLogin", (most + 1) / 2),
                time(section, "loginTime", usual.loginTime),
                time(section, "idleTime", usual.idleTime),
                section.find("drainTime").map(Setting::time).orElse(usual.drainTime),
                time(section, "consoleIdleTime", usual.consoleIdleTime));
    }

    private static Requests requests(Setting section) {
        Requests usual = DEFAULT.requests;
        return new Requests(
                section.find("requestSize").map(Limits::requestSize).orElse(usual.size),
                time(section, "queryTime", usual.time),
                time(section, "stallTime", usual.stallTime),
                count(section, "queriesPerLogin", usual.perLogin),
                count(section, "queueLength", usual.queueLength),
                count(section, "openResults", usual.openResults));
    }

    private static Space space(Setting section) {
        return new Space(
                section.find("memory").map(Limits::memory).orElse(null),
                section.find("spill").map(Setting::bytes).orElse(null),
                section.find("scratchPerLogin").map(Setting::bytes).orElse(DEFAULT.space.scratchPerLogin));
    }

    private static Heap heap(Setting section) {
        Heap usual = section.find("heap").map(Limits::heapBytes).map(Heap::of).orElse(DEFAULT.heap);
        return new Heap(
                usual.most, section.find("heapPerLogin").map(Limits::heapBytes).orElse(usual.perLogin));
    }

    private static long heapBytes(Setting setting) {
        if (setting.bytes() < 1 << 20) {
            throw setting.invalid("must be at least 1MB");
        }
        return setting.bytes();
    }

    private static int count(Setting section, String key, int usual) {
        return section.find(key)
                .map(count -> count.integer(1, MOST_CONNECTIONS))
                .orElse(usual);
    }

    private static Duration time(Setting section, String key, Duration usual) {
        Duration time = section.find(key).map(Setting::time).orElse(usual);
        if (time.isZero()) {
            throw section.require(key).invalid("must be more than 0. For next to no limit, give 999d");
        }
        return time;
    }

    private static long requestSize(Setting setting) {
        if (setting.bytes() < 1 << 20 || setting.bytes() > LARGEST_REQUEST) {
            throw setting.invalid("must be from 1MB to 1GB");
        }
        return setting.bytes();
    }

    private static long memory(Setting setting) {
        if (setting.bytes() < 64 << 20) {
            throw setting.invalid("must be at least 64MB");
        }
        return setting.bytes();
    }
}
