package io.lakeport.tsql.convert;

import io.lakeport.tsql.error.DataError;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.error.XmlError;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import io.lakeport.tsql.types.TypeKind.Family;

/** SQL Server's conversion chart: which types convert to which, and whether it takes a {@code CAST}. */
public final class ConversionRules {
    private enum Rule {
        IMPLICIT,
        EXPLICIT,
        NEVER
    }

    private ConversionRules() {}

    public static void checkExplicit(TsqlType from, TsqlType to) {
        if (!allowsExplicit(from, to)) {
            throw advised(DataError.EXPLICIT_CONVERSION_REFUSED.with(name(from), name(to)), from, to);
        }
    }

    public static void checkImplicit(TsqlType from, TsqlType to) {
        Rule rule = rule(from, to);
        if (rule != Rule.IMPLICIT) {
            DataError error = rule == Rule.NEVER ? DataError.TYPE_CLASH : DataError.IMPLICIT_CONVERSION_REFUSED;
            throw advised(error.with(name(from), name(to)), from, to);
        }
    }

    /** Code that takes a Delta timestamp for a number of days was written for a {@code datetime} column. */
    private static SqlException advised(SqlException error, TsqlType from, TsqlType to) {
        return (from.isNumber() && to.equals(TsqlType.DELTA_TIMESTAMP))
                        || (to.isNumber() && from.equals(TsqlType.DELTA_TIMESTAMP))
                ? error.withText(
                        error.getMessage().replaceFirst("\\.?$", ".")
                                + " If the column was a datetime, set the lakehouse's timestampType to datetime, or declare its type with sys.sp_declare_types.")
                : error;
    }

    public static boolean allowsExplicit(TsqlType from, TsqlType to) {
        return rule(from, to) != Rule.NEVER;
    }

    public static boolean allowsImplicit(TsqlType from, TsqlType to) {
        return rule(from, to) == Rule.IMPLICIT;
    }

    /** The type as error messages name it. */
    static String name(TsqlType type) {
        return type.is(TypeKind.DECIMAL)
                ? "numeric"
                : type.isMax() ? type.toString() : type.kind().sqlName();
    }

    private static Rule rule(TsqlType from, TsqlType to) {
        if (from.equals(TsqlType.XML_NODE)) {
            throw XmlError.NODE_USED_DIRECTLY.with();
        }
        if (from.is(TypeKind.NULL) || to.is(TypeKind.NULL) || from.family() == to.family()) {
            return Rule.IMPLICIT;
        }
        if (to.is(TypeKind.SQL_VARIANT)) {
            return implicitIf(!from.isMax());
        } else if (to.is(TypeKind.XML)) {
            return implicitIf(from.isString() || from.isBytes());
        }
        return switch (from.family()) {
            case VARIANT -> Rule.EXPLICIT;
            case XML -> to.isString() || to.isBytes() ? Rule.EXPLICIT : Rule.NEVER;
            case STRING -> to.isBytes() ? Rule.EXPLICIT : Rule.IMPLICIT;
            case BYTES ->
                to.family() == Family.FLOAT
                        ? Rule.NEVER
                        : to.isTemporal() && !countsDays(to) ? Rule.EXPLICIT : Rule.IMPLICIT;
            case GUID -> implicitIf(to.isString() || to.isBytes());
            case BIT, INTEGER, DECIMAL, MONEY, FLOAT ->
                implicitIf(to.isTemporal() ? countsDays(to) : !to.is(TypeKind.UNIQUEIDENTIFIER));
            case DATE, TIME, DATE_TIME, OFFSET_DATE_TIME -> fromTemporal(from, to);
        };
    }

    private static Rule fromTemporal(TsqlType from, TsqlType to) {
        return switch (to.family()) {
            case STRING, DATE_TIME, OFFSET_DATE_TIME, VARIANT -> Rule.IMPLICIT;
            case DATE -> implicitIf(!from.is(TypeKind.TIME));
            case TIME -> implicitIf(!from.is(TypeKind.DATE));
            case BYTES -> Rule.EXPLICIT;
            case BIT, INTEGER, DECIMAL, MONEY, FLOAT -> countsDays(from) ? Rule.EXPLICIT : Rule.NEVER;
            case GUID, XML -> Rule.NEVER;
        };
    }

    /** The two older types, which double as a number of days since 1900. */
    static boolean countsDays(TsqlType type) {
        return type.is(TypeKind.DATETIME) || type.is(TypeKind.SMALLDATETIME);
    }

    private static Rule implicitIf(boolean allowed) {
        return allowed ? Rule.IMPLICIT : Rule.NEVER;
    }
}
