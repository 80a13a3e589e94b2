package io.lakeport.session.statement;

import io.lakeport.bind.scope.Relation;
import io.lakeport.catalog.activity.Request;
import io.lakeport.catalog.activity.SessionInfo;
import io.lakeport.catalog.security.Access;
import io.lakeport.catalog.state.store.AuditEvent;
import io.lakeport.execution.PlanStep;
import io.lakeport.session.describe.Showplan;
import io.lakeport.session.frame.Flow;
import io.lakeport.session.frame.Frame;
import io.lakeport.session.frame.ResultSender;
import io.lakeport.session.frame.StatementExecution;
import io.lakeport.session.state.Options;
import io.lakeport.session.state.SessionState;
import io.lakeport.session.state.SetOption;
import io.lakeport.tsql.error.QueryError;
import io.lakeport.tsql.error.server.ActivityError;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.syntax.tree.ControlFlow;
import io.lakeport.tsql.syntax.tree.Definition;
import io.lakeport.tsql.syntax.tree.Diagnosis;
import io.lakeport.tsql.syntax.tree.Name;
import io.lakeport.tsql.syntax.tree.Query;
import io.lakeport.tsql.syntax.tree.Statement;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.Value;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Shows plans and what a query took, and ends sessions. */
record DiagnosisRunner(Frame frame) {
    private static final int TABLE_READ = 3615;
    private static final int TIME_TAKEN = 3612;
    private static final List<Column> PLAN = List.of(new Column("StmtText", TsqlType.NVARCHAR_MAX, false));
    private static final List<Column> XML_PLAN = List.of(new Column(Showplan.COLUMN, TsqlType.NVARCHAR_MAX, false));
    private static final List<SetOption> SHOWING =
            List.of(SetOption.SHOWPLAN_TEXT, SetOption.SHOWPLAN_ALL, SetOption.SHOWPLAN_XML, SetOption.PLANS_ONLY);

    Flow run(Diagnosis statement) {
        if (statement instanceof Diagnosis.Explain explain) {
            explain(explain.query());
            return Flow.NEXT;
        } else if (statement instanceof Diagnosis.Kill kill) {
            kill(kill.session());
        } else if (statement instanceof Diagnosis.KillRequest kill) {
            killRequest(kill.request());
        } else if (statement instanceof Diagnosis.Statistics statistics) {
            statistics.tables().forEach(this::requireTable);
            notice(
                    0,
                    statistics.verb()
                            + " STATISTICS has no effect: Lakeport plans by the statistics in each table's Delta log.");
        }
        return frame.done();
    }

    /**
     * Takes the place of a statement while an option says that none is to run. Variables still get their values, so
     * that a plan shows the files that they rule out.
     */
    Optional<Flow> insteadOf(Statement statement) {
        Options options = frame.session().options();
        boolean showsPlans = SHOWING.stream().anyMatch(options::isOn);
        if (frame.isFunction()
                || statement instanceof Statement.SetOption
                || !(showsPlans || options.isOn(SetOption.NOEXEC) || options.isOn(SetOption.PARSEONLY))) {
            return Optional.empty();
        } else if (!showsPlans) {
            if (statement instanceof Statement.Select select
                    && !options.isOn(SetOption.PARSEONLY)
                    && givesRows(select)) {
                frame.evaluate(execution -> execution.binder().bind(select.query()));
            }
        } else if (statement instanceof Statement.Declare
                || statement instanceof Statement.Assign
                || statement instanceof Statement.Use
                || statement instanceof Diagnosis.Explain) {
            return Optional.empty();
        } else {
            statement.findAll(Statement.Select.class, ControlFlow.class::isInstance).stream()
                    .filter(select -> givesRows(select) && !(statement instanceof Definition))
                    .forEach(select -> explain(select.query()));
        }
        return Optional.of(Flow.NEXT);
    }

    /** The plan for {@code SET STATISTICS XML}. It is taken before the query runs, which may store its result. */
    Optional<PlanStep> planToReport(StatementExecution execution, Relation query) {
        Options options = frame.session().options();
        return options.isOn(SetOption.STATISTICS_XML)
                        && !options.isOn(SetOption.FMTONLY)
                        && frame.response().takesPlans()
                ? Optional.of(execution.explain(query::plan))
                : Optional.empty();
    }

    void sendActualPlan(PlanStep plan, StatementExecution query, long rows, Duration elapsed) {
        sendXml(
                plan,
                new Showplan.Actual(
                        rows, elapsed, query.showsCounts() ? query.stats().scans() : List.of()));
    }

    private void sendXml(PlanStep plan, Showplan.@Nullable Actual actual) {
        String batch = frame.session().request().map(Request::text).orElse("");
        new ResultSender(frame)
                .send(XML_PLAN, List.of(List.of(new Value(TsqlType.NVARCHAR_MAX, Showplan.of(batch, plan, actual)))));
    }

    /** What {@code SET STATISTICS} asks for, after a query. */
    void report(StatementExecution query, Duration elapsed) {
        Options options = frame.session().options();
        if ((options.isOn(SetOption.STATISTICS_PROFILE) || options.isOn(SetOption.STATISTICS_IO))
                && query.showsPlans()) {
            if (query.showsCounts()) {
                query.stats()
                        .scans()
                        .forEach(scan -> notice(TABLE_READ, "Table '" + scan.table() + "': " + scan.counts() + "."));
            }
            String reused = query.stats().reused(query.showsCounts());
            if (!reused.isEmpty()) {
                notice(0, "Used: " + reused + ".");
            }
        }
        if (options.isOn(SetOption.STATISTICS_TIME)) {
            notice(
                    TIME_TAKEN,
                    "Elapsed time = " + elapsed.toMillis() + " ms, of which queued = "
                            + query.stats().timeQueued().toMillis() + " ms.");
        }
    }

    private static boolean givesRows(Statement.Select select) {
        return select.into() == null && !SelectRunner.assigns(select.query());
    }

    private void explain(Query query) {
        PlanStep plan = frame.evaluate(execution ->
                execution.explain(() -> execution.binder().bind(query).plan()));
        if (frame.session().options().isOn(SetOption.SHOWPLAN_XML)) {
            sendXml(plan, null);
            return;
        }
        new ResultSender(frame)
                .send(
                        PLAN,
                        plan.lines().stream()
                                .map(line -> List.of(new Value(TsqlType.NVARCHAR_MAX, line)))
                                .toList());
    }

    private void kill(long id) {
        SessionState session = frame.session();
        if (!session.access().isSysadmin()) {
            throw ActivityError.KILL_DENIED.with();
        } else if (id == session.id()) {
            throw ActivityError.KILL_OWN.with();
        }
        SessionInfo victim = session.services()
                .activity()
                .open((int) Math.min(id, Integer.MAX_VALUE))
                .orElseThrow(() -> ActivityError.KILL_UNKNOWN.with(id));
        session.audit(AuditEvent.Action.KILL, "session " + id + " of " + victim.login());
        victim.kill();
    }

    /** Someone else's request is not told from one that has ended. */
    private void killRequest(String id) {
        SessionState session = frame.session();
        Access access = session.access();
        Request victim = session.services().activity().open().stream()
                .filter(info -> access.isSysadmin() || info.belongsTo(access.caller()))
                .flatMap(info -> info.running().stream())
                .filter(request -> request.id().toString().equalsIgnoreCase(id))
                .findAny()
                .orElseThrow(() -> ActivityError.KILL_ENDED.with(id));
        session.audit(
                AuditEvent.Action.KILL,
                "request " + victim.id() + " of " + victim.info().login());
        victim.stop(ActivityError.REQUEST_KILLED.with());
    }

    private void requireTable(Name table) {
        if (!table.isScratch()
                && frame.evaluate(execution -> execution.catalog().of(table).flatMap(catalog -> catalog.object(table)))
                        .isEmpty()) {
            throw QueryError.UNKNOWN_OBJECT.with(table, "");
        }
    }

    private void notice(int number, String text) {
        frame.response().message(number, 0, 1, text, 1);
    }
}
