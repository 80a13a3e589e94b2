package io.lakeport.session.procedure;

import io.lakeport.catalog.Database;
import io.lakeport.catalog.Modules;
import io.lakeport.session.describe.Placeholders;
import io.lakeport.session.describe.ResultDescription;
import io.lakeport.session.frame.DeclaredResults;
import io.lakeport.session.frame.Frame;
import io.lakeport.session.frame.Impersonations;
import io.lakeport.session.state.PreparedStatements.Prepared;
import io.lakeport.tsql.error.BatchError;
import io.lakeport.tsql.error.DescribeError;
import io.lakeport.tsql.error.ProgramError;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.syntax.tree.ControlFlow;
import io.lakeport.tsql.syntax.tree.CursorStatement;
import io.lakeport.tsql.syntax.tree.Definition;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.Modification;
import io.lakeport.tsql.syntax.tree.Name;
import io.lakeport.tsql.syntax.tree.Query;
import io.lakeport.tsql.syntax.tree.QueryBody;
import io.lakeport.tsql.syntax.tree.SecurityStatement;
import io.lakeport.tsql.syntax.tree.SelectItem;
import io.lakeport.tsql.syntax.tree.Statement;
import io.lakeport.tsql.syntax.tree.TableSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;

/** Finds the columns of a batch's first result without running it, by binding the first query on each path. */
final class FirstResult {
    /** What a path through a piece of a batch can come to. The later, the further it gets. */
    private enum Path {
        ANSWERS,
        RETURNS,
        GOES_ON;

        Path or(Path other) {
            return compareTo(other) > 0 ? this : other;
        }
    }

    private final List<List<Column>> candidates = new ArrayList<>();
    private final Set<String> newTables = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    /** Whether each procedure that was met can end without a result. One that calls itself adds nothing there. */
    private final Map<String, Boolean> procedures = new HashMap<>();

    private FirstResult() {}

    /** Empty if the batch gives no result. */
    static List<Column> of(Frame caller, Prepared batch) {
        FirstResult search = new FirstResult();
        search.canEndSilently(caller.callee(), batch);
        return search.candidates.stream().reduce(ResultDescription::merged).orElse(List.of());
    }

    /** What to tell a driver that prepares a query. Any fault is left for when it runs, with its real values. */
    static Optional<List<Column>> ofPrepared(Frame caller, Prepared statement) {
        try {
            return loneQuery(statement).map(query -> of(caller, statement));
        } catch (SqlException later) {
            caller.cancellation().throwIfCancelled();
            return Optional.empty();
        }
    }

    /** The batch's query, if it is nothing but one that returns rows. */
    static Optional<Query> loneQuery(Prepared batch) {
        return batch.statements().size() == 1
                        && batch.statements().get(0) instanceof Statement.Select select
                        && returnsRows(select)
                ? Optional.of(select.query())
                : Optional.empty();
    }

    static boolean returnsRows(Statement.Select select) {
        return select.into() == null
                && !(select.query().body() instanceof QueryBody.Select body
                        && body.items().get(0) instanceof SelectItem.Assignment);
    }

    /** Does some work in a frame where the batch's parameters and variables exist, with stand-ins for values. */
    static boolean declaring(Frame frame, Prepared batch, BooleanSupplier work) {
        return frame.interpreter()
                .runAll(Placeholders.tableDeclarations(batch.parameters(), batch.statements()), nothing -> {
                    Placeholders.values(batch.parameters(), batch.statements()).forEach(frame.variables()::put);
                    return work.getAsBoolean();
                });
    }

    /** The user's procedure of this name, which the caller must be allowed to run. */
    static StoredProcedure procedure(Frame frame, Name name) {
        Database database = ProcedureCalls.homeOf(name, frame.session());
        return StoredProcedure.find(frame, database, name)
                .map(StoredProcedure.class::cast)
                .orElseThrow(() -> BatchError.UNKNOWN_PROCEDURE.with(name));
    }

    static Prepared bodyOf(StoredProcedure procedure) {
        if (Modules.syntax(procedure.object().module()) instanceof Definition.Procedure syntax) {
            return new Prepared(syntax.text(), syntax.parameters(), syntax.body());
        } else if (Modules.syntax(procedure.object().module()) instanceof Definition.ScalarFunction function) {
            return new Prepared(function.text(), function.parameters(), List.of());
        }
        throw ProgramError.NOT_A_PROCEDURE.with(
                procedure.object().name(), procedure.object().name());
    }

    private boolean canEndSilently(Frame frame, Prepared batch) {
        return declaring(frame, batch, () -> follow(frame, batch.statements()) != Path.ANSWERS);
    }

    private Path follow(Frame frame, List<Statement> statements) {
        Path others = Path.ANSWERS;
        for (Statement statement : statements) {
            Path path = follow(frame, statement);
            if (path != Path.GOES_ON) {
                return path.or(others);
            } else if (!statement.findAll(ControlFlow.Return.class).isEmpty()) {
                others = Path.RETURNS;
            }
        }
        return Path.GOES_ON;
    }

    private Path follow(Frame frame, Statement statement) {
        frame.cancellation().throwIfCancelled();
        if (statement instanceof Statement.Select select) {
            return select(frame, select);
        } else if (statement instanceof Statement.Describe describe) {
            candidates.add(frame.evaluate(
                    execution -> execution.binder().history().describe(describe).columns()));
            return Path.ANSWERS;
        } else if (statement instanceof ControlFlow flow) {
            return branches(frame, flow);
        } else if (statement.children().stream().anyMatch(Statement.ResultSets.class::isInstance)) {
            List<List<Column>> declared = DeclaredResults.columns(
                    frame, statement.findAll(Statement.ResultSets.class).get(0));
            declared.stream().findFirst().ifPresent(candidates::add);
            return declared.isEmpty() ? Path.GOES_ON : Path.ANSWERS;
        } else if (statement instanceof Statement.Execute call) {
            return call(frame, call) ? Path.GOES_ON : Path.ANSWERS;
        } else if (statement instanceof Statement.ExecuteString call && call.runAs() == null) {
            String sql = call.parts().stream().map(FirstResult::constant).collect(Collectors.joining());
            return canEndSilently(frame.callee(), DynamicSql.compile(frame, sql, "")) ? Path.GOES_ON : Path.ANSWERS;
        } else if (statement instanceof Modification.CreateTable create) {
            newTables.add(create.target().last());
        } else if (statement instanceof Modification
                && statement.findAll(Modification.Output.class).stream().anyMatch(output -> output.into() == null)) {
            throw DescribeError.NOT_FOLLOWED.with("an OUTPUT clause");
        } else if (statement instanceof Statement.Use
                || statement instanceof Statement.ExecuteString
                || statement instanceof SecurityStatement.ExecuteAs
                || statement instanceof SecurityStatement.Revert) {
            throw DescribeError.NOT_FOLLOWED.with("a change of database or user");
        } else if (statement instanceof CursorStatement.Fetch fetch
                && fetch.into().isEmpty()) {
            throw DescribeError.NOT_FOLLOWED.with("FETCH");
        }
        return Path.GOES_ON;
    }

    private Path select(Frame frame, Statement.Select select) {
        Name into = select.into();
        if (into != null) {
            newTables.add(into.last());
        }
        if (!returnsRows(select)) {
            return Path.GOES_ON;
        }
        for (TableSource.Table table : select.findAll(TableSource.Table.class)) {
            if (newTables.contains(table.name().last())) {
                throw DescribeError.TEMP_TABLE.with(table.name());
            }
        }
        candidates.add(frame.evaluate(
                execution -> execution.binder().bind(select.query()).columns()));
        return Path.ANSWERS;
    }

    private Path branches(Frame frame, ControlFlow flow) {
        if (flow instanceof ControlFlow.Block block) {
            return follow(frame, block.statements());
        } else if (flow instanceof ControlFlow.If choice) {
            Statement otherwise = choice.otherwise();
            return follow(frame, choice.then()).or(otherwise == null ? Path.GOES_ON : follow(frame, otherwise));
        } else if (flow instanceof ControlFlow.Try attempt) {
            return follow(frame, attempt.body()).or(follow(frame, attempt.handler()));
        } else if (flow instanceof ControlFlow.While loop) {
            follow(frame, loop.body());
        } else if (flow instanceof ControlFlow.Goto) {
            throw DescribeError.NOT_FOLLOWED.with("GOTO");
        }
        return flow instanceof ControlFlow.Return ? Path.RETURNS : Path.GOES_ON;
    }

    /** Whether the call can end without a result. */
    private boolean call(Frame frame, Statement.Execute call) {
        Name name = call.procedure();
        List<Statement.Argument> arguments = call.arguments();
        if (name == null) {
            throw DescribeError.DYNAMIC_SQL.with();
        } else if (SystemProcedures.find(name).isEmpty()) {
            StoredProcedure procedure = procedure(frame, name);
            String key = procedure.object().fullName();
            if (procedures.putIfAbsent(key, true) == null) {
                procedures.put(
                        key,
                        new Impersonations(frame)
                                .inside(
                                        procedure.object(),
                                        () -> canEndSilently(frame.callee(procedure.inside()), bodyOf(procedure))));
            }
            return procedures.getOrDefault(key, true);
        } else if (!name.last().equalsIgnoreCase("sp_executesql") || name.size() > 2 || arguments.isEmpty()) {
            throw DescribeError.NOT_FOLLOWED.with("the system procedure " + name);
        }
        String declarations = arguments.size() > 1 ? constant(arguments.get(1).value()) : "";
        return canEndSilently(
                frame.callee(),
                DynamicSql.compile(frame, constant(arguments.get(0).value()), declarations));
    }

    private static String constant(Expression expression) {
        if (expression instanceof Expression.Literal literal && literal.value().content() instanceof String text) {
            return text;
        }
        throw DescribeError.DYNAMIC_SQL.with();
    }
}
