package io.lakeport.bind.query;

import static java.util.Objects.requireNonNull;

import io.lakeport.bind.scope.BindContext;
import io.lakeport.bind.scope.Clause;
import io.lakeport.bind.scope.CommonTables;
import io.lakeport.bind.scope.Correlation;
import io.lakeport.bind.scope.Range;
import io.lakeport.bind.scope.Relation;
import io.lakeport.bind.scope.Scope;
import io.lakeport.bind.table.TableBinder;
import io.lakeport.bind.tablefunction.BulkBinder;
import io.lakeport.bind.tablefunction.TableFunctionBinder;
import io.lakeport.plan.Expr;
import io.lakeport.plan.node.Plans;
import io.lakeport.tsql.error.QueryError;
import io.lakeport.tsql.error.ServerError;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.syntax.tree.Name;
import io.lakeport.tsql.syntax.tree.TableSource;
import io.lakeport.tsql.syntax.tree.TableSource.JoinKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.jspecify.annotations.Nullable;

/** Binds a {@code FROM} clause. Its scope has the queries around it, but none of the clause's own tables. */
record FromBinder(BindContext context, Scope scope) implements TableSource.Visitor<From> {
    private static final int MAX_TABLES = 128;

    From bind(List<TableSource> sources) {
        return sources.stream()
                .map(source -> source.accept(this))
                .reduce((left, right) -> new From(
                        Plans.join(left.plan(), right.plan(), Expr.TRUE, JoinRelType.INNER),
                        ranges(left, right, JoinRelType.INNER)))
                .orElseGet(() -> new From(context.plans().oneRow(), List.of()));
    }

    @Override
    public From visit(TableSource.Table table) {
        TableSource.Sample sample = table.sample();
        return sample == null ? whole(table) : new Sampling(context, scope).apply(whole(table), sample);
    }

    private From whole(TableSource.Table table) {
        Name name = table.name();
        try {
            Optional<CommonTables.Entry> common = scope.commonTables().find(name);
            if (common.isPresent()) {
                if (table.asOf() != null) {
                    throw ServerError.UNSUPPORTED.with("Time travel on a common table");
                }
                return single(name, table.alias(), common.get().rows().apply(context));
            }
            TableBinder.Found found = new TableBinder(context, scope).bind(table);
            return single(found.fullName(), table.alias(), found.relation());
        } catch (SqlException e) {
            throw e.atLine(name.line());
        }
    }

    @Override
    public From visit(TableSource.Derived derived) {
        return single(
                derived.alias(),
                context.queries().inner(derived.query(), scope).derived(derived.alias(), derived.columns()));
    }

    @Override
    public From visit(TableSource.Function function) {
        Name name = function.name();
        try {
            Relation rows = new TableFunctionBinder(context, scope).bind(function);
            return single(name, function.alias(), rows.named(name.last(), function.columns()));
        } catch (SqlException e) {
            throw e.atLine(name.line());
        }
    }

    @Override
    public From visit(TableSource.Bulk bulk) {
        try {
            Range files = new BulkBinder(context, scope).bind(bulk);
            return new From(files.relation().plan(), List.of(files));
        } catch (SqlException e) {
            throw e.atLine(bulk.alias().line());
        }
    }

    @Override
    public From visit(TableSource.Join join) {
        From left = join.left().accept(this);
        JoinRelType type = switch (join.kind()) {
            case INNER, CROSS, CROSS_APPLY -> JoinRelType.INNER;
            case LEFT, OUTER_APPLY -> JoinRelType.LEFT;
            case RIGHT -> JoinRelType.RIGHT;
            case FULL -> JoinRelType.FULL;
        };
        if (join.kind() == JoinKind.CROSS_APPLY || join.kind() == JoinKind.OUTER_APPLY) {
            Correlation edge = context.enter(scope.over(left.ranges()).in(Clause.APPLY));
            From right = join.right().accept(new FromBinder(context, edge.inside()));
            return new From(Plans.lateral(left.plan(), right.plan(), type, edge.bindings()), ranges(left, right, type));
        }
        From right = join.right().accept(this);
        List<Range> ranges = ranges(left, right, type);
        Expr condition = join.kind() == JoinKind.CROSS
                ? Expr.TRUE
                : context.expressions(scope.over(ranges)).bind(requireNonNull(join.on()));
        RelNode plan = Plans.join(left.plan(), right.plan(), condition, type);
        return new From(plan, ranges);
    }

    @Override
    public From visit(TableSource.Pivot pivot) {
        return single(
                pivot.alias(),
                new Pivots(context, scope).pivot(pivot, pivot.source().accept(this)));
    }

    @Override
    public From visit(TableSource.Unpivot unpivot) {
        return single(
                unpivot.alias(),
                new Pivots(context, scope).unpivot(unpivot, unpivot.source().accept(this)));
    }

    private static From single(String alias, Relation relation) {
        return single(Name.of(alias, 0), null, relation);
    }

    private static From single(Name name, @Nullable String alias, Relation relation) {
        return new From(
                relation.plan(), List.of(new Range(alias == null ? name : Name.of(alias, 0), relation, 0, false)));
    }

    private static List<Range> ranges(From left, From right, JoinRelType type) {
        List<Range> ranges = new ArrayList<>();
        left.ranges().forEach(range -> ranges.add(range.joined(0, type.generatesNullsOnLeft())));
        for (Range range : right.ranges()) {
            left.ranges().forEach(earlier -> checkDistinct(earlier.name(), range.name()));
            ranges.add(range.joined(Plans.width(left.plan()), type.generatesNullsOnRight()));
        }
        if (ranges.size() > MAX_TABLES) {
            throw ServerError.TOO_COMPLEX.with("one FROM clause has more than 128 tables");
        }
        return ranges;
    }

    private static void checkDistinct(Name first, Name second) {
        if (first.last().equals(second.last())) {
            throw first.size() == 1 && second.size() == 1
                    ? QueryError.DUPLICATE_ALIAS.with(first)
                    : QueryError.DUPLICATE_TABLE.with(first, second);
        }
    }
}
