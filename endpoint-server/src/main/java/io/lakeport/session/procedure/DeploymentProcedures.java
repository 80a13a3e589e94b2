package io.lakeport.session.procedure;

import io.lakeport.catalog.script.BlankSlate;
import io.lakeport.catalog.script.DatabaseScript;
import io.lakeport.catalog.security.Access;
import io.lakeport.catalog.security.Permission;
import io.lakeport.catalog.security.Rights;
import io.lakeport.session.frame.ResultSender;
import io.lakeport.session.frame.SessionEditor;
import io.lakeport.session.state.Changes;

/** The system procedures behind {@code lakeport deploy}. */
final class DeploymentProcedures {
    static final BuiltInProcedure LIST = new BuiltInProcedure(
            "sp_list_definitions",
            "",
            frame -> new ResultSender(frame)
                    .send(frame.evaluate(execution -> CatalogProcedures.relation(
                            DatabaseScript.items(execution.catalog()), execution.catalog()))));

    /** From here on the session commits no change. A rehearsal starts from an empty database, and never ends. */
    static final BuiltInProcedure BEGIN = new BuiltInProcedure("sp_begin_deployment", "@rehearsal bit = 0", frame -> {
        boolean isRehearsal =
                Boolean.TRUE.equals(frame.variables().get("@rehearsal").content());
        frame.evaluate(execution -> {
            DatabaseScript.requireWholeView(execution.catalog());
            return execution;
        });
        frame.session().changes().hold(isRehearsal ? Changes.Hold.REHEARSAL : Changes.Hold.DEPLOYMENT);
        SessionEditor.run(
                frame,
                editor -> editor.change("sp_begin_deployment", edit -> {
                    Rights rights =
                            new Access(edit.catalog(), edit.draft().state(), edit.caller()).enter(edit.database());
                    rights.require(Permission.CONTROL);
                    if (isRehearsal) {
                        BlankSlate.clear(edit.draft(), rights);
                    }
                }));
    });

    static final BuiltInProcedure END = new BuiltInProcedure(
            "sp_end_deployment", "", frame -> frame.session().changes().hold(Changes.Hold.NONE));

    private DeploymentProcedures() {}
}
