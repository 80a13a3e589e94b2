package io.lakeport.session.procedure;

import io.lakeport.session.api.Argument;
import io.lakeport.session.api.Response;
import io.lakeport.session.frame.Frame;
import io.lakeport.tsql.types.Value;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/** Something that {@code EXEC} or a remote call can run. */
@FunctionalInterface
interface Procedure {
    Outcome call(Frame caller, List<Argument> arguments);

    /** @param finished false if an error cut the call short, which then leaves its caller's variables alone
     * @param result the value of a function */
    record Outcome(int status, List<Response.Output> outputs, boolean finished, Optional<Value> result) {
        static final Outcome FAILED = new Outcome(1, List.of(), false);
        static final Outcome SUCCESS = new Outcome(0, List.of());

        public Outcome(int status, List<Response.Output> outputs) {
            this(status, outputs, true);
        }

        public Outcome(int status, List<Response.Output> outputs, boolean finished) {
            this(status, outputs, finished, Optional.empty());
        }

        static Outcome of(OptionalInt status, List<Response.Output> outputs) {
            return new Outcome(status.orElse(FAILED.status()), outputs, status.isPresent());
        }
    }
}
