package io.lakeport.wire.tds;

import io.lakeport.config.Limits;
import io.lakeport.session.api.Endpoint;
import java.util.concurrent.Executor;

/** What all connections of a server share. */
record Shared(
        Endpoint endpoint, TdsServer.Security security, Limits.Connections limits, Lobby lobby, Executor workers) {}
