package io.lakeport.execution;

import io.lakeport.execution.duckdb.Engine;
import io.lakeport.execution.duckdb.ScratchStore;
import io.lakeport.plan.job.Job;
import io.lakeport.tsql.result.RowChunk;
import java.util.function.Consumer;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

/** Where the rows of a statement go. */
sealed interface Destination {
    /** Runs the plan into the destination, and returns the number of its rows. */
    long fill(RelNode plan);

    /** Whether rows have arrived that cannot be taken back, so that no other way to compute them can be tried. */
    boolean hasRows();

    /** A client, or anything else that takes the rows as they come. */
    final class Sink implements Destination {
        private final Engine engine;
        private final Job job;
        private final Consumer<RowChunk> sink;
        private boolean hasRows;

        Sink(Engine engine, Job job, Consumer<RowChunk> sink) {
            this.engine = engine;
            this.job = job;
            this.sink = sink;
        }

        @Override
        public long fill(RelNode plan) {
            return engine.run(plan, job, chunk -> {
                hasRows = true;
                sink.accept(chunk);
            });
        }

        @Override
        public boolean hasRows() {
            return hasRows;
        }
    }

    /** A scratch table, which holds a cursor's rows too. It is changed wholly or not at all, and so filled once. */
    record Table(
            ScratchStore store,
            Job job,
            ScratchStore.Write write,
            @Nullable RelNode check) implements Destination {
        @Override
        public long fill(RelNode plan) {
            return store.write(write.withRows(plan), check, job);
        }

        @Override
        public boolean hasRows() {
            return false;
        }
    }
}
