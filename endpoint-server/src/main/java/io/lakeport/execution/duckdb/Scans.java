package io.lakeport.execution.duckdb;

import io.lakeport.delta.Snapshot;
import io.lakeport.delta.action.DataFile;
import io.lakeport.delta.type.Field;
import io.lakeport.execution.cache.Cover;
import io.lakeport.execution.cache.TrailingSpaces;
import io.lakeport.execution.duckdb.scan.BulkSql;
import io.lakeport.execution.duckdb.scan.DeltaScanSql;
import io.lakeport.execution.duckdb.scan.LocalCopy;
import io.lakeport.plan.PlanTypes;
import io.lakeport.plan.bulk.BulkScan;
import io.lakeport.plan.job.QueryStats;
import io.lakeport.plan.job.Reading;
import io.lakeport.plan.node.ColumnUsage;
import io.lakeport.plan.node.FieldRead;
import io.lakeport.plan.node.Leaf;
import io.lakeport.plan.node.Plans;
import io.lakeport.plan.node.RowSource;
import io.lakeport.plan.rewrite.FieldPushDown;
import io.lakeport.plan.rewrite.TrimRemoval;
import io.lakeport.tsql.result.Cancellation;
import io.lakeport.tsql.result.Counts;
import io.lakeport.tsql.types.TsqlType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.util.ImmutableBitSet;

/** Gets a plan's tables ready for DuckDB: it fetches the chosen files, and opens the way to remote sources. */
record Scans(DeltaScanSql files, MergedCopies copies, TrailingSpaces spaces, RemoteFeeds feeds) {
    /** A statement that reads fewer rows gains nothing that is worth another look at them. */
    private static final long FEWEST_ROWS_TO_LEARN = 100_000;

    /** A query for some columns of a source, which is good for as long as its statement runs. */
    record Fetched(String sql, ImmutableBitSet columns) {}

    /** What the plan would read. No file is opened. */
    Map<Leaf, Reading> survey(RelNode plan) {
        try (StatementResources statement = new StatementResources()) {
            ColumnUsage.ofSources(plan).forEach((leaf, use) -> {
                if (leaf.source() instanceof RowSource.Delta delta) {
                    Cover<MergedCopies.Copy> cover =
                            copies.cover(delta, fields(delta, use.columns()), statement, false);
                    statement.readings().put(leaf, reading(delta, use.columns(), cover));
                } else if (leaf.source() instanceof RowSource.Remote remote) {
                    statement.readings().put(leaf, reading(remote, use.columns()));
                } else if (leaf.source() instanceof RowSource.Bulk bulk) {
                    statement.readings().put(leaf, reading(bulk.scan(), use.columns()));
                }
            });
            return statement.readings();
        }
    }

    /** The plan, rewritten by what is known of its files. What is not known is learned when the statement has ended. */
    RelNode tune(RelNode plan, StatementResources statement) {
        List<TrailingSpaces.Question> open = new ArrayList<>();
        statement.onClose(() -> {
            if (!open.isEmpty() && statement.scannedRows() >= FEWEST_ROWS_TO_LEARN) {
                open.forEach(spaces::learn);
            }
        });
        return FieldPushDown.apply(TrimRemoval.apply(plan, (scan, column) -> {
            TrailingSpaces.Question question = new TrailingSpaces.Question(scan, column);
            Optional<Boolean> known = spaces.isUnpadded(question);
            if (known.isEmpty()) {
                open.add(question);
            }
            return known.orElse(false);
        }));
    }

    /** Also notes in the statement what it reads. */
    Map<Leaf, Fetched> fetch(RelNode plan, StatementResources statement, Cancellation cancellation) {
        statement.obey(cancellation);
        Map<Leaf, Fetched> fetched = new HashMap<>();
        ColumnUsage.ofSources(plan).forEach((leaf, use) -> {
            Supplier<Optional<String>> query = () -> query(leaf, use.columns(), statement, cancellation);
            (use.isBehindRowFilter() ? statement.inSecureView(query) : query.get())
                    .ifPresent(sql -> fetched.put(leaf, new Fetched(sql, use.columns())));
        });
        return fetched;
    }

    /** Empty for a source that DuckDB has at hand. */
    private Optional<String> query(
            Leaf leaf, ImmutableBitSet columns, StatementResources statement, Cancellation cancellation) {
        if (leaf.source() instanceof RowSource.Delta delta) {
            List<Field> fields = fields(delta, columns);
            Cover<MergedCopies.Copy> cover = copies.cover(delta, fields, statement, true);
            statement.scans().add(new StatementResources.Scan(delta.snapshot(), delta.files()));
            statement.readings().put(leaf, reading(delta, columns, cover));
            List<LocalCopy> copied =
                    cover.pieces().stream().map(MergedCopies.Copy::file).toList();
            return Optional.of(
                    files.select(delta.snapshot(), cover.rest(), copied, fields, delta.stringLength(), statement));
        } else if (leaf.source() instanceof RowSource.Fields nested) {
            RowSource.Delta delta = nested.table();
            int width = Plans.width(leaf) - nested.paths().size();
            ImmutableBitSet whole = columns.get(0, width);
            List<FieldRead> paths = columns.except(whole).asList().stream()
                    .map(i -> nested.paths().get(i - width))
                    .toList();
            statement.scans().add(new StatementResources.Scan(delta.snapshot(), delta.files()));
            statement.readings().put(leaf, reading(delta, whole, new Cover<>(List.of(), delta.files())));
            return Optional.of(files.selectFields(
                    delta.snapshot(), delta.files(), fields(delta, whole), paths, delta.stringLength(), statement));
        } else if (leaf.source() instanceof RowSource.Changes changes) {
            statement
                    .scans()
                    .add(new StatementResources.Scan(
                            changes.feed().end(), changes.feed().files()));
            return Optional.of(
                    files.selectChanges(changes.feed(), columns.asList(), changes.stringLength(), statement));
        } else if (leaf.source() instanceof RowSource.Remote remote) {
            statement.readings().put(leaf, reading(remote, columns));
            List<TsqlType> types = PlanTypes.columns(leaf.getRowType());
            return Optional.of(feeds.select(remote.scan(), types, columns.asList(), statement, cancellation));
        } else if (leaf.source() instanceof RowSource.Bulk bulk) {
            BulkSql sql = new BulkSql(bulk.scan(), columns.asList(), files.workFolder(), statement);
            statement.bulkScans().add(sql);
            return Optional.of(sql.select());
        }
        return Optional.empty();
    }

    private static List<Field> fields(RowSource.Delta delta, ImmutableBitSet columns) {
        return columns.asList().stream().map(delta.snapshot().schema()::get).toList();
    }

    private static Reading reading(RowSource.Delta delta, ImmutableBitSet columns, Cover<MergedCopies.Copy> cover) {
        Snapshot table = delta.snapshot();
        List<DataFile> chosen = delta.files();
        QueryStats.Scan scan = new QueryStats.Scan(
                table.tableName(),
                table.version(),
                chosen.size(),
                table.files().size() - chosen.size(),
                chosen.size() - cover.rest().size(),
                Cover.bytes(chosen),
                Cover.rows(chosen));
        String names = fields(delta, columns).stream().map(Field::name).collect(Collectors.joining(", "));
        return new Reading(names, scan, columns);
    }

    private static Reading reading(RowSource.Remote remote, ImmutableBitSet columns) {
        return new Reading("Remote query on " + remote.scan().describe(columns.asList()), null, columns);
    }

    private static Reading reading(BulkScan scan, ImmutableBitSet columns) {
        int chosen = scan.chosen().size();
        return new Reading(
                String.format(
                        Locale.ROOT,
                        "Scan of %s: %s read, %,d skipped",
                        scan.pattern(),
                        Counts.of(chosen, "file"),
                        scan.files().size() - chosen),
                null,
                columns);
    }
}
