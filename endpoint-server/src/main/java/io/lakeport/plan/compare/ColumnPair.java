package io.lakeport.plan.compare;

import io.lakeport.plan.Expr;
import io.lakeport.tsql.error.CompareError;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.types.Names;
import io.lakeport.tsql.types.TsqlType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** A column of the left side, and the one of the right side that it is compared with. */
record ColumnPair(String name, Expr left, Expr right) {
    /** Columns of the same name pair up, and the others in their order. The pairs are in the left side's order. */
    static List<ColumnPair> of(List<Column> left, List<Column> right) {
        if (left.size() != right.size()) {
            throw CompareError.COLUMN_COUNT.with(left.size(), right.size());
        }
        List<Integer> free =
                new ArrayList<>(IntStream.range(0, right.size()).boxed().toList());
        Map<Integer, Integer> partners = new HashMap<>();
        for (BiPredicate<String, String> isSame :
                List.<BiPredicate<String, String>>of(String::equals, String::equalsIgnoreCase)) {
            for (int i = 0; i < left.size(); i++) {
                String name = left.get(i).name();
                Optional<Integer> partner = free.stream()
                        .filter(other -> isSame.test(name, right.get(other).name()))
                        .findFirst();
                if (!name.isEmpty() && !partners.containsKey(i) && partner.isPresent()) {
                    partners.put(i, partner.get());
                    free.remove(partner.get());
                }
            }
        }
        List<ColumnPair> pairs = new ArrayList<>();
        for (int i = 0; i < left.size(); i++) {
            int partner = partners.computeIfAbsent(i, unpaired -> free.remove(0));
            String name = left.get(i).name().isEmpty()
                    ? right.get(partner).name()
                    : left.get(i).name();
            pairs.add(new ColumnPair(
                    name.isEmpty() ? "column" + (i + 1) : name,
                    Expr.column(i, left.get(i).type(), true),
                    Expr.column(partner, right.get(partner).type(), true)));
        }
        return pairs;
    }

    /** The pair that a key means: by its name, else by its position on the left. */
    static ColumnPair find(String key, List<ColumnPair> pairs) {
        List<ColumnPair> named = Names.match(key, pairs, ColumnPair::name);
        int position = key.matches("[0-9]{1,9}") ? Integer.parseInt(key) : 0;
        if (named.size() == 1) {
            return named.get(0);
        } else if (named.isEmpty() && position >= 1 && position <= pairs.size()) {
            return pairs.get(position - 1);
        }
        throw CompareError.UNKNOWN_KEY.with(
                key, String.join(", ", pairs.stream().map(ColumnPair::name).toList()));
    }

    boolean either(Predicate<TsqlType> test) {
        return test.test(left.type()) || test.test(right.type());
    }

    boolean both(Predicate<TsqlType> test) {
        return test.test(left.type()) && test.test(right.type());
    }

    ColumnPair map(UnaryOperator<Expr> change) {
        return new ColumnPair(name, change.apply(left), change.apply(right));
    }
}
