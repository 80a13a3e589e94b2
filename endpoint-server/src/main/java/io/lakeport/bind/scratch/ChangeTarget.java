package io.lakeport.bind.scratch;

import io.lakeport.bind.scope.ScratchTable;
import io.lakeport.tsql.error.QueryError;
import io.lakeport.tsql.error.ScratchError;
import io.lakeport.tsql.error.ServerError;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.Modification;
import io.lakeport.tsql.syntax.tree.Name;
import io.lakeport.tsql.syntax.tree.Node;
import io.lakeport.tsql.syntax.tree.Query;
import io.lakeport.tsql.syntax.tree.QueryBody;
import io.lakeport.tsql.syntax.tree.SelectItem;
import io.lakeport.tsql.syntax.tree.TableSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What an {@code UPDATE}, {@code DELETE} or {@code MERGE} changes: a table, perhaps through a CTE or derived table over it.
 *
 * @param written what the statement names
 * @param stored the table that holds the rows
 * @param with the statement's CTEs
 * @param from the statement's tables, with the target among them
 */
public record ChangeTarget(
        TableSource.Table written,
        TableSource.Table stored,
        Query.@Nullable CommonTable through,
        List<Query.CommonTable> with,
        List<TableSource> from) {
    /** Before the names under which a CTE passes on the stored columns. */
    private static final String STORED = "%%stored%% ";

    public static ChangeTarget of(Name name, List<Query.CommonTable> with, List<TableSource> from) {
        List<Query.CommonTable> common = new ArrayList<>(with);
        List<TableSource> sources = new ArrayList<>(from);
        sources.replaceAll(source -> withoutDerived(source, name, common));
        Optional<TableSource.Table> listed = find(name, common, sources);
        TableSource.Table written = listed.orElse(new TableSource.Table(name, null, null));
        if (listed.isEmpty()) {
            sources.add(0, written);
        }
        Query.CommonTable through = commonTable(written.name(), common)
                .filter(ChangeTarget::readsScratch)
                .orElse(null);
        return new ChangeTarget(written, through == null ? written : onlyTable(through), through, common, sources);
    }

    public static ChangeTarget of(Modification.Merge merge) {
        return of(merge.target().name(), merge.with(), List.of(merge.target()));
    }

    /** Makes a CTE of the derived table that has this name. */
    private static TableSource withoutDerived(TableSource source, Name name, List<Query.CommonTable> with) {
        if (source instanceof TableSource.Join join) {
            return new TableSource.Join(
                    join.kind(),
                    withoutDerived(join.left(), name, with),
                    withoutDerived(join.right(), name, with),
                    join.on());
        } else if (source instanceof TableSource.Derived derived
                && name.toString().equalsIgnoreCase(derived.alias())
                && readsScratch(derived)) {
            Name hidden = Name.of("(" + derived.alias() + ")", name.line());
            with.add(new Query.CommonTable(hidden, derived.columns(), derived.query()));
            return new TableSource.Table(hidden, null, derived.alias());
        }
        return source;
    }

    /** The name by which the statement qualifies its columns. */
    String alias() {
        return Objects.requireNonNullElse(written.alias(), written.name().last());
    }

    public Name name() {
        return stored.name();
    }

    /** How the statement reads a stored column, or the id of the row. */
    public Expression column(String name) {
        return columnOf(written, through == null ? name : STORED + name);
    }

    /** The stored columns that an {@code INSERT} of {@code MERGE} means. */
    List<String> storedNames(List<String> listed) {
        if (listed.isEmpty()
                && through != null
                && !((QueryBody.Select) through.query().body())
                        .items().stream().allMatch(SelectItem.Star.class::isInstance)) {
            throw ServerError.UNSUPPORTED.with("An INSERT through a common table without a list of columns");
        }
        return listed.stream().map(this::storedName).toList();
    }

    /** The stored column that {@code SET} means. */
    String storedName(String name) {
        if (through == null) {
            return name;
        }
        List<SelectItem> items = ((QueryBody.Select) through.query().body()).items();
        for (int i = 0; i < items.size(); i++) {
            if (items.get(i) instanceof SelectItem.Single item) {
                String source = item.expression() instanceof Expression.ColumnReference column
                        ? column.name().last()
                        : null;
                String alias = through.columns().isEmpty()
                        ? item.alias()
                        : through.columns().get(i);
                if (name.equalsIgnoreCase(alias == null ? source : alias)) {
                    return Optional.ofNullable(source)
                            .orElseThrow(() -> ScratchError.DERIVED_COLUMN.with(through.name()));
                }
            }
        }
        if (items.stream().noneMatch(SelectItem.Star.class::isInstance)) {
            throw QueryError.UNKNOWN_COLUMN.with(name);
        }
        return name;
    }

    /** The statement's CTEs, with all that {@link #column} reads added to the one that it changes through. */
    public List<Query.CommonTable> exposing(ScratchTable table) {
        if (through == null) {
            return with;
        }
        Query query = through.query();
        QueryBody.Select select = (QueryBody.Select) query.body();
        List<SelectItem> items = new ArrayList<>(select.items());
        List<String> names = new ArrayList<>(through.columns());
        Stream.concat(Stream.of(ScratchTable.ROW_ID), table.columns().stream().map(Column::name))
                .forEach(name -> {
                    items.add(new SelectItem.Single(columnOf(stored, name), STORED + name));
                    names.add(STORED + name);
                });
        QueryBody body = select.withItems(items);
        List<Query.CommonTable> all = new ArrayList<>(with);
        all.set(
                with.indexOf(through),
                new Query.CommonTable(
                        through.name(), through.columns().isEmpty() ? List.of() : names, query.withBody(body)));
        return all;
    }

    /** The table of the {@code FROM} that the name means, by its alias or its own name. */
    private static Optional<TableSource.Table> find(Name name, List<Query.CommonTable> with, List<TableSource> from) {
        List<TableSource.Table> tables = from.stream()
                .flatMap(source -> source.findAll(TableSource.Table.class, TableSource.Join.class::isInstance).stream())
                .toList();
        List<TableSource.Table> aliased = tables.stream()
                .filter(table -> name.size() == 1 && name.last().equalsIgnoreCase(table.alias()))
                .toList();
        boolean mayChange = name.isScratch() || commonTable(name, with).isPresent();
        List<TableSource.Table> named = tables.stream()
                .filter(table -> mayChange && table.name().last().equalsIgnoreCase(name.last()))
                .toList();
        List<TableSource.Table> plain = named.size() > 1
                ? named.stream().filter(table -> table.alias() == null).toList()
                : named;
        if (aliased.isEmpty() && named.size() > 1 && plain.size() != 1) {
            throw ScratchError.AMBIGUOUS_TARGET.with(name);
        }
        return Stream.concat(aliased.stream(), plain.stream()).findFirst();
    }

    private static Optional<Query.CommonTable> commonTable(Name name, List<Query.CommonTable> with) {
        return with.stream()
                .filter(table -> name.size() == 1 && table.name().last().equalsIgnoreCase(name.last()))
                .findFirst();
    }

    private static boolean readsScratch(Node source) {
        return source.findAll(TableSource.Table.class).stream()
                .anyMatch(table -> table.name().isScratch());
    }

    private static TableSource.Table onlyTable(Query.CommonTable common) {
        if (common.query().body() instanceof QueryBody.Select select
                && !select.distinct()
                && select.groupBy().isEmpty()
                && select.having() == null
                && (common.columns().isEmpty()
                        || (common.columns().size() == select.items().size()
                                && select.items().stream().noneMatch(SelectItem.Star.class::isInstance)))
                && select.from().size() == 1
                && select.from().get(0) instanceof TableSource.Table table) {
            return table;
        }
        throw ServerError.UNSUPPORTED.with("Changing rows through a common table that is no plain query of one table");
    }

    private static Expression columnOf(TableSource.Table table, String column) {
        String alias = table.alias();
        return new Expression.ColumnReference(new Name(
                List.of(alias == null ? table.name().last() : alias, column),
                table.name().line()));
    }
}
