package io.lakeport.plan.bulk;

import io.lakeport.tsql.types.TsqlType;
import java.util.Optional;

/** The plain way to write each type's values: DuckDB reads it as T-SQL does, and the conversion loses nothing. */
final class TextForm {
    private static final String WHOLE = "-?(?:0|[1-9][0-9]*)";
    private static final String DAY = "[1-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9]";
    private static final int MICROSECONDS = 6;

    private TextForm() {}

    /** A regular expression for both Java and DuckDB. Empty for a type that only Java converts. */
    static Optional<String> of(TsqlType type) {
        return Optional.ofNullable(
                switch (type.kind()) {
                    case BIT -> "(?i)true|false";
                    case TINYINT, SMALLINT, INT, BIGINT -> WHOLE;
                    case DECIMAL -> WHOLE + fraction(type.scale());
                    case MONEY -> "-?[0-9]{1,14}" + fraction(type.scale());
                    case FLOAT -> "-?(?:0|[1-9][0-9]{0,16})(?:[.][0-9]+)?(?:[eE][-+]?[012]?[0-9]{1,2})?";
                    case DATE -> DAY;
                    case DATETIME -> "[2-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9]" + time(2);
                    case DATETIME2 -> DAY + time(Math.min(type.scale(), MICROSECONDS));
                    default -> null;
                });
    }

    private static String time(int digits) {
        return "(?:[ T](?:[01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9]" + fraction(digits) + ")?";
    }

    private static String fraction(int digits) {
        return digits == 0 ? "" : "(?:[.][0-9]{1," + digits + "})?";
    }
}
