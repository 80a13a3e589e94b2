package io.lakeport.remote.spark;

import static java.util.Objects.requireNonNull;

import io.lakeport.plan.Expr;
import io.lakeport.plan.PlanTypes;
import io.lakeport.plan.job.QueryStats;
import io.lakeport.plan.job.Reading;
import io.lakeport.plan.node.Leaf;
import io.lakeport.plan.node.Plans;
import io.lakeport.plan.node.Recursion;
import io.lakeport.plan.node.RowSource;
import io.lakeport.plan.node.SubQueryPlans;
import io.lakeport.remote.Dialect;
import io.lakeport.remote.Placement;
import io.lakeport.remote.RemotePlanner;
import io.lakeport.remote.RemoteQuery;
import io.lakeport.remote.RemoteSource;
import io.lakeport.remote.Term;
import io.lakeport.tsql.error.DataError;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.result.Cancellation;
import io.lakeport.tsql.result.RowFeed;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.Value;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;

/** One statement's plan with its parts on Spark. */
public final class SparkStatement implements Placement, RemoteSource {
    private static final Dialect DIALECT = new SparkDialect();

    private final Spark spark;
    private final long minScanSize;
    private final QueryStats stats;
    private final Map<Leaf, Reading> readings;
    private final Set<Leaf> repeated = new HashSet<>();
    private final RelNode plan;
    private boolean sendsAnything;
    private volatile boolean hasFailed;

    /** @param minScanSize negative to send whatever can be */
    SparkStatement(
            Spark spark,
            RelNode local,
            long minScanSize,
            Map<Leaf, Reading> readings,
            Function<Expr, Value> evaluator,
            QueryStats stats) {
        this.spark = spark;
        this.minScanSize = minScanSize;
        this.stats = stats;
        this.readings = readings;
        noteRepeated(local, false);
        plan = placed(local, new RemotePlanner(evaluator, this));
    }

    /** The size of all tables that the plan reads, before any file is skipped. */
    static long mostBytes(RelNode node) {
        if (node instanceof Leaf leaf) {
            return leaf.source() instanceof RowSource.Delta delta
                    ? delta.snapshot().sizeInBytes()
                    : 0;
        }
        LongAdder bytes = new LongAdder();
        node.getInputs().forEach(input -> bytes.add(mostBytes(input)));
        SubQueryPlans.replace(node, query -> {
            bytes.add(mostBytes(query.plan()));
            return query.plan();
        });
        return bytes.sum();
    }

    public RelNode plan() {
        return plan;
    }

    /** What each table's scan would read locally, which is what Spark is left with too. */
    public Map<Leaf, Reading> readings() {
        return readings;
    }

    /** Whether Spark has failed in a way that a local run need not. */
    public boolean hasFailed() {
        return hasFailed;
    }

    boolean sendsAnything() {
        return sendsAnything;
    }

    @Override
    public Optional<RemoteQuery> scan(Leaf leaf, String alias) {
        Reading reading = readings.get(leaf);
        if (reading == null || repeated.contains(leaf) || !(leaf.source() instanceof RowSource.Delta delta)) {
            return Optional.empty();
        }
        List<TsqlType> types = PlanTypes.columns(leaf.getRowType());
        List<Term> columns = IntStream.range(0, types.size())
                .mapToObj(i -> SparkTables.column(delta.snapshot(), i, types.get(i), alias))
                .toList();
        return reading.columns().asList().stream().map(columns::get).allMatch(Term::faithful)
                ? spark.tables()
                        .from(delta.snapshot(), alias)
                        .map(from -> RemoteQuery.of(this, from, columns, List.of(leaf)))
                : Optional.empty();
    }

    /** Rows that Spark would only hand over are read faster here. */
    @Override
    public boolean sends(RemoteQuery query) {
        boolean sends = minScanSize < 0
                || (query.narrows()
                        && scans(query).mapToLong(QueryStats.Scan::bytes).sum() > minScanSize);
        sendsAnything |= sends;
        return sends;
    }

    @Override
    public String name() {
        return Spark.NAME;
    }

    @Override
    public Dialect dialect() {
        return DIALECT;
    }

    @Override
    public RowFeed run(RemoteQuery query, List<Integer> wanted, Cancellation cancellation) {
        return new CheckedFeed(query, spark.run(query.sql(wanted), query.columns(wanted), cancellation));
    }

    private Stream<QueryStats.Scan> scans(RemoteQuery query) {
        return query.tables().stream()
                .flatMap(leaf ->
                        Stream.ofNullable(requireNonNull(readings.get(leaf)).scan()));
    }

    /** A recursion would ask Spark anew at each of its steps. */
    private void noteRepeated(RelNode node, boolean isInRecursion) {
        if (isInRecursion && node instanceof Leaf leaf) {
            repeated.add(leaf);
        }
        node.getInputs().forEach(input -> noteRepeated(input, isInRecursion || node instanceof Recursion));
    }

    private static RelNode placed(RelNode plan, RemotePlanner planner) {
        return inSubQueries(planner.apply(plan), planner);
    }

    private static RelNode inSubQueries(RelNode node, RemotePlanner planner) {
        return SubQueryPlans.replace(
                Plans.mapInputs(node, input -> inSubQueries(input, planner)), query -> placed(query.plan(), planner));
    }

    /** Lets no row through, nor an error about one, until the tables are known to be those of the statement. */
    private final class CheckedFeed implements RowFeed {
        private final RemoteQuery query;
        private final RowFeed rows;
        private boolean isChecked;

        CheckedFeed(RemoteQuery query, RowFeed rows) {
            this.query = query;
            this.rows = rows;
        }

        @Override
        public Batch next() {
            try {
                Batch batch = rows.next();
                check();
                return batch;
            } catch (SqlException e) {
                if (e.is(DataError.DIVIDE_BY_ZERO) || e.is(DataError.ARITHMETIC_OVERFLOW)) {
                    check();
                } else {
                    hasFailed = true;
                    spark.note(e);
                }
                throw e;
            }
        }

        private void check() {
            if (!isChecked) {
                isChecked = true;
                query.tables().stream()
                        .map(leaf -> ((RowSource.Delta) leaf.source()).snapshot())
                        .distinct()
                        .forEach(spark::checkStillInPlace);
                scans(query).forEach(stats::noteOnSpark);
            }
        }

        @Override
        public void close() {
            rows.close();
        }
    }
}
