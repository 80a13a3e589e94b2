package io.lakeport.bind.tablefunction;

import io.lakeport.bind.scope.Relation;
import io.lakeport.plan.Arguments;
import io.lakeport.plan.Expr;
import io.lakeport.plan.OperationKind;
import io.lakeport.plan.node.Plans;
import io.lakeport.plan.node.RowSource;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;

/** A catalog function whose arguments are columns: the plan counts the rows for each set of them, and then asks for each cell. */
final class CorrelatedListing {
    private static final int MOST_REMEMBERED = 4096;

    private final String identity;
    private final List<Expr> arguments;
    private final Function<List<String>, List<List<Value>>> source;
    private final Map<List<String>, List<List<Value>>> recent = new HashMap<>();

    CorrelatedListing(String identity, List<Expr> arguments, Function<List<String>, List<List<Value>>> source) {
        this.identity = identity;
        this.arguments = arguments;
        this.source = source;
    }

    Relation relation(Plans plans, List<Column> columns) {
        Expr count = Expr.javaOnNulls(
                identity, TsqlType.BIGINT, arguments, row -> (long) rows(row).size());
        Expr each = Expr.sql(TsqlType.BIGINT, "unnest(range({0}))", count).as(OperationKind.UNNEST);
        RelNode indexes = plans.leaf(new RowSource.Generated(List.of(each.node())), List.of(TsqlType.BIGINT));
        List<Expr> operands = new ArrayList<>(arguments);
        operands.addAll(Plans.columns(indexes));
        List<Expr> cells = IntStream.range(0, columns.size())
                .mapToObj(i -> Expr.javaOnNulls(
                        identity + ", column " + i,
                        columns.get(i).type(),
                        operands,
                        row -> rows(row)
                                .get((int) row.integer(arguments.size()))
                                .get(i)
                                .content()))
                .toList();
        return new Relation(Plans.project(indexes, cells), columns);
    }

    private synchronized List<List<Value>> rows(Arguments row) {
        if (recent.size() > MOST_REMEMBERED) {
            recent.clear();
        }
        return recent.computeIfAbsent(
                IntStream.range(0, arguments.size())
                        .mapToObj(i -> row.isNull(i) ? "" : row.text(i))
                        .toList(),
                source);
    }
}
