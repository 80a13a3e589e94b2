package io.lakeport.bind;

import io.lakeport.bind.expression.ExpressionBinder;
import io.lakeport.bind.query.QueryBinder;
import io.lakeport.bind.scope.BindContext;
import io.lakeport.bind.scope.Relation;
import io.lakeport.bind.scope.ScratchTable;
import io.lakeport.bind.scope.StatementContext;
import io.lakeport.bind.scratch.ScratchChanges;
import io.lakeport.bind.scratch.ScratchRows;
import io.lakeport.bind.table.ModuleBinder;
import io.lakeport.bind.table.RoutineCheck;
import io.lakeport.bind.table.RowFilter;
import io.lakeport.bind.table.TableBinder;
import io.lakeport.bind.table.TableReader;
import io.lakeport.bind.table.TimeTravel;
import io.lakeport.bind.tablefunction.HistoryBinder;
import io.lakeport.catalog.CatalogObject;
import io.lakeport.catalog.Modules;
import io.lakeport.catalog.security.ColumnSet;
import io.lakeport.catalog.state.Module;
import io.lakeport.catalog.state.Policy;
import io.lakeport.delta.Snapshot;
import io.lakeport.plan.Expr;
import io.lakeport.plan.node.Plans;
import io.lakeport.plan.operators.Casts;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.syntax.tree.Condition;
import io.lakeport.tsql.syntax.tree.Definition;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.Node;
import io.lakeport.tsql.syntax.tree.Query;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.Value;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;

/** Turns the syntax of one statement into typed plans: it resolves each name, checks rights, and applies T-SQL's type rules. */
public final class Binder {
    private final BindContext context;

    public Binder(StatementContext statement) {
        context = new BindContext(statement, QueryBinder::new, ExpressionBinder::new);
    }

    public Relation bind(Query query) {
        return new QueryBinder(context).statement(query);
    }

    public Expr bind(Expression expression) {
        prefetch(expression);
        return context.narrowed(context.expressions(context.root()).bind(expression));
    }

    public Expr bind(Condition condition) {
        prefetch(condition);
        return context.narrowed(context.expressions(context.root()).bind(condition));
    }

    /** A binder for the same statement, for which these very nodes have these values. */
    public Binder knowing(IdentityHashMap<Expression, Value> values) {
        Binder binder = new Binder(context.statement());
        binder.context.know(values);
        return binder;
    }

    /** A binder for the same statement, which tells the type of each expression that it binds. */
    public Binder telling(BiConsumer<Expression, TsqlType> listener) {
        Binder binder = new Binder(context.statement());
        binder.context.tell(listener);
        return binder;
    }

    public HistoryBinder history() {
        return new HistoryBinder(context, context.root());
    }

    public ScratchRows scratchRows() {
        return new ScratchRows(context);
    }

    public ScratchChanges changesTo(ScratchTable table) {
        return new ScratchChanges(context, table);
    }

    /** What a module's query gives, if it has one. This checks the text, and reads no data. */
    public Module.Shape describe(CatalogObject.Defined object) {
        context.readNothing();
        checkBody(object);
        if (Modules.syntax(object.module()) instanceof Definition.TableFunction function) {
            var columns = new ScratchRows(context).columns(function.variable(), function.table());
            return new Module.Shape(columns.stream().map(Modules::output).toList(), List.of());
        }
        Module.Kind kind = object.module().kind();
        return kind == Module.Kind.VIEW || kind == Module.Kind.INLINE_FUNCTION
                ? new ModuleBinder(context, context.root()).describe(object)
                : Module.Shape.NONE;
    }

    /** Raises the error that a security predicate would give each reader of its table. */
    public void check(Policy.Filter filter, CatalogObject.Table table, Snapshot snapshot) {
        context.readNothing();
        // A filter sees the types of the log, so that no declaration can change what it lets through.
        List<Column> columns = table.database().columns(snapshot);
        Relation rows = new Relation(
                plans().rows(List.of(), columns.stream().map(Column::type).toList()), columns);
        new RowFilter(context, context.root().environment(), table).condition(filter, rows, ColumnSet.of(snapshot));
    }

    /** As above, for a linked table. */
    public void check(Policy.Filter filter, CatalogObject.Linked table) {
        context.readNothing();
        Relation rows = new TableReader(context, context.root(), table, null).rows(table.table());
        new RowFilter(context, context.root().environment(), table)
                .condition(filter, rows, ColumnSet.of(rows.columns()));
    }

    /** The moment of {@code OPTION (FOR TIMESTAMP AS OF …)}, if the query has that hint. */
    public Optional<OffsetDateTime> hintedMoment() {
        return Optional.ofNullable(hints().timestamp())
                .map(hint -> new TimeTravel(context, context.root())
                        .moment(hint, context.root().environment())
                        .atOffset(ZoneOffset.UTC));
    }

    public Query.Hints hints() {
        return context.hints();
    }

    public Casts casts() {
        return context.casts();
    }

    public Plans plans() {
        return context.plans();
    }

    private void checkBody(CatalogObject.Defined routine) {
        Definition syntax = Modules.syntax(routine.module());
        Map<String, TsqlType> variables = RoutineCheck.variables(syntax);
        for (RoutineCheck.Part part : RoutineCheck.parts(syntax)) {
            // A fault that is passed over leaves its context in the middle of a query.
            BindContext own = new Binder(context.statement()).context;
            own.readNothing();
            new RoutineCheck(own, routine).check(part, variables);
        }
    }

    private void prefetch(Node statement) {
        new TableBinder(context, context.root()).prefetch(statement);
    }
}
