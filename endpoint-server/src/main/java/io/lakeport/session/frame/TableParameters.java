package io.lakeport.session.frame;

import io.lakeport.bind.scope.ScratchTable;
import io.lakeport.execution.duckdb.ScratchStore.Write;
import io.lakeport.plan.node.Plans;
import io.lakeport.session.api.Argument;
import io.lakeport.session.api.SilentResponse;
import io.lakeport.tsql.error.DataError;
import io.lakeport.tsql.error.DeclarationError;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.syntax.tree.Name;
import io.lakeport.tsql.syntax.tree.Parameter;
import io.lakeport.tsql.syntax.tree.TableDefinition;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Gives a callee its table-valued parameters, as read-only table variables with a copy of the rows. */
public record TableParameters(Frame caller, Frame callee) {
    private static final Name SENT = Name.of("@sent", 1);
    private static final Name CHECKED = Name.of("@checked", 1);

    /** @param argument null for no rows */
    public void pass(Parameter parameter, Argument.@Nullable Table argument) {
        TableDefinition definition = parameter.type().table().orElseThrow();
        ScratchTable table = new ScratchTables(callee).create(Name.of(parameter.name(), 1), definition);
        callee.variables().makeReadOnly(parameter.name());
        if (argument instanceof Argument.TableVariable variable) {
            ScratchTable source = new ScratchTables(caller).get(Name.of(variable.name(), 1));
            if (!source.types().equals(table.types())) {
                throw DataError.TYPE_CLASH.with("table", parameter.type().name());
            }
            copy(source, table);
        } else if (argument instanceof Argument.SentRows sent && !sent.rows().isEmpty()) {
            load(sent, definition, table);
        }
    }

    /** An ordinary {@code INSERT} converts and checks the rows, in a frame of its own that the client hears nothing of. */
    private void load(Argument.SentRows sent, TableDefinition definition, ScratchTable table) {
        if (sent.width() != table.columns().size()) {
            throw DeclarationError.SENT_COLUMNS.with(
                    sent.width(), table.columns().size());
        }
        Frame loader = callee.callee().sendingTo(new SilentResponse());
        ScratchTables tables = new ScratchTables(loader);
        List<Column> columns = IntStream.range(0, sent.types().size())
                .mapToObj(i -> new Column("c" + i, sent.types().get(i), true))
                .toList();
        String targets = sent.positions().stream()
                .map(position ->
                        Name.of(table.columns().get(position).name(), 1).bracketed())
                .collect(Collectors.joining(", "));
        Runnable restoreOptions = loader.session().enterScope();
        try {
            loader.attempt(() -> loader.interpreter().runAll(List.of(), nothing -> {
                Write write = Write.insert(
                        tables.create(SENT, columns).storage(), new Plans().rows(sent.rows(), sent.types()));
                loader.evaluate(execution -> execution.write(write));
                tables.create(CHECKED, definition);
                return loader.interpreter()
                        .runAll(
                                loader.parse("SET ROWCOUNT 0 INSERT " + CHECKED + " (" + targets + ") SELECT * FROM "
                                        + SENT),
                                done -> {
                                    copy(tables.get(CHECKED), table);
                                    return Flow.NEXT;
                                });
            }));
        } finally {
            restoreOptions.run();
        }
    }

    private void copy(ScratchTable source, ScratchTable target) {
        callee.evaluate(execution -> execution.write(
                Write.insert(target.storage(), source.scan(new Plans(), false).plan())));
    }
}
