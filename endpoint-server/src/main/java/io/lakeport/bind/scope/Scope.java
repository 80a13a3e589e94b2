package io.lakeport.bind.scope;

import io.lakeport.plan.Expr;
import io.lakeport.plan.node.NestedValue;
import io.lakeport.tsql.error.QueryError;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.Name;
import io.lakeport.tsql.types.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What names mean at one place in a query.
 *
 * @param outer leads to the query around this one
 * @param select collects aggregates and window functions, where the clause allows any
 */
public record Scope(
        Environment environment,
        CommonTables commonTables,
        @Nullable Correlation outer,
        List<Range> ranges,
        Clause clause,
        @Nullable Calculations select) {

    public static Scope root(Environment environment) {
        return new Scope(environment, CommonTables.NONE, null, List.of(), Clause.ROW, null);
    }

    /** A module's owner vouches for the names in its text, and not for one that its caller may have chosen. */
    public Scope unchained() {
        return root(new Environment(environment.database(), environment.defaultSchema(), environment.variables()));
    }

    public Scope over(List<Range> tables) {
        return new Scope(environment, commonTables, outer, tables, Clause.ROW, null);
    }

    public Scope with(CommonTables tables) {
        return new Scope(environment, tables, outer, ranges, clause, select);
    }

    public Scope in(Clause part) {
        return new Scope(environment, commonTables, outer, ranges, part, select);
    }

    public Scope collecting(Calculations calculations) {
        return new Scope(environment, commonTables, outer, ranges, clause, calculations);
    }

    public Expr column(Name name) {
        if (clause == Clause.QUALIFY && select != null && name.size() == 1) {
            List<Expr> selected = select.selected().apply(name.last());
            if (!selected.isEmpty()) {
                if (Stream.concat(selected.stream(), own(name).stream())
                                .map(Expr::node)
                                .distinct()
                                .count()
                        > 1) {
                    throw QueryError.AMBIGUOUS_COLUMN.with(name.last()).atLine(name.line());
                }
                return selected.get(0);
            }
        }
        Correlation edge = edgeOf(name);
        return edge == null
                ? own(name).orElseThrow()
                : edge.capture(edge.outside().own(name).orElseThrow());
    }

    /** A function's variable may stand for a column of the query that calls it, which is outside every edge here. */
    public Expr variable(Expression.Variable variable) {
        Expr value = environment.variables().apply(variable);
        Correlation outermost = null;
        for (Correlation edge = outer; edge != null; edge = edge.outside().outer) {
            outermost = edge;
        }
        return outermost == null || value.isClosed(false) ? value : outermost.capture(value);
    }

    /** The edge beyond which the column is found, or null if it is this query's own. */
    public @Nullable Correlation edgeOf(Name name) {
        Correlation edge = null;
        for (Scope scope = this; scope.own(name).isEmpty(); scope = edge.outside()) {
            edge = scope.outer;
            if (edge == null) {
                throw (name.size() == 1 ? QueryError.UNKNOWN_COLUMN : QueryError.UNBOUND_IDENTIFIER)
                        .with(name)
                        .atLine(name.line());
            }
        }
        return edge;
    }

    public List<Range> rangesCalled(Name qualifier) {
        if (qualifier.size() == 0) {
            return ranges;
        }
        List<Range> fitting =
                ranges.stream().filter(range -> range.answersTo(qualifier)).toList();
        return Names.match(qualifier.last(), fitting, range -> range.name().last());
    }

    /** The start of a name that stands for a column; any further parts are its fields. A table's alias wins over a column. */
    public Name columnIn(Name name) {
        for (Name start = name; start.size() > 0; start = start.qualifier()) {
            for (Scope scope = this; scope != null; scope = scope.outer == null ? null : scope.outer.outside()) {
                if (scope.find(start).isPresent()) {
                    return start;
                }
            }
        }
        return name;
    }

    /** What is known of one of this query's own columns, if it is nested. */
    public Optional<NestedValue> nested(Name column) {
        return find(column)
                .flatMap(found -> NestedValue.of(found.range().relation().plan(), found.index()));
    }

    /** Whether the qualifier can mean an {@code OPENROWSET} of this query, or of one around it. */
    public boolean seesFiles(Name qualifier) {
        return rangesCalled(qualifier).stream().anyMatch(range -> range.hidden() > 0)
                || (outer != null && outer.outside().seesFiles(qualifier));
    }

    /** For messages: {@code table.column} for a position in the joined row. */
    String describe(int position) {
        for (Range range : ranges) {
            int index = position - range.offset();
            if (index >= 0 && index < range.relation().columns().size()) {
                return range.name().last() + "."
                        + range.relation().columns().get(index).name();
            }
        }
        return "";
    }

    private record Candidate(Range range, int index) {
        String name() {
            return range.relation().columns().get(index).name();
        }
    }

    private Optional<Expr> own(Name name) {
        return find(name).map(column -> column.range().read(column.index()));
    }

    private Optional<Candidate> find(Name name) {
        List<Range> tables = rangesCalled(name.qualifier());
        List<Candidate> similar = new ArrayList<>();
        for (Range range : tables) {
            for (int i = 0; i < range.relation().columns().size(); i++) {
                if (range.relation().columns().get(i).name().equalsIgnoreCase(name.last())) {
                    similar.add(new Candidate(range, i));
                }
            }
        }
        List<Candidate> found = Names.match(name.last(), similar, Candidate::name);
        if (found.size() > 1) {
            throw QueryError.AMBIGUOUS_COLUMN.with(name.last()).atLine(name.line());
        } else if (found.isEmpty() && name.size() > 1 && !tables.isEmpty()) {
            throw QueryError.UNKNOWN_COLUMN.with(name.last()).atLine(name.line());
        }
        return found.stream().findFirst();
    }
}
