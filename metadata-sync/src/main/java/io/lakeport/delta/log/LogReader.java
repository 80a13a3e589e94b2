package io.lakeport.delta.log;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.lakeport.delta.action.CommitInfo;
import io.lakeport.delta.log.LogListing.Checkpoint;
import io.lakeport.delta.parquet.ParquetSource;
import io.lakeport.storage.Demand;
import io.lakeport.storage.Fanout;
import io.lakeport.storage.LakehouseException;
import io.lakeport.storage.LakehouseException.Kind;
import io.lakeport.storage.Location;
import io.lakeport.storage.Sandbox;
import io.lakeport.storage.Storage.Status;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Reads the files of one {@code _delta_log}, on one thread; only {@link #commitInfo} is for several. */
public final class LogReader {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String BYTE_ORDER_MARK = "\uFEFF";

    private final Sandbox storage;
    private final Location log;
    private final Consumer<Location> onRead;
    private final ActionDecoder decoder = new ActionDecoder();
    private final Map<Location, SeekableByteChannel> fetched = new ConcurrentHashMap<>();

    /** @param onRead hears of each file, which a link or a sidecar's path may take from another table's log */
    public LogReader(Sandbox storage, Location log, Consumer<Location> onRead) {
        this.onRead = onRead;
        this.storage = storage;
        this.log = log;
    }

    /** A commit or a compaction. */
    public Actions read(LogFile file) {
        Actions actions = new Actions();
        read(log.child(file.name()), actions);
        return actions;
    }

    /** The commit of a version. From an object store the next ones, up to the last, are fetched beside it. */
    Actions readCommit(LogListing listing, long version, long last) {
        LogFile commit = listing.commit(version);
        if (!log.isLocal() && version < last && !fetched.containsKey(log.child(commit.name()))) {
            List<Location> files = listing.commits().subSet(version, true, last, true).stream()
                    .limit(Fanout.WIDTH)
                    .map(next -> log.child(LogFile.commit(next).name()))
                    .toList();
            Fanout.each(files, Fanout.WIDTH, Demand.steady(), this::fetch);
        }
        return read(commit);
    }

    /** A store's channel keeps the first block of its file, and holds nothing that needs closing. */
    private void fetch(Location file) {
        try {
            SeekableByteChannel channel = storage.open(file);
            channel.size();
            fetched.put(file, channel);
        } catch (IOException failure) {
            throw LakehouseException.reading(file, failure);
        }
    }

    private SeekableByteChannel open(Location file) {
        SeekableByteChannel early = fetched.remove(file);
        return early == null ? storage.open(file) : early;
    }

    Actions read(Checkpoint checkpoint) {
        Actions actions = new Actions();
        checkpoint.parts().forEach(part -> read(log.child(part.name()), actions));
        for (String sidecar : List.copyOf(actions.sidecars)) {
            readParquet(log.child("_sidecars").resolve(sidecar), actions);
        }
        if (actions.protocol == null || actions.metadata == null) {
            throw Kind.CORRUPT_LOG.because(
                    "the checkpoint " + log.child(checkpoint.parts().get(0).name()) + " lacks the table's "
                            + (actions.protocol == null ? "protocol" : "metadata"));
        }
        return actions;
    }

    public CommitInfo commitInfo(long version) {
        Location file = log.child(LogFile.commit(version).name());
        Map<String, String> details = new HashMap<>();
        readJson(file, line -> {
            line.path("commitInfo").properties().stream()
                    .filter(field -> !field.getValue().isNull())
                    .forEach(field -> details.put(field.getKey(), text(field.getValue())));
            return !line.has("commitInfo");
        });
        // A file's time changes when the table is copied, so it is the last resort.
        String millis = details.getOrDefault("inCommitTimestamp", details.getOrDefault("timestamp", ""));
        Instant time = millis.matches("\\d{1,15}")
                ? Instant.ofEpochMilli(Long.parseLong(millis))
                : storage.status(file)
                        .map(Status::modified)
                        .orElseThrow(() -> Kind.MISSING_FILE.because("the file " + file + " does not exist"));
        return new CommitInfo(version, time, details);
    }

    private static String text(JsonNode value) {
        return value.isTextual() ? value.asText() : value.toString();
    }

    private void read(Location file, Actions into) {
        if (file.name().endsWith(".json")) {
            readJson(file, line -> {
                decoder.decode(line, into);
                return true;
            });
        } else {
            readParquet(file, into);
        }
    }

    /** Hands over action after action, for as long as the consumer returns true. */
    private void readJson(Location file, Predicate<JsonNode> consumer) {
        onRead.accept(file);
        try (BufferedReader lines = new BufferedReader(Channels.newReader(open(file), StandardCharsets.UTF_8))) {
            boolean empty = true;
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                String action = line.startsWith(BYTE_ORDER_MARK) ? line.substring(1) : line;
                if (!action.isBlank()) {
                    empty = false;
                    if (!consumer.test(parse(action))) {
                        return;
                    }
                }
            }
            if (empty) {
                throw damaged(file, "it is empty");
            }
        } catch (JsonProcessingException | CharacterCodingException malformed) {
            throw damaged(file, "it is not valid JSON");
        } catch (IllegalArgumentException malformed) {
            throw damaged(file, String.valueOf(malformed.getMessage()));
        } catch (IOException failure) {
            throw LakehouseException.reading(file, failure);
        }
    }

    /** Like Spark, it passes over stray characters after the action, as long as they cannot be another one. */
    private static JsonNode parse(String line) throws IOException {
        try (JsonParser parser = JSON.createParser(line)) {
            JsonNode action = JSON.readTree(parser);
            if (line.indexOf('{', (int) parser.currentLocation().getCharOffset()) >= 0) {
                throw new IllegalArgumentException("a line holds more than one action");
            }
            return action;
        }
    }

    private void readParquet(Location file, Actions into) {
        onRead.accept(file);
        try {
            new CheckpointReader(decoder, new CheckpointColumns(CheckpointColumns.OF_SNAPSHOT))
                    .read(new ParquetSource(storage, file), into);
        } catch (IOException | RuntimeException malformed) {
            throw LakehouseException.within(malformed)
                    .orElseGet(() -> Kind.CORRUPT_LOG.because(
                            "the checkpoint " + file + " is damaged or half written", malformed));
        }
    }

    private static LakehouseException damaged(Location file, String detail) {
        return Kind.CORRUPT_LOG.because("the log file " + file + " is damaged or half written: " + detail);
    }
}
