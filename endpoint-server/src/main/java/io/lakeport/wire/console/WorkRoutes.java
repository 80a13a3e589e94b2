package io.lakeport.wire.console;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.lakeport.session.api.Session;
import io.lakeport.wire.http.CollectedRows;
import io.lakeport.wire.http.HttpReply;
import io.lakeport.wire.http.HttpRequest;
import io.lakeport.wire.http.PowerBiRoute;
import io.lakeport.wire.http.QueryRoute;
import io.lakeport.wire.http.Routes;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.BiFunction;

/** What a browser that is signed in can do: ask for a page's data, work in query tabs, and download. */
public final class WorkRoutes {
    private static final String TAB = "/console/api/tabs/{tab}";
    private static final int LONGEST_TAB_ID = 64;

    private final SignIns signIns;
    private final PowerBiRoute powerBi;
    private final ResultSpool.Space space;

    /** @param folder a private one, for the results that can be downloaded */
    public WorkRoutes(SignIns signIns, PowerBiRoute powerBi, Path folder, long bytesPerLogin) {
        this.signIns = signIns;
        this.powerBi = powerBi;
        space = new ResultSpool.Space(folder, bytesPerLogin);
    }

    public void addTo(Routes routes) {
        add(routes, "POST", "/console/api/query", WorkRoutes::query);
        add(routes, "POST", TAB + "/run", this::run);
        add(routes, "POST", TAB + "/state", WorkRoutes::state);
        add(routes, "POST", TAB + "/close", (request, signIn) -> {
            signIn.closeTab(tabId(request));
            return HttpReply.text(200, "Closed.");
        });
        add(
                routes,
                "GET",
                TAB + "/download",
                (request, signIn) -> signIn.tab(tabId(request))
                        .flatMap(tab -> tab.results(request.parameter("run")))
                        .flatMap(spool -> Download.of(spool, request.parameter("result"), request.parameter("format")))
                        .orElse(HttpReply.text(404, "The server no longer has that result. Run the query again.")));
        add(
                routes,
                "GET",
                "/console/api/lakehouses/{name}/connection.pbids",
                (request, signIn) -> powerBi.answer(
                        request, database -> Optional.of(signIn.ticket().open(database))));
    }

    private void add(Routes routes, String method, String pattern, BiFunction<HttpRequest, SignIn, HttpReply> answer) {
        routes.add(method, pattern, request -> signIns.require(request, signIn -> answer.apply(request, signIn)));
    }

    /** In a session of its own. One that is {@code detached} goes on if the page is left, and gives no rows. */
    private static HttpReply query(HttpRequest request, SignIn signIn) {
        return QueryRoute.parsing(request, query -> {
            Session session = signIn.ticket().open(query.database());
            if (!request.query().containsKey("detached")) {
                return QueryRoute.reply(session, query);
            }
            try (session) {
                query.batches()
                        .forEach(batch -> CollectedRows.of(
                                (response, cancellation) -> session.runBatch(batch.sql(), response, cancellation)));
            }
            return HttpReply.text(200, "Done.");
        });
    }

    private HttpReply run(HttpRequest request, SignIn signIn) {
        return QueryRoute.parsing(
                request,
                query -> Optional.of(tabId(request))
                        .filter(id -> id.length() <= LONGEST_TAB_ID)
                        .flatMap(id -> signIn.openTab(id, () -> new QueryTab(signIn.ticket(), space)))
                        .map(tab -> QueryRoute.streaming(stream -> tab.run(
                                query,
                                request.parameter("session"),
                                request.query().containsKey("plan"),
                                stream)))
                        .orElse(HttpReply.text(429, "Too many tabs have a session. Close one.")));
    }

    private static HttpReply state(HttpRequest request, SignIn signIn) {
        Optional<QueryTab> tab = signIn.tab(tabId(request)).filter(open -> open.has(request.parameter("session")));
        return HttpReply.json(
                200,
                JsonNodeFactory.instance
                        .objectNode()
                        .put("isLost", tab.isEmpty())
                        .put(
                                "hasTransaction",
                                tab.filter(QueryTab::hasTransaction).isPresent()));
    }

    private static String tabId(HttpRequest request) {
        return request.path().getOrDefault("tab", "");
    }
}
