package io.lakeport.bind.table;

import io.lakeport.bind.scope.BindContext;
import io.lakeport.bind.scope.Relation;
import io.lakeport.bind.table.SignedRows.Part;
import io.lakeport.catalog.CatalogObject;
import io.lakeport.catalog.system.reports.TableReports;
import io.lakeport.delta.Snapshot;
import io.lakeport.plan.AggregateFunction;
import io.lakeport.plan.AggregateKind;
import io.lakeport.plan.Expr;
import io.lakeport.plan.Logic;
import io.lakeport.plan.Operation;
import io.lakeport.plan.OperationKind;
import io.lakeport.plan.node.Plans;
import io.lakeport.plan.node.RowSource;
import io.lakeport.plan.node.Windowed;
import io.lakeport.tsql.error.HistoryError;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.types.Collation;
import io.lakeport.tsql.types.TsqlType;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * How a table's rows differ between its versions. It compares what the caller sees, exactly: unlike in {@code EXCEPT},
 * trailing spaces, letter case and duplicates count. Files that two versions read alike cancel out, and are not read.
 */
public record RowHistory(BindContext context, CatalogObject.Table table, TableReader reader) {
    private static final int MOST_VERSIONS = 500;
    private static final Expr CAME = Expr.integer(1);
    private static final Expr WENT = Expr.integer(-1);

    /** The rows that one version has more or less often than another, in the second one's columns. */
    public Relation between(Snapshot from, Snapshot to) {
        SignedRows rows = read(List.of(
                new Part(from.withoutFilesOf(to), List.of(WENT)), new Part(to.withoutFilesOf(from), List.of(CAME))));
        return changes(rows, rows.plan());
    }

    /** The same for versions that an outer row chooses, in the present columns. Version -1 has no rows. */
    public Relation between(Expr from, Expr to, Snapshot present) {
        long oldest = oldest(present);
        SignedRows rows = commits(oldest, present);
        List<Expr> all = Plans.columns(rows.plan());
        int width = rows.columns().size();
        Expr version = all.get(width);
        Expr isOutside = Expr.sql(
                TsqlType.BIT,
                "least({0}, {1}) < {2} OR greatest({0}, {1}) > {3}",
                from,
                to,
                bigint(oldest == 0 ? -1 : oldest),
                bigint(present.version()));
        Expr isBetween = Logic.choose(
                isOutside,
                Expr.failure(TsqlType.BIT, HistoryError.OUTSIDE_HISTORY.with(oldest, present.version())),
                Expr.sql(TsqlType.BIT, "({0} <= {1}) <> ({0} <= {2})", version, from, to));
        List<Expr> values = new ArrayList<>(all.subList(0, width));
        values.add(Expr.sql(TsqlType.INT, "{0} * sign({2} - {1})", all.get(all.size() - 1), from, to));
        return changes(rows, Plans.project(Plans.filter(rows.plan(), isBetween), values));
    }

    /** Each row that a readable version has had, with the commits that began and ended it. Of equal rows, the oldest ends first. */
    Relation lives(Snapshot present) {
        SignedRows rows = commits(oldest(present), present);
        int width = rows.columns().size();
        RelNode events = surplus(rows.plan());
        List<Expr> all = Plans.columns(events);
        Expr came = all.get(width + 2);
        List<Expr> operands = new ArrayList<>(all.subList(0, width));
        operands.addAll(List.of(came, all.get(width)));
        Expr number = Expr.call(
                new Operation.Over(AggregateFunction.of(AggregateKind.ROW_NUMBER), width + 1, List.of(false), null),
                TsqlType.BIGINT,
                operands);
        RelNode numbered = new Windowed(events, List.of(number.node()));

        List<Expr> values = new ArrayList<>(all.subList(0, width));
        values.add(Plans.columns(numbered).get(all.size()));
        List<Column> columns = new ArrayList<>(rows.columns());
        List<AggregateCall> ends = new ArrayList<>();
        for (String end : List.of("_start", "_end")) {
            for (Expr mark : all.subList(width, width + 2)) {
                ends.add(Plans.accumulate(AggregateKind.MIN, mark.type(), List.of(values.size())));
                values.add(Logic.choose(
                        end.equals("_start") ? came : Logic.not(came), mark, Expr.constant(mark.type(), null)));
                columns.add(
                        new Column(end + (mark.type().isTemporal() ? "_timestamp" : "_version"), mark.type(), true));
            }
        }
        RelNode paired = Plans.aggregate(
                Plans.project(numbered, values), width + 1, List.of(ImmutableBitSet.range(width + 1)), ends);
        List<Expr> shown = Plans.columns(paired);
        shown.remove(width);
        return new Relation(Plans.project(paired, shown), columns, rows.onRead());
    }

    private long oldest(Snapshot present) {
        if (context.readsNothing()) {
            return present.version();
        }
        reader.admit(present);
        long oldest = Math.min(
                present.version(), table.table().oldestReadableVersion().orElse(0));
        if (present.version() - oldest >= MOST_VERSIONS) {
            throw HistoryError.TOO_MANY_VERSIONS.with(MOST_VERSIONS);
        }
        return oldest;
    }

    /** What each commit added and removed, marked with its version and time. The oldest adds all that it has. */
    private SignedRows commits(long oldest, Snapshot present) {
        Map<Long, LocalDateTime> times = new HashMap<>();
        if (!context.readsNothing()) {
            table.table()
                    .history(2 * MOST_VERSIONS)
                    .forEach(commit -> times.put(commit.version(), TableReports.utc(commit.timestamp())));
        }
        List<Part> parts = new ArrayList<>();
        Snapshot before = null;
        for (long version = oldest; version <= present.version(); version++) {
            Snapshot after = version == present.version()
                    ? present
                    : context.statement().snapshots().at(table.table(), version);
            Expr time = Expr.constant(TableReports.TIME, times.get(version));
            if (before != null) {
                parts.add(new Part(before.withoutFilesOf(after), List.of(bigint(version), time, WENT)));
            }
            parts.add(new Part(
                    before == null ? after : after.withoutFilesOf(before), List.of(bigint(version), time, CAME)));
            before = after;
        }
        Part last = parts.remove(parts.size() - 1);
        parts.removeIf(part -> part.files().files().isEmpty());
        parts.add(last);
        return read(parts);
    }

    private SignedRows read(List<Part> parts) {
        return SignedRows.of(parts, context, table.database(), reader);
    }

    private Relation changes(SignedRows rows, RelNode signed) {
        TsqlType changeType = TsqlType.varchar(6).collated(table.database().collation(), Collation.Strength.IMPLICIT);
        RelNode surplus = surplus(signed);
        List<Expr> values = Plans.columns(surplus);
        values.add(Logic.choose(
                values.remove(values.size() - 1),
                Expr.constant(changeType, "insert"),
                Expr.constant(changeType, "delete")));
        List<Column> columns = new ArrayList<>(rows.columns());
        columns.add(new Column("_change_type", changeType, false));
        return new Relation(Plans.project(surplus, values), columns, rows.onRead());
    }

    /** Adds up the last column over equal rows, and gives each row as often as the sum is away from zero, with whether it is above. */
    private RelNode surplus(RelNode signedRows) {
        int width = Plans.width(signedRows) - 1;
        RelNode groups = Plans.aggregate(
                signedRows,
                width,
                List.of(ImmutableBitSet.range(width)),
                List.of(Plans.accumulate(AggregateKind.SUM, TsqlType.BIGINT, List.of(width))));
        Expr sum = Plans.columns(groups).get(width);
        int id = context.nextId();
        Expr copy = Expr.sql(TsqlType.BIGINT, "unnest(range(abs({0})))", Expr.parameter(id, sum))
                .as(OperationKind.REPEAT_ROW);
        RelNode repeated = Plans.lateral(
                Plans.filter(groups, Expr.sql(TsqlType.BIT, "{0} <> 0", sum)),
                context.plans().leaf(new RowSource.Generated(List.of(copy.node())), List.of(TsqlType.BIGINT)),
                JoinRelType.INNER,
                Map.of(id, sum.node()));
        List<Expr> values = new ArrayList<>(Plans.columns(groups).subList(0, width));
        values.add(Expr.sql(TsqlType.BIT, "{0} > 0", sum));
        return Plans.project(repeated, values);
    }

    private static Expr bigint(long number) {
        return Expr.constant(TsqlType.BIGINT, number);
    }
}
