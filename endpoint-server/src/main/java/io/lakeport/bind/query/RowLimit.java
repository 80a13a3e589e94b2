package io.lakeport.bind.query;

import io.lakeport.bind.scope.BindContext;
import io.lakeport.bind.scope.Scope;
import io.lakeport.bind.scope.Windows;
import io.lakeport.plan.AggregateKind;
import io.lakeport.plan.Expr;
import io.lakeport.plan.functions.Call.Ordered;
import io.lakeport.plan.node.Plans;
import io.lakeport.tsql.error.ErrorCode;
import io.lakeport.tsql.error.QueryError;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.Query;
import io.lakeport.tsql.syntax.tree.QueryBody;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import io.lakeport.tsql.types.Value;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.RelNode;

/** {@code TOP} and {@code OFFSET … FETCH}: a plain limit where the count is known, else a filter on row numbers. */
public record RowLimit(BindContext context, Scope around) {
    /** The rows to sort, and which of them to keep afterwards. */
    public record Slice(RelNode rows, long offset, OptionalLong count) {
        static Slice all(RelNode rows) {
            return new Slice(rows, 0, OptionalLong.empty());
        }
    }

    public Slice top(RelNode input, List<Ordering.Key> keys, QueryBody.Top top, Query query) {
        if (query.offset() != null) {
            throw QueryError.TOP_WITH_OFFSET.with();
        } else if (top.withTies() && keys.isEmpty()) {
            throw QueryError.TIES_NEED_ORDER.with();
        }
        Expr count = top.percent()
                ? percentage(top.count())
                : count(top.count(), QueryError.TOP_NOT_INTEGER, 0, QueryError.TOP_NEGATIVE);
        if (top.percent() && count.value().map(Value::content).equals(Optional.of(100.0))) {
            return Slice.all(input);
        } else if (!top.percent() && !top.withTies() && count.value().isPresent()) {
            return new Slice(input, 0, OptionalLong.of(known(count)));
        }
        Windows windows = new Windows(context::nextId);
        Expr place = place(windows, top.withTies() ? AggregateKind.RANK : AggregateKind.ROW_NUMBER, input, keys);
        if (top.percent()) {
            Expr all = windows.number(AggregateKind.COUNT_ROWS, List.of());
            count = Expr.sql(TsqlType.BIGINT, "ceil({0} * {1} / 100)", all, count);
        }
        return keeping(input, windows, Expr.sql(TsqlType.BIT, "{0} <= {1}", place, count));
    }

    Slice page(RelNode input, List<Ordering.Key> keys, Query query) {
        Expression written = query.offset();
        if (written == null) {
            return Slice.all(input);
        }
        Expr offset = count(written, QueryError.OFFSET_NOT_INTEGER, 0, QueryError.OFFSET_NEGATIVE);
        Expression fetch = query.fetch();
        Expr count = fetch == null
                ? Expr.constant(TsqlType.BIGINT, Long.MAX_VALUE)
                : count(fetch, QueryError.TOP_NOT_INTEGER, 1, QueryError.FETCH_NOT_POSITIVE);
        if (offset.value().isPresent() && count.value().isPresent()) {
            return new Slice(
                    input, known(offset), fetch == null ? OptionalLong.empty() : OptionalLong.of(known(count)));
        }
        Windows windows = new Windows(context::nextId);
        Expr place = place(windows, AggregateKind.ROW_NUMBER, input, keys);
        return keeping(input, windows, Expr.sql(TsqlType.BIT, "{0} - {1} BETWEEN 1 AND {2}", place, offset, count));
    }

    private static Expr place(Windows windows, AggregateKind kind, RelNode input, List<Ordering.Key> keys) {
        List<Expr> columns = Plans.columns(input);
        List<Ordered> order = keys.stream()
                .map(key -> new Ordered(columns.get(key.position()), key.descending()))
                .toList();
        return windows.number(kind, order);
    }

    private static Slice keeping(RelNode input, Windows windows, Expr condition) {
        RelNode numbered = windows.build(input, UnaryOperator.identity());
        return Slice.all(Plans.filter(numbered, windows.rewrite(condition)));
    }

    private Expr count(Expression written, ErrorCode notInteger, long least, ErrorCode tooSmall) {
        Expr value = context.expressions(around).bind(written);
        TsqlType type = value.type();
        if (type.is(TypeKind.NULL) || !(type.isInteger() || (type.is(TypeKind.DECIMAL) && type.scale() == 0))) {
            throw notInteger.with();
        }
        Expr count = settle(context.casts().implicit(value, TsqlType.BIGINT));
        if (count.value().isEmpty()) {
            Expr refusal = Expr.failure(TsqlType.BIGINT, QueryError.TOP_INVALID.with());
            return Expr.sql(TsqlType.BIGINT, "CASE WHEN {0} >= " + least + " THEN {0} ELSE {1} END", count, refusal);
        } else if (known(count) < least) {
            throw tooSmall.with();
        }
        return count;
    }

    private Expr percentage(Expression written) {
        Expr percent =
                settle(context.casts().implicit(context.expressions(around).bind(written), TsqlType.FLOAT));
        if (percent.isNullConstant()) {
            throw QueryError.TOP_INVALID.with();
        } else if (percent.value().isPresent()
                && percent.value().get().content() instanceof Double share
                && !(share >= 0 && share <= 100)) {
            throw QueryError.PERCENT_RANGE.with();
        }
        Expr refusal = Expr.failure(TsqlType.FLOAT, QueryError.PERCENT_RANGE.with());
        return percent.value().isPresent()
                ? percent
                : Expr.sql(TsqlType.FLOAT, "CASE WHEN {0} BETWEEN 0 AND 100 THEN {0} ELSE {1} END", percent, refusal);
    }

    private Expr settle(Expr count) {
        return context.canEvaluate(count, around) ? Expr.constant(context.evaluate(count, around)) : count;
    }

    private static long known(Expr count) {
        if (count.value().orElseThrow().content() instanceof Long rows) {
            return rows;
        }
        throw QueryError.TOP_INVALID.with();
    }
}
