package io.lakeport.delta;

import io.lakeport.delta.action.DataFile;
import io.lakeport.delta.action.DeletionVector;
import io.lakeport.delta.log.LogReader;
import io.lakeport.delta.parquet.CheckedFile;
import io.lakeport.delta.parquet.FooterReader;
import io.lakeport.delta.parquet.ParquetSource;
import io.lakeport.delta.parquet.PlainCopy;
import io.lakeport.storage.Demand;
import io.lakeport.storage.Fanout;
import io.lakeport.storage.LakehouseException;
import io.lakeport.storage.LakehouseException.Kind;
import io.lakeport.storage.LocalStorage;
import io.lakeport.storage.Location;
import io.lakeport.storage.Sandbox;
import io.lakeport.storage.Storage.LocalFiles;
import io.lakeport.storage.Storage.LoggedFile;
import java.io.IOException;
import java.lang.ref.SoftReference;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** Reaches the data files of one table. A re-created table gets a new one, so what it remembers is never stale. */
public final class TableFiles {
    private final Sandbox storage;
    private final Location root;
    private final String tableName;
    private final DeletionVectors vectors;
    private final OutsideFiles outside;
    // Weak keys: an entry lasts as long as some snapshot has its file.
    private final Map<DataFile, KnownFooter> footers = Collections.synchronizedMap(new WeakHashMap<>());
    private final Map<DeletionVector, SoftReference<RoaringBitmap>> bitmaps =
            Collections.synchronizedMap(new WeakHashMap<>());
    private final FooterReader reader = new FooterReader();

    /** @param copy the cached file that it was read from; empty for a local one */
    private record KnownFooter(CheckedFile checked, String copy) {}

    TableFiles(Sandbox storage, Location root, String tableName) {
        this.storage = storage;
        this.root = root;
        this.tableName = tableName;
        this.vectors = new DeletionVectors(storage, root);
        outside = new OutsideFiles(this, storage);
    }

    String tableName() {
        return tableName;
    }

    Location root() {
        return root;
    }

    LogReader logReader() {
        return new LogReader(storage, root.child(DeltaLog.FOLDER), outside::noteLogFile);
    }

    public OutsideFiles outside() {
        return outside;
    }

    /** Local paths from which these columns, given by their names in the files, can be read. */
    public LocalFiles fetch(List<DataFile> files, Set<String> columns, Demand demand) {
        outside.checkUnmoved(files);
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
        KnownFooter known = isInStore(file) ? footers.get(file) : null;
        if (known != null
                && !known.copy().equals(path)
                && !footerOfCopy(file, path).layout().equals(known.checked().layout())) {
            throw Kind.UNAVAILABLE.because("the data file " + location(file) + " was replaced while it was read");
        }
    }

    /** Reads, side by side, the footers and the deletion vectors that would else come one by one. */
    public void prepare(List<DataFile> files, Demand demand) {
        List<Runnable> reads = new ArrayList<>();
        for (DataFile file : files) {
            DeletionVector vector = file.deletionVector();
            if (!footers.containsKey(file)) {
                reads.add(() -> readFooter(file, demand));
            }
            if (!root.isLocal() && vector != null && keptRows(vector) == null) {
                reads.add(() -> rows(file, vector));
            }
        }
        int width = root.isLocal() ? Runtime.getRuntime().availableProcessors() : Fanout.WIDTH;
        Fanout.each(reads, width, demand, Runnable::run);
    }

    /** Whether the file lies in an object store. Only a URL leads there from a local table. */
    public boolean isInStore(DataFile file) {
        return (!root.isLocal() || file.path().contains("://"))
                && !location(file).isLocal();
    }

    /** What the file's footer says, which is read only once. */
    public CheckedFile footer(DataFile file) {
        KnownFooter known = footers.get(file);
        return known == null ? readFooter(file, Demand.steady()) : known.checked();
    }

    private CheckedFile readFooter(DataFile file, Demand demand) {
        if (!isInStore(file)) {
            return remember(file, source(file), "");
        }
        LocalFiles footer = storage.fetch(root, List.of(logged(file)), Set.of(), demand);
        try {
            return footerOfCopy(file, footer.paths().get(0));
        } finally {
            footer.release().run();
        }
    }

    private CheckedFile footerOfCopy(DataFile file, String path) {
        try {
            return remember(file, cached(path), path);
        } catch (LakehouseException failure) {
            // A failure to read names the copy, which must stay unknown.
            throw failure.kind() == Kind.UNSUPPORTED_FILE
                    ? failure
                    : Kind.CORRUPT_DATA.because(
                            "the data file " + location(file) + " is damaged or is not Parquet", failure.getCause());
        }
    }

    private CheckedFile remember(DataFile file, ParquetSource source, String copy) {
        CheckedFile checked = reader.read(source, location(file), file.statistics());
        footers.put(file, new KnownFooter(checked, copy));
        return checked;
    }

    /** Writes a {@link PlainCopy} of columns that were fetched to a local path. */
    public void copyPlainly(DataFile file, String fetched, Set<String> columns, Path target, Demand demand) {
        try {
            PlainCopy.write(
                    isInStore(file) ? cached(fetched) : source(file),
                    footer(file).layout(),
                    columns,
                    target,
                    demand);
        } catch (IOException | RuntimeException | LinkageError failure) {
            demand.throwIfCancelled();
            throw Kind.UNSUPPORTED_FILE.because(
                    "the data file " + location(file) + " has a rare Parquet form that is read through a local copy,"
                            + " and the copy failed. It needs free space in the cache folder, and intact pages that"
                            + " are not compressed with Brotli or the deprecated LZ4",
                    failure);
        }
    }

    private static ParquetSource cached(String path) {
        Location copy = Location.of(Path.of(path));
        return new ParquetSource(new Sandbox(new LocalStorage(), List.of(copy)), copy);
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
            footer(file);
            return;
        }
        ParquetSource source = source(file);
        reader.read(source, source.file(), file.statistics());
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
