package io.lakeport.plan.operators;

import io.lakeport.plan.Expr;
import io.lakeport.plan.Operation;
import io.lakeport.plan.OperationKind;
import io.lakeport.plan.Template;
import io.lakeport.tsql.error.XmlError;
import io.lakeport.tsql.types.Collation;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.Value;
import java.util.List;

/**
 * What values are compared by. Filters, joins, grouping and ordering all go through these, so they cannot disagree on
 * whether {@code 'a'} equals {@code 'A '}.
 */
public final class Keys {
    /** SQL Server orders a GUID by its last group first, and by the bytes of the first three in reverse. */
    private static final String GUID_ORDER = "{0}[25:36] || {0}[20:23] || {0}[17:18] || {0}[15:16] || {0}[12:13]"
            + " || {0}[10:11] || {0}[7:8] || {0}[5:6] || {0}[3:4] || {0}[1:2]";

    private Keys() {}

    /** Whether values of the type can be equal without being the same. */
    public static boolean isNeededFor(TsqlType type) {
        return switch (type.family()) {
            case STRING, BYTES, OFFSET_DATE_TIME, XML, VARIANT -> true;
            default -> false;
        };
    }

    /** Equal for two values exactly when T-SQL says that they are equal. */
    public static Expr equality(Expr value) {
        return switch (value.type().family()) {
            case STRING -> folded(trimmed(value), value.type().collation());
            // Binary values compare as if padded with zeros.
            case BYTES -> Expr.sql(TsqlType.VARCHAR_MAX, "rtrim(hex({0}), '0')", value);
            case OFFSET_DATE_TIME -> Expr.sql(TsqlType.BIGINT, "{0} >> 12", value);
            // References to nodes sort in the document's order, by which scripts number them.
            case XML -> {
                if (!value.type().equals(TsqlType.XML_NODE)) {
                    throw XmlError.NOT_COMPARABLE.with();
                }
                yield value;
            }
            case VARIANT ->
                Expr.java(
                        "variant key", TsqlType.VARCHAR_MAX, List.of(value), row -> VariantKey.of((Value) row.get(0)));
            default -> value;
        };
    }

    /** In the order that T-SQL gives the values. */
    public static Expr order(Expr value) {
        TsqlType type = value.type();
        if (type.isString() && !type.collation().binary()) {
            return Expr.sql(TsqlType.VARCHAR_MAX, "icu_sort_key({0}, 'en')", equality(value));
        } else if (type.equals(TsqlType.UNIQUEIDENTIFIER)) {
            return Expr.sql(TsqlType.VARCHAR_MAX, GUID_ORDER, value);
        }
        return equality(value);
    }

    /** The string without the differences that the collation ignores, and with its trailing spaces. */
    public static Expr folded(Expr text, Collation collation) {
        Expr plain = collation.ignoresAccents() ? Expr.sql(TsqlType.VARCHAR_MAX, "strip_accents({0})", text) : text;
        return collation.ignoresCase()
                ? Expr.sql(TsqlType.VARCHAR_MAX, "lower({0})", plain).as(OperationKind.FOLD_CASE)
                : plain;
    }

    static Expr trimmed(Expr text) {
        List<Expr> operands = List.of(text);
        return Expr.fold(TsqlType.VARCHAR_MAX, operands, row -> row.isNull(0) ? null : trim(row.text(0)))
                // Without its second argument rtrim strips other blanks too.
                .orElseGet(() -> Expr.call(
                        new Operation.Native(OperationKind.TRIM, new Template("rtrim({0}, ' ')")),
                        TsqlType.VARCHAR_MAX,
                        operands));
    }

    /** Without its trailing spaces. */
    public static String trim(String text) {
        int end = text.length();
        while (end > 0 && text.charAt(end - 1) == ' ') {
            end--;
        }
        return text.substring(0, end);
    }
}
