package io.lakeport.delta;

import io.lakeport.delta.action.DataFile;
import io.lakeport.delta.action.DeletionVector;
import io.lakeport.delta.parquet.FileLayout;
import io.lakeport.delta.parquet.ParquetSource;
import io.lakeport.storage.Demand;
import io.lakeport.storage.Fanout;
import io.lakeport.storage.LakehouseException;
import io.lakeport.storage.LakehouseException.Kind;
import io.lakeport.storage.LocalStorage;
import io.lakeport.storage.Location;
import io.lakeport.storage.Sandbox;
import io.lakeport.storage.Storage.LocalFiles;
import io.lakeport.storage.Storage.LoggedFile;
import java.lang.ref.SoftReference;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** Reaches the data files of one table. A re-created table gets a new one, so what it remembers is never stale. */
public final class TableFiles {
    private final Sandbox storage;
    private final Location root;
    private final String tableName;
    private final DeletionVectors vectors;
    // Weak keys: an entry lasts as long as some snapshot has its file.
    private final Map<DataFile, KnownLayout> layouts = Collections.synchronizedMap(new WeakHashMap<>());
    private final Map<DeletionVector, SoftReference<RoaringBitmap>> bitmaps =
            Collections.synchronizedMap(new WeakHashMap<>());
    private final Map<FileLayout, FileLayout> distinctLayouts = new ConcurrentHashMap<>();

    /** @param copy the cached file that it was read from; empty for a local one */
    private record KnownLayout(FileLayout layout, String copy) {}

    TableFiles(Sandbox storage, Location root, String tableName) {
        this.storage = storage;
        this.root = root;
        this.tableName = tableName;
        this.vectors = new DeletionVectors(storage, root);
    }

    String tableName() {
        return tableName;
    }

    Location root() {
        return root;
    }

    /** Local paths from which these columns, given by their names in the files, can be read. */
    public LocalFiles fetch(List<DataFile> files, Set<String> columns, Demand demand) {
        LocalFiles local = storage.fetch(root, files.stream().map(this::logged).toList(), columns, demand);
        try {
            for (int i = 0; i < files.size(); i++) {
                checkLayout(files.get(i), local.paths().get(i));
            }
            return local;
        } catch (RuntimeException failure) {
            local.release().run();
            throw failure;
        }
    }

    /** The caller may have chosen its columns by the layout of a file that has since been replaced. */
    private void checkLayout(DataFile file, String path) {
        KnownLayout known = isInStore(file) ? layouts.get(file) : null;
        if (known != null
                && !known.copy().equals(path)
                && !layoutOfCopy(file, path).equals(known.layout())) {
            throw Kind.UNAVAILABLE.because("the data file " + location(file) + " was replaced while it was read");
        }
    }

    /** Reads, side by side, the layouts and the deletion vectors that would else come from an object store one by one. */
    public void prepare(List<DataFile> files, Predicate<DataFile> needsLayout, Demand demand) {
        List<Runnable> reads = new ArrayList<>();
        for (DataFile file : files) {
            DeletionVector vector = file.deletionVector();
            if (isInStore(file) && !layouts.containsKey(file) && needsLayout.test(file)) {
                reads.add(() -> fetchLayout(file, demand));
            }
            if (!root.isLocal() && vector != null && keptRows(vector) == null) {
                reads.add(() -> rows(file, vector));
            }
        }
        Fanout.each(reads, Fanout.WIDTH, demand, Runnable::run);
    }

    /** Whether the file lies in an object store. Only a URL leads there from a local table. */
    public boolean isInStore(DataFile file) {
        return (!root.isLocal() || file.path().contains("://"))
                && !location(file).isLocal();
    }

    /** The file's layout; equal layouts are the same object. */
    public FileLayout layout(DataFile file) {
        KnownLayout known = layouts.get(file);
        if (known != null) {
            return known.layout();
        }
        return isInStore(file) ? fetchLayout(file, Demand.steady()) : remember(file, FileLayout.read(source(file)), "");
    }

    private FileLayout fetchLayout(DataFile file, Demand demand) {
        LocalFiles footer = storage.fetch(root, List.of(logged(file)), Set.of(), demand);
        try {
            return layoutOfCopy(file, footer.paths().get(0));
        } finally {
            footer.release().run();
        }
    }

    private FileLayout layoutOfCopy(DataFile file, String path) {
        Location copy = Location.of(Path.of(path));
        try {
            return remember(
                    file,
                    FileLayout.read(new ParquetSource(new Sandbox(new LocalStorage(), List.of(copy)), copy)),
                    path);
        } catch (LakehouseException failure) {
            // Its message names the copy, which must stay unknown.
            throw Kind.CORRUPT_DATA.because(
                    "the data file " + location(file) + " is damaged or is not Parquet", failure.getCause());
        }
    }

    private FileLayout remember(DataFile file, FileLayout read, String copy) {
        FileLayout layout = distinctLayouts.computeIfAbsent(read, absent -> read);
        layouts.put(file, new KnownLayout(layout, copy));
        return layout;
    }

    /** The rows of the file that the vector marks. The bitmap is shared: do not change it. */
    public RoaringBitmap rows(DataFile file, DeletionVector vector) {
        RoaringBitmap rows = keptRows(vector);
        if (rows == null) {
            rows = vectors.read(vector, file.path());
            bitmaps.put(vector, new SoftReference<>(rows));
        }
        return rows;
    }

    private @Nullable RoaringBitmap keptRows(DeletionVector vector) {
        SoftReference<RoaringBitmap> kept = bitmaps.get(vector);
        return kept == null ? null : kept.get();
    }

    /** Fails with the cause if the file is missing, out of bounds, or plainly damaged. */
    public void verify(DataFile file) {
        if (isInStore(file)) {
            layout(file);
            return;
        }
        ParquetSource source = source(file);
        FileLayout.read(source);
        long size = source.getLength();
        if (file.size() > 0 && size != file.size()) {
            throw Kind.CORRUPT_DATA.because(
                    "the data file " + source + " has " + size + " bytes, but the log says " + file.size());
        }
    }

    /** The data file or its deletion vector, if one is missing. */
    Optional<Location> missingPart(DataFile file) {
        Optional<Location> vector = Optional.ofNullable(file.deletionVector()).flatMap(vectors::file);
        return Stream.concat(Stream.of(location(file)), vector.stream())
                .filter(part -> !storage.exists(part))
                .findFirst();
    }

    /** Whether the file exists in an allowed location. An object store is not asked. */
    public boolean isAllowed(DataFile file) {
        try {
            storage.real(location(file));
            return true;
        } catch (LakehouseException refusal) {
            return false;
        }
    }

    private ParquetSource source(DataFile file) {
        return new ParquetSource(storage, location(file));
    }

    private LoggedFile logged(DataFile file) {
        return new LoggedFile(location(file), file.size(), file.modificationTime(), file);
    }

    public Location location(DataFile file) {
        return storage.spelled(root.resolve(file.path()));
    }
}
