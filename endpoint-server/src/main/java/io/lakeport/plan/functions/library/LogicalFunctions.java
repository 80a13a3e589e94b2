package io.lakeport.plan.functions.library;

import io.lakeport.plan.Comparator;
import io.lakeport.plan.Expr;
import io.lakeport.plan.Logic;
import io.lakeport.plan.OperationKind;
import io.lakeport.plan.functions.BuiltIn;
import io.lakeport.plan.functions.Call;
import io.lakeport.plan.functions.library.operand.Operands;
import io.lakeport.plan.operators.Comparisons;
import io.lakeport.plan.operators.Keys;
import io.lakeport.tsql.error.TypeError;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Functions that choose among their arguments. */
final class LogicalFunctions {
    /** Unlike COALESCE, it keeps the type of its first argument. */
    static final BuiltIn ISNULL = BuiltIn.scalar("ISNULL").takes(2).is(call -> {
        TsqlType type = call.type(call.type(0).is(TypeKind.NULL) ? 1 : 0);
        return firstNotNull(List.of(call.as(0, type), call.as(1, type)))
                .withNullable(call.argument(0).nullable() && call.argument(1).nullable());
    });

    static final BuiltIn COALESCE = BuiltIn.scalar("COALESCE")
            .takes(2, Integer.MAX_VALUE)
            .is(call -> {
                if (call.arguments().stream().allMatch(Expr::isBareNull)) {
                    throw TypeError.COALESCE_OF_NULLS.with();
                }
                return firstNotNull(call.casts().unify(call.arguments()));
            });

    static final BuiltIn NULLIF = BuiltIn.scalar("NULLIF").takes(2).is(call -> {
        if (call.argument(0).isBareNull()) {
            throw TypeError.NULLIF_OF_NULL.with();
        }
        Expr equal = new Comparisons(call.casts()).compare(Comparator.EQUAL, call.argument(0), call.argument(1));
        Expr value = call.as(0, narrowest(call.argument(0)));
        return Logic.choose(equal, Expr.constant(value.type(), null), value);
    });

    static final BuiltIn CHOOSE = BuiltIn.scalar("CHOOSE")
            .takes(2, BuiltIn.MANY)
            .is(call -> {
                List<Expr> choices = call.casts().unify(call.arguments().subList(1, call.size()));
                Comparisons comparisons = new Comparisons(call.casts());
                List<Expr> tests = IntStream.rangeClosed(1, choices.size())
                        .mapToObj(i -> comparisons.compare(Comparator.EQUAL, call.as(0, TsqlType.INT), Expr.integer(i)))
                        .toList();
                return Logic.firstMatch(
                        tests, choices, Expr.constant(choices.get(0).type(), null));
            });

    static final BuiltIn GREATEST =
            BuiltIn.scalar("GREATEST").takes(1, BuiltIn.MANY).is(call -> extreme(call, "greatest"));
    static final BuiltIn LEAST = BuiltIn.scalar("LEAST").takes(1, BuiltIn.MANY).is(call -> extreme(call, "least"));

    private LogicalFunctions() {}

    /** NULLIF gives an integer literal the smallest type that holds it. */
    private static TsqlType narrowest(Expr value) {
        long number = value.isLiteral() ? Operands.knownInteger(value).orElse(Long.MAX_VALUE) : Long.MAX_VALUE;
        if (number >= 0 && number <= 255) {
            return TsqlType.TINYINT;
        }
        return number == (short) number ? TsqlType.SMALLINT : value.type();
    }

    private static Expr firstNotNull(List<Expr> values) {
        List<Expr> open = new ArrayList<>();
        for (Expr value : values) {
            // Nothing after a constant is ever reached.
            if (!value.isNullConstant()
                    && (open.isEmpty() || open.get(open.size() - 1).value().isEmpty())) {
                open.add(value);
            }
        }
        if (open.isEmpty()) {
            return values.get(0);
        } else if (open.get(0).value().isPresent()) {
            return Expr.constant(open.get(0).value().get());
        }
        return Expr.sql(open.get(0).type(), "coalesce(" + places(0, open.size()) + ")", open)
                .as(OperationKind.COALESCE);
    }

    private static Expr extreme(Call call, String function) {
        List<Expr> values = call.casts().unify(call.arguments());
        List<Expr> keys = values.stream().map(Keys::order).toList();
        int count = values.size();
        if (keys.equals(values)) {
            return Expr.sql(values.get(0).type(), function + "(" + places(0, count) + ")", values);
        }
        List<Expr> operands = new ArrayList<>(values);
        operands.addAll(keys);
        String orderedBy = places(count, 2 * count);
        String template =
                "[" + places(0, count) + "][list_position([" + orderedBy + "], " + function + "(" + orderedBy + "))]";
        return Expr.sql(values.get(0).type(), template, operands);
    }

    private static String places(int from, int to) {
        return IntStream.range(from, to).mapToObj(i -> "{" + i + "}").collect(Collectors.joining(", "));
    }
}
