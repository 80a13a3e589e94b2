package io.lakeport.session.statement;

import io.lakeport.bind.Binder;
import io.lakeport.bind.scope.Relation;
import io.lakeport.bind.scope.ScratchTable;
import io.lakeport.bind.scratch.ChangeTarget;
import io.lakeport.execution.duckdb.ScratchStore.Write;
import io.lakeport.session.api.Response.Command;
import io.lakeport.session.frame.Flow;
import io.lakeport.session.frame.Frame;
import io.lakeport.session.frame.ResultSender;
import io.lakeport.session.frame.ScratchTables;
import io.lakeport.tsql.error.ScratchError;
import io.lakeport.tsql.error.ServerError;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.error.server.AccessError;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.syntax.tree.Modification;
import io.lakeport.tsql.syntax.tree.Name;
import io.lakeport.tsql.syntax.tree.Query;
import io.lakeport.tsql.syntax.tree.Statement;
import io.lakeport.tsql.syntax.tree.TableDefinition;
import io.lakeport.tsql.types.Collation.Strength;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Runs the statements that change a table, if it is a scratch table. On any other name they are refused, whether or
 * not such a table exists.
 */
final class ModificationRunner implements Modification.Visitor<Flow> {
    private final Frame frame;
    private final ScratchTables tables;

    ModificationRunner(Frame frame) {
        this.frame = frame;
        tables = new ScratchTables(frame);
    }

    void selectInto(Query query, Name target) {
        requireScratch("SELECT INTO", target, false);
        frame.session().scratch().checkFree(target);
        frame.counted(Command.INSERT, frame.evaluate(execution -> {
            Relation rows = execution.binder().bind(query);
            ScratchTable table = tables.create(
                    target, columnsOf(rows, target), new TableDefinition(List.of(), List.of(), List.of()));
            try {
                return execution.write(Write.insert(table.storage(), new ResultSender(frame).limited(rows)));
            } catch (RuntimeException e) {
                frame.session().scratch().drop(table);
                throw e;
            }
        }));
    }

    @Override
    public Flow visit(Modification.Insert insert) {
        requireChangeable("INSERT", insert.target(), insert.output());
        Statement execute = insert.execute();
        ScratchTable before = tables.get(insert.target());
        InsertedRows executed = execute == null ? null : collect(execute, before, insert.columns());
        ScratchTable table = tables.writable(insert.target());
        long count = write(
                table,
                true,
                binder -> Write.insert(
                        table.storage(),
                        binder.changesTo(table).insert(insert, executed == null ? null : executed::relation)));
        table.identity().filter(identity -> count > 0).ifPresent(identity -> {
            long next = table.nextIdentity() + count * identity.increment();
            tables.replace(table.countingFrom(next));
            frame.noteIdentity(next - identity.increment());
        });
        if (table.identity().isEmpty()) {
            frame.noteIdentity(null);
        }
        return frame.counted(Command.INSERT, count);
    }

    @Override
    public Flow visit(Modification.InsertBulk insert) {
        requireTemporary("INSERT BULK", insert.target());
        ScratchTable table = tables.get(insert.target());
        frame.evaluate(execution -> execution.binder().changesTo(table).positions(insert.columns()));
        frame.session().status().bulkLoad = insert;
        return frame.done();
    }

    @Override
    public Flow visit(Modification.Update update) {
        ChangeTarget target = ChangeTarget.of(update.target(), update.with(), update.from());
        requireChangeable("UPDATE", target.name(), update.output());
        ScratchTable table = tables.writable(target.name());
        return frame.counted(
                Command.UPDATE,
                write(
                        table,
                        true,
                        binder -> Write.update(
                                table.storage(), binder.changesTo(table).update(update, target))));
    }

    @Override
    public Flow visit(Modification.Delete delete) {
        ChangeTarget target = ChangeTarget.of(delete.target(), delete.with(), delete.from());
        requireChangeable("DELETE", target.name(), delete.output());
        ScratchTable table = tables.writable(target.name());
        return frame.counted(
                Command.DELETE,
                write(
                        table,
                        false,
                        binder -> Write.delete(
                                table.storage(), binder.changesTo(table).delete(delete, target))));
    }

    @Override
    public Flow visit(Modification.Truncate truncate) {
        requireScratch("TRUNCATE TABLE", truncate.target(), true);
        if (truncate.target().last().startsWith("@")) {
            throw ServerError.UNSUPPORTED.with("TRUNCATE TABLE on a table variable");
        }
        tables.replace(tables.restarted(tables.get(truncate.target())));
        return frame.done();
    }

    @Override
    public Flow visit(Modification.CreateTable create) {
        requireTemporary("CREATE TABLE", create.target());
        tables.create(create.target(), create.definition());
        return frame.done();
    }

    @Override
    public Flow visit(Modification.DropTable drop) {
        drop.targets().forEach(target -> requireTemporary("DROP TABLE", target));
        for (Name target : drop.targets()) {
            tables.find(target).ifPresentOrElse(frame.session().scratch()::drop, () -> {
                if (!drop.ifExists()) {
                    throw AccessError.CANNOT_CHANGE.with("drop", "table", target);
                }
            });
        }
        return frame.done();
    }

    /** DuckDB needs no index, but a unique one is a constraint. */
    @Override
    public Flow visit(Modification.CreateIndex create) {
        requireTemporary("CREATE INDEX", create.target());
        ScratchTable table = tables.get(create.target());
        if (create.unique()) {
            ScratchTable indexed = table.indexed(create.columns());
            frame.evaluate(execution -> frame.session()
                    .services()
                    .pipeline()
                    .run(
                            execution.binder().scratchRows().uniqueness(indexed).orElseThrow(),
                            frame.cancellation(),
                            rows -> {}));
            tables.replace(indexed);
        }
        return frame.done();
    }

    @Override
    public Flow visit(Modification.Refused other) {
        requireScratch(other.verb(), other.target(), other.changesRows());
        throw ServerError.UNSUPPORTED.with(other.verb() + " on a scratch table");
    }

    private long write(ScratchTable table, boolean checksKeys, Function<Binder, Write> change) {
        if (frame.session().options().rowLimit() > 0 && !frame.isFunction()) {
            throw ServerError.UNSUPPORTED.with("Changing a scratch table under SET ROWCOUNT");
        }
        return frame.evaluate(execution -> {
            Binder binder = execution.binder();
            Write write = change.apply(binder);
            return execution.write(
                    write, checksKeys ? binder.scratchRows().uniqueness(table).orElse(null) : null);
        });
    }

    /** {@code INSERT … EXEC}: the rows of all the results that the call gives. */
    private InsertedRows collect(Statement execute, ScratchTable table, List<String> listed) {
        if (frame.response() instanceof InsertedRows) {
            throw ScratchError.NESTED_INSERT_EXEC.with();
        }
        List<Column> columns =
                frame.evaluate(execution -> execution.binder().changesTo(table).positions(listed)).stream()
                        .map(table.columns()::get)
                        .toList();
        InsertedRows rows = new InsertedRows(frame.response(), columns);
        execute.accept(new StatementRunner(frame.sendingTo(rows)));
        return rows;
    }

    private static List<Column> columnsOf(Relation rows, Name table) {
        List<Column> columns = new ArrayList<>();
        for (Column column : rows.columns()) {
            if (column.name().isEmpty()) {
                throw ScratchError.UNNAMED_COLUMN.with();
            } else if (columns.stream().anyMatch(earlier -> earlier.name().equalsIgnoreCase(column.name()))) {
                throw ScratchError.DUPLICATE_COLUMN.with(column.name(), table);
            }
            columns.add(new Column(
                    column.name(),
                    column.type().collated(column.type().collation(), Strength.IMPLICIT),
                    column.nullable()));
        }
        return columns;
    }

    private void requireChangeable(String verb, Name target, Modification.@Nullable Output output) {
        requireScratch(verb, target, true);
        if (output != null) {
            throw ServerError.UNSUPPORTED.with("The OUTPUT clause");
        }
    }

    private void requireTemporary(String verb, Name target) {
        if (!target.last().startsWith("#")) {
            throw refusal(verb, target, false);
        }
        tables.checkAllowed(target);
    }

    private void requireScratch(String verb, Name target, boolean changesRows) {
        if (!target.isScratch()) {
            throw refusal(verb, target, changesRows);
        }
        tables.checkAllowed(target);
    }

    private static SqlException refusal(String verb, Name target, boolean changesRows) {
        return changesRows
                ? ServerError.DATA_IS_READ_ONLY.with(verb, target)
                : ServerError.TABLES_ARE_READ_ONLY.with(verb + " on '" + target + "'");
    }
}
