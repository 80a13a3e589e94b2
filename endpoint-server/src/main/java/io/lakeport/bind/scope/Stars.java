package io.lakeport.bind.scope;

import io.lakeport.catalog.state.Module.StarColumn;
import io.lakeport.plan.Expr;
import io.lakeport.tsql.error.QueryError;
import io.lakeport.tsql.syntax.tree.Condition;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.Name;
import io.lakeport.tsql.syntax.tree.Node;
import io.lakeport.tsql.syntax.tree.QueryBody;
import io.lakeport.tsql.syntax.tree.SelectItem;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.BiConsumer;

/**
 * What each {@code *} of a module's text stands for. It is noted when the module is defined and kept from then on, so
 * that a column that is added to a table is not published by accident.
 */
public final class Stars {
    /** For text that is not stored: every star means the columns of the moment. */
    public static final Stars LIVE = new Stars(List.of(), List.of());

    private final IdentityHashMap<Node, Integer> positions = new IdentityHashMap<>();
    private final List<List<StarColumn>> columns;

    private Stars(List<Node> stars, List<List<StarColumn>> known) {
        stars.forEach(star -> positions.put(star, positions.size()));
        columns = new ArrayList<>(known);
        columns.addAll(Collections.nCopies(Math.max(0, stars.size() - known.size()), List.of()));
    }

    /** @param known what was noted earlier; if nothing, binding the text notes it */
    public static Stars of(Node text, List<List<StarColumn>> known) {
        List<Node> all = new ArrayList<>(text.findAll(SelectItem.Star.class));
        text.findAll(Expression.Call.class).stream().filter(Stars::takesColumns).forEach(all::add);
        Stars stars = new Stars(all, known);
        // EXISTS publishes no column, and should not fail for one that is gone.
        for (Condition.Exists exists : text.findAll(Condition.Exists.class)) {
            if (exists.query().body() instanceof QueryBody.Select select) {
                select.items().forEach(stars.positions::remove);
            }
        }
        return stars;
    }

    /** Whether this is {@code CHECKSUM(*)} or {@code BINARY_CHECKSUM(*)}. */
    public static boolean takesColumns(Expression.Call call) {
        return call.star() && call.name().toString().matches("(?i)(BINARY_)?CHECKSUM");
    }

    /** Gives the name and the value of each column that a star stands for. */
    public void expand(Node star, Name qualifier, Scope scope, BiConsumer<String, Expr> found) {
        Integer position = positions.get(star);
        if (position != null && !columns.get(position).isEmpty()) {
            for (StarColumn column : columns.get(position)) {
                found.accept(column.column(), scope.column(new Name(List.of(column.table(), column.column()), 0)));
            }
            return;
        }
        List<StarColumn> meaning = present(qualifier, scope, found);
        if (position != null) {
            columns.set(position, List.copyOf(meaning));
        }
    }

    public List<List<StarColumn>> noted() {
        return List.copyOf(columns);
    }

    /** Gives the columns that the tables have now, and returns their names. */
    private static List<StarColumn> present(Name qualifier, Scope scope, BiConsumer<String, Expr> found) {
        List<StarColumn> added = new ArrayList<>();
        List<Range> ranges = scope.rangesCalled(qualifier);
        Correlation edge = null;
        for (Scope at = scope; ranges.isEmpty() && qualifier.size() > 0; at = edge.outside()) {
            edge = at.outer();
            if (edge == null) {
                throw QueryError.UNKNOWN_PREFIX.with(qualifier).atLine(qualifier.line());
            }
            ranges = edge.outside().rangesCalled(qualifier);
        }
        if (ranges.isEmpty()) {
            throw QueryError.STAR_WITHOUT_TABLE.with();
        }
        for (Range range : ranges) {
            for (int i = 0; i < range.columns().size(); i++) {
                found.accept(range.columns().get(i).name(), edge == null ? range.read(i) : edge.capture(range.read(i)));
                added.add(new StarColumn(
                        range.name().last(), range.columns().get(i).name()));
            }
        }
        return added;
    }
}
