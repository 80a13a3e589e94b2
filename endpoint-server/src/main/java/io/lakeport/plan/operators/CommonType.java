package io.lakeport.plan.operators;

import io.lakeport.plan.Expr;
import io.lakeport.tsql.error.TypeError;
import io.lakeport.tsql.types.Collation.Strength;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import io.lakeport.tsql.types.Value;
import java.math.BigDecimal;
import java.util.List;

/** The type in which several values meet, by T-SQL's precedence: the arms of a CASE, the branches of a UNION. */
public final class CommonType {
    private CommonType() {}

    public static TsqlType of(List<Expr> values) {
        boolean hasDecimal = values.stream().anyMatch(value -> value.type().is(TypeKind.DECIMAL));
        TsqlType common = TsqlType.NULL;
        for (Expr value : values) {
            common = of(common, hasDecimal && value.type().isInteger() ? asDecimal(value) : value.type());
        }
        return common;
    }

    public static TsqlType of(TsqlType left, TsqlType right) {
        if (left.equals(right) || right.is(TypeKind.NULL)) {
            return left;
        } else if (left.is(TypeKind.NULL)) {
            return right;
        }
        TsqlType high = right.kind().outranks(left.kind()) ? right : left;
        TsqlType low = right.kind().outranks(left.kind()) ? left : right;
        if (high.isString() || high.isBytes()) {
            boolean isMax = high.isMax() || low.isMax();
            int length = Math.min(Math.max(high.length(), low.length()), high.lengthLimit());
            TypeKind kind = high.isFixedLength() && (isMax || !low.isFixedLength()) ? varying(high) : high.kind();
            return TsqlType.sized(kind, isMax ? TsqlType.MAX : length).collatedLike(collating(left, right));
        }
        return switch (high.kind()) {
            case DECIMAL -> hasExactDigits(low) ? covering(high, low) : high;
            case TIME -> TsqlType.time(Math.max(high.scale(), low.scale()));
            case DATETIME2 -> TsqlType.datetime2(Math.max(high.scale(), low.scale()));
            case DATETIMEOFFSET -> TsqlType.datetimeoffset(Math.max(high.scale(), low.scale()));
            default -> high;
        };
    }

    /** Of two types, the one whose collation prevails. */
    public static TsqlType collating(TsqlType left, TsqlType right) {
        if (!left.isString() || !right.isString()) {
            return left.isString() ? left : right;
        }
        int firmer = left.strength().compareTo(right.strength());
        boolean isDefault = left.strength() == Strength.DEFAULT;
        if (firmer == 0 && !isDefault && !left.collation().equals(right.collation())) {
            throw TypeError.COLLATION_CONFLICT.with(
                    right.collation().name(), left.collation().name());
        }
        return firmer >= 0 ? left : right;
    }

    /** The kind that holds the same values without padding them. */
    public static TypeKind varying(TsqlType type) {
        if (type.isBytes()) {
            return TypeKind.VARBINARY;
        }
        return type.isUnicode() ? TypeKind.NVARCHAR : TypeKind.VARCHAR;
    }

    /** The decimal type that an exact number counts as. */
    public static TsqlType asDecimal(Expr number) {
        TsqlType type = number.type();
        if (type.is(TypeKind.NULL)) {
            return type;
        } else if (number.isLiteral() && number.value().map(Value::content).orElse(null) instanceof Long whole) {
            return TsqlType.decimal(BigDecimal.valueOf(whole).precision(), 0);
        }
        return TsqlType.decimal(type.precision(), type.scale());
    }

    /** Beside a decimal, a {@code bit} is a number of one digit. */
    static boolean hasExactDigits(TsqlType type) {
        return type.isExactNumber() || type.is(TypeKind.BIT);
    }

    static int wholeDigits(TsqlType type) {
        return type.precision() - type.scale();
    }

    private static TsqlType covering(TsqlType left, TsqlType right) {
        int whole = Math.max(wholeDigits(left), wholeDigits(right));
        int scale = Math.min(Math.max(left.scale(), right.scale()), TsqlType.MAX_PRECISION - whole);
        return TsqlType.decimal(whole + scale, scale);
    }
}
