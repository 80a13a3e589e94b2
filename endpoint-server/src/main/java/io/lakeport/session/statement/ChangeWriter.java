package io.lakeport.session.statement;

import io.lakeport.bind.scope.ScratchTable;
import io.lakeport.bind.scratch.RowChange;
import io.lakeport.bind.scratch.ScratchChanges;
import io.lakeport.bind.scratch.ScratchKeys;
import io.lakeport.execution.duckdb.ScratchStore.Step;
import io.lakeport.execution.duckdb.ScratchStore.Write;
import io.lakeport.plan.Expr;
import io.lakeport.plan.PlanTypes;
import io.lakeport.plan.node.Plans;
import io.lakeport.plan.node.RowSource;
import io.lakeport.session.frame.Frame;
import io.lakeport.session.frame.ResultSender;
import io.lakeport.session.frame.ScratchTables;
import io.lakeport.session.frame.StatementExecution;
import io.lakeport.tsql.error.ScratchError;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.syntax.tree.Modification;
import io.lakeport.tsql.syntax.tree.Modification.Action;
import io.lakeport.tsql.syntax.tree.Name;
import io.lakeport.tsql.syntax.tree.TableDefinition;
import io.lakeport.tsql.types.TsqlType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Set;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;

/**
 * Makes a bound change to a scratch table. A plain one goes straight in. Any other is first stored whole, so that its values
 * are computed once, and the table and the {@code OUTPUT} clauses then read the same rows.
 */
final class ChangeWriter implements AutoCloseable {
    private static final int DUPLICATE_IGNORED = 3604;
    private static final Set<ScratchError> BROKEN_RULES = Set.of(
            ScratchError.NULL_NOT_ALLOWED,
            ScratchError.TRUNCATED,
            ScratchError.CHECK_FAILED,
            ScratchError.DUPLICATE_KEY,
            ScratchError.DUPLICATE_IN_INDEX);

    private final Frame frame;
    private final StatementExecution execution;
    private final ScratchTables tables;
    private final List<String> stages = new ArrayList<>();

    private ChangeWriter(Frame frame, StatementExecution execution) {
        this.frame = frame;
        this.execution = execution;
        tables = new ScratchTables(frame);
    }

    /**
     * Returns the number of rows changed.
     *
     * @param mayIgnoreDuplicates whether {@code IGNORE_DUP_KEY} counts, as it does only for an {@code INSERT}
     */
    static long write(
            Frame frame,
            StatementExecution execution,
            RowChange change,
            List<Modification.Output> output,
            boolean mayIgnoreDuplicates) {
        ScratchTable table = change.table();
        boolean ignoresDuplicates =
                mayIgnoreDuplicates && table.uniqueKeys().stream().anyMatch(TableDefinition.Key::ignoresDuplicates);
        long next = table.counter().next();
        try (ChangeWriter writer = new ChangeWriter(frame, execution)) {
            return change.actions().size() == 1 && output.isEmpty() && !change.givesIdentity() && !ignoresDuplicates
                    ? writer.direct(change)
                    : writer.staged(change, output, ignoresDuplicates);
        } catch (SqlException e) {
            // The row that broke a rule had been given its identity.
            if (mayIgnoreDuplicates
                    && !change.givesIdentity()
                    && table.counter().next() == next
                    && BROKEN_RULES.stream().anyMatch(e::is)) {
                table.counter().take(1);
            }
            throw e;
        }
    }

    /** Uses up the identity values of rows that have been inserted. */
    static void noteInserted(Frame frame, ScratchTable table, long count) {
        if (table.identity() < 0) {
            frame.noteIdentity(null);
        } else if (count > 0) {
            frame.noteIdentity(table.counter().take(count));
        }
    }

    private long direct(RowChange change) {
        Step step = steps(change).get(0);
        long count = execution.write(step.write(), step.check());
        if (change.actions().contains(Action.INSERT)) {
            noteInserted(frame, change.table(), count);
        }
        return count;
    }

    private long staged(RowChange bound, List<Modification.Output> output, boolean ignoresDuplicates) {
        List<TsqlType> types = PlanTypes.columns(bound.rows().getRowType());
        long offered = stage(bound.rows());
        RowChange all = bound.withRows(lastStage(types, false));
        long count = offered;
        if (ignoresDuplicates) {
            tables.store().flush(bound.table().storage());
            count = stage(keys(bound.table()).withoutDuplicates(bound.withRows(lastStage(types, true))));
        }
        RowChange change = bound.withRows(lastStage(types, false));
        List<Step> steps = new ArrayList<>(steps(change));
        Name into = output.isEmpty() ? null : output.get(0).into();
        ScratchTable log = into == null ? null : tables.writable(into);
        if (log != null) {
            ScratchChanges changes = execution.binder().changesTo(log);
            steps.addAll(steps(
                    changes.insert(changes.rows(change.output(0), output.get(0).columns()), List.of())));
        }
        Runnable noteIdentities = identities(all, change);
        execution.write(steps);
        if (log != null && log.identity() >= 0) {
            noteInserted(frame, log, count);
        }
        noteIdentities.run();
        if (count < offered && !frame.isFunction()) {
            frame.response().message(DUPLICATE_IGNORED, 0, 0, "Duplicate key was ignored.", 1);
        }
        if (!output.isEmpty() && output.get(output.size() - 1).into() == null) {
            new ResultSender(frame).send(change.output(output.size() - 1).settled());
        }
        return count;
    }

    /** What moves the table's counter past all the new rows, even ignored ones, and notes the last that is stored. */
    private Runnable identities(RowChange offered, RowChange stored) {
        ScratchTable table = stored.table();
        if (!stored.actions().contains(Action.INSERT)) {
            return () -> {};
        } else if (table.identity() < 0) {
            return () -> frame.noteIdentity(null);
        }
        LongSummaryStatistics values = new LongSummaryStatistics();
        List<Long> last = new ArrayList<>();
        readIdentities(offered, values);
        readIdentities(stored, value -> {
            last.clear();
            last.add(value);
        });
        return () -> {
            if (!stored.givesIdentity()) {
                table.counter().take(values.getCount());
            } else if (values.getCount() > 0) {
                table.counter().pass(table.counter().increment() < 0 ? values.getMin() : values.getMax());
            }
            last.forEach(frame::noteIdentity);
        };
    }

    private void readIdentities(RowChange change, LongConsumer consumer) {
        RelNode rows = change.rows(Action.INSERT);
        Expr identity = execution
                .binder()
                .casts()
                .implicit(Plans.columns(rows).get(change.table().identity()), TsqlType.BIGINT);
        execution.run(
                Plans.project(rows, List.of(identity)),
                chunk -> IntStream.range(0, chunk.size())
                        .mapToLong(chunk.columns().get(0)::longAt)
                        .forEach(consumer));
    }

    /** The keys are checked after the last, since one row may take the key that another gives up. */
    private List<Step> steps(RowChange change) {
        String storage = change.table().storage();
        Action last = Collections.max(change.actions());
        return change.actions().stream()
                .sorted()
                .map(action -> new Step(
                        switch (action) {
                            case DELETE -> Write.delete(storage, change.rows(action));
                            case UPDATE -> Write.update(storage, change.rows(action));
                            case INSERT -> Write.insert(storage, change.rows(action));
                        },
                        action == last && action != Action.DELETE
                                ? keys(change.table()).check().orElse(null)
                                : null))
                .toList();
    }

    private ScratchKeys keys(ScratchTable table) {
        return execution.binder().scratchRows().keys(table);
    }

    private long stage(RelNode rows) {
        stages.add(tables.store().create(PlanTypes.columns(rows.getRowType())));
        return execution.write(Write.insert(stages.get(stages.size() - 1), rows));
    }

    private RelNode lastStage(List<TsqlType> types, boolean isNumbered) {
        return execution
                .binder()
                .plans()
                .leaf(
                        new RowSource.Scratch(stages.get(stages.size() - 1), types.size()),
                        isNumbered
                                ? Stream.concat(types.stream(), Stream.of(TsqlType.BIGINT))
                                        .toList()
                                : types);
    }

    @Override
    public void close() {
        stages.forEach(tables.store()::drop);
    }
}
