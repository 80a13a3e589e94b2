package io.lakeport.bind.query;

import io.lakeport.bind.scope.Range;
import io.lakeport.bind.scope.Relation;
import io.lakeport.plan.AggregateFunction;
import io.lakeport.plan.AggregateKind;
import io.lakeport.plan.Expr;
import io.lakeport.plan.Logic;
import io.lakeport.plan.functions.library.json.ForJson;
import io.lakeport.plan.functions.library.markup.ForXml;
import io.lakeport.plan.functions.library.markup.Markup;
import io.lakeport.plan.node.Plans;
import io.lakeport.tsql.error.FunctionError;
import io.lakeport.tsql.error.ServerError;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.Name;
import io.lakeport.tsql.syntax.tree.Query;
import io.lakeport.tsql.syntax.tree.QueryBody;
import io.lakeport.tsql.syntax.tree.SelectItem;
import io.lakeport.tsql.types.Names;
import io.lakeport.tsql.types.TsqlType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.util.ImmutableBitSet;

/** {@code FOR JSON} and {@code FOR XML}: joins a query's rows, in its order, into one value, which is null for no rows. */
final class Serializing {
    private static final String COLUMN = "_F52E2B61-18A1-11d1-B105-00805F49916B";

    private final Query.Serialization how;
    private final List<String> names;
    private final List<Expr> values = new ArrayList<>();
    private final List<RelFieldCollation> order;
    private final RelNode rows;

    Serializing(Relation result, Query.Serialization how) {
        this.how = how;
        names = result.columns().stream().map(Column::name).toList();
        RelNode plan = result.plan();
        // Ordering leaves its keys in the sort's input, after the selected columns, and the join needs them.
        if (plan instanceof Project project
                && project.getInput() instanceof Sort sort
                && project.getProjects()
                        .equals(Expr.nodes(Plans.columns(sort))
                                .subList(0, Math.min(names.size(), Plans.width(sort))))) {
            order = sort.getCollation().getFieldCollations();
            rows = sort.fetch == null && sort.offset == null ? sort.getInput() : sort;
        } else {
            order = List.of();
            rows = plan;
        }
        Markup markup = how.format() == Query.Format.XML_PATH ? Markup.XML : Markup.JSON;
        for (int i = 0; i < names.size(); i++) {
            values.add(markup.marks(rows, i) ? markup.mark(result.column(i)) : result.column(i));
        }
    }

    Relation document(QueryBody body, List<Range> tables) {
        return switch (how.format()) {
            case XML_PATH -> xml();
            case JSON_PATH ->
                joined("JSON", ForJson.object(names, values, true, how.includeNulls()), ",", this::enclosed);
            case JSON_AUTO -> byTable(body instanceof QueryBody.Select select ? tablesOf(select, tables) : List.of());
        };
    }

    /** The text that the XML method {@code value} reads. */
    Relation text(boolean firstNodeOnly) {
        if (how.format() != Query.Format.XML_PATH || (firstNodeOnly && how.root() != null)) {
            throw ServerError.UNSUPPORTED.with("The XML method value() on this query");
        }
        return joined(
                "XML",
                ForXml.text(how.element(), names, values, firstNodeOnly),
                "",
                all -> firstNodeOnly ? Expr.sql(all.type(), "nullif({0}, '')", all) : all);
    }

    private Relation xml() {
        UnaryOperator<Expr> finish = all -> ForXml.enclosed(all, how.root(), how.typed());
        if (how.element().isEmpty() && names.equals(List.of("data()"))) {
            // Atomic values are text with a space between each two.
            Expr text = ForXml.row("", List.of(""), values);
            return joined(
                    "XML",
                    Logic.choose(Logic.isNull(values.get(0)), Expr.constant(text.type(), null), text),
                    " ",
                    finish);
        }
        return joined("XML", ForXml.row(how.element(), names, values), "", finish);
    }

    /** The table that each column of a select list names. */
    private static List<String> tablesOf(QueryBody.Select select, List<Range> ranges) {
        if (ranges.isEmpty()) {
            throw FunctionError.JSON_AUTO_WITHOUT_TABLE.with();
        }
        List<String> tables = new ArrayList<>();
        for (SelectItem item : select.items()) {
            if (item instanceof SelectItem.Star star) {
                ranges.stream()
                        .filter(range -> range.answersTo(star.qualifier()))
                        .forEach(range -> tables.addAll(Collections.nCopies(
                                range.columns().size(), range.name().last())));
            } else if (item instanceof SelectItem.Single single
                    && single.expression() instanceof Expression.ColumnReference column) {
                Name name = column.name();
                tables.add(ranges.stream()
                        .filter(range -> name.size() == 1
                                || name.fromEnd(1).equalsIgnoreCase(range.name().last()))
                        .filter(range -> !Names.match(name.last(), range.columns(), Column::name)
                                .isEmpty())
                        .map(range -> range.name().last())
                        .findFirst()
                        .orElse(""));
            } else {
                tables.add("");
            }
        }
        return tables;
    }

    /** Tables nest in the order in which they first appear; a computed column goes to the innermost one so far. */
    private Relation byTable(List<String> tables) {
        List<String> levels = new ArrayList<>();
        Map<Integer, List<Integer>> columns = new TreeMap<>();
        for (int i = 0; i < names.size(); i++) {
            String table = i < tables.size() ? tables.get(i) : "";
            if (!table.isEmpty() && !levels.contains(table)) {
                levels.add(table);
            }
            columns.computeIfAbsent(
                            table.isEmpty() ? Math.max(0, levels.size() - 1) : levels.indexOf(table),
                            level -> new ArrayList<>())
                    .add(i);
        }
        Expr row = columns.values().stream()
                .map(level -> ForJson.object(
                        level.stream().map(names::get).toList(),
                        level.stream().map(values::get).toList(),
                        false,
                        how.includeNulls()))
                .reduce((outer, inner) -> Expr.sql(
                        outer.type(),
                        "{0} || {1} || {2}",
                        outer,
                        Expr.constant(outer.type(), ForJson.BETWEEN_LEVELS),
                        inner))
                .orElseThrow();
        return levels.size() <= 1
                ? joined("JSON", row, ",", this::enclosed)
                : joined("JSON", row, ForJson.BETWEEN_ROWS, all -> enclosed(ForJson.nested(all, levels)));
    }

    private Expr enclosed(Expr objects) {
        return ForJson.enclosed(objects, how.root(), !how.withoutArrayWrapper());
    }

    private Relation joined(String notation, Expr row, String separator, UnaryOperator<Expr> finish) {
        List<Expr> operands = new ArrayList<>(List.of(row, Expr.constant(TsqlType.NVARCHAR_MAX, separator)));
        order.forEach(key -> operands.add(Plans.columns(rows).get(key.getFieldIndex())));
        AggregateFunction joining = AggregateFunction.of(AggregateKind.STRING_AGG)
                .withOrder(order.stream()
                        .map(key -> key.getDirection().isDescending())
                        .toList());
        RelNode all = Plans.aggregate(
                Plans.project(rows, operands),
                0,
                List.of(ImmutableBitSet.of()),
                List.of(Plans.accumulate(
                        joining,
                        TsqlType.NVARCHAR_MAX,
                        IntStream.range(0, operands.size()).boxed().toList())));
        Expr whole = finish.apply(Plans.columns(all).get(0));
        return new Relation(
                Plans.project(all, List.of(whole)), List.of(new Column(notation + COLUMN, whole.type(), true)));
    }
}
