package io.lakeport.session.statement;

import io.lakeport.bind.scope.Guard;
import io.lakeport.bind.scope.Relation;
import io.lakeport.catalog.security.Access;
import io.lakeport.catalog.security.Caller;
import io.lakeport.plan.node.Plans;
import io.lakeport.session.cursor.CursorRows;
import io.lakeport.session.cursor.ReadAhead;
import io.lakeport.session.frame.Flow;
import io.lakeport.session.frame.Frame;
import io.lakeport.session.frame.ResultSender;
import io.lakeport.session.state.Cursor;
import io.lakeport.session.state.Services;
import io.lakeport.session.state.Status;
import io.lakeport.tsql.error.ProgramError;
import io.lakeport.tsql.error.server.AccessError;
import io.lakeport.tsql.memory.MemoryContext;
import io.lakeport.tsql.memory.Sizes;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.syntax.tree.CursorStatement;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.Query;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.Value;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Runs the statements on cursors. A cursor lasts as long as its session, unless it is {@code LOCAL} or a variable. */
record CursorRunner(Frame frame) implements CursorStatement.Visitor<Flow> {
    private static final List<String> SCROLLING = List.of("SCROLL", "STATIC", "KEYSET", "DYNAMIC");
    private static final int BYTES_PER_CURSOR = 1024;

    @Override
    public Flow visit(CursorStatement.DeclareCursor declare) {
        String name = declare.cursor();
        List<String> options = declare.options();
        boolean isVariable = name.startsWith("@");
        Map<String, Cursor> cursors = isVariable || options.contains("LOCAL") || frame.isFunction()
                ? frame.cursors()
                : frame.session().cursors();
        if (cursors.containsKey(name) && !isVariable) {
            throw ProgramError.CURSOR_EXISTS.with(name);
        }
        Cursor.Source source = source(declare.query(), frame.frozen());
        long size = BYTES_PER_CURSOR + Sizes.of(declare) + frame.variables().size();
        boolean scrolls = !Collections.disjoint(options, SCROLLING) && !options.contains("FORWARD_ONLY");
        Cursor replaced = cursors.put(
                name, new Cursor(source, scrolls, frame.session().memory().child(size)));
        if (replaced != null) {
            replaced.deallocate();
        }
        return frame.done();
    }

    @Override
    public Flow visit(CursorStatement.Open open) {
        Cursor cursor = cursor(open.cursor());
        cursor.open(frame.environment(frame.session().access()), frame.response(), frame.cancellation());
        frame.session().status().cursorRows = cursor.size();
        return frame.done();
    }

    @Override
    public Flow visit(CursorStatement.Fetch fetch) {
        Status status = frame.session().status();
        status.fetch = -1;
        Cursor cursor = cursor(fetch.cursor());
        Expression written = fetch.offset();
        Object offset = written == null
                ? null
                : frame.evaluate(execution -> execution.value(written, TsqlType.INT))
                        .content();
        Optional<List<Value>> row =
                cursor.fetch(fetch.direction(), offset instanceof Long rows ? rows : 0, frame.cancellation());
        List<Column> columns = cursor.columns();
        if (fetch.into().isEmpty()) {
            new ResultSender(frame)
                    .send(new Relation(
                            new Plans()
                                    .rows(
                                            row.stream().toList(),
                                            columns.stream().map(Column::type).toList()),
                            columns));
        } else if (fetch.into().size() != columns.size()) {
            throw ProgramError.FETCH_COLUMNS.with();
        }
        for (int i = 0; i < fetch.into().size() && row.isPresent(); i++) {
            frame.assign(fetch.into().get(i), row.get().get(i));
        }
        status.fetch = row.isPresent() ? 0 : -1;
        frame.session().setRowCount(row.isPresent() ? 1 : 0);
        return Flow.NEXT;
    }

    @Override
    public Flow visit(CursorStatement.Close close) {
        cursor(close.cursor()).close();
        frame.session().status().cursorRows = 0;
        return frame.done();
    }

    @Override
    public Flow visit(CursorStatement.Deallocate deallocate) {
        Objects.requireNonNull(holder(deallocate.cursor()).remove(deallocate.cursor()))
                .deallocate();
        return frame.done();
    }

    /** @param declarer gives the query its names, and the values that its variables had when it was declared */
    private static Cursor.Source source(Query query, Frame declarer) {
        Caller author = declarer.session().identity().current();
        return (opener, response, cancellation) -> {
            Access access = declarer.session().access();
            if (access.caller() instanceof Caller.User user && user.isForModule() && !user.equals(author)) {
                // The module's caller could have put any query under the cursor's name.
                throw AccessError.NOT_PERMITTED.with();
            }
            Guard.requireStillRunnable(access, declarer.environment(access), opener);
            return declarer.continuedIn(response, cancellation).evaluate(execution -> {
                Relation result = execution.binder().bind(query);
                Services services = declarer.session().services();
                MemoryContext memory = declarer.session().memory();
                return new ReadAhead(
                        new CursorRows(services.scratch(), result, execution::write, memory),
                        services.pipeline(),
                        memory);
            });
        };
    }

    private Cursor cursor(String name) {
        return Objects.requireNonNull(holder(name).get(name));
    }

    private Map<String, Cursor> holder(String name) {
        Map<String, Cursor> cursors = frame.cursors().containsKey(name)
                ? frame.cursors()
                : frame.session().cursors();
        if (!cursors.containsKey(name)) {
            throw ProgramError.UNKNOWN_CURSOR.with(name);
        }
        return cursors;
    }
}
