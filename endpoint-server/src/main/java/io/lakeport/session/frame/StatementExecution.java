package io.lakeport.session.frame;

import io.lakeport.bind.Binder;
import io.lakeport.bind.scope.Environment;
import io.lakeport.bind.scope.Relation;
import io.lakeport.bind.scope.ScratchTable;
import io.lakeport.bind.scope.SessionObjects;
import io.lakeport.bind.scope.StatementContext;
import io.lakeport.catalog.CatalogObject;
import io.lakeport.catalog.Snapshots;
import io.lakeport.catalog.activity.Request;
import io.lakeport.catalog.activity.VisibleActivity;
import io.lakeport.catalog.security.Access;
import io.lakeport.catalog.security.Disclosure;
import io.lakeport.catalog.security.ExecutionContext;
import io.lakeport.catalog.security.Permission;
import io.lakeport.catalog.state.store.AuditEvent;
import io.lakeport.catalog.system.VisibleCatalog;
import io.lakeport.delta.Snapshot;
import io.lakeport.execution.Place;
import io.lakeport.execution.PlanStep;
import io.lakeport.execution.QueryPipeline;
import io.lakeport.execution.Reuse;
import io.lakeport.execution.duckdb.ScratchStore;
import io.lakeport.plan.Expr;
import io.lakeport.plan.RowFunction;
import io.lakeport.plan.job.Job;
import io.lakeport.plan.job.QueryStats;
import io.lakeport.plan.node.Plans;
import io.lakeport.session.state.SessionState;
import io.lakeport.session.state.SetOption;
import io.lakeport.sync.FilePattern;
import io.lakeport.sync.SnapshotSet;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.result.Cancellation;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.result.HeldRows;
import io.lakeport.tsql.result.RowChunk;
import io.lakeport.tsql.syntax.tree.Condition;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.Name;
import io.lakeport.tsql.syntax.tree.Statement;
import io.lakeport.tsql.syntax.tree.TableDefinition;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.Value;
import java.time.OffsetDateTime;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

/** One statement's view of the world: one moment, one state of rights, and one version of each table. */
public final class StatementExecution implements SessionObjects, AutoCloseable {
    private static final int LIMITED_COMPARISON = 22451;

    private final Frame frame;
    private final Snapshots snapshots;
    private final Set<List<?>> objectsRead;
    private final Disclosure disclosure;
    private final Cancellation.Registration registration;
    private final FileSecrecy files = new FileSecrecy();
    private final Set<String> databasesRead = new HashSet<>();
    private final Facts facts;
    private final Binder binder;
    private final Job job;
    private boolean isRepeatable = true;

    /** What a comparison has told its caller so far; null in any other statement. */
    private @Nullable String warning;

    /** @param outer the statement that calls the function in whose body this one stands, and whose view it shares */
    public StatementExecution(Frame frame, @Nullable StatementExecution outer) {
        this.frame = frame;
        SessionState session = frame.session();
        boolean keepsVersions =
                session.transaction().isOpen() && session.options().keepsVersions();
        snapshots = outer != null
                ? outer.snapshots
                : session.comparing()
                        .map(comparing -> comparing.snapshots().forLaterStatement())
                        .orElseGet(() -> new Snapshots(
                                new SnapshotSet(),
                                keepsVersions ? session.transaction().keptVersions() : new HashMap<>(),
                                keepsVersions));
        disclosure = outer != null
                ? outer.disclosure
                : session.comparing().map(SessionState.Comparing::disclosure).orElseGet(Disclosure::new);
        session.collector().ifPresent(collector -> collector.noteDisclosure(disclosure));
        objectsRead = outer != null ? outer.objectsRead : ConcurrentHashMap.newKeySet();
        registration = frame.cancellation().onCancel(snapshots.statement()::cancel);
        Access access = outer != null
                ? ExecutionContext.inside(
                        outer.catalog().access(), frame.module().orElseThrow())
                : session.access();
        OffsetDateTime now = outer != null
                ? outer.facts.now()
                : OffsetDateTime.now(session.services().configuration().timeZone());
        Environment environment = frame.environment(access);
        facts = new Facts(
                frame,
                now,
                outer != null
                        ? outer.moment()
                        : Optional.ofNullable(session.pointInTime().moment()),
                new VisibleCatalog(
                        access,
                        environment.database(),
                        session.services().audit(),
                        session.services()
                                .checks()
                                .visibleTo(access, session.collector().isPresent()),
                        new VisibleActivity(
                                session.services().activity(), pipeline().rollups()::list, access, session.info())));
        job = new Job(frame.cancellation(), session.identity().loginName(), new QueryStats());
        binder = new Binder(new StatementContext(
                environment, facts, access, snapshots, this, this::compute, this::noteRead, frame.cancellation()));
    }

    public Binder binder() {
        return binder;
    }

    public VisibleCatalog catalog() {
        return facts.catalog();
    }

    public Value value(Expression expression) {
        return compute(binder.bind(expression));
    }

    public Value value(Expression expression, TsqlType type) {
        return compute(binder.casts().implicit(binder.bind(expression), type));
    }

    public Value convert(Value value, TsqlType type) {
        return compute(binder.casts().implicit(Expr.constant(value), type));
    }

    public boolean holds(Condition condition) {
        return Boolean.TRUE.equals(compute(binder.bind(condition)).content());
    }

    public Value compute(Expr expression) {
        return expression.value().orElseGet(() -> {
            HeldRows result = new HeldRows(List.of(expression.type()));
            run(Plans.project(new Plans().oneRow(), List.of(expression)), result);
            return result.rows().get(0).get(0);
        });
    }

    /** Runs a plan that this statement's binder has made. */
    public long run(RelNode plan, Consumer<RowChunk> sink) {
        return execute(() -> pipeline().run(plan, reuse(), job, sink));
    }

    /** Changes a scratch table by such a plan, and returns the number of rows. */
    public long write(ScratchStore.Write write) {
        return write(write, null);
    }

    /** @param check a query that fails if the table is not as it should be afterwards */
    public long write(ScratchStore.Write write, @Nullable RelNode check) {
        return execute(() -> pipeline().write(write, check, reuse(), job));
    }

    /** Makes changes whose plans read only scratch tables, all or none. */
    public long write(List<ScratchStore.Step> steps) {
        return frame.session().services().scratch().write(steps, job);
    }

    private long execute(LongSupplier work) {
        noteStart();
        long rows = work.getAsLong();
        if (warning != null) {
            // The functions that ran may have read further tables.
            noteComparison();
        }
        return rows;
    }

    private void noteStart() {
        frame.session().request().ifPresent(request -> {
            request.statementBegan(job.stats());
            Optional.ofNullable(binder.hints().label()).ifPresent(request::setLabel);
        });
    }

    /** A plan names the tables behind views, so it takes the right to see plans wherever it reads. */
    public PlanStep explain(Supplier<RelNode> bound) {
        Access viewer = viewer();
        viewer.in(catalog().database().name()).require(Permission.SHOWPLAN);
        RelNode plan = bound.get();
        databasesRead.forEach(database -> viewer.in(database).require(Permission.SHOWPLAN));
        return pipeline().explain(plan, reuse(), job, showsCounts());
    }

    public boolean showsPlans() {
        return viewer().in(catalog().database().name()).has(Permission.SHOWPLAN);
    }

    /** Whether the caller may learn how much was read of which table. */
    public boolean showsCounts() {
        Access viewer = viewer();
        // The tables were read as the module's user, so nothing tells whether they are restricted for the viewer.
        boolean isLent = catalog().access().caller().isForModule();
        return !files.isRestricted()
                && databasesRead.stream()
                        .map(viewer::in)
                        .allMatch(rights -> rights.has(Permission.SHOWPLAN) && (!isLent || rights.controlsDatabase()));
    }

    /** Who is shown plans and counts. A module that runs as another user does not lend the right to those. */
    private Access viewer() {
        Access access = catalog().access();
        return access.caller().isForModule()
                ? new Access(
                        access.catalog(),
                        access.state(),
                        frame.session().identity().outsideModules())
                : access;
    }

    public QueryStats stats() {
        return job.stats();
    }

    @Override
    public void noteUnrepeatable() {
        isRepeatable = false;
    }

    /** The statement's hint holds in the functions that it calls, too. */
    private Optional<OffsetDateTime> moment() {
        return binder.hintedMoment().or(facts::asOf);
    }

    private QueryPipeline pipeline() {
        return frame.session().services().pipeline();
    }

    private Reuse reuse() {
        boolean mustScan = binder.hints().useHints().contains("DISABLE_RESULT_SET_CACHE")
                || frame.session().options().isOff(SetOption.RESULT_SET_CACHING);
        return new Reuse(
                isRepeatable && !databasesRead.isEmpty(),
                mustScan,
                facts.conversionOptions().toString(),
                Place.of(binder.hints().useHints()));
    }

    @Override
    public ScratchTable scratch(Name name) {
        return new ScratchTables(frame).get(name);
    }

    @Override
    public List<Column> columns(String table, TableDefinition definition) {
        return binder.scratchRows().columns(table, definition);
    }

    @Override
    public RowFunction interpret(Environment inside) {
        noteUnrepeatable();
        return frame.interpreter().function(this, inside);
    }

    @Override
    public Relation firstResult(String sql, String parameters) {
        return frame.interpreter().firstResult(this, sql, parameters);
    }

    @Override
    public void noteTable(String database, BooleanSupplier isRestricted) {
        databasesRead.add(database);
        files.noteTable(isRestricted);
    }

    @Override
    public void noteUse(CatalogObject object, boolean isForFilter) {
        frame.session().collector().ifPresent(collector -> collector.noteUse(object, isForFilter));
    }

    @Override
    public void noteVersion(CatalogObject.Table table, Snapshot read) {
        frame.session()
                .collector()
                .ifPresent(collector -> collector.noteVersion(
                        table, read, snapshots.kept().get(table.table().toString())));
    }

    @Override
    public void noteFiles(String database, FilePattern pattern, String fingerprint) {
        frame.session()
                .collector()
                .ifPresent(collector -> collector.noteFiles(database, pattern.toString(), fingerprint));
    }

    @Override
    public List<Column> call(Statement.Execute call, HeldRows rows) {
        return new ComparedCall(rows).run(call, frame, new SessionState.Comparing(snapshots, disclosure));
    }

    @Override
    public Disclosure disclosure() {
        return disclosure;
    }

    @Override
    public void noteComparison() {
        String now = disclosure.warning();
        if (!now.isEmpty() && !now.equals(warning) && !frame.isFunction()) {
            frame.response().message(LIMITED_COMPARISON, 10, 1, now, 1);
        }
        warning = now;
    }

    /** A failure of this statement, as its caller may see it. */
    SqlException disclosed(SqlException error) {
        return catalog().access().explained(files.disclosed(disclosure.withoutHiddenValues(error)));
    }

    private void noteRead(AuditEvent.Action kind, String object) {
        if (objectsRead.add(List.of(kind, object))) {
            frame.session().request().ifPresent(Request::noteRead);
            frame.session().audit(kind, object);
        }
    }

    @Override
    public void close() {
        registration.close();
        frame.session()
                .request()
                .ifPresent(request -> request.statementEnded(stats(), stats().tellsOfFiles() && !showsCounts()));
    }
}
