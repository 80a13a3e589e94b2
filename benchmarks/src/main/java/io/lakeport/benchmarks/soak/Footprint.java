package io.lakeport.benchmarks.soak;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** What a Java process holds, as Linux and the JDK tell it. The heap comes first, as measuring it collects garbage. */
enum Footprint {
    HEAP("MiB of live heap", 16),
    RESIDENT("MiB resident", 64),
    THREADS("threads", 20),
    FILES("file handles", 40);

    private static final double MARGIN = 0.1;

    final String unit;
    /** What requests under way add or take away. */
    private final long noise;

    Footprint(String unit, long noise) {
        this.unit = unit;
        this.noise = noise;
    }

    long of(long pid) throws IOException {
        Path process = Path.of("/proc", Long.toString(pid));
        return switch (this) {
            case HEAP -> liveBytes(pid) >> 20;
            case RESIDENT -> status(process, "VmRSS:") >> 10;
            case THREADS -> status(process, "Threads:");
            case FILES -> {
                try (Stream<Path> handles = Files.list(process.resolve("fd"))) {
                    yield handles.count();
                }
            }
        };
    }

    /** Compares the mean of the last third of the samples with that of the middle third. */
    boolean levelsOff(List<Long> samples) {
        int third = samples.size() / 3;
        int last = samples.size() - third;
        return mean(samples.subList(last, samples.size()))
                <= mean(samples.subList(last - third, last)) * (1 + MARGIN) + noise;
    }

    private static double mean(List<Long> samples) {
        return samples.stream().mapToLong(Long::longValue).average().orElseThrow();
    }

    private static long status(Path process, String field) throws IOException {
        return Files.readAllLines(process.resolve("status")).stream()
                .filter(line -> line.startsWith(field))
                .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
                .sum();
    }

    private static long liveBytes(long pid) throws IOException {
        Path jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd");
        Process histogram = new ProcessBuilder(jcmd.toString(), Long.toString(pid), "GC.class_histogram")
                .redirectErrorStream(true)
                .start();
        String text = new String(histogram.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        return text.lines()
                .filter(line -> line.startsWith("Total"))
                .map(line -> Long.parseLong(line.substring(line.lastIndexOf(' ') + 1)))
                .findFirst()
                .orElseThrow(() -> new IOException("jcmd did not measure the heap: " + text));
    }
}
