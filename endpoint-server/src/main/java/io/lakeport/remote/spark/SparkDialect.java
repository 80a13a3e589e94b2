package io.lakeport.remote.spark;

import io.lakeport.plan.AggregateFunction;
import io.lakeport.plan.PlanTypes;
import io.lakeport.plan.node.AggregateOperator;
import io.lakeport.remote.ComputingDialect;
import io.lakeport.remote.Term;
import io.lakeport.tsql.collation.Folding;
import io.lakeport.tsql.types.Collation;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import io.lakeport.tsql.types.TypeKind.Family;
import io.lakeport.tsql.types.Value;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rex.RexCall;

/** What Spark computes exactly as T-SQL does, under the settings of {@link ThriftDriver}. */
final class SparkDialect implements ComputingDialect {
    @Override
    public Optional<Term> constant(Value value) {
        return SparkValues.literal(value).map(sql -> new Term("a constant", sql, value.type(), true));
    }

    @Override
    public Optional<Term> compute(RexCall call, List<Term> operands) {
        return new SparkCall(call, operands, PlanTypes.tsql(call.getType())).term();
    }

    @Override
    public Optional<String> total(AggregateCall call, List<Term> arguments) {
        AggregateFunction function = AggregateOperator.of(call);
        String open = function.distinct() ? "(DISTINCT " : "(";
        Optional<String> sql = switch (function.kind()) {
            case COUNT_ROWS -> Optional.of("count(*)");
            case COUNT, MIN, MAX, FIRST ->
                Optional.of(SparkCall.name(function.kind()) + open
                        + arguments.get(0).sql() + ")");
            case SUM -> summed(arguments.get(0)).map(argument -> "sum" + open + argument + ")");
            case SUM_OR_ZERO -> summed(arguments.get(0)).map(argument -> "coalesce(sum" + open + argument + "), 0)");
            default -> Optional.empty();
        };
        return sql.flatMap(total -> SparkValues.cast(total, PlanTypes.tsql(call.getType())));
    }

    @Override
    public boolean compares(TsqlType type) {
        return type.family() != Family.FLOAT && SparkValues.type(type).isPresent();
    }

    @Override
    public Optional<String> literal(Value value) {
        return SparkValues.literal(value);
    }

    /** Both engines fold ASCII alike, so text with other characters is let through. */
    @Override
    public Optional<String> mayEqual(Term text, List<String> keys, Collation collation) {
        if (!collation.ignoresCase()
                || Folding.hasDotlessI(collation)
                || !keys.stream().allMatch(StandardCharsets.US_ASCII.newEncoder()::canEncode)) {
            return Optional.empty();
        }
        String list = keys.stream()
                .flatMap(key -> SparkValues.text(key.toLowerCase(Locale.ROOT)).stream())
                .collect(Collectors.joining(", "));
        return Optional.of(
                "(translate(rtrim(" + text.sql() + "), 'ABCDEFGHIJKLMNOPQRSTUVWXYZ', 'abcdefghijklmnopqrstuvwxyz') IN ("
                        + list + ") OR octet_length(" + text.sql() + ") > length(" + text.sql() + "))");
    }

    /** Spark puts 0 and -0 in one group. */
    @Override
    public Optional<String> groupKey(Term term) {
        return term.type().family() == Family.FLOAT ? Optional.empty() : Optional.of(term.sql());
    }

    @Override
    public Optional<String> count() {
        return Optional.of("count");
    }

    @Override
    public Optional<String> sum(Term term, TsqlType wider) {
        return summed(term).map(argument -> "sum(" + argument + ")");
    }

    /** Dates come as numbers, as the driver's own would bring in the host's time zone and the Julian calendar. */
    @Override
    public String fetched(Term term) {
        return switch (term.type().kind()) {
            case DATE -> "unix_date(" + term.sql() + ")";
            case DATETIME2 -> "unix_micros(CAST(" + term.sql() + " AS TIMESTAMP))";
            case REAL -> "CAST(" + term.sql() + " AS DOUBLE)";
            default -> term.sql();
        };
    }

    /** Spark's sum has ten more digits than a decimal, and no more than a {@code bigint}, even on the way. */
    private static Optional<String> summed(Term term) {
        TsqlType type = term.type();
        return type.is(TypeKind.BIGINT) || type.is(TypeKind.DECIMAL)
                ? SparkValues.cast(term.sql(), TsqlType.decimal(TsqlType.MAX_PRECISION, type.scale()))
                : Optional.of(term.sql());
    }
}
