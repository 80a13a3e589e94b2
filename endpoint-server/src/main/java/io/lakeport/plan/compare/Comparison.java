package io.lakeport.plan.compare;

import io.lakeport.plan.Expr;
import io.lakeport.plan.Logic;
import io.lakeport.plan.node.Plans;
import io.lakeport.plan.operators.Casts;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.types.TsqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;

/** The plan of {@code sys.compare}: a row for each key on which two queries disagree. */
public final class Comparison {
    private static final TsqlType STATUS = TsqlType.varchar(13);

    private final List<Column> columns = new ArrayList<>();
    private final List<Expr> outputs = new ArrayList<>();
    private final Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    private final RelNode plan;

    /** A query's rows. */
    public record Side(RelNode plan, List<Column> columns) {}

    public Comparison(Side left, Side right, Rules rules, Casts casts) {
        List<ColumnPair> pairs = ColumnPair.of(left.columns(), right.columns());
        List<ColumnPair> keys =
                rules.keys().stream().map(key -> ColumnPair.find(key, pairs)).toList();
        List<ColumnPair> others =
                pairs.stream().filter(pair -> !keys.contains(pair)).toList();
        Equality equality = new Equality(casts, rules.ignoresCase());
        KeyGroups groups = KeyGroups.of(left.plan(), right.plan(), keys, others, equality);
        List<ValueComparison> values = groups.values().stream()
                .map(pair -> new ValueComparison(pair, equality, rules.tolerance()))
                .toList();
        Expr status = status(groups, values, rules.totals());

        names.addAll(List.of("status", "differs_in", "left_rows", "right_rows"));
        add("status", status);
        for (int i = 0; i < keys.size(); i++) {
            add(unique(keys.get(i).name()), unlessTotal(groups, groups.keys().get(i)));
        }
        values.forEach(value -> add(groups, value));
        add("differs_in", differingColumns(groups, values));
        add("left_rows", groups.leftRows());
        add("right_rows", groups.rightRows());
        plan = Plans.project(Plans.filter(groups.plan(), Logic.not(Logic.isNull(status))), outputs);
    }

    public RelNode plan() {
        return plan;
    }

    public List<Column> columns() {
        return columns;
    }

    /** NULL for a key that matches. */
    private static Expr status(KeyGroups groups, List<ValueComparison> values, boolean totals) {
        Expr none = Expr.constant(STATUS, null);
        return Logic.firstMatch(
                List.of(
                        counts(groups, "{0} + {1} = 0"),
                        groups.isTotal(),
                        counts(groups, "{0} > 1 OR {1} > 1"),
                        counts(groups, "{0} > {1}"),
                        counts(groups, "{0} < {1}"),
                        Logic.or(values.stream().map(ValueComparison::differs).toList())),
                List.of(
                        label(RowStatus.BOTH_EMPTY),
                        totals ? label(RowStatus.TOTAL) : none,
                        label(RowStatus.DUPLICATE_KEY),
                        label(RowStatus.ONLY_LEFT),
                        label(RowStatus.ONLY_RIGHT),
                        label(RowStatus.DIFFERENT)),
                none);
    }

    private static Expr differingColumns(KeyGroups groups, List<ValueComparison> values) {
        Expr none = Expr.constant(TsqlType.VARCHAR_MAX, null);
        if (values.isEmpty()) {
            return none;
        }
        List<Expr> names = values.stream()
                .map(value -> Logic.choose(
                        value.differs(), Expr.constant(none.type(), value.pair().name()), none))
                .toList();
        String operands =
                IntStream.range(0, names.size()).mapToObj(i -> "{" + i + "}").collect(Collectors.joining(", "));
        Expr list = Expr.sql(none.type(), "concat_ws(', ', " + operands + ")", names);
        return unlessTotal(groups, Logic.choose(counts(groups, "{0} = 1 AND {1} = 1"), list, none));
    }

    private void add(KeyGroups groups, ValueComparison value) {
        String name = value.pair().name();
        add(unique(name + "_left"), unlessTotal(groups, value.pair().left()));
        add(unique(name + "_right"), unlessTotal(groups, value.pair().right()));
        if (value.isNumeric()) {
            add(unique(name + "_difference"), unlessTotal(groups, value.difference()));
            add(unique(name + "_ratio"), unlessTotal(groups, value.ratio()));
        }
    }

    private void add(String name, Expr value) {
        columns.add(new Column(name, value.type(), true));
        outputs.add(value);
    }

    private String unique(String name) {
        String unique = name;
        for (int copy = 2; !names.add(unique); copy++) {
            unique = name + "_" + copy;
        }
        return unique;
    }

    private static Expr unlessTotal(KeyGroups groups, Expr value) {
        return Logic.choose(groups.isTotal(), Expr.constant(value.type(), null), value);
    }

    private static Expr counts(KeyGroups groups, String condition) {
        return Expr.sql(TsqlType.BIT, condition, groups.leftRows(), groups.rightRows());
    }

    private static Expr label(RowStatus status) {
        return Expr.constant(STATUS, status.label());
    }
}
