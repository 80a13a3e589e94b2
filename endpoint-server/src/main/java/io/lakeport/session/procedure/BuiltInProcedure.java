package io.lakeport.session.procedure;

import io.lakeport.session.api.Argument;
import io.lakeport.session.frame.Frame;
import io.lakeport.tsql.error.BatchError;
import io.lakeport.tsql.syntax.Parser;
import io.lakeport.tsql.syntax.tree.Parameter;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;

/** A system procedure with declared parameters, which its body finds as the variables of its frame. */
record BuiltInProcedure(String name, List<Parameter> parameters, Consumer<Frame> body) implements Procedure {
    /** @param parameters as T-SQL declares them */
    BuiltInProcedure(String name, String parameters, Consumer<Frame> body) {
        this(name, parameters.isEmpty() ? List.of() : Parser.parseParameters(parameters), body);
    }

    /** A string parameter's value; empty for NULL. */
    static String text(Frame frame, String parameter) {
        return Objects.toString(frame.variables().get(parameter).content(), "");
    }

    @Override
    public Outcome call(Frame caller, List<Argument> arguments) {
        Frame callee = caller.callee();
        Parameters given = new Parameters(name, parameters, arguments, 0);
        given.passTo(caller, callee, missing -> BatchError.MISSING_PARAMETER.with(name, missing));
        body.accept(callee);
        return new Outcome(0, given.outputsOf(callee));
    }
}
