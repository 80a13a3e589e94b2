package io.lakeport.bind.query;

import io.lakeport.bind.scope.BindContext;
import io.lakeport.bind.scope.Range;
import io.lakeport.bind.scope.Scope;
import io.lakeport.plan.Expr;
import io.lakeport.plan.OperationKind;
import io.lakeport.plan.node.Plans;
import io.lakeport.tsql.error.QueryError;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.TableSource;
import io.lakeport.tsql.types.TsqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;

/** {@code TABLESAMPLE}. Each row draws a lot from 0 to 1, where SQL Server draws one for each page. */
record Sampling(BindContext context, Scope scope) {
    From apply(From table, TableSource.Sample sample) {
        double size = number(sample.size());
        Expression seed = sample.seed();
        Expr lot = seed == null
                ? Expr.sql(TsqlType.FLOAT, "random()").as(OperationKind.RANDOM)
                : repeatableLot(table.ranges().get(0), number(seed));
        if (sample.percent()) {
            if (!(size >= 0 && size <= 100)) {
                throw QueryError.SAMPLE_PERCENT.with(size);
            }
            Expr isDrawn = Expr.sql(TsqlType.BIT, "{0} < {1}", lot, Expr.constant(TsqlType.FLOAT, size / 100));
            return new From(Plans.filter(table.plan(), isDrawn), table.ranges());
        }
        int width = Plans.width(table.plan());
        RelNode lowest = Plans.sort(
                Plans.extend(table.plan(), List.of(lot)),
                List.of(new RelFieldCollation(width)),
                0,
                OptionalLong.of(positive(size)));
        return new From(Plans.project(lowest, Plans.columns(lowest).subList(0, width)), table.ranges());
    }

    /** A hash of the whole row. Which rows are drawn tells of every column, so each counts as read. */
    private static Expr repeatableLot(Range table, double seed) {
        List<Expr> operands = new ArrayList<>(List.of(Expr.constant(TsqlType.BIGINT, positive(seed))));
        IntStream.range(0, table.columns().size()).mapToObj(table::read).forEach(operands::add);
        String row =
                IntStream.range(0, operands.size()).mapToObj(i -> "{" + i + "}").collect(Collectors.joining(", "));
        return Expr.sql(TsqlType.FLOAT, "(hash(hash(" + row + ")) >> 11) / power(2, 53)", operands);
    }

    private static long positive(double number) {
        if (!(number >= 1)) {
            throw QueryError.SAMPLE_ROWS.with();
        }
        return (long) number;
    }

    private double number(Expression written) {
        Expr number = context.casts().implicit(context.expressions(scope).bind(written), TsqlType.FLOAT);
        return number.value().map(value -> (Double) value.content()).orElse(Double.NaN);
    }
}
