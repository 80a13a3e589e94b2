package io.lakeport.bind.query;

import static java.util.Objects.requireNonNull;

import io.lakeport.bind.scope.BindContext;
import io.lakeport.bind.scope.Correlation;
import io.lakeport.bind.scope.QueryBinding;
import io.lakeport.bind.scope.Range;
import io.lakeport.bind.scope.Relation;
import io.lakeport.bind.scope.Scope;
import io.lakeport.bind.table.TableBinder;
import io.lakeport.plan.Logic;
import io.lakeport.plan.node.Plans;
import io.lakeport.tsql.error.QueryError;
import io.lakeport.tsql.error.XmlError;
import io.lakeport.tsql.syntax.tree.Query;
import io.lakeport.tsql.syntax.tree.QueryBody;
import io.lakeport.tsql.syntax.tree.TableSource;
import io.lakeport.tsql.types.TsqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import org.apache.calcite.rel.RelNode;

/** Binds whole queries, wherever they stand. */
public record QueryBinder(BindContext context) implements QueryBinding {
    /** A statement's own query, whose order counts. */
    public Relation statement(Query query) {
        return whole(query, this::outermost);
    }

    /** The rows of an {@code INSERT}. Bare NULLs keep no type. */
    public Relation stored(Query query) {
        return whole(query, this::bind);
    }

    /** The tables of a statement that changes rows, joined, and the scope in which it names their columns. */
    public record Tables(RelNode plan, Scope scope) {}

    public Tables tables(List<Query.CommonTable> with, List<TableSource> sources) {
        Scope scope = CommonTableBinder.define(with, context.root());
        From from = new FromBinder(context, scope).bind(sources);
        return new Tables(from.plan(), scope.over(from.ranges()));
    }

    private Relation whole(Query query, BiFunction<Query, Scope, Relation> binding) {
        context.follow(query.hints());
        new TableBinder(context, context.root()).prefetch(query);
        Relation result = binding.apply(query, context.root());
        context.narrow(result.plan());
        return result;
    }

    private Relation outermost(Query query, Scope scope) {
        Relation result = bind(query, scope).settled();
        if (result.types().contains(TsqlType.XML_NODE)) {
            throw XmlError.NODE_USED_DIRECTLY.with();
        }
        // No rows make no document, where a subquery would give NULL.
        return query.serialization() == null
                ? result
                : new Relation(
                        Plans.filter(result.plan(), Logic.not(Logic.isNull(result.column(0)))), result.columns());
    }

    @Override
    public Relation inner(Query query, Scope scope) {
        if (onlySorts(query)) {
            throw QueryError.ORDER_WITHOUT_TOP.with();
        }
        return bind(query, scope);
    }

    @Override
    public Relation unordered(Query query, Scope scope) {
        return outermost(
                onlySorts(query)
                        ? new Query(query.with(), query.body(), List.of(), null, null, null, query.hints())
                        : query,
                scope);
    }

    private static boolean onlySorts(Query query) {
        boolean hasTop = query.body() instanceof QueryBody.Select select && select.top() != null;
        return !query.orderBy().isEmpty() && !hasTop && query.offset() == null && query.serialization() == null;
    }

    @Override
    public Relation subQuery(Query query, Correlation edge) {
        Relation result = inner(query, edge.inside());
        if (result.countsSteps()) {
            throw QueryError.RECURSION_IN_SUBQUERY.with();
        }
        return result.settled();
    }

    @Override
    public Relation singleColumn(Query query, Correlation edge) {
        Relation result = subQuery(query, edge);
        if (result.columns().size() != 1) {
            throw QueryError.SUBQUERY_COLUMNS.with();
        }
        return result;
    }

    @Override
    public Relation body(QueryBody body, Scope scope) {
        return body instanceof QueryBody.Nested nested ? inner(nested.query(), scope) : bind(Query.of(body), scope);
    }

    @Override
    public Relation xmlText(Query query, boolean firstNodeOnly, Scope scope) {
        List<Range> tables = new ArrayList<>();
        Serializing rows = new Serializing(rows(query, scope, tables), requireNonNull(query.serialization()));
        return rows.text(firstNodeOnly).orElseGet(() -> rows.document(query.body(), tables));
    }

    private Relation bind(Query query, Scope around) {
        List<Range> tables = new ArrayList<>();
        Relation rows = rows(query, around, tables);
        Query.Serialization how = query.serialization();
        return how == null ? rows : new Serializing(rows, how).document(query.body(), tables);
    }

    /** @param tables is given those of the query's own {@code FROM} */
    private Relation rows(Query query, Scope around, List<Range> tables) {
        return context.nested(() -> {
            Scope scope = CommonTableBinder.define(query.with(), around);
            if (query.body() instanceof QueryBody.Select select) {
                From from = new FromBinder(context, scope).bind(select.from());
                tables.addAll(from.ranges());
                return new SelectBinder(context, query, select).bind(from, scope);
            }
            return new Ordering(context, query, null, scope).applyToColumns(combined(query.body(), scope));
        });
    }

    private Relation combined(QueryBody body, Scope scope) {
        SetOperations sets = new SetOperations(context, scope);
        if (body instanceof QueryBody.SetOperation operation) {
            return sets.bind(operation);
        }
        return body instanceof QueryBody.Values values ? sets.bind(values) : body(body, scope);
    }
}
