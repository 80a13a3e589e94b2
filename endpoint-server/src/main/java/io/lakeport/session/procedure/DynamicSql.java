package io.lakeport.session.procedure;

import io.lakeport.session.api.Argument;
import io.lakeport.session.api.Response;
import io.lakeport.session.frame.Frame;
import io.lakeport.session.procedure.Procedure.Outcome;
import io.lakeport.session.state.PreparedStatements.Prepared;
import io.lakeport.tsql.error.BatchError;
import io.lakeport.tsql.error.ErrorCode.Reach;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.syntax.Parser;
import io.lakeport.tsql.types.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.OptionalLong;

/** {@code sp_executesql}, and the procedures by which drivers prepare statements. */
final class DynamicSql {
    /** The option by which a driver asks for the columns of a query that it prepares. */
    static final int RETURN_METADATA = 1;

    private DynamicSql() {}

    static Outcome executeSql(Frame caller, List<Argument> arguments) {
        if (arguments.isEmpty()) {
            throw BatchError.MISSING_PARAMETER.with("sp_executesql", "@statement");
        }
        Prepared statement = compile(caller, text(arguments, 0, "@statement"), text(arguments, 1, "@parameters"));
        return run(caller, statement, arguments, Math.min(2, arguments.size()));
    }

    static Outcome prepare(Frame caller, List<Argument> arguments) {
        Prepared statement = compile(caller, arguments);
        if (arguments.size() > 3
                && arguments.get(3).value().content() instanceof Long option
                && option == RETURN_METADATA) {
            FirstResult.ofPrepared(caller, statement).ifPresent(columns -> {
                caller.response().columns(columns);
                caller.response().statementDone(Response.Command.SELECT, OptionalLong.empty());
            });
        }
        return new Outcome(0, List.of(keep(caller, statement, arguments)));
    }

    static Outcome prepareAndExecute(Frame caller, List<Argument> arguments) {
        Prepared statement = compile(caller, arguments);
        Outcome outcome = run(caller, statement, arguments, 3);
        List<Response.Output> outputs = new ArrayList<>(List.of(keep(caller, statement, arguments)));
        outputs.addAll(outcome.outputs());
        return new Outcome(outcome.status(), outputs);
    }

    static Outcome execute(Frame caller, List<Argument> arguments) {
        return run(caller, caller.session().prepared().get(handle(arguments)), arguments, 1);
    }

    static Outcome unprepare(Frame caller, List<Argument> arguments) {
        caller.session().prepared().remove(handle(arguments));
        return Outcome.SUCCESS;
    }

    private static Prepared compile(Frame caller, List<Argument> arguments) {
        if (arguments.size() < 3) {
            throw BatchError.MISSING_PARAMETER.with("sp_prepare", "@stmt");
        }
        return compile(caller, text(arguments, 2, "@stmt"), text(arguments, 1, "@params"));
    }

    static Prepared compile(Frame caller, String sql, String declarations) {
        try {
            return new Prepared(
                    sql,
                    declarations.isBlank() ? List.of() : Parser.parseParameters(declarations, caller.userTypes()),
                    caller.parse(sql));
        } catch (SqlException e) {
            // A fault in the text ends the call, and not the batch that made it.
            throw e.reaching(Reach.STATEMENT);
        }
    }

    private static Response.Output keep(Frame caller, Prepared statement, List<Argument> arguments) {
        return new Response.Output(
                0,
                arguments.get(0).name(),
                Value.ofInt(caller.session().prepared().add(statement)));
    }

    static Outcome run(Frame caller, Prepared statement, List<Argument> arguments, int first) {
        caller.session()
                .request()
                .filter(request -> request.command().isEmpty())
                .ifPresent(request -> request.setText(statement.sql()));
        Frame callee = caller.callee();
        Parameters parameters = new Parameters("sp_executesql", statement.parameters(), arguments, first);
        parameters.passTo(caller, callee, name -> BatchError.MISSING_QUERY_PARAMETER.with(name));
        OptionalInt status = callee.interpreter().runCalled(statement::statements);
        // Unlike a procedure's, its status is the number of its last statement's error.
        return new Outcome(caller.session().lastError(), parameters.outputsOf(callee), status.isPresent());
    }

    static String text(List<Argument> arguments, int position, String name) {
        if (position >= arguments.size() || arguments.get(position).value().isNull()) {
            return "";
        }
        Value value = arguments.get(position).value();
        if (value.type().isUnicode() && value.content() instanceof String text) {
            return text;
        }
        throw BatchError.WRONG_PARAMETER_TYPE.with(name, "ntext/nchar/nvarchar");
    }

    private static int handle(List<Argument> arguments) {
        if (!arguments.isEmpty() && arguments.get(0).value().content() instanceof Long handle) {
            return handle.intValue();
        }
        throw BatchError.WRONG_PARAMETER_TYPE.with("@handle", "int");
    }
}
