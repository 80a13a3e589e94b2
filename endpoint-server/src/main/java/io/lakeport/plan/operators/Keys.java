package io.lakeport.plan.operators;

import io.lakeport.plan.Expr;
import io.lakeport.plan.Operation;
import io.lakeport.plan.OperationKind;
import io.lakeport.plan.PlanOperator;
import io.lakeport.plan.Template;
import io.lakeport.tsql.collation.CodePage;
import io.lakeport.tsql.collation.DictionaryOrder;
import io.lakeport.tsql.collation.Folding;
import io.lakeport.tsql.error.XmlError;
import io.lakeport.tsql.types.Collation;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.Value;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexCall;

/**
 * What values are compared by. Filters, joins, grouping and ordering all go through these, so they cannot disagree on
 * whether {@code 'a'} equals {@code 'A '}.
 */
public final class Keys {
    /** SQL Server orders a GUID by its last group first, and by the bytes of the first three in reverse. */
    private static final String GUID_ORDER = "{0}[25:36] || {0}[20:23] || {0}[17:18] || {0}[15:16] || {0}[12:13]"
            + " || {0}[10:11] || {0}[7:8] || {0}[5:6] || {0}[3:4] || {0}[1:2]";

    /** A template's test that operand 0 is all ASCII. */
    public static final String IS_ASCII = "strlen({0}) = length({0})";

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
            case STRING -> value.type().collation().binary() ? trimmed(value) : foldedKey(value);
            // Binary values compare as if padded with zeros.
            case BYTES ->
                Expr.sql(
                        TsqlType.VARCHAR_MAX,
                        "invoke(lambda digits: CASE WHEN suffix(digits, '0') THEN rtrim(digits, '0') ELSE digits END, hex({0}))",
                        value);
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
        if (type.isString() && !ordersByCodePoint(type)) {
            return type.collation().binary() ? byteOrder(value) : dictionaryOrder(value);
        } else if (type.equals(TsqlType.UNIQUEIDENTIFIER)) {
            return Expr.sql(TsqlType.VARCHAR_MAX, GUID_ORDER, value);
        }
        return equality(value);
    }

    /** Whether strings of the type order as DuckDB orders them, but for trailing spaces. */
    public static boolean ordersByCodePoint(TsqlType type) {
        return type.collation().binary()
                && (type.isUnicode() || type.collation().codePage() == Collation.UTF8);
    }

    /** The string without the differences that a type's collation ignores, and with its trailing spaces. */
    static Expr folded(Expr text, TsqlType type) {
        return folded("fold", text, type, "{0}", Folding.of(type)::fold);
    }

    /** As {@link #folded}, but every character stays one. */
    public static Expr foldedEach(Expr text, TsqlType type) {
        return folded("fold each", text, type, "{0}", Folding.of(type)::foldEach);
    }

    private static Expr foldedKey(Expr text) {
        Folding folding = Folding.of(text.type());
        Expr key = folded(
                "folded key", text, text.type(), trimming(text, false, true), value -> trim(folding.fold(value)));
        return Folding.keepsAccents(text.type().collation()) ? key.as(OperationKind.FOLD_CASE) : key;
    }

    /** DuckDB folds the rows that are all ASCII. */
    private static Expr folded(String name, Expr text, TsqlType type, String ascii, UnaryOperator<String> folding) {
        Collation collation = type.collation();
        if (collation.binary()) {
            return text;
        }
        String dotted = Folding.hasDotlessI(collation) ? "replace(" + ascii + ", 'I', 'ı')" : ascii;
        return key(name, text, type, collation.ignoresCase() ? "lower(" + dotted + ")" : ascii, folding);
    }

    private static Expr byteOrder(Expr text) {
        CodePage codePage = CodePage.of(text.type().collation());
        return key(
                "byte order", text, text.type(), trimming(text, false, true), value -> codePage.sortKey(trim(value)));
    }

    private static Expr key(String name, Expr text, TsqlType type, String ascii, UnaryOperator<String> definition) {
        return Expr.java(
                identity(name, type),
                TsqlType.VARCHAR_MAX,
                List.of(text),
                "CASE WHEN " + IS_ASCII + " THEN " + ascii + " WHEN {0} IS NOT NULL THEN " + Operation.Java.CALL
                        + " END",
                row -> definition.apply(row.text(0)));
    }

    private static Expr dictionaryOrder(Expr text) {
        Folding folding = Folding.of(text.type());
        DictionaryOrder order = DictionaryOrder.of(text.type());
        return Expr.java(
                identity("dictionary order", text.type()),
                TsqlType.VARCHAR_MAX,
                List.of(text),
                row -> order.key(trim(folding.fold(row.text(0)))));
    }

    /** For a Java function that depends on how a type compares. */
    static String identity(String name, TsqlType type) {
        return name + " " + type.collation().name() + " " + type.hasSqlSortOrder();
    }

    static Expr trimmed(Expr text) {
        List<Expr> operands = List.of(text);
        return Expr.fold(TsqlType.VARCHAR_MAX, operands, row -> row.isNull(0) ? null : trim(row.text(0)))
                .orElseGet(() -> Expr.call(
                        new Operation.Native(OperationKind.TRIM, new Template(trimming(text, false, true))),
                        TsqlType.VARCHAR_MAX,
                        operands));
    }

    /** A template for operand 0 without its outer spaces. DuckDB's trimming costs forty times a look at the end. */
    public static String trimming(Expr text, boolean leading, boolean trailing) {
        String test = Stream.of(leading ? "prefix($, ' ')" : "", trailing ? "suffix($, ' ')" : "")
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining(" OR "));
        // Without its second argument it strips other blanks too.
        String template =
                "CASE WHEN " + test + " THEN " + (!trailing ? "l" : leading ? "" : "r") + "trim($, ' ') ELSE $ END";
        return PlanOperator.unwidened(text.node()) instanceof RexCall
                ? "invoke(lambda padded: " + template.replace("$", "padded") + ", {0})"
                : template.replace("$", "{0}");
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
