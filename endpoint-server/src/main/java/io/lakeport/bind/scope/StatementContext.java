package io.lakeport.bind.scope;

import io.lakeport.catalog.Snapshots;
import io.lakeport.catalog.security.Access;
import io.lakeport.catalog.state.store.AuditEvent;
import io.lakeport.catalog.system.SystemFacts;
import io.lakeport.plan.Expr;
import io.lakeport.tsql.result.Cancellation;
import io.lakeport.tsql.types.Value;
import java.util.function.BiConsumer;
import java.util.function.Function;

/**
 * What the binder needs from the session, for one statement.
 *
 * @param evaluator computes an expression that reads no column
 * @param onRead is told the full name of each table and view that the statement is allowed to read
 */
public record StatementContext(
        Environment environment,
        SystemFacts session,
        Access access,
        Snapshots snapshots,
        SessionObjects objects,
        Function<Expr, Value> evaluator,
        BiConsumer<AuditEvent.Action, String> onRead,
        Cancellation cancellation) {}
