package io.lakeport.session.procedure;

import static io.lakeport.session.procedure.BuiltInProcedure.text;

import io.lakeport.catalog.checks.CheckDefinition;
import io.lakeport.catalog.checks.VisibleChecks;
import io.lakeport.catalog.security.Access;
import io.lakeport.catalog.state.Check;
import io.lakeport.catalog.system.VisibleCatalog;
import io.lakeport.catalog.system.views.CheckViews;
import io.lakeport.session.admin.Edit;
import io.lakeport.session.frame.Frame;
import io.lakeport.session.frame.ResultSender;
import io.lakeport.session.frame.SessionEditor;
import io.lakeport.session.state.SessionState;
import io.lakeport.tsql.error.server.CheckError;
import java.util.List;

/** The system procedures on checks. Their text parameters are unbounded, so that nothing is cut to fit. */
final class CheckProcedures {
    static final BuiltInProcedure ADD = new BuiltInProcedure(
            "sp_add_check",
            "@name nvarchar(max), @query nvarchar(max), @schedule nvarchar(max), @time_zone nvarchar(max) = NULL,"
                    + " @timeout int = 600",
            CheckProcedures::add);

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
        if (!session.identity().actingAs().isEmpty()
                && !new Access(
                                caller.catalog(),
                                caller.state(),
                                session.identity().original())
                        .isSysadmin()) {
            throw CheckError.IMPERSONATING.with();
        }
        String zone = text(frame, "@time_zone");
        Check check = new CheckDefinition(
                        text(frame, "@name"),
                        text(frame, "@query"),
                        text(frame, "@schedule"),
                        zone.isEmpty()
                                ? session.services().configuration().timeZone().getId()
                                : zone,
                        frame.variables().get("@timeout").content() instanceof Long seconds ? seconds : 0)
                .toCheck(
                        caller,
                        session.database().name(),
                        session.services().checks().now());
        // A mistake shows now, and not at the first run. The frame has no variables, as a run has none.
        frame.callee().evaluate(execution -> execution.binder().bind(CheckDefinition.parse(check.query())));
        SessionEditor.run(
                frame,
                editor -> editor.change(
                        "sp_add_check " + check.name(),
                        edit -> CheckDefinition.add(check, access(edit), edit.draft())));
    }

    private static void run(Frame frame) {
        SessionState session = frame.session();
        Check check = frame.evaluate(
                execution -> execution.catalog().checks().runnable(session.database(), text(frame, "@name")));
        long number = session.services().checks().runNow(check, frame.cancellation());
        new ResultSender(frame).send(frame.evaluate(execution -> {
            VisibleCatalog catalog = execution.catalog();
            List<VisibleChecks.Run> made = catalog.checks().runs(check).stream()
                    .filter(run -> run.entry().run().number() == number)
                    .toList();
            return CatalogProcedures.relation(CheckViews.runs(visible -> made), catalog);
        }));
    }

    private static Access access(Edit edit) {
        return new Access(edit.catalog(), edit.draft().state(), edit.caller());
    }
}
