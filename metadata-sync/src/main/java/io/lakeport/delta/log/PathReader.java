package io.lakeport.delta.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.lakeport.delta.action.LoggedPath;
import io.lakeport.delta.parquet.ParquetSource;
import io.lakeport.storage.LakehouseException;
import io.lakeport.storage.Location;
import io.lakeport.storage.Sandbox;
import java.io.BufferedReader;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.channels.Channels;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Reads which data files a log adds and removes. It needs no log that can be replayed, and takes what is intact of a damaged file. */
public record PathReader(Sandbox storage, Location log) {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Map<String, Set<String>> COLUMNS =
            Map.of("add", Set.of("path"), "remove", Set.of("path"), "sidecar", Set.of("path"));

    /** Hands over the paths in a commit or a part of a checkpoint, and returns whether the file could be read to its end. */
    public boolean read(LogFile file, Consumer<String> paths) {
        List<String> sidecars = new ArrayList<>();
        boolean isWhole = read(log.child(file.name()), paths, sidecars::add);
        for (String sidecar : sidecars) {
            isWhole &= read(log.child("_sidecars").resolve(sidecar), paths, nested -> {});
        }
        return isWhole;
    }

    private boolean read(Location file, Consumer<String> paths, Consumer<String> sidecars) {
        try {
            return file.name().endsWith(".json") ? readJson(file, paths, sidecars) : readParquet(file, paths, sidecars);
        } catch (LakehouseException failure) {
            if (failure.isFailureOfStorage()) {
                throw failure;
            }
            return false;
        }
    }

    private boolean readJson(Location file, Consumer<String> paths, Consumer<String> sidecars) {
        boolean isWhole = true;
        try (BufferedReader lines =
                new BufferedReader(new InputStreamReader(Channels.newInputStream(storage.open(file)), UTF_8))) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                try {
                    // From bytes, Jackson passes over a byte order mark.
                    JsonNode action = JSON.readTree(line.getBytes(UTF_8));
                    Stream.of("add", "remove", "cdc")
                            .flatMap(kind -> path(action.path(kind)))
                            .forEach(paths);
                    path(action.path("sidecar")).forEach(sidecars);
                } catch (JsonProcessingException | CharConversionException damaged) {
                    isWhole = false;
                }
            }
        } catch (IOException failure) {
            throw LakehouseException.reading(file, failure);
        }
        return isWhole;
    }

    private static Stream<String> path(JsonNode action) {
        return Stream.ofNullable(action.path("path").textValue()).map(LoggedPath::decode);
    }

    private boolean readParquet(Location file, Consumer<String> paths, Consumer<String> sidecars) {
        Actions actions = new Actions();
        try {
            new CheckpointReader(new ActionDecoder(), new CheckpointColumns(COLUMNS))
                    .read(new ParquetSource(storage, file), actions);
            return true;
        } catch (IOException | RuntimeException damaged) {
            throw LakehouseException.within(damaged)
                    .orElseGet(() -> LakehouseException.Kind.CORRUPT_LOG.because(file + " is damaged", damaged));
        } finally {
            actions.files.forEach(action -> paths.accept(action.file().path()));
            actions.sidecars.forEach(sidecars);
        }
    }
}
