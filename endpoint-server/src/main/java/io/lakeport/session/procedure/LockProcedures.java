package io.lakeport.session.procedure;

import io.lakeport.catalog.activity.ApplicationLocks;
import io.lakeport.catalog.activity.ApplicationLocks.Mode;
import io.lakeport.catalog.activity.ApplicationLocks.Resource;
import io.lakeport.catalog.system.views.SessionViews;
import io.lakeport.session.frame.Frame;
import io.lakeport.session.state.HeldLocks;
import io.lakeport.session.state.SessionState;
import io.lakeport.tsql.error.BatchError;
import io.lakeport.tsql.error.ProgramError;
import io.lakeport.tsql.error.ServerError;
import io.lakeport.tsql.syntax.Parser;
import io.lakeport.tsql.syntax.tree.Parameter;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToIntFunction;

/** Application locks, with which dbt and migration tools keep their sessions from creating the same object twice. */
final class LockProcedures {
    static final Map<String, Procedure> ALL = Map.ofEntries(
            withStatus(
                    "sp_getapplock",
                    "@Resource nvarchar(255) = NULL, @LockMode varchar(32), @LockOwner varchar(32) = 'Transaction', "
                            + "@LockTimeout int = NULL, @DbPrincipal sysname = 'public'",
                    LockProcedures::take),
            withStatus(
                    "sp_releaseapplock",
                    "@Resource nvarchar(255) = NULL, @LockOwner varchar(32) = 'Transaction', @DbPrincipal sysname = 'public'",
                    LockProcedures::release));

    private LockProcedures() {}

    private static int take(Frame frame) {
        String written = BuiltInProcedure.text(frame, "@LockMode");
        Optional<Mode> mode = Arrays.stream(Mode.values())
                .filter(known -> known.name().equalsIgnoreCase(written))
                .findFirst();
        long patience = frame.variables().get("@LockTimeout").content() instanceof Long given
                ? given
                : SessionViews.number(frame.session().options().values(), "LOCK_TIMEOUT");
        return mode.flatMap(wanted -> owner(frame)
                        .map(owner -> owner.take(
                                new ApplicationLocks.Lock(
                                        resource(frame), wanted, frame.session().id()),
                                patience,
                                frame.cancellation())))
                .orElse(HeldLocks.INVALID);
    }

    private static int release(Frame frame) {
        Optional<HeldLocks> owner = owner(frame);
        if (owner.isPresent() && !owner.get().release(resource(frame))) {
            throw ProgramError.LOCK_NOT_HELD.with(resource(frame).name());
        }
        return owner.isPresent() ? 0 : HeldLocks.INVALID;
    }

    /** Empty if the call names no resource, or an owner that there is not. */
    private static Optional<HeldLocks> owner(Frame frame) {
        SessionState session = frame.session();
        String owner = BuiltInProcedure.text(frame, "@LockOwner");
        if (!BuiltInProcedure.text(frame, "@DbPrincipal").equalsIgnoreCase("public")) {
            throw ServerError.UNSUPPORTED.with("An application lock of a principal other than public");
        } else if (frame.variables().get("@Resource").isNull()) {
            return Optional.empty();
        } else if (owner.equalsIgnoreCase("Transaction")
                && session.transaction().isOpen()) {
            return Optional.of(session.transactionLocks());
        }
        return owner.equalsIgnoreCase("Session") ? Optional.of(session.sessionLocks()) : Optional.empty();
    }

    private static Resource resource(Frame frame) {
        return new Resource(frame.session().database().name(), BuiltInProcedure.text(frame, "@Resource"));
    }

    private static Map.Entry<String, Procedure> withStatus(String name, String declared, ToIntFunction<Frame> body) {
        List<Parameter> parameters = Parser.parseParameters(declared);
        return Map.entry(name, (caller, arguments) -> {
            Frame callee = caller.callee();
            new Parameters(name, parameters, arguments, 0)
                    .passTo(caller, callee, missing -> BatchError.MISSING_PARAMETER.with(name, missing));
            return new Procedure.Outcome(body.applyAsInt(callee), List.of());
        });
    }
}
