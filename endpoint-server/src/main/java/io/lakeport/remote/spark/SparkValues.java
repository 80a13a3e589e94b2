package io.lakeport.remote.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.Value;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.Optional;
import java.util.regex.Pattern;

/** Types and constants in Spark's SQL. Text is quoted only if it is plainly harmless, and is else given as bytes. */
final class SparkValues {
    private static final Pattern PLAIN = Pattern.compile("[A-Za-z0-9 _.,:#%@/+-]*");

    private SparkValues() {}

    /** The type that holds the same values. A {@code datetime2(7)} here only ever holds whole microseconds. */
    static Optional<String> type(TsqlType type) {
        return Optional.ofNullable(
                switch (type.kind()) {
                    case BIT -> "BOOLEAN";
                    case SMALLINT -> "SMALLINT";
                    case INT -> "INT";
                    case BIGINT -> "BIGINT";
                    case DECIMAL -> "DECIMAL(" + type.precision() + "," + type.scale() + ")";
                    case REAL -> "FLOAT";
                    case FLOAT -> "DOUBLE";
                    case DATE -> "DATE";
                    case DATETIME2 -> "TIMESTAMP_NTZ";
                    default -> type.isString() ? "STRING" : null;
                });
    }

    static Optional<String> cast(String sql, TsqlType type) {
        return type(type).map(name -> "CAST(" + sql + " AS " + name + ")");
    }

    static Optional<String> literal(Value value) {
        Object content = value.content();
        TsqlType type = value.type();
        if (content == null) {
            return cast("NULL", type);
        } else if (content instanceof String text) {
            return type.isString() ? text(text) : Optional.empty();
        } else if (content instanceof LocalDateTime moment && !moment.equals(moment.truncatedTo(ChronoUnit.MICROS))) {
            return Optional.empty();
        } else if (content instanceof Long || content instanceof Boolean) {
            return cast(content.toString(), type);
        }
        return cast("'" + (content instanceof BigDecimal number ? number.toPlainString() : content) + "'", type);
    }

    static Optional<String> text(String text) {
        if (PLAIN.matcher(text).matches()) {
            return Optional.of("'" + text + "'");
        }
        return UTF_8.newEncoder().canEncode(text)
                ? Optional.of("CAST(X'" + HexFormat.of().formatHex(text.getBytes(UTF_8)) + "' AS STRING)")
                : Optional.empty();
    }
}
