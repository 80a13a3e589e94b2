package io.lakeport.session.statement;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.lakeport.bind.scope.Environment;
import io.lakeport.bind.scope.ScratchTable;
import io.lakeport.catalog.Modules;
import io.lakeport.execution.threads.WorkerThreads;
import io.lakeport.plan.Arguments;
import io.lakeport.plan.Carrier;
import io.lakeport.plan.RowFunction;
import io.lakeport.plan.node.Plans;
import io.lakeport.plan.node.RowSource;
import io.lakeport.session.api.Argument;
import io.lakeport.session.frame.Frame;
import io.lakeport.session.frame.ScratchTables;
import io.lakeport.session.frame.StatementExecution;
import io.lakeport.session.frame.TableParameters;
import io.lakeport.session.state.Failures;
import io.lakeport.tsql.memory.MemoryContext;
import io.lakeport.tsql.memory.Sizes;
import io.lakeport.tsql.result.HeldRows;
import io.lakeport.tsql.syntax.tree.Definition;
import io.lakeport.tsql.syntax.tree.Name;
import io.lakeport.tsql.syntax.tree.Parameter;
import io.lakeport.tsql.types.Value;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import org.jspecify.annotations.Nullable;

/**
 * Runs a function's body for the rows of a query. DuckDB calls from its own threads, whose stacks are too small for
 * the queries of the body, and a session is for one thread at a time; so each call is handed to another, in turns.
 */
final class FunctionInterpreter implements RowFunction {
    private static final long REMEMBERED_BYTES = 4 << 20;
    private static final int BYTES_PER_OUTCOME = 128;
    private static final int BYTES_PER_FAILURE = 4096;

    /** A table function's rows are copied into a JSON tree, and then into its text. */
    private static final int COPIES_OF_ROWS = 3;

    private static final ExecutorService THREADS = WorkerThreads.named("function");

    private final Frame caller;
    private final StatementExecution statement;
    private final Environment inside;

    /**
     * A function has no effects, and sees one version of each table, so the same arguments give the same outcome.
     * Failures count too: DuckDB tries a constant call again after one, which would double at each level of recursion.
     */
    private final Map<List<@Nullable Object>, CompletableFuture<Optional<Object>>> outcomes = new HashMap<>();

    private final MemoryContext memory = MemoryContext.current();
    private long remembered;

    FunctionInterpreter(Frame caller, StatementExecution statement, Environment inside) {
        this.caller = caller;
        this.statement = statement;
        this.inside = inside;
    }

    @Override
    public @Nullable Object apply(Arguments arguments) {
        List<@Nullable Object> values = Arrays.asList(arguments.values().clone());
        synchronized (statement) {
            if (remembered > REMEMBERED_BYTES) {
                outcomes.clear();
                memory.add(-remembered);
                remembered = 0;
            }
            try {
                return outcomes.computeIfAbsent(values, this::start).join().orElse(null);
            } catch (CompletionException e) {
                throw Failures.translate(Objects.requireNonNullElse(e.getCause(), e));
            }
        }
    }

    private CompletableFuture<Optional<Object>> start(List<@Nullable Object> values) {
        CompletableFuture<Optional<Object>> outcome = CompletableFuture.supplyAsync(
                () -> {
                    MemoryContext call = memory.enter();
                    try (call) {
                        return Optional.ofNullable(run(values));
                    }
                },
                THREADS);
        long size = BYTES_PER_OUTCOME
                + Sizes.of(values)
                + outcome.handle((result, failure) ->
                                failure == null ? Sizes.of(result.orElse(null)) : BYTES_PER_FAILURE)
                        .join();
        memory.add(size);
        remembered += size;
        return outcome;
    }

    private @Nullable Object run(List<@Nullable Object> values) {
        Definition syntax = Modules.syntax(inside.module().orElseThrow());
        Frame frame = caller.function(inside, statement);
        if (syntax instanceof Definition.ScalarFunction scalar) {
            Value result = frame.interpreter().runAll(List.of(), nothing -> {
                pass(scalar.parameters(), values, frame);
                return frame.interpreter().runAll(scalar.body());
            });
            return frame.evaluate(execution ->
                            execution.convert(result, scalar.returns().declared()))
                    .content();
        }
        Definition.TableFunction function = (Definition.TableFunction) syntax;
        Name variable = Name.of(function.variable(), function.line());
        // The outer run drops the tables if the body is never reached.
        return frame.interpreter().runAll(List.of(), nothing -> {
            pass(function.parameters(), values, frame);
            new ScratchTables(frame).create(variable, function.table());
            return frame.interpreter().runAll(function.body(), result -> json(new ScratchTables(frame).get(variable)));
        });
    }

    private void pass(List<Parameter> parameters, List<@Nullable Object> values, Frame frame) {
        for (int i = 0; i < parameters.size(); i++) {
            Parameter parameter = parameters.get(i);
            if (parameter.type().table().isPresent()) {
                new TableParameters(caller, frame)
                        .pass(
                                parameter,
                                values.get(i) instanceof String name ? new Argument.TableVariable(name) : null);
            } else {
                frame.variables()
                        .put(parameter.name(), new Value(parameter.type().declared(), values.get(i)));
            }
        }
    }

    private String json(ScratchTable table) {
        HeldRows held = new HeldRows(table.types());
        RowSource source =
                new RowSource.Scratch(table.storage(), table.columns().size());
        caller.session()
                .services()
                .pipeline()
                .run(new Plans().leaf(source, table.types()), caller.cancellation(), held);
        MemoryContext.current().add(COPIES_OF_ROWS * Sizes.of(held.rows()));
        ArrayNode rows = JsonNodeFactory.instance.arrayNode();
        for (List<Value> row : held.rows()) {
            ArrayNode cells = rows.addArray();
            row.forEach(value -> cells.add(Optional.ofNullable(value.content())
                    .map(content -> Carrier.text(value.type(), content))
                    .orElse(null)));
        }
        return rows.toString();
    }
}
