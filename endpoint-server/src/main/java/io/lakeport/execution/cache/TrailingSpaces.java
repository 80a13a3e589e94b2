package io.lakeport.execution.cache;

import com.google.common.collect.MapMaker;
import com.google.common.util.concurrent.MoreExecutors;
import io.lakeport.delta.Snapshot;
import io.lakeport.delta.TableFiles;
import io.lakeport.delta.action.DataFile;
import io.lakeport.delta.type.Field;
import io.lakeport.execution.threads.WorkerThreads;
import io.lakeport.plan.Expr;
import io.lakeport.plan.node.Plans;
import io.lakeport.plan.node.RowSource;
import io.lakeport.tsql.result.Cancellation;
import io.lakeport.tsql.result.RowChunk;
import io.lakeport.tsql.types.TsqlType;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.apache.calcite.rel.RelNode;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Learns in the background which files have no string that ends in a space, for the columns that queries trim. A file
 * never changes, so each is looked at once for each column.
 */
public final class TrailingSpaces implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(TrailingSpaces.class);
    private static final long BYTES_PER_FILE = 80;

    private final Cache cache;
    private final Runner runner;
    private final Set<Key> pending = ConcurrentHashMap.newKeySet();
    private final Cancellation stop = new Cancellation();
    private final ExecutorService learner = Executors.newSingleThreadExecutor(WorkerThreads.factory("spaces"));

    public interface Runner {
        void run(RelNode plan, Cancellation cancellation, Consumer<RowChunk> sink);
    }

    /** A column of a scan, of which too little is known. */
    public record Question(RowSource.Delta scan, int column) {
        private Key key() {
            return new Key(scan.snapshot().store(), scan.snapshot().schema().get(column));
        }
    }

    private record Key(TableFiles table, Field column) {}

    /** @param isUnpadded false for a file that was looked at together with one that has trailing spaces */
    record Findings(Map<DataFile, Boolean> isUnpadded, long memory, Sources sources) implements Cache.Item {}

    public TrailingSpaces(Cache cache, Runner runner) {
        this.cache = cache;
        this.runner = runner;
    }

    /** Whether no value in the scan's files ends in a space, or empty if that is worth learning. */
    public Optional<Boolean> isUnpadded(Question question) {
        Map<DataFile, Boolean> known = known(question.key());
        boolean knowsAll = true;
        for (DataFile file : question.scan().files()) {
            Boolean isUnpadded = known.get(file);
            if (Boolean.FALSE.equals(isUnpadded)) {
                return Optional.of(false);
            }
            knowsAll &= isUnpadded != null;
        }
        return knowsAll ? Optional.of(true) : Optional.empty();
    }

    public void learn(Question question) {
        if (cache.memoryBudget() > 0 && !stop.isCancelled() && pending.add(question.key())) {
            learner.execute(() -> {
                try {
                    look(question);
                } finally {
                    pending.remove(question.key());
                }
            });
        }
    }

    /** Its keys are weak, and so are told apart as objects, and go when no snapshot has them. */
    private Map<DataFile, Boolean> known(Key key) {
        return cache.get(key, Findings.class)
                .map(Findings::isUnpadded)
                .orElseGet(() -> new MapMaker().weakKeys().makeMap());
    }

    private void look(Question question) {
        Snapshot table = question.scan().snapshot();
        Map<DataFile, Boolean> known = known(question.key());
        List<DataFile> files = question.scan().files().stream()
                .filter(file -> !known.containsKey(file))
                .toList();
        if (files.isEmpty()) {
            return;
        }
        AtomicBoolean isUnpadded = new AtomicBoolean(true);
        try {
            runner.run(firstPadded(table, files, question.column()), stop, chunk -> isUnpadded.set(false));
        } catch (RuntimeException e) {
            LOG.debug("The strings of {} could not be looked at", table.tableName(), e);
            isUnpadded.set(false);
        }
        files.forEach(file -> known.put(file, isUnpadded.get()));
        cache.put(
                question.key(),
                new Findings(
                        known,
                        1024 + BYTES_PER_FILE * known.size(),
                        new Sources(List.of(), List.of(table.withFiles(List.of())))));
    }

    private static RelNode firstPadded(Snapshot table, List<DataFile> files, int column) {
        RelNode scan = new Plans()
                .leaf(
                        new RowSource.Delta(table, OptionalInt.empty(), files),
                        Collections.nCopies(table.schema().size(), TsqlType.VARCHAR_MAX));
        RelNode padded = Plans.filter(
                scan,
                Expr.sql(
                        TsqlType.BIT,
                        "suffix(CAST({0} AS VARCHAR), ' ')",
                        Plans.columns(scan).get(column)));
        return Plans.sort(Plans.project(padded, List.of(Expr.TRUE)), List.of(), 0, OptionalLong.of(1));
    }

    @Override
    public void close() {
        stop.cancel();
        MoreExecutors.shutdownAndAwaitTermination(learner, Duration.ofSeconds(10));
    }
}
