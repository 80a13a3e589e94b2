package io.lakeport.session.procedure;

import io.lakeport.catalog.activity.SessionInfo;
import io.lakeport.catalog.system.CatalogView;
import io.lakeport.catalog.system.views.SessionViews;
import io.lakeport.session.frame.ResultSender;
import java.util.List;
import java.util.function.Function;

/** The system procedures that list sessions. */
final class ActivityProcedures {
    static final BuiltInProcedure WHO = who("sp_who", SessionViews::who);
    static final BuiltInProcedure WHO_2 = who("sp_who2", SessionViews::whoInDetail);

    private ActivityProcedures() {}

    private static BuiltInProcedure who(String name, Function<List<SessionInfo>, CatalogView<SessionInfo>> listing) {
        return new BuiltInProcedure(name, "@loginame sysname = NULL", frame -> {
            String wanted = BuiltInProcedure.text(frame, "@loginame");
            frame.evaluate(execution -> {
                CatalogView<?> view = listing.apply(execution.catalog().activity().open().stream()
                        .filter(info -> wanted.isEmpty()
                                || wanted.equalsIgnoreCase(info.login())
                                || wanted.equals(String.valueOf(info.id()))
                                || (wanted.equalsIgnoreCase("active")
                                        && info.running().isPresent()))
                        .toList());
                return new ResultSender(frame).send(view.columns(execution.catalog()), view.rows(execution.catalog()));
            });
        });
    }
}
