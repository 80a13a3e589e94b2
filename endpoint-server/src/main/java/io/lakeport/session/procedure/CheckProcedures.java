package io.lakeport.session.procedure;

import static io.lakeport.session.procedure.BuiltInProcedure.text;

import io.lakeport.catalog.checks.CheckDefinition;
import io.lakeport.catalog.checks.Owners;
import io.lakeport.catalog.checks.VisibleChecks;
import io.lakeport.catalog.security.Access;
import io.lakeport.catalog.security.Permission;
import io.lakeport.catalog.state.Check;
import io.lakeport.catalog.system.CatalogView;
import io.lakeport.catalog.system.VisibleCatalog;
import io.lakeport.catalog.system.reports.TableReports;
import io.lakeport.catalog.system.views.CheckViews;
import io.lakeport.delta.action.CommitInfo;
import io.lakeport.session.admin.Edit;
import io.lakeport.session.checks.Bisection;
import io.lakeport.session.frame.Frame;
import io.lakeport.session.frame.ResultSender;
import io.lakeport.session.frame.SessionEditor;
import io.lakeport.session.state.SessionState;
import io.lakeport.tsql.error.CompareError;
import io.lakeport.tsql.error.server.CheckError;
import io.lakeport.tsql.syntax.tree.Name;
import io.lakeport.tsql.syntax.tree.Statement;
import io.lakeport.tsql.types.TsqlType;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;

/** The system procedures on checks. Their text parameters are unbounded, so that nothing is cut to fit. */
final class CheckProcedures {
    private static final int OPEN_ANSWER = 14277;

    static final BuiltInProcedure ADD = new BuiltInProcedure(
            "sp_add_check",
            "@name nvarchar(max), @query nvarchar(max), @schedule nvarchar(max), @time_zone nvarchar(max) = NULL,"
                    + " @timeout int = 600, @notify nvarchar(max) = NULL, @enabled bit = 1, @owner nvarchar(max) = NULL",
            CheckProcedures::add);

    static final BuiltInProcedure ALTER = new BuiltInProcedure(
            "sp_alter_check",
            "@name nvarchar(max), @query nvarchar(max) = NULL, @schedule nvarchar(max) = NULL, @time_zone nvarchar(max) = NULL,"
                    + " @timeout int = NULL, @notify nvarchar(max) = NULL, @enabled bit = NULL",
            CheckProcedures::alter);

    static final BuiltInProcedure BISECT =
            new BuiltInProcedure("sp_bisect_check", "@name nvarchar(max)", CheckProcedures::bisect);

    static final BuiltInProcedure RUN =
            new BuiltInProcedure("sp_run_check", "@name nvarchar(max)", CheckProcedures::run);

    static final BuiltInProcedure DROP = new BuiltInProcedure("sp_drop_check", "@name nvarchar(max)", frame -> {
        String name = text(frame, "@name");
        SessionEditor.run(
                frame,
                editor -> editor.change(
                        "sp_drop_check " + name,
                        edit -> edit.draft().remove(VisibleChecks.named(access(edit), edit.database(), name))));
    });

    private CheckProcedures() {}

    private static void add(Frame frame) {
        SessionState session = frame.session();
        Access caller = session.access();
        String database = session.database().name();
        refuseImpersonation(session);
        caller.in(database).require(Permission.CREATE_PROCEDURE);
        String zone = text(frame, "@time_zone");
        String owner = text(frame, "@owner");
        Check asked = new CheckDefinition(
                        text(frame, "@name"),
                        text(frame, "@query"),
                        text(frame, "@schedule"),
                        zone.isEmpty()
                                ? session.services().configuration().timeZone().getId()
                                : zone,
                        given(frame, "@timeout", Long.class).orElse(0L),
                        destinations(frame),
                        given(frame, "@enabled", Boolean.class).orElse(true))
                .toCheck(
                        Owners.of(caller), database, session.services().checks().now());
        boolean isOwn = owner.isEmpty()
                || Owners.written(asked, caller.state())
                        .filter(owner::equalsIgnoreCase)
                        .isPresent();
        if (!isOwn && !caller.isSysadmin() && !session.changes().isRehearsal()) {
            throw CheckError.FOR_ANOTHER.with(asked.name());
        }
        Check check = isOwn ? asked : asked.ownedBy(Owners.named(owner, database, caller));
        // Binding can run a function or a procedure, which another's query must not do with the caller's rights.
        if (isOwn) {
            bind(frame, check);
        } else {
            CheckDefinition.parse(check.query());
        }
        SessionEditor.run(
                frame,
                editor -> editor.change(
                        "sp_add_check " + check.name(),
                        edit -> CheckDefinition.add(check, access(edit), edit.draft())));
    }

    private static void alter(Frame frame) {
        SessionState session = frame.session();
        String name = text(frame, "@name");
        Instant now = session.services().checks().now();
        Check before = VisibleChecks.named(session.access(), session.database(), name);
        Optional<List<String>> destinations =
                given(frame, "@notify", String.class).map(list -> destinations(frame));
        BiFunction<Check, Access, Check> altered = (old, caller) -> new CheckDefinition(
                        old.name(),
                        given(frame, "@query", String.class).orElse(old.query()),
                        given(frame, "@schedule", String.class).orElse(old.schedule()),
                        given(frame, "@time_zone", String.class).orElse(old.timeZone()),
                        given(frame, "@timeout", Long.class).orElse((long) old.timeout()),
                        destinations.orElse(old.destinations()),
                        given(frame, "@enabled", Boolean.class).orElse(old.enabled()))
                .replacing(old, caller, now);
        Check after = altered.apply(before, session.access());
        if (!after.equals(before)) {
            refuseImpersonation(session);
        }
        if (!after.query().equals(before.query()) && Owners.owns(session.access(), before)) {
            bind(frame, after);
        } else {
            CheckDefinition.parse(after.query());
        }
        SessionEditor.run(
                frame,
                editor -> editor.change(
                        "sp_alter_check " + name,
                        edit -> edit.draft()
                                .put(altered.apply(
                                        VisibleChecks.named(access(edit), edit.database(), name), access(edit)))));
    }

    private static void refuseImpersonation(SessionState session) {
        Access caller = session.access();
        if (!session.identity().actingAs().isEmpty()
                && !new Access(
                                caller.catalog(),
                                caller.state(),
                                session.identity().original())
                        .isSysadmin()) {
            throw CheckError.IMPERSONATING.with();
        }
    }

    /** A mistake shows now, and not at the first run. The frame has no variables, as a run has none. */
    private static void bind(Frame frame, Check check) {
        frame.callee().evaluate(execution -> execution.binder().bind(CheckDefinition.parse(check.query())));
    }

    private static List<String> destinations(Frame frame) {
        return CheckDefinition.destinations(
                text(frame, "@notify"),
                frame.session().services().configuration().checks());
    }

    private static <T> Optional<T> given(Frame frame, String parameter, Class<T> type) {
        return Optional.ofNullable(frame.variables().get(parameter).content()).map(type::cast);
    }

    private static void bisect(Frame frame) {
        SessionState session = frame.session();
        Check check = runnable(frame);
        Bisection.Answer answer = session.services()
                .checks()
                .bisect(
                        check,
                        frame.cancellation(),
                        (run, tables) -> frame.evaluate(execution -> {
                            execution.catalog().checks().requireFindings(check, run);
                            // The answer is a line of some table's history, so it takes the same rights.
                            tables.forEach(table -> execution
                                    .binder()
                                    .history()
                                    .describe(new Statement.Describe(
                                            1,
                                            true,
                                            new Name(List.of(table.database(), table.schema(), table.name()), 1),
                                            1L)));
                            return run;
                        }));
        answer.doubts().forEach(doubt -> frame.response().message(OPEN_ANSWER, 10, 1, doubt, 1));
        Optional<CommitInfo> commit = answer.commit().map(Bisection.Commit::info);
        CatalogView<?> result = CatalogView.result(List.of(answer))
                .nullableColumn(
                        "table_name",
                        TsqlType.NVARCHAR_MAX,
                        row -> row.commit().map(Bisection.Commit::table).orElse(null))
                .nullableColumn(
                        "version",
                        TsqlType.BIGINT,
                        row -> commit.map(CommitInfo::version).orElse(null))
                .nullableColumn(
                        "timestamp",
                        TableReports.TIME,
                        row -> commit.map(info -> TableReports.utc(info.timestamp()))
                                .orElse(null))
                .nullableColumn(
                        "userName",
                        TsqlType.NVARCHAR_MAX,
                        row -> commit.map(info -> info.detail("userName")).orElse(null))
                .nullableColumn(
                        "operation",
                        TsqlType.NVARCHAR_MAX,
                        row -> commit.map(info -> info.detail("operation")).orElse(null))
                .column("queries_run", TsqlType.INT, Bisection.Answer::queries)
                .nullableColumn(
                        "warning",
                        TsqlType.NVARCHAR_MAX,
                        row -> row.doubts().isEmpty() ? null : String.join(" ", row.doubts()));
        new ResultSender(frame)
                .send(frame.evaluate(execution -> CatalogProcedures.relation(result, execution.catalog())));
    }

    private static void run(Frame frame) {
        SessionState session = frame.session();
        Check check = runnable(frame);
        long number = session.services().checks().runNow(check, frame.cancellation());
        new ResultSender(frame).send(frame.evaluate(execution -> {
            VisibleCatalog catalog = execution.catalog();
            List<VisibleChecks.Run> made = catalog.checks().runs(check).stream()
                    .filter(run -> run.entry().run().number() == number)
                    .toList();
            return CatalogProcedures.relation(CheckViews.runs(visible -> made), catalog);
        }));
    }

    /** A check could otherwise start itself. */
    private static Check runnable(Frame frame) {
        if (frame.session().comparing().isPresent()) {
            throw CompareError.CHANGES.with();
        }
        return frame.evaluate(execution ->
                execution.catalog().checks().runnable(frame.session().database(), text(frame, "@name")));
    }

    private static Access access(Edit edit) {
        return new Access(edit.catalog(), edit.draft().state(), edit.caller());
    }
}
