package io.lakeport.bind.scope;

import io.lakeport.catalog.CatalogObject;
import io.lakeport.catalog.Database;
import io.lakeport.catalog.state.Module;
import io.lakeport.catalog.state.store.AuditEvent;
import io.lakeport.catalog.system.CatalogRows;
import io.lakeport.catalog.system.SystemFacts;
import io.lakeport.catalog.system.functions.SystemFunctions;
import io.lakeport.plan.Expr;
import io.lakeport.plan.functions.AnsiOptions;
import io.lakeport.plan.functions.BuiltIn;
import io.lakeport.plan.functions.BuiltIns;
import io.lakeport.plan.functions.library.markup.XmlMethods;
import io.lakeport.plan.node.Plans;
import io.lakeport.plan.operators.Casts;
import io.lakeport.tsql.error.QueryError;
import io.lakeport.tsql.error.ServerError;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.Query;
import io.lakeport.tsql.syntax.tree.TableSource;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.Value;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

/** What the binders of one statement share: its limits, its hints, and the way back into queries and expressions. */
public final class BindContext {
    private static final int DEFAULT_MAX_RECURSION = 100;

    /** Queries inside queries, CTEs and views included. */
    private static final int MAX_DEPTH = 200;

    /** Each use of a CTE or view counts again, so a few lines can expand beyond any limit on their text. */
    private static final int MAX_QUERIES = 20_000;

    private static final int MAX_EXPRESSIONS = 2_000_000;

    private final StatementContext statement;
    private final Function<BindContext, QueryBinding> queries;
    private final BiFunction<BindContext, Scope, ExpressionBinding> expressions;
    private final Scope root;
    private final Casts casts;
    private final SecurityBoundaries boundaries;
    private final Plans plans = new Plans();
    private final Map<String, SystemFacts> sessions = new HashMap<>();
    private final Map<List<?>, Optional<Expr>> inlinedCalls = new HashMap<>();
    private final Set<CatalogRows> catalogViews = new HashSet<>();
    private Query.Hints hints = Query.Hints.NONE;
    private IdentityHashMap<Expression, Value> known = new IdentityHashMap<>(0);
    private TableSource.@Nullable Table target;
    private BiConsumer<Expression, TsqlType> observer = (expression, type) -> {};
    private @Nullable XmlMethods xml;
    private boolean describing;
    private boolean isInDynamicSql;

    private int lastId;
    private int depth;
    private int queryCount;
    private int expressionCount;

    /** The two functions make the binders that call back into this, so that no package of theirs need know another. */
    public BindContext(
            StatementContext statement,
            Function<BindContext, QueryBinding> queries,
            BiFunction<BindContext, Scope, ExpressionBinding> expressions) {
        this.statement = statement;
        this.queries = queries;
        this.expressions = expressions;
        root = Scope.root(statement.environment());
        boundaries = new SecurityBoundaries(statement.access());
        casts = new Casts(statement.session().conversionOptions());
    }

    public void follow(Query.Hints own) {
        hints = own;
    }

    /** Gives these very nodes these values. */
    public void know(IdentityHashMap<Expression, Value> values) {
        known = values;
    }

    public void tell(BiConsumer<Expression, TsqlType> listener) {
        observer = listener;
    }

    /** From here on {@link #readsNothing} holds. */
    public void readNothing() {
        describing = true;
    }

    public Expr told(Expression expression, Expr bound) {
        observer.accept(expression, bound.type());
        return bound;
    }

    public Casts casts() {
        return casts;
    }

    public SecurityBoundaries boundaries() {
        return boundaries;
    }

    public StatementContext statement() {
        return statement;
    }

    public Scope root() {
        return root;
    }

    /** The session, as the text in this scope sees it. */
    public SystemFacts session(Scope scope) {
        return session(scope.environment().database());
    }

    public SystemFacts session(Database database) {
        return sessions.computeIfAbsent(
                database.name(), name -> statement.session().in(database));
    }

    /** Whether this only finds out what a definition gives. Then no right is needed, and nothing may be run. */
    public boolean readsNothing() {
        return describing;
    }

    public Optional<Expr> known(Expression expression) {
        return known.isEmpty()
                ? Optional.empty()
                : Optional.ofNullable(known.get(expression)).map(Expr::constant);
    }

    /** Makes this very node of a {@code FROM} the one whose rows are changed. */
    public void changeRowsOf(TableSource.Table table) {
        target = table;
    }

    @SuppressWarnings("ReferenceEquality") // The same table may stand in the statement again, only to be read.
    public boolean changesRowsOf(TableSource.Table table) {
        return table == target;
    }

    /** Equal calls share one expression, subqueries and all, so that a select list can repeat a grouping key. */
    public Optional<Expr> inlined(Environment inside, List<Expr> arguments, Supplier<Optional<Expr>> inliner) {
        List<?> call = List.of(
                inside.modules().stream().map(module -> module.id()).toList(),
                inside.filtering(),
                Expr.nodes(arguments),
                arguments.stream().map(Expr::type).toList());
        Optional<Expr> result = inlinedCalls.containsKey(call) ? inlinedCalls.get(call) : inliner.get();
        inlinedCalls.put(call, result);
        return result;
    }

    public Guard guard(Scope scope, CatalogObject object) {
        statement.objects().noteUse(object, !scope.environment().filtering().isEmpty());
        return describing ? Guard.open(object) : new Guard(statement.access(), scope.environment(), object);
    }

    public void noteRead(String object) {
        noteRead(AuditEvent.Action.READ, object);
    }

    public void noteRead(AuditEvent.Action kind, String object) {
        if (!describing) {
            statement.onRead().accept(kind, object);
        }
    }

    /** Binds something that reads the present, whatever the statement's hint says. */
    public Expr asOfNow(Supplier<Expr> work) {
        Query.Hints outer = hints;
        hints = Query.Hints.NONE;
        Expr result = work.get();
        hints = outer;
        return result;
    }

    /** Binds a query that has hints of its own. Those of {@code USE HINT} then hold for the whole statement. */
    public Relation under(Query.Hints own, Supplier<Relation> work) {
        Query.Hints outer = hints;
        boolean wasInDynamicSql = isInDynamicSql;
        hints = own.within(outer);
        isInDynamicSql = true;
        Relation result = work.get();
        isInDynamicSql = wasInDynamicSql;
        hints = new Query.Hints(hints.useHints(), outer.maxRecursion(), outer.timestamp(), outer.label());
        return result;
    }

    /** Whether a query that was given as a string is being bound. Its scope does not tell who wrote it. */
    public boolean isInDynamicSql() {
        return isInDynamicSql;
    }

    public BuiltIns builtIns() {
        return SystemFunctions.ALL;
    }

    public XmlMethods xml() {
        if (xml == null) {
            xml = new XmlMethods(statement.cancellation());
        }
        return xml;
    }

    /**
     * The options that hold for a text. A module keeps the {@code ANSI_NULLS} that it was defined under, and the session has no
     * say in what a security predicate means, or a view or function that does the work of one.
     */
    public AnsiOptions ansi(Scope scope) {
        Environment text = scope.environment();
        AnsiOptions options = statement.session().ansiOptions();
        boolean isFixed = !options.equals(AnsiOptions.STANDARD)
                && (!text.filtering().isEmpty()
                        || (text.module()
                                        .filter(module -> module.kind() != Module.Kind.PROCEDURE)
                                        .isPresent()
                                && boundaries.around(text).isPresent()));
        AnsiOptions followed = isFixed ? AnsiOptions.STANDARD : options;
        return text.module()
                .map(module -> followed.withNulls(module.ansiNulls()))
                .orElse(followed);
    }

    public Plans plans() {
        return plans;
    }

    public Query.Hints hints() {
        return hints;
    }

    /**
     * The moment at which to read a table that names none: the statement's, else the session's. A security predicate reads the
     * present, also in the functions that it calls, and so does the check of a definition.
     */
    public @Nullable Expression moment(Scope scope) {
        if (hints.timestamp() != null
                || describing
                || !scope.environment().filtering().isEmpty()) {
            return hints.timestamp();
        }
        return statement
                .session()
                .asOf()
                .map(moment -> new Expression.Literal(new Value(TsqlType.datetimeoffset(7), moment)))
                .orElse(null);
    }

    /** The modules that lead to the text that chose {@link #moment}. None do if the session or dynamic SQL chose it. */
    public List<Module> momentChooser() {
        return hints.timestamp() == null || isInDynamicSql
                ? List.of()
                : statement.environment().modules();
    }

    public QueryBinding queries() {
        return queries.apply(this);
    }

    public ExpressionBinding expressions(Scope scope) {
        return expressions.apply(this, scope);
    }

    /** Starts a subquery. */
    public Correlation enter(Scope scope) {
        return switch (scope.clause()) {
            case GROUP_BY -> throw QueryError.AGGREGATE_IN_GROUP.with();
            case AGGREGATE_ARGUMENT -> throw QueryError.NESTED_AGGREGATE.with();
            case ROW, APPLY, HAVING, SELECT, QUALIFY, ORDER_BY, WINDOW_ARGUMENT -> new Correlation(scope, this::nextId);
        };
    }

    /** Whether the call is of an aggregate or window function. */
    public boolean needsRows(Expression.Call call) {
        return builtIns()
                .function(call.name().toString())
                .filter(function -> function.kind() != BuiltIn.Kind.SCALAR)
                .isPresent();
    }

    /** Whether the expression's value can be found while binding. */
    public boolean canEvaluate(Expr expression, Scope scope) {
        // A subquery can use an outer value without showing it among its operands.
        boolean mayQuery = !describing
                && scope.outer() == null
                && scope.environment().module().isEmpty();
        return expression.isClosed(mayQuery);
    }

    public Value evaluate(Expr expression, Scope scope) {
        if (!canEvaluate(expression, scope)) {
            throw ServerError.UNSUPPORTED.with("A value that depends on rows, where one is needed before any is read,");
        }
        return statement.evaluator().apply(expression);
    }

    /** The most steps that a recursive CTE may take; 0 for any number. */
    public int maxRecursion() {
        Integer limit = hints.maxRecursion();
        return limit == null ? DEFAULT_MAX_RECURSION : limit;
    }

    public int nextId() {
        return ++lastId;
    }

    /** Binds a query one level further in, within the limits. */
    public Relation nested(Supplier<Relation> query) {
        statement.cancellation().throwIfCancelled();
        if (++queryCount > MAX_QUERIES) {
            throw ServerError.TOO_COMPLEX.with("it expands to more than 20,000 queries");
        } else if (++depth > MAX_DEPTH) {
            throw ServerError.TOO_COMPLEX.with("its queries nest more than 200 deep");
        }
        Relation result = query.get();
        depth--;
        return result;
    }

    /** Counts one expression. */
    public void spend() {
        if (++expressionCount > MAX_EXPRESSIONS) {
            throw ServerError.TOO_COMPLEX.with("it expands to more than 2,000,000 expressions");
        }
    }

    public void mayNarrow(CatalogRows view) {
        catalogViews.add(view);
    }

    /** Tells the catalog views that have been bound which of their rows can matter to the plan. */
    public void narrow(RelNode plan) {
        CatalogNarrowing.apply(plan, catalogViews);
    }

    public Expr narrowed(Expr expression) {
        if (!catalogViews.isEmpty()) {
            narrow(Plans.project(plans.oneRow(), List.of(expression)));
        }
        return expression;
    }
}
