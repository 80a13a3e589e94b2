package io.lakeport.execution;

import io.lakeport.execution.cache.Cache;
import io.lakeport.execution.cache.PlanKey;
import io.lakeport.execution.cache.Sources;
import io.lakeport.tsql.memory.MemoryContext;
import io.lakeport.tsql.result.BoxedVector;
import io.lakeport.tsql.result.ColumnVector;
import io.lakeport.tsql.result.RowChunk;
import io.lakeport.tsql.types.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The rows of a query, on the heap. */
record StoredResult(List<RowChunk> chunks, long memory, Sources sources) implements Cache.Item {
    private static final long LARGEST = 16 << 20;
    private static final int BYTES_PER_VALUE = 48;

    long replay(Consumer<RowChunk> sink) {
        chunks.forEach(sink);
        return chunks.stream().mapToLong(RowChunk::size).sum();
    }

    /** Copies rows on their way to the client, until they are too many to keep. */
    static final class Recorder implements Consumer<RowChunk> {
        private final PlanKey key;
        private final long limit;
        private final List<RowChunk> chunks = new ArrayList<>();
        private final MemoryContext context = MemoryContext.current();
        private long memory;
        private long counted;

        Recorder(PlanKey key, Cache cache) {
            this.key = key;
            limit = Math.min(LARGEST, cache.memoryBudget() / 8);
            memory = key.memory();
        }

        @Override
        public void accept(RowChunk chunk) {
            memory += (long) BYTES_PER_VALUE * chunk.size() * chunk.columns().size();
            if (memory <= limit && !count(memory + 2 * chunk.length())) {
                memory = limit + 1;
            }
            if (memory <= limit) {
                chunks.add(new RowChunk(
                        chunk.size(),
                        chunk.columns().stream()
                                .map(column -> copy(column, chunk.size()))
                                .toList()));
            }
            if (memory > limit) {
                chunks.clear();
                count(0);
            }
        }

        /** The copy is optional, so it is given up well before it could make a statement fail. */
        private boolean count(long bytes) {
            boolean fits = bytes <= counted || context.canSpare(bytes - counted);
            if (fits) {
                context.add(bytes - counted);
                counted = bytes;
            }
            return fits;
        }

        Optional<StoredResult> result() {
            return memory <= limit
                    ? Optional.of(new StoredResult(List.copyOf(chunks), memory, key.sources()))
                    : Optional.empty();
        }

        private ColumnVector copy(ColumnVector column, int rows) {
            List<@Nullable Object> values = new ArrayList<>(rows);
            for (int row = 0; row < rows && memory <= limit; row++) {
                Object value = column.valueAt(row);
                memory += size(value);
                values.add(value);
            }
            return new BoxedVector(values);
        }

        private static long size(@Nullable Object value) {
            if (value instanceof Value variant) {
                return size(variant.content());
            }
            return value instanceof String text ? 2L * text.length() : value instanceof byte[] bytes ? bytes.length : 0;
        }
    }
}
