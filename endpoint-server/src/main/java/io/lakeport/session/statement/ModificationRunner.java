package io.lakeport.session.statement;

import io.lakeport.bind.Binder;
import io.lakeport.bind.scope.ScratchTable;
import io.lakeport.bind.scratch.Alteration;
import io.lakeport.bind.scratch.ChangeTarget;
import io.lakeport.bind.scratch.RowChange;
import io.lakeport.bind.scratch.ScratchChanges;
import io.lakeport.execution.duckdb.ScratchStore;
import io.lakeport.session.api.Response.Command;
import io.lakeport.session.frame.Flow;
import io.lakeport.session.frame.Frame;
import io.lakeport.session.frame.ScratchTables;
import io.lakeport.session.frame.StatementExecution;
import io.lakeport.session.state.Options;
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
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.Value;
import java.util.List;
import java.util.function.Function;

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
        frame.counted(Command.INSERT, new SelectInto(frame, target).run(query));
    }

    @Override
    public Flow visit(Modification.Insert insert) {
        requireChangeable("INSERT", insert.target(), insert.output());
        Statement execute = insert.execute();
        InsertedRows executed =
                execute == null ? null : collect(execute, tables.defined(insert.target()), insert.columns());
        if (executed != null) {
            // The call's statements have given the locks up.
            requireChangeable("INSERT", insert.target(), insert.output());
        }
        ScratchTable table = tables.writable(insert.target());
        return end(Command.INSERT, insert.output(), frame.evaluate(execution -> {
            ScratchChanges changes = changes(execution, table);
            ScratchChanges.NewRows rows = changes.rows(insert, executed == null ? null : executed::relation);
            if (insert.output().isEmpty() && append(changes, rows, execution)) {
                ChangeWriter.noteInserted(frame, table, 1);
                return 1L;
            }
            return ChangeWriter.write(frame, execution, changes.insert(rows, insert.output()), insert.output(), true);
        }));
    }

    /** Adds one row of constants without the engine, if it can. Other sessions read a global table, so its rows cannot wait. */
    private boolean append(ScratchChanges changes, ScratchChanges.NewRows rows, StatementExecution execution) {
        ScratchTable table = changes.table();
        List<Value> row = ScratchTables.isGlobal(table.name())
                ? null
                : changes.knownRow(rows).orElse(null);
        return row != null
                && execution
                        .binder()
                        .scratchRows()
                        .keys(table)
                        .of(row)
                        .filter(keys -> tables.store()
                                .append(
                                        table.storage(),
                                        row,
                                        keys,
                                        frame.session().identity().loginName(),
                                        frame.session().memory()))
                        .isPresent();
    }

    @Override
    public Flow visit(Modification.InsertBulk insert) {
        requireTemporary("INSERT BULK", insert.target());
        ScratchTable table = tables.get(insert.target());
        frame.evaluate(execution -> changes(execution, table).positions(insert.columns()));
        frame.session().status().bulkLoad = insert;
        return frame.done();
    }

    @Override
    public Flow visit(Modification.Update update) {
        ChangeTarget target = ChangeTarget.of(update.target(), update.with(), update.from());
        requireChangeable("UPDATE", target.name(), update.output());
        ScratchTable table = tables.writable(target.name());
        if (update.variables().isEmpty()) {
            return change(Command.UPDATE, table, update.output(), changes -> changes.update(update, target));
        }
        List<List<Value>> rows = new UpdateWithVariables(frame, update, target, table).compute();
        List<TsqlType> types = rows.isEmpty()
                ? List.of(TsqlType.BIGINT)
                : rows.get(0).stream().map(Value::type).toList();
        return change(Command.UPDATE, table, update.output(), changes -> changes.update(update, target, rows, types));
    }

    @Override
    public Flow visit(Modification.Delete delete) {
        ChangeTarget target = ChangeTarget.of(delete.target(), delete.with(), delete.from());
        requireChangeable("DELETE", target.name(), delete.output());
        return change(
                Command.DELETE,
                tables.writable(target.name()),
                delete.output(),
                changes -> changes.delete(delete, target));
    }

    @Override
    public Flow visit(Modification.Merge merge) {
        ChangeTarget target = ChangeTarget.of(merge);
        requireChangeable("MERGE", target.name(), merge.output());
        return change(
                Command.UPDATE,
                tables.writable(target.name()),
                merge.output(),
                changes -> changes.merge(merge, target));
    }

    @Override
    public Flow visit(Modification.Truncate truncate) {
        requireScratch("TRUNCATE TABLE", truncate.target(), true);
        if (truncate.target().last().startsWith("@")) {
            throw ServerError.UNSUPPORTED.with("TRUNCATE TABLE on a table variable");
        }
        ScratchTable table = tables.defined(truncate.target());
        tables.replace(tables.emptied(new ScratchTable(table.origin(), table.columns(), table.definition())));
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
            tables.find(target).ifPresentOrElse(tables::drop, () -> {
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
        TableDefinition added = new TableDefinition(List.of(), List.of(create.index()), List.of(), List.of());
        return visit(new Modification.AlterTable(create.line(), create.target(), added, List.of(), List.of(), null));
    }

    @Override
    public Flow visit(Modification.AlterTable alter) {
        requireTemporary("ALTER TABLE", alter.target());
        ScratchTable table = tables.get(alter.target());
        tables.checkSafeToChange(table);
        // The keys that were remembered are those of the old definition.
        tables.store().settle(table.storage());
        Alteration alteration = new Alteration(table, alter);
        frame.evaluate(execution -> {
            ScratchTable result = alteration.result(execution.binder().scratchRows());
            if (alteration.rewrites(result)) {
                rewrite(alteration, tables.emptied(result), execution);
            } else {
                if (alter.added().keys().stream().anyMatch(TableDefinition.Key::unique)) {
                    execution.run(
                            execution
                                    .binder()
                                    .scratchRows()
                                    .keys(result)
                                    .check()
                                    .orElseThrow(),
                            rows -> {});
                }
                tables.replace(result);
            }
            return result;
        });
        return frame.done();
    }

    private void rewrite(Alteration alteration, ScratchTable result, StatementExecution execution) {
        try {
            Binder binder = execution.binder();
            RowChange change = binder.changesTo(result).insert(alteration.rows(result, binder.plans()), List.of());
            long count = execution.write(
                    ScratchStore.Write.insert(result.storage(), change.rows(Modification.Action.INSERT)),
                    binder.scratchRows().keys(result).check().orElse(null));
            result.counter().take(result.identity() < 0 || change.givesIdentity() ? 0 : count);
            tables.replace(result);
        } catch (RuntimeException e) {
            tables.store().drop(result.storage());
            throw e;
        }
    }

    @Override
    public Flow visit(Modification.IdentityInsert set) {
        if (!set.target().isScratch()) {
            throw refusal("SET IDENTITY_INSERT", set.target(), true);
        }
        ScratchTable table = tables.defined(set.target());
        Options options = frame.session().options();
        if (table.identity() < 0) {
            throw ScratchError.NO_IDENTITY.with(table.name());
        }
        for (ScratchTable other : tables.temporary()) {
            if (set.on()
                    && !other.origin().equals(table.origin())
                    && options.insertsIdentity(other.origin().id())) {
                throw ScratchError.IDENTITY_INSERT_TAKEN.with(other.name(), table.name());
            }
        }
        frame.session().setOptions(options.insertingIdentity(table.origin().id(), set.on()));
        return frame.done();
    }

    @Override
    public Flow visit(Modification.Refused other) {
        requireScratch(other.verb(), other.target(), other.changesRows());
        throw ServerError.UNSUPPORTED.with(other.verb() + " on a scratch table");
    }

    private ScratchChanges changes(StatementExecution execution, ScratchTable table) {
        Options options = frame.session().options();
        return execution
                .binder()
                .changesTo(table)
                .under(
                        frame.isFunction() ? 0 : options.rowLimit(),
                        options.insertsIdentity(table.origin().id()));
    }

    private Flow change(
            Command command,
            ScratchTable table,
            List<Modification.Output> output,
            Function<ScratchChanges, RowChange> binding) {
        return end(
                command,
                output,
                frame.evaluate(execution ->
                        ChangeWriter.write(frame, execution, binding.apply(changes(execution, table)), output, false)));
    }

    /** A result has told the client the count already. */
    private Flow end(Command command, List<Modification.Output> output, long count) {
        if (output.stream().allMatch(clause -> clause.into() != null)) {
            return frame.counted(command, count);
        }
        frame.session().setRowCount(count);
        return Flow.NEXT;
    }

    /** {@code INSERT … EXEC}: the rows of all the results that the call gives. */
    private InsertedRows collect(Statement execute, ScratchTable table, List<String> listed) {
        if (frame.response() instanceof InsertedRows) {
            throw ScratchError.NESTED_INSERT_EXEC.with();
        }
        List<Column> columns = frame
                .evaluate(execution -> changes(execution, table).positions(listed))
                .stream()
                .map(table.columns()::get)
                .toList();
        InsertedRows rows = new InsertedRows(frame.response(), columns);
        execute.accept(new StatementRunner(frame.sendingTo(rows)));
        return rows;
    }

    private void requireChangeable(String verb, Name target, List<Modification.Output> output) {
        requireScratch(verb, target, true);
        Name into = output.isEmpty() ? null : output.get(0).into();
        if (into != null) {
            requireScratch("OUTPUT INTO", into, true);
            if (into.last().equalsIgnoreCase(target.last())) {
                throw ServerError.UNSUPPORTED.with("OUTPUT INTO the table that the statement changes");
            }
        }
    }

    private void requireTemporary(String verb, Name target) {
        if (!target.last().startsWith("#")) {
            throw refusal(verb, target, false);
        }
        tables.lock(target);
    }

    private void requireScratch(String verb, Name target, boolean changesRows) {
        if (!target.isScratch()) {
            throw refusal(verb, target, changesRows);
        }
        tables.lock(target);
    }

    private static SqlException refusal(String verb, Name target, boolean changesRows) {
        return changesRows
                ? ServerError.DATA_IS_READ_ONLY.with(verb, target)
                : ServerError.TABLES_ARE_READ_ONLY.with(verb + " on '" + target + "'");
    }
}
