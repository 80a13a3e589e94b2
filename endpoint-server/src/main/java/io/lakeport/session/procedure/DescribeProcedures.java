package io.lakeport.session.procedure;

import static io.lakeport.session.procedure.BuiltInProcedure.text;

import io.lakeport.bind.scope.ScratchTable;
import io.lakeport.catalog.system.CatalogView;
import io.lakeport.session.describe.ParameterDescription;
import io.lakeport.session.describe.ParameterTypes;
import io.lakeport.session.describe.ResultDescription;
import io.lakeport.session.frame.Frame;
import io.lakeport.session.frame.ResultSender;
import io.lakeport.session.frame.ScratchTables;
import io.lakeport.session.state.PreparedStatements.Prepared;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.syntax.Parser;
import io.lakeport.tsql.syntax.tree.Condition;
import io.lakeport.tsql.syntax.tree.ControlFlow;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.Modification;
import io.lakeport.tsql.syntax.tree.Name;
import io.lakeport.tsql.syntax.tree.Node;
import io.lakeport.tsql.syntax.tree.Query;
import io.lakeport.tsql.syntax.tree.QueryBody;
import io.lakeport.tsql.syntax.tree.SelectItem;
import io.lakeport.tsql.syntax.tree.Statement;
import io.lakeport.tsql.syntax.tree.TableSource;
import java.util.List;

/** The system procedures that describe a batch or a table to a driver. A batch is bound, and so needs its own rights. */
final class DescribeProcedures {
    private static final String BATCH = "@tsql nvarchar(max), @params nvarchar(max) = NULL";

    static final BuiltInProcedure FIRST_RESULT = new BuiltInProcedure(
            "sp_describe_first_result_set",
            BATCH + ", @browse_information_mode tinyint = 0",
            frame -> send(frame, ResultDescription.of(FirstResult.of(frame, batch(frame)))));

    static final BuiltInProcedure PARAMETERS =
            new BuiltInProcedure("sp_describe_undeclared_parameters", BATCH, frame -> {
                Prepared batch = batch(frame);
                ParameterTypes types = new ParameterTypes(batch.parameters(), batch.statements());
                Frame inside = frame.callee();
                FirstResult.declaring(inside, batch, () -> {
                    types.placeholders().forEach(inside.variables()::put);
                    batch.statements().stream()
                            .flatMap(outer -> outer.findAll(Statement.class, ControlFlow.class::isInstance).stream())
                            .forEach(statement -> bind(inside, statement, types));
                    return true;
                });
                send(frame, ParameterDescription.of(types.deduce()));
            });

    /** .NET asks this before a bulk load. */
    static final BuiltInProcedure COLLATIONS =
            new BuiltInProcedure("sp_tablecollations_100", "@object nvarchar(4000)", frame -> {
                Name table = Parser.parseName(text(frame, "@object").replaceFirst("^\\.", ""));
                QueryBody all = QueryBody.Select.plain(
                        null,
                        List.of(new SelectItem.Star(new Name(List.of(), 1))),
                        List.of(new TableSource.Table(table, null, null)),
                        null);
                List<Column> columns = frame.evaluate(
                        execution -> execution.binder().bind(Query.of(all)).columns());
                send(frame, ResultDescription.collations(columns));
            });

    private DescribeProcedures() {}

    private static Prepared batch(Frame frame) {
        return DynamicSql.compile(frame, text(frame, "@tsql"), text(frame, "@params"));
    }

    private static void send(Frame frame, CatalogView<?> view) {
        new ResultSender(frame)
                .send(frame.evaluate(execution -> CatalogProcedures.relation(view, execution.catalog())));
    }

    /** Shows {@code types} what the statement's parameters meet. */
    private static void bind(Frame frame, Statement statement, ParameterTypes types) {
        if (statement instanceof Statement.Select select && FirstResult.returnsRows(select)) {
            frame.evaluate(execution -> execution.binder().telling(types::note).bind(select.query()));
        } else if (statement instanceof ControlFlow.If || statement instanceof ControlFlow.While) {
            for (Node child : statement.children()) {
                if (child instanceof Condition condition) {
                    frame.evaluate(
                            execution -> execution.binder().telling(types::note).bind(condition));
                }
            }
        } else if (statement instanceof Statement.Execute call) {
            Name name = call.procedure();
            if (name != null && SystemProcedures.find(name).isEmpty()) {
                types.pass(
                        call.arguments(),
                        FirstResult.bodyOf(FirstResult.procedure(frame, name)).parameters());
            }
        } else if (statement instanceof Modification.Insert insert) {
            new ScratchTables(frame).find(insert.target()).ifPresent(table -> store(frame, insert, table, types));
        }
    }

    private static void store(Frame frame, Modification.Insert insert, ScratchTable table, ParameterTypes types) {
        Query query = insert.query();
        if (query != null && query.body() instanceof QueryBody.Values values) {
            List<Integer> positions = frame.evaluate(execution -> execution
                    .binder()
                    .changesTo(table)
                    .under(
                            0,
                            frame.session()
                                    .options()
                                    .insertsIdentity(table.origin().id()))
                    .positions(insert.columns()));
            for (List<Expression> row : values.rows()) {
                for (int i = 0; i < Math.min(row.size(), positions.size()); i++) {
                    types.expect(
                            row.get(i), table.columns().get(positions.get(i)).type());
                }
            }
        }
    }
}
