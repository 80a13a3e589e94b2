package io.lakeport.session.statement;

import io.lakeport.bind.scope.Relation;
import io.lakeport.execution.PlanStep;
import io.lakeport.session.api.Response;
import io.lakeport.session.describe.BaseColumns;
import io.lakeport.session.frame.Frame;
import io.lakeport.session.frame.ResultSender;
import io.lakeport.session.frame.StatementExecution;
import io.lakeport.session.state.SetOption;
import io.lakeport.tsql.syntax.tree.Name;
import io.lakeport.tsql.syntax.tree.Query;
import io.lakeport.tsql.syntax.tree.QueryBody;
import io.lakeport.tsql.syntax.tree.SelectItem;
import io.lakeport.tsql.syntax.tree.Statement;
import io.lakeport.tsql.syntax.tree.TableSource;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Runs a query, and sends its rows to the client or into variables. */
record SelectRunner(Frame frame) {
    void run(Statement.Select statement) {
        Query query = statement.query();
        if (!query.findAll(TableSource.Table.class).isEmpty()) {
            frame.beginImplicitTransaction();
        }
        Name into = statement.into();
        if (into != null) {
            new ModificationRunner(frame).selectInto(query, into);
        } else if (assigns(query) && query.body() instanceof QueryBody.Select select) {
            List<SelectItem.Assignment> assignments = select.items().stream()
                    .map(SelectItem.Assignment.class::cast)
                    .toList();
            frame.session().setRowCount(new Assignments(frame, assignments).run(query, select));
        } else {
            frame.session().setRowCount(frame.evaluate(execution -> send(query, execution)));
        }
    }

    static boolean assigns(Query query) {
        return query.body() instanceof QueryBody.Select select
                && select.items().get(0) instanceof SelectItem.Assignment;
    }

    private long send(Query query, StatementExecution execution) {
        long start = System.nanoTime();
        Relation result = execution.binder().bind(query);
        ResultSender sender = new ResultSender(frame);
        DiagnosisRunner diagnosis = new DiagnosisRunner(frame);
        Optional<PlanStep> plan = diagnosis.planToReport(execution, result);
        Map<Integer, Response.BaseColumn> bases = frame.session().options().isOn(SetOption.NO_BROWSETABLE)
                ? BaseColumns.of(query, result, execution.catalog())
                : Map.of();
        long rows = sender.send(result, bases, sink -> execution.run(sender.limited(result), sink));
        Duration elapsed = Duration.ofNanos(System.nanoTime() - start);
        plan.ifPresent(steps -> diagnosis.sendActualPlan(steps, execution, rows, elapsed));
        diagnosis.report(execution, elapsed);
        return rows;
    }
}
