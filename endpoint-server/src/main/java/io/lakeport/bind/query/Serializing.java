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
import io.lakeport.plan.functions.library.markup.NestedXml;
import io.lakeport.plan.node.Plans;
import io.lakeport.tsql.error.FunctionError;
import io.lakeport.tsql.error.XmlError;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.Name;
import io.lakeport.tsql.syntax.tree.Query;
import io.lakeport.tsql.syntax.tree.QueryBody;
import io.lakeport.tsql.syntax.tree.SelectItem;
import io.lakeport.tsql.syntax.tree.TableSource;
import io.lakeport.tsql.types.Names;
import io.lakeport.tsql.types.TsqlType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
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

        for (int i = 0; i < names.size(); i++) {
            values.add(Markup.JSON.marks(rows, i) ? Markup.JSON.mark(result.column(i)) : result.column(i));
        }
    }

    Relation document(QueryBody body, List<Range> tables) {
        return switch (how.format()) {
            case XML_PATH, XML_RAW -> xml();
            case XML_AUTO -> {
                if (tables.isEmpty() || !(body instanceof QueryBody.Select select)) {
                    throw XmlError.AUTO_WITHOUT_TABLE.with();
                }
                yield nested(NestedXml.auto(
                        how,
                        levels(
                                tablesOf(select, tables, table -> elementOf(table, select)),
                                elementOf(tables.get(0), select)),
                        names,
                        values));
            }
            case XML_EXPLICIT -> nested(NestedXml.explicit(how, names, values));
            case JSON_PATH ->
                joined("JSON", ForJson.object(names, values, true, how.includeNulls()), ",", this::enclosed);
            case JSON_AUTO -> {
                if (tables.isEmpty() && body instanceof QueryBody.Select) {
                    throw FunctionError.JSON_AUTO_WITHOUT_TABLE.with();
                }
                yield byTable(
                        body instanceof QueryBody.Select select
                                ? tablesOf(select, tables, range -> range.name().last())
                                : List.of());
            }
        };
    }

    /** The text that the XML method {@code value} reads, if that is plain from the columns. */
    Optional<Relation> text(boolean firstNodeOnly) {
        if (how.format() != Query.Format.XML_PATH || (firstNodeOnly && how.root() != null)) {
            return Optional.empty();
        }
        return ForXml.text(how, names, values, firstNodeOnly)
                .map(row -> joined(
                        "XML", row, "", all -> firstNodeOnly ? Expr.sql(all.type(), "nullif({0}, '')", all) : all));
    }

    private Relation xml() {
        UnaryOperator<Expr> finish = all -> ForXml.enclosed(all, how);
        Expr row = ForXml.row(how, names, values);
        // Atomic values are text with a space between each two.
        return how.element().isEmpty() && names.equals(List.of("data()"))
                ? joined(
                        "XML",
                        Logic.choose(Logic.isNull(values.get(0)), Expr.constant(row.type(), null), row),
                        " ",
                        finish)
                : joined("XML", row, "", finish);
    }

    private Relation nested(Expr row) {
        return joined(
                "XML", row, NestedXml.BETWEEN_ELEMENTS, all -> ForXml.enclosed(NestedXml.document(all, how), how));
    }

    /** {@code FOR XML AUTO} names an element by the table's alias, or else as the query names the table. */
    private static String elementOf(Range table, QueryBody.Select select) {
        return select.from().stream()
                .flatMap(source -> source.findAll(TableSource.Table.class, TableSource.Join.class::isInstance).stream())
                .filter(written -> written.alias() == null && table.answersTo(written.name()))
                .findFirst()
                .map(written -> written.name().toString())
                .orElse(table.name().last());
    }

    /** The table that each column of a select list names. */
    private static List<String> tablesOf(QueryBody.Select select, List<Range> ranges, Function<Range, String> naming) {
        List<String> tables = new ArrayList<>();
        for (SelectItem item : select.items()) {
            if (item instanceof SelectItem.Star star) {
                ranges.stream()
                        .filter(range -> range.answersTo(star.qualifier()))
                        .forEach(range -> tables.addAll(
                                Collections.nCopies(range.columns().size(), naming.apply(range))));
            } else if (item instanceof SelectItem.Single single
                    && single.expression() instanceof Expression.ColumnReference column) {
                Name name = column.name();
                tables.add(ranges.stream()
                        .filter(range -> name.size() == 1
                                || name.fromEnd(1).equalsIgnoreCase(range.name().last()))
                        .filter(range -> !Names.match(name.last(), range.columns(), Column::name)
                                .isEmpty())
                        .map(naming)
                        .findFirst()
                        .orElse(""));
            } else {
                tables.add("");
            }
        }
        return tables;
    }

    /** Tables nest in the order in which they first appear; a computed column goes to the innermost one so far. */
    private Map<String, List<Integer>> levels(List<String> tables, String otherwise) {
        Map<String, List<Integer>> levels = new LinkedHashMap<>();
        String innermost =
                tables.stream().filter(table -> !table.isEmpty()).findFirst().orElse(otherwise);
        for (int i = 0; i < names.size(); i++) {
            String table = i < tables.size() && !tables.get(i).isEmpty() ? tables.get(i) : innermost;
            innermost = levels.containsKey(table) ? innermost : table;
            levels.computeIfAbsent(table, level -> new ArrayList<>()).add(i);
        }
        return levels;
    }

    private Relation byTable(List<String> tables) {
        Map<String, List<Integer>> columns = levels(tables, "");
        List<String> levels = List.copyOf(columns.keySet());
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
