package io.lakeport.session.procedure;

import io.lakeport.session.frame.ResultSender;

import io.lakeport.catalog.activity.Visit;
import io.lakeport.catalog.system.CatalogView;
import io.lakeport.catalog.system.views.SessionViews;
import java.util.List;
import java.util.function.Function;

/** The system procedures that list sessions. */
final class ActivityProcedures {
    static final BuiltInProcedure WHO = who("sp_who", SessionViews::who);
    static final BuiltInProcedure WHO_2 = who("sp_who2", SessionViews::whoInDetail);

    private ActivityProcedures() {}

    private static BuiltInProcedure who(String name, Function<List<Visit>, CatalogView<Visit>> listing) {
        return new BuiltInProcedure(name, "@loginame sysname = NULL", frame -> {
            String wanted = BuiltInProcedure.text(frame, "@loginame");
            frame.evaluate(evaluation -> {
                CatalogView<?> view = listing.apply(evaluation.catalog().activity().open().stream()
                        .filter(visit -> wanted.isEmpty()
                                || wanted.equalsIgnoreCase(visit.login())
                                || wanted.equals(String.valueOf(visit.id()))
                                || (wanted.equalsIgnoreCase("active")
                                        && visit.running().isPresent()))
                        .toList());
                return new ResultSender(frame)
                        .send(view.columns(evaluation.catalog()), view.rows(evaluation.catalog()));
            });
        });
    }
}
