package io.lakeport.plan.compare;

import io.lakeport.plan.Expr;
import io.lakeport.plan.Logic;
import io.lakeport.plan.Operation;
import io.lakeport.plan.operators.Casts;
import io.lakeport.plan.operators.CommonType;
import io.lakeport.plan.operators.Comparisons;
import io.lakeport.plan.operators.Keys;
import io.lakeport.tsql.error.CompareError;
import io.lakeport.tsql.types.Collation;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import java.util.List;
import java.util.Optional;

/** When the values of two columns are the same. Unlike {@code =}, it never rounds, and never fails on a value. */
record Equality(Casts casts, boolean ignoresCase) {
    private static final TsqlType TEXT = TsqlType.VARCHAR_MAX;

    static boolean isNumeric(TsqlType type) {
        return type.isNumber() || type.is(TypeKind.BIT);
    }

    static boolean isFloat(TsqlType type) {
        return type.family() == TypeKind.Family.FLOAT;
    }

    static boolean comparesAsNumbers(ColumnPair pair) {
        return pair.either(Equality::isNumeric) && pair.both(type -> isNumeric(type) || type.isString());
    }

    /** Two values are the same when each of these is, a NULL being the same as a NULL. Each has one type. */
    List<ColumnPair> parts(ColumnPair pair) {
        if (pair.both(TsqlType::isString)) {
            return List.of(pair.map(text -> text(text, ignoresCase)));
        } else if (comparesAsNumbers(pair)) {
            return List.of(widened(pair).orElseGet(() -> pair.map(Equality::canonical)));
        } else if (pair.both(TsqlType::isBytes)) {
            return List.of(pair.map(bytes -> bytes.retyped(TsqlType.VARBINARY_MAX)));
        } else if (pair.left().type().equals(pair.right().type())) {
            return List.of(pair.map(Keys::equality));
        } else if (pair.either(TsqlType::isString) && pair.either(type -> type.is(TypeKind.UNIQUEIDENTIFIER))) {
            return List.of(pair.map(value -> text(value, true)));
        } else if (pair.either(TsqlType::isString) && pair.either(TsqlType::isTemporal)) {
            TsqlType type = pair.either(side -> side.is(TypeKind.TIME)) ? TsqlType.time(7) : TsqlType.datetimeoffset(7);
            return List.of(
                    pair.map(value -> Keys.equality(moment(value, type))), pair.map(value -> unread(value, type)));
        }
        return List.of(widened(pair)
                .orElseThrow(() -> CompareError.INCOMPARABLE.with(
                        pair.name(), pair.left().type(), pair.right().type()))
                .map(Keys::equality));
    }

    /** Both in one type, to be shown in one column. */
    ColumnPair shown(ColumnPair pair) {
        if (pair.left().type().equals(pair.right().type())) {
            return pair;
        } else if (pair.both(TsqlType::isBytes)) {
            return parts(pair).get(0);
        }
        return widened(pair).orElseGet(() -> pair.map(this::written));
    }

    /** Both in a type that holds every value of each, if there is one. A real prints other digits as a float. */
    Optional<ColumnPair> widened(ColumnPair pair) {
        TsqlType left = pair.left().type();
        TsqlType right = pair.right().type();
        TsqlType common = null;
        if (pair.both(type -> type.isInteger() || type.is(TypeKind.BIT)) || (isFloat(left) && left.equals(right))) {
            common = CommonType.of(left, right);
        } else if (pair.both(type -> isNumeric(type) && !isFloat(type))) {
            int scale = Math.max(left.scale(), right.scale());
            int digits = scale + Math.max(left.precision() - left.scale(), right.precision() - right.scale());
            common = digits <= TsqlType.MAX_PRECISION ? TsqlType.decimal(digits, scale) : null;
        } else if (pair.both(TsqlType::isTemporal) && left.is(TypeKind.TIME) == right.is(TypeKind.TIME)) {
            Comparisons.Sides sides = new Comparisons(casts).converted(pair.left(), pair.right());
            return Optional.of(new ColumnPair(pair.name(), sides.left(), sides.right()));
        }
        return Optional.ofNullable(common).map(type -> pair.map(value -> casts.explicit(value, type)));
    }

    private Expr written(Expr value) {
        if (isNumeric(value.type())) {
            return canonical(value);
        }
        return value.type().isTemporal() ? casts.explicit(value, TEXT, Expr.integer(121), false) : value.retyped(TEXT);
    }

    private static Expr text(Expr value, boolean folded) {
        return Keys.equality(value.retyped(
                TEXT.collated(folded ? Collation.CASE_INSENSITIVE : Collation.BINARY, Collation.Strength.DEFAULT)));
    }

    private static Expr canonical(Expr value) {
        TsqlType type = value.type();
        String sql = type.isInteger() ? "{0}" : Operation.Java.CALL;
        return Expr.java("compared number", TEXT, List.of(value), sql, row -> Numbers.canonical(row.get(0), type));
    }

    /** T-SQL would read blank text as the first of January 1900. */
    private Expr moment(Expr value, TsqlType type) {
        return value.type().isString()
                ? casts.explicit(Expr.sql(TEXT, "nullif({0}, '')", text(value, false)), type, null, true)
                : casts.explicit(value, type);
    }

    /** Text that is no date or time, which must not pass for a NULL. */
    private Expr unread(Expr value, TsqlType type) {
        Expr none = Expr.constant(TEXT, null);
        return value.type().isString()
                ? Logic.choose(Logic.isNull(moment(value, type)), text(value, false), none)
                : none;
    }
}
