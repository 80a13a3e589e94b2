package io.lakeport.execution.duckdb;

import io.lakeport.delta.Snapshot;
import io.lakeport.delta.TableFiles;
import io.lakeport.delta.action.DataFile;
import io.lakeport.delta.type.Field;
import io.lakeport.execution.cache.Cache;
import io.lakeport.execution.cache.Cover;
import io.lakeport.execution.cache.FileSetResult;
import io.lakeport.execution.cache.Sources;
import io.lakeport.execution.duckdb.scan.LocalCopy;
import io.lakeport.execution.threads.WorkerThreads;
import io.lakeport.plan.node.RowSource;
import io.lakeport.tsql.result.Cancellation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Local copies of files that are slow to read: small ones merged into one, and those with deletion vectors without
 * their deleted rows. A scan that meets such files has them copied in the background, with the columns that it needs.
 */
final class MergedCopies implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(MergedCopies.class);

    /** Opening a file costs as much as scanning about this many rows. */
    private static final long SMALL_ROWS = 50_000;

    private static final int FEWEST_TO_MERGE = 16;
    private static final int MOST_FILES_IN_COPY = 2048;
    private static final long MOST_BYTES_IN_COPY = 32 << 20;
    private static final Duration PATIENCE = Duration.ofSeconds(1);

    private final Engine engine;
    private final Cache cache;
    private final Path folder;
    private final Set<TableFiles> pending = ConcurrentHashMap.newKeySet();
    private final Cancellation stop = new Cancellation();
    private final ExecutorService copier = Executors.newSingleThreadExecutor(WorkerThreads.factory("copier"));

    record Copy(Snapshot part, LocalCopy file, long disk) implements FileSetResult {
        @Override
        public List<DataFile> files() {
            return part.files();
        }

        @Override
        public long memory() {
            return 1024 + 8L * files().size();
        }

        @Override
        public Sources sources() {
            return new Sources(List.of(), List.of(part));
        }

        @Override
        public void discard() {
            delete(file.path());
        }
    }

    /** Keeps a table whose files cannot be copied from being tried again before it changes. */
    private record Failure(Sources sources, long memory) implements Cache.Item {}

    /** @param folder for the server's eyes alone, and empty */
    MergedCopies(Engine engine, Cache cache, Path folder) {
        this.engine = engine;
        this.cache = cache;
        this.folder = folder;
    }

    /**
     * The copies that stand for some of the files until the statement ends. Only a copy that holds no other file is
     * used, so a scan meets exactly the rows that it would have met anyway.
     *
     * @param isRead false if the files are not going to be read, and so are not worth copying
     */
    Cover<Copy> cover(RowSource.Delta scan, List<Field> columns, StatementResources statement, boolean isRead) {
        Snapshot table = scan.snapshot();
        List<DataFile> files = scan.files();
        Cache.Loan loan = cache.borrow(table.store());
        statement.onClose(loan::close);
        List<Copy> known = loan.items(Copy.class).stream()
                .filter(copy -> copy.part().partitionColumns().equals(table.partitionColumns()))
                .toList();
        Cover<Copy> cover = Cover.of(
                files,
                known.stream()
                        .filter(copy -> copy.file().columns().containsAll(columns))
                        .toList());
        if (!cover.pieces().stream().allMatch(copy -> Files.exists(copy.file().path()))) {
            loan.drop(item -> true);
            return new Cover<>(List.of(), files);
        }
        loan.noteUse(cover.pieces());
        List<DataFile> slow = slowFiles(cover);
        boolean hasFailed = loan.items(Failure.class).stream()
                .anyMatch(failure -> failure.sources().versions().contains(table.identity()));
        if (!slow.isEmpty() && !hasFailed && isRead && cache.diskBudget() > 0) {
            // With the columns of earlier copies too, so that these are superseded and do not pile up.
            Set<Field> wanted = new HashSet<>(columns);
            known.forEach(copy -> wanted.addAll(copy.file().columns()));
            long room = cache.diskBudget() / 2
                    - cover.pieces().stream().mapToLong(Copy::disk).sum();
            statement.onClose(() -> schedule(
                    table,
                    slow,
                    table.schema().stream().filter(wanted::contains).toList(),
                    room));
        }
        return cover;
    }

    /** Copies that are themselves small are merged again, once there are enough of them. */
    private static List<DataFile> slowFiles(Cover<Copy> cover) {
        List<List<DataFile>> small = new ArrayList<>();
        cover.pieces().stream()
                .map(Copy::files)
                .filter(files -> files.size() < MOST_FILES_IN_COPY / 2
                        && Cover.rows(files) < SMALL_ROWS
                        && Cover.bytes(files) < MOST_BYTES_IN_COPY / 8)
                .forEach(small::add);
        cover.rest().stream()
                .filter(file -> file.deletionVector() == null && isSmall(file))
                .forEach(file -> small.add(List.of(file)));
        Stream<DataFile> marked = cover.rest().stream().filter(file -> file.deletionVector() != null);
        return Stream.concat(
                        small.size() < FEWEST_TO_MERGE
                                ? Stream.of()
                                : small.stream().flatMap(List::stream),
                        marked)
                .toList();
    }

    private static boolean isSmall(DataFile file) {
        return Cover.rows(file) < SMALL_ROWS && file.size() < MOST_BYTES_IN_COPY / 8;
    }

    private void schedule(Snapshot table, List<DataFile> files, List<Field> columns, long room) {
        if (room > 0 && !stop.isCancelled() && pending.add(table.store())) {
            copier.execute(() -> {
                try {
                    engine.admission().awaitLull(PATIENCE);
                    copyAll(table, files, columns, room);
                } catch (InterruptedException stopping) {
                    Thread.currentThread().interrupt();
                } catch (IOException | RuntimeException e) {
                    LOG.debug("The files of {} could not be copied", table.tableName(), e);
                    cache.put(table.store(), new Failure(new Sources(List.of(table.identity()), List.of()), 256));
                } finally {
                    pending.remove(table.store());
                }
            });
        }
    }

    /** No scan takes more than half the budget, or a large one would only churn the cache. */
    private void copyAll(Snapshot table, List<DataFile> files, List<Field> columns, long room) throws IOException {
        long left = room;
        for (int start = 0, end = 0; start < files.size(); start = end) {
            long bytes = 0;
            while (end < files.size() && end - start < MOST_FILES_IN_COPY && bytes < MOST_BYTES_IN_COPY) {
                bytes += files.get(end++).size();
            }
            if (bytes > left) {
                return;
            }
            left -= copy(table.withFiles(files.subList(start, end)), columns);
        }
    }

    private long copy(Snapshot part, List<Field> columns) throws IOException {
        LocalCopy file = new LocalCopy(newPath(".parquet"), columns);
        try (Cache.Loan loan = cache.borrow(part.store())) {
            write(part, file);
            Set<DataFile> files = Cover.setOf(part.files());
            Copy copy = new Copy(part, file, Files.size(file.path()));
            loan.add(
                    copy,
                    item -> item instanceof Copy old
                            && files.containsAll(old.files())
                            && columns.containsAll(old.file().columns())
                            && (old.files().size() == files.size() || Cover.rows(old.files()) < SMALL_ROWS / 2));
            return copy.disk();
        } catch (IOException | RuntimeException e) {
            delete(file.path());
            throw e;
        }
    }

    /**
     * DuckDB groups up to twice as fast by a column that Parquet marks as required. It marks those in which it knows of
     * no NULL, and it learns that from a draft's footer.
     */
    private void write(Snapshot part, LocalCopy file) {
        LocalCopy draft = new LocalCopy(newPath(".draft"), file.columns());
        try {
            engine.export(part, part.files(), List.of(), draft, stop);
            engine.export(part, List.of(), List.of(draft), file, stop);
        } finally {
            delete(draft.path());
        }
    }

    /** A link in a lakehouse could lead DuckDB here, but nobody can guess the name. */
    private Path newPath(String suffix) {
        return folder.resolve(UUID.randomUUID() + suffix);
    }

    private static void delete(Path copy) {
        try {
            Files.deleteIfExists(copy);
        } catch (IOException e) {
            LOG.warn("A cached copy could not be deleted", e);
        }
    }

    @Override
    public void close() {
        stop.cancel();
        copier.shutdownNow();
        WorkerThreads.stop(copier, "copying of files");
    }
}
