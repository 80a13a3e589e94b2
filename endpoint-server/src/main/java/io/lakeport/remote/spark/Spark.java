package io.lakeport.remote.spark;

import io.lakeport.background.BackgroundJob;
import io.lakeport.background.Supervisor;
import io.lakeport.config.SparkSettings;
import io.lakeport.delta.Snapshot;
import io.lakeport.plan.Expr;
import io.lakeport.plan.job.QueryStats;
import io.lakeport.plan.job.Reading;
import io.lakeport.plan.node.Leaf;
import io.lakeport.remote.Term;
import io.lakeport.remote.linked.SourcePool;
import io.lakeport.sync.Lakehouses;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.error.server.LinkError;
import io.lakeport.tsql.result.Cancellation;
import io.lakeport.tsql.result.RowFeed;
import io.lakeport.tsql.types.Value;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.apache.calcite.rel.RelNode;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The Spark cluster that big scans are sent to. The server starts and runs without it. */
public final class Spark implements AutoCloseable {
    static final String NAME = "Spark";

    private static final Logger LOG = LoggerFactory.getLogger(Spark.class);
    private static final Duration BETWEEN_PROBES = Duration.ofSeconds(5);

    private final SourcePool pool;
    private final long minScanSize;
    private final Lakehouses lakehouses;
    private final SparkTables tables = new SparkTables();
    private final AtomicBoolean isDown = new AtomicBoolean();
    private final BackgroundJob prober;
    private boolean hasProbed;

    public Spark(SparkSettings settings, Lakehouses lakehouses, Supervisor supervisor) {
        this.lakehouses = lakehouses;
        pool = new SourcePool(NAME, settings.link(), new ThriftDriver());
        minScanSize = settings.minScanSize();
        prober = supervisor.nowAndEvery(BETWEEN_PROBES, "spark-probe", Duration.ofDays(1), this::probe);
    }

    /**
     * Plans one statement. Without a hint nothing is sent while Spark is down, so that no query waits for it.
     *
     * @param isHinted whether all that can be sent is, whatever its size
     * @param survey tells what a plan would read locally
     * @param evaluator computes an expression that reads no column
     */
    public Optional<SparkStatement> plan(
            RelNode plan,
            boolean isHinted,
            Function<RelNode, Map<Leaf, Reading>> survey,
            Function<Expr, Value> evaluator,
            QueryStats stats) {
        if (!isHinted && (isDown.get() || SparkStatement.mostBytes(plan) <= minScanSize)) {
            return Optional.empty();
        }
        SparkStatement statement =
                new SparkStatement(this, plan, isHinted ? -1 : minScanSize, survey.apply(plan), evaluator, stats);
        return Optional.of(statement).filter(SparkStatement::sendsAnything);
    }

    SparkTables tables() {
        return tables;
    }

    RowFeed run(String sql, List<Term> columns, Cancellation cancellation) {
        LOG.trace("{}", sql);
        return pool.run(sql, columns, cancellation);
    }

    /** Spark finds a table by its path and its version, which a table that is made anew has too. */
    void checkStillInPlace(Snapshot table) {
        if (!lakehouses.stillHolds(table)) {
            throw LinkError.TABLE_REPLACED.with(table.tableName());
        }
    }

    void note(SqlException failure) {
        if ((failure.is(LinkError.UNAVAILABLE) || failure.is(LinkError.TIMED_OUT)) && !isDown.getAndSet(true)) {
            LOG.warn("Spark does not answer. Queries run locally until it does.");
        }
    }

    private void probe() {
        if (!hasProbed) {
            // Loading the driver takes seconds, which no query should wait for.
            hasProbed = true;
            answers();
        } else if (isDown.get() && answers()) {
            isDown.set(false);
            LOG.info("Spark answers again.");
        }
    }

    private boolean answers() {
        try (RowFeed rows = run("SELECT 1", List.of(), new Cancellation())) {
            return rows.next().size() > 0;
        } catch (RuntimeException down) {
            return false;
        }
    }

    @Override
    public void close() {
        prober.close();
        pool.close();
    }
}
