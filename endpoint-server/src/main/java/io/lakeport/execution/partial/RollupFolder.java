package io.lakeport.execution.partial;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.lakeport.delta.action.DataFile;
import io.lakeport.execution.duckdb.ScratchStore;
import io.lakeport.plan.job.Job;
import io.lakeport.plan.node.Leaf;
import io.lakeport.plan.node.RowSource;
import io.lakeport.storage.FolderTree;
import io.lakeport.sync.Lakehouses;
import io.lakeport.tsql.result.Cancellation;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps rollups on disk from a server's stop to its next start. Each file is named by the digest of its content, so a
 * damaged one is found out, and its rollup is built again.
 */
public record RollupFolder(Path cacheFolder, Path workFolder, Lakehouses lakehouses) {
    private static final Logger LOG = LoggerFactory.getLogger(RollupFolder.class);
    private static final String NAME = "lakeport-rollups";
    private static final String DEFINITION = ".json";
    private static final ObjectMapper JSON =
            new ObjectMapper().setVisibility(PropertyAccessor.IS_GETTER, Visibility.NONE);

    /** DuckDB can write only in the work folder, so the files are moved out of that when they are whole. */
    void save(Rollups rollups, List<Rollups.Built> all, ScratchStore scratch) {
        try {
            Path draft = Files.createTempDirectory(workFolder, NAME);
            for (Rollups.Built built : all) {
                try (StoredPartials stored = rollups.open(
                                built.rollup(), built.table(), Job.of(new Cancellation()), built.settings())
                        .orElseThrow()) {
                    List<SavedRollup.Part> parts = new ArrayList<>();
                    for (StoredPartials.Part part : stored.loan().items(StoredPartials.Part.class)) {
                        Path data = draft.resolve("part");
                        scratch.export(part.table().storage(), data);
                        parts.add(new SavedRollup.Part(
                                named(data, ""),
                                part.files().stream().map(SavedRollup::digest).toList()));
                    }
                    named(
                            Files.write(
                                    draft.resolve("definition"), JSON.writeValueAsBytes(SavedRollup.of(built, parts))),
                            DEFINITION);
                }
            }
            Files.move(draft, cacheFolder.resolve(draft.getFileName()));
        } catch (IOException | RuntimeException e) {
            LOG.warn("The rollups could not be saved, and will be built again: {}", e.toString());
        }
    }

    /** Takes over what earlier servers saved, keeps what is still current, and deletes the files. */
    void restore(Rollups rollups, ScratchStore scratch) {
        try (DirectoryStream<Path> saved = Files.newDirectoryStream(cacheFolder, NAME + "*")) {
            for (Path folder : saved) {
                Path own = Files.move(folder, workFolder.resolve(folder.getFileName()));
                try (DirectoryStream<Path> definitions = Files.newDirectoryStream(own, "*" + DEFINITION)) {
                    definitions.forEach(definition -> restore(definition, rollups, scratch));
                } finally {
                    FolderTree.delete(own);
                }
            }
        } catch (IOException e) {
            LOG.warn("The saved rollups could not be read, and will be built again: {}", e.toString());
        }
    }

    private void restore(Path definition, Rollups rollups, ScratchStore scratch) {
        try {
            SavedRollup saved = JSON.readValue(verified(definition).toFile(), SavedRollup.class);
            Leaf table = saved.factTable(lakehouses::latest).orElse(null);
            Rollup rollup =
                    table == null ? null : saved.rollup(lakehouses::latest).orElse(null);
            if (table == null || rollup == null) {
                return;
            }
            Map<String, DataFile> current = new HashMap<>();
            ((RowSource.Delta) table.source()).files().forEach(file -> current.put(SavedRollup.digest(file), file));
            try (StoredPartials stored = rollups.open(rollup, table, Job.of(new Cancellation()), saved.settings())
                    .orElseThrow()) {
                List<StoredPartials.Part> parts = new ArrayList<>();
                for (SavedRollup.Part part : saved.parts()) {
                    if (current.keySet().containsAll(part.files())) {
                        ScratchStore.Filled rows =
                                scratch.load(verified(definition.resolveSibling(part.data())), stored.types());
                        parts.add(stored.keep(
                                part.files().stream().map(current::get).toList(), rows));
                    }
                }
                rollups.publish(rollup, table, saved.settings(), stored, parts);
            }
        } catch (IOException | RuntimeException e) {
            LOG.info(
                    "A saved rollup cannot be used, and will be built again: {}",
                    e.getClass().getSimpleName());
        }
    }

    /** Renames the file to its digest, and returns that. */
    private static String named(Path file, String suffix) throws IOException {
        String digest = SavedRollup.digest(Files.readAllBytes(file));
        Files.move(file, file.resolveSibling(digest + suffix), StandardCopyOption.REPLACE_EXISTING);
        return digest;
    }

    private static Path verified(Path file) throws IOException {
        if (!file.getFileName().toString().startsWith(SavedRollup.digest(Files.readAllBytes(file)))) {
            throw new IOException("damaged");
        }
        return file;
    }
}
