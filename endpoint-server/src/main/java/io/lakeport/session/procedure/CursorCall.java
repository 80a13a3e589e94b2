package io.lakeport.session.procedure;

import io.lakeport.bind.scope.Relation;
import io.lakeport.session.api.Argument;
import io.lakeport.session.api.Response;
import io.lakeport.session.cursor.Block;
import io.lakeport.session.cursor.CursorKind;
import io.lakeport.session.cursor.Fetch;
import io.lakeport.session.cursor.ServerCursor;
import io.lakeport.session.cursor.ServerCursors;
import io.lakeport.session.frame.Frame;
import io.lakeport.session.frame.ResultSender;
import io.lakeport.session.procedure.Procedure.Outcome;
import io.lakeport.session.state.PreparedStatements.Prepared;
import io.lakeport.tsql.error.BatchError;
import io.lakeport.tsql.error.CursorError;
import io.lakeport.tsql.error.ServerError;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.syntax.tree.Query;
import io.lakeport.tsql.types.Value;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Function;

/** One call of a procedure by which drivers work server cursors. Their arguments go by position alone. */
final class CursorCall {
    static final Map<String, Procedure> PROCEDURES = Map.of(
            "sp_cursor", of(CursorCall::position),
            "sp_cursorclose", of(CursorCall::close),
            "sp_cursorexecute", of(CursorCall::execute),
            "sp_cursorfetch", of(CursorCall::fetch),
            "sp_cursoropen", of(CursorCall::open),
            "sp_cursoroption", of(CursorCall::option),
            "sp_cursorprepare", of(CursorCall::prepare),
            "sp_cursorprepexec", of(CursorCall::prepareAndExecute),
            "sp_cursorunprepare", DynamicSql::unprepare);

    private static final int DEFAULT_FETCH = 20;
    private static final int ADJUSTED = 0x02;
    private static final int CLOSED = 0x10;
    private static final int NO_CURSOR = 16954;
    private static final int OTHER_KIND = 16956;

    private final Frame frame;
    private final List<Argument> arguments;
    private final ServerCursors cursors;
    private final List<Response.Output> outputs = new ArrayList<>();

    private CursorCall(Frame frame, List<Argument> arguments) {
        this.frame = frame;
        this.arguments = arguments;
        cursors = frame.session().serverCursors();
    }

    private static Procedure of(Function<CursorCall, Integer> body) {
        return (caller, arguments) -> {
            CursorCall call = new CursorCall(caller, arguments);
            int status = body.apply(call);
            call.outputs.sort(Comparator.comparingInt(Response.Output::position));
            return new Outcome(status, call.outputs);
        };
    }

    /** cursor, statement, scrollopt, ccopt, rowcount, declarations, values */
    private int open() {
        boolean declares = arguments.size() > 5 && kind(2).hasParameters();
        return run(compile(1, declares ? 5 : arguments.size()), 0, 2, declares ? 6 : 5);
    }

    /** handle, declarations, statement, options, scrollopt, ccopt */
    private int prepare() {
        Prepared statement = compile(2, 1);
        answerKind(4);
        if (number(3, 0) == DynamicSql.RETURN_METADATA) {
            FirstResult.ofPrepared(frame, statement)
                    .map(ServerCursor::withRowStatus)
                    .ifPresent(this::sendColumns);
        }
        answer(0, frame.session().prepared().add(statement));
        return 0;
    }

    /** handle, cursor, scrollopt, ccopt, rowcount, values */
    private int execute() {
        return run(frame.session().prepared().get(number(0, 0)), 1, 2, 5);
    }

    /** handle, cursor, declarations, statement, scrollopt, ccopt, rowcount, values */
    private int prepareAndExecute() {
        Prepared statement = compile(3, 2);
        int status = run(statement, 1, 4, 7);
        answer(0, frame.session().prepared().add(statement));
        return status;
    }

    /** cursor, fetchtype, rownum, nrows */
    private int fetch() {
        int handle = number(0, 0);
        ServerCursor cursor = cursors.get(handle);
        Fetch fetch = Fetch.of(number(1, 2));
        if (fetch == Fetch.INFO) {
            long start = cursor.block().start();
            answer(2, start > cursor.size() ? -1 : start);
            answer(3, cursor.size());
            return 0;
        }
        return send(handle, fetch, number(2, 0), number(3, DEFAULT_FETCH));
    }

    private int close() {
        cursors.close(number(0, 0));
        return 0;
    }

    /** cursor, code, value. The codes from 4 ask for a value; the others set a name or concern text pointers. */
    private int option() {
        ServerCursor cursor = cursors.get(number(0, 0));
        switch (number(1, 0)) {
            case 1, 2, 3 -> {}
            case 4 -> answer(2, CursorKind.STATIC);
            case 5 -> answer(2, CursorKind.READ_ONLY);
            case 6 -> answer(2, cursor.size());
            default -> throw CursorError.INVALID_ARGUMENT.with("sp_cursoroption", "code");
        }
        return 0;
    }

    /** cursor, optype: 1, 2 and 4 update, delete and insert; 8 sends the block again; the others only mark a row. */
    private int position() {
        int handle = number(0, 0);
        cursors.get(handle);
        int operation = number(1, 0);
        if ((operation & 0x07) != 0) {
            throw ServerError.DATA_IS_READ_ONLY.with("A cursor", "its rows");
        }
        return (operation & 0x08) != 0 ? send(handle, Fetch.REFRESH, 0, 0) : 0;
    }

    /** @param options the position of scrollopt, which ccopt and rowcount follow */
    private int run(Prepared statement, int cursorAt, int options, int firstValue) {
        int first = Math.min(firstValue, arguments.size());
        Query query = FirstResult.loneQuery(statement).orElse(null);
        if (query == null && !kind(options).allowsDirect()) {
            throw CursorError.NO_SINGLE_QUERY.with();
        } else if (query == null) {
            frame.response().message(NO_CURSOR, 10, 1, "Executing SQL directly; no cursor.", 1);
            Outcome outcome = DynamicSql.run(frame, statement, arguments, first);
            outputs.addAll(outcome.outputs());
            List.of(cursorAt, options, options + 1, options + 2).forEach(position -> answer(position, 0));
            return outcome.status();
        }
        CursorKind kind = answerKind(options);
        int firstCount = number(options + 2, 0);
        Frame callee = frame.callee();
        Parameters parameters = new Parameters("sp_cursoropen", statement.parameters(), arguments, first);
        parameters.passTo(frame, callee, name -> BatchError.MISSING_QUERY_PARAMETER.with(name));
        int handle = callee.interpreter().runAll(List.of(), nothing -> {
            callee.beginImplicitTransaction();
            return callee.evaluate(execution -> {
                Relation result = execution.binder().bind(query);
                return cursors.open(
                        new Relation(new ResultSender(callee).limited(result), result.columns()),
                        kind,
                        execution::write);
            });
        });
        outputs.addAll(parameters.outputsOf(callee));
        ServerCursor cursor = cursors.get(handle);
        int status = 0;
        try {
            if (kind.fetchesAtOnce()) {
                status = send(handle, Fetch.NEXT, 0, firstCount > 0 ? firstCount : DEFAULT_FETCH);
            } else {
                sendColumns(cursor.rows().columns());
            }
        } catch (RuntimeException e) {
            // The driver never learns the handle.
            cursors.close(handle);
            throw e;
        }
        answer(cursorAt, status == CLOSED ? 0 : handle);
        answer(options + 2, kind.fetchesAtOnce() ? cursor.block().length() : cursor.size());
        return status;
    }

    private int send(int handle, Fetch fetch, int row, int count) {
        if (count < 0) {
            throw CursorError.INVALID_ARGUMENT.with("sp_cursorfetch", "nrows");
        }
        ServerCursor cursor = cursors.get(handle);
        cursor.move(fetch, row, count);
        Block block = cursor.block();
        Relation rows = cursor.rows();
        frame.response().cursorColumns(rows.columns());
        if (block.length() > 0) {
            frame.session().services().pipeline().run(rows.plan(), frame.cancellation(), frame.response()::rows);
        }
        frame.response().statementDone(Response.Command.SELECT, OptionalLong.empty());
        if (cursor.isSpent(count)) {
            cursors.close(handle);
            return CLOSED;
        }
        return block.adjusted() ? ADJUSTED : 0;
    }

    private void sendColumns(List<Column> columns) {
        frame.response().cursorColumns(columns);
        frame.response().statementDone(Response.Command.SELECT, OptionalLong.empty());
    }

    private CursorKind answerKind(int position) {
        CursorKind kind = kind(position);
        answer(position, kind.granted());
        answer(position + 1, CursorKind.READ_ONLY);
        if (kind.isDowngraded()) {
            String text = "The created cursor is not of the requested type: it is static and read-only.";
            frame.response().message(OTHER_KIND, 10, 1, text, 1);
        }
        return kind;
    }

    private CursorKind kind(int position) {
        return new CursorKind(number(position, CursorKind.STATIC), number(position + 1, CursorKind.READ_ONLY));
    }

    private Prepared compile(int statement, int declarations) {
        return DynamicSql.compile(
                frame,
                DynamicSql.text(arguments, statement, "@stmt"),
                DynamicSql.text(arguments, declarations, "@params"));
    }

    private int number(int position, int fallback) {
        if (position >= arguments.size() || arguments.get(position).value().isNull()) {
            return fallback;
        } else if (arguments.get(position).value().content() instanceof Long number && number == number.intValue()) {
            return number.intValue();
        }
        throw BatchError.WRONG_PARAMETER_TYPE.with("#" + (position + 1), "int");
    }

    /** Sets an output parameter, if the driver passed it as one. A count too large for an {@code int} is unknown. */
    private void answer(int position, long number) {
        if (position < arguments.size() && arguments.get(position).output()) {
            Value value = Value.ofInt(number > Integer.MAX_VALUE ? -1 : number);
            outputs.add(new Response.Output(position, arguments.get(position).name(), value));
        }
    }
}
