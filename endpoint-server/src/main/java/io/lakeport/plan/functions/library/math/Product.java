package io.lakeport.plan.functions.library.math;

import io.lakeport.plan.AggregateKind;
import io.lakeport.plan.Expr;
import io.lakeport.plan.functions.Call;
import io.lakeport.tsql.convert.ConversionOptions;
import io.lakeport.tsql.convert.Conversions;
import io.lakeport.tsql.error.DataError;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.StringTokenizer;

/** The aggregate {@code PRODUCT}. DuckDB's is a double, so exact factors are gathered as text and multiplied in Java. */
public final class Product {
    private Product() {}

    /** @param type that of the result */
    public static Expr of(Call call, TsqlType type) {
        if (type.is(TypeKind.FLOAT)) {
            Expr product = call.accumulate(type, AggregateKind.PRODUCT, call.as(0, type));
            Expr overflow = Expr.failure(type, DataError.ARITHMETIC_OVERFLOW.with("expression", type));
            return Expr.sql(type, "CASE WHEN isinf({0}) THEN {1} ELSE {0} END", product, overflow);
        }
        Expr factors = call.accumulate(
                TsqlType.VARCHAR_MAX,
                AggregateKind.STRING_AGG,
                Expr.sql(TsqlType.VARCHAR_MAX, "{0}", call.argument(0)),
                Expr.constant(TsqlType.VARCHAR_MAX, " "));
        return call.java(type, List.of(factors), row -> multiply(row.text(0), type));
    }

    /** As in SQL Server, each step is rounded to the result's scale. */
    private static Object multiply(String factors, TsqlType type) {
        BigDecimal product = BigDecimal.ONE;
        for (StringTokenizer next = new StringTokenizer(factors); next.hasMoreTokens(); ) {
            product = product.multiply(new BigDecimal(next.nextToken())).setScale(type.scale(), RoundingMode.HALF_UP);
            if (product.precision() > type.precision()) {
                throw DataError.ARITHMETIC_OVERFLOW.with(
                        "expression", type.kind().sqlName());
            }
        }
        return Conversions.convert(
                product, TsqlType.decimal(TsqlType.MAX_PRECISION, type.scale()), type, ConversionOptions.DEFAULT);
    }
}
