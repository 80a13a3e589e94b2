package io.lakeport.wire.http;

import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** The probes of load balancers and container platforms. They need no login. */
public final class HealthRoutes {
    private HealthRoutes() {}

    /**
     * @param ready whether logins and queries work
     * @param stalled the names of the background jobs that have stalled
     */
    public static void addTo(Routes routes, BooleanSupplier ready, Supplier<List<String>> stalled) {
        routes.add("GET", "/health/live", request -> HttpReply.text(200, "live"));
        routes.add("GET", "/health/ready", request -> readiness(ready.getAsBoolean(), stalled.get()));
    }

    private static HttpReply readiness(boolean isReady, List<String> stalled) {
        if (!stalled.isEmpty()) {
            return HttpReply.text(503, "stalled: " + String.join(", ", stalled));
        }
        return isReady ? HttpReply.text(200, "ready") : HttpReply.text(503, "not ready");
    }
}
