package io.lakeport.session;

import io.lakeport.catalog.Database;
import io.lakeport.catalog.activity.SessionInfo;
import io.lakeport.catalog.security.Caller;
import io.lakeport.catalog.security.Principals;
import io.lakeport.execution.threads.WorkerThreads;
import io.lakeport.plan.rewrite.FilterPushDown;
import io.lakeport.session.api.SilentResponse;
import io.lakeport.session.frame.Frame;
import io.lakeport.session.frame.StatementExecution;
import io.lakeport.session.state.Identity;
import io.lakeport.session.state.Services;
import io.lakeport.session.state.SessionState;
import io.lakeport.session.statement.BatchInterpreter;
import io.lakeport.tsql.result.Cancellation;
import io.lakeport.tsql.syntax.Parser;
import io.lakeport.tsql.syntax.tree.Statement;
import org.apache.calcite.rel.RelNode;

/** Loads the classes of the parser, Calcite and the engine, which would otherwise cost the first query a second. */
public final class WarmUp {
    private static final String QUERY = """
            SELECT a.name, SUM(b.amount * 2) AS total, RANK() OVER (ORDER BY COUNT(*)) AS place
            FROM (VALUES (1, 'a')) a(id, name) JOIN (VALUES (1, 2.5)) b(id, amount) ON a.id = b.id
            WHERE a.name = 'a' GROUP BY a.name ORDER BY total""";

    private WarmUp() {}

    public static void run(Services services) {
        Thread thread = WorkerThreads.factory("warm-up").newThread(() -> query(services));
        thread.start();
        try {
            thread.join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private static void query(Services services) {
        Statement.Select select =
                (Statement.Select) Parser.parseBatch(QUERY, true).get(0);
        // Not sa, which may be disabled.
        Caller caller = new Caller.User(Database.MASTER.name(), Principals.DBO);
        SessionInfo info =
                new SessionInfo(0, caller, "", new SessionInfo.Client("", "", "", false), Database.MASTER.name());
        SessionState session = new SessionState(services, info, new Identity(caller, "", ""), Database.MASTER);
        Cancellation cancellation = new Cancellation();
        try (StatementExecution execution = new StatementExecution(
                new Frame(session, new SilentResponse(), cancellation, BatchInterpreter::new), null)) {
            RelNode plan = FilterPushDown.rewrite(
                    execution.binder().bind(select.query()).plan());
            services.pipeline().run(plan, cancellation, rows -> {});
        }
    }
}
