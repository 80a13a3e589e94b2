package io.lakeport.plan.functions.library.markup;

import io.lakeport.plan.Expr;
import io.lakeport.plan.OperationKind;
import io.lakeport.plan.operators.Casts;
import io.lakeport.tsql.error.XmlError;
import io.lakeport.tsql.result.Cancellation;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import io.lakeport.tsql.xml.XmlWriter;
import java.math.BigDecimal;
import java.util.Base64;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.sf.saxon.s9api.Processor;
import net.sf.saxon.s9api.SAXDestination;
import net.sf.saxon.s9api.SaxonApiException;
import net.sf.saxon.s9api.XdmAtomicValue;
import net.sf.saxon.s9api.XdmEmptySequence;
import net.sf.saxon.s9api.XdmItem;
import net.sf.saxon.s9api.XdmNode;
import net.sf.saxon.s9api.XdmNodeKind;
import net.sf.saxon.s9api.XdmValue;
import net.sf.saxon.value.Base64BinaryValue;
import net.sf.saxon.value.BooleanValue;
import net.sf.saxon.value.DoubleValue;
import net.sf.saxon.value.HexBinaryValue;
import org.jspecify.annotations.Nullable;

/** The methods of the {@code xml} type, for one statement. The first operand of each is the value; the others are its query's. */
public final class XmlMethods {
    private final Processor processor = XQuery.newProcessor();
    private final XmlDocuments documents = new XmlDocuments(processor);
    private final Cancellation cancellation;

    public XmlMethods(Cancellation cancellation) {
        this.cancellation = cancellation;
    }

    public Expr value(String query, List<Expr> operands, TsqlType type, Casts casts) {
        if (type.is(TypeKind.XML) || type.is(TypeKind.SQL_VARIANT)) {
            throw XmlError.VALUE_TYPE.with(type);
        }
        TsqlType read = type.isBytes() ? TsqlType.VARBINARY_MAX : TsqlType.NVARCHAR_MAX;
        Expr value = method("value " + type, read, query, operands, (place, items) -> {
            if (items.size() > 1) {
                throw XmlError.NOT_A_SINGLETON.with();
            }
            return items.isEmpty() ? null : type.isBytes() ? bytes(items.itemAt(0)) : text(items.itemAt(0), type);
        });
        return casts.explicit(value, type).withNullable(true);
    }

    public Expr exist(String query, List<Expr> operands) {
        return method("exist", TsqlType.BIT, query, operands, (place, items) -> !items.isEmpty());
    }

    public Expr query(String query, List<Expr> operands) {
        return method("query", TsqlType.XML, query, operands, (place, items) -> serialized(items));
    }

    /** A row for each node: the start of its reference, and the end. */
    public List<Expr> nodes(String query, List<Expr> operands) {
        Expr numbers = method(
                "nodes",
                TsqlType.VARCHAR_MAX,
                query,
                operands,
                (place, items) -> items.isEmpty()
                        ? null
                        : items.stream().map(place::number).collect(Collectors.joining(",")));
        boolean isReference = operands.get(0).type().equals(TsqlType.XML_NODE);
        return List.of(
                Expr.sql(TsqlType.VARCHAR_MAX, "unnest(string_split({0}, ','))", numbers)
                        .as(OperationKind.UNNEST),
                Expr.java(
                        "xml name " + isReference,
                        TsqlType.NVARCHAR_MAX,
                        operands.subList(0, 1),
                        row -> documents.name(row.text(0), isReference)));
    }

    private Expr method(
            String name,
            TsqlType result,
            String text,
            List<Expr> operands,
            BiFunction<XmlDocuments.Place, XdmValue, @Nullable Object> finish) {
        List<TsqlType> types = operands.stream().map(Expr::type).toList();
        if (!types.get(0).is(TypeKind.XML)) {
            throw XmlError.NOT_XML.with(types.get(0).kind().sqlName());
        }
        XQuery query = new XQuery(processor, text, operands.size() - 1);
        return Expr.javaOnNulls("xml " + name + types + text, result, operands, row -> {
                    if (row.isNull(0)) {
                        return null;
                    }
                    XmlDocuments.Place place =
                            documents.find(row.text(0), types.get(0).equals(TsqlType.XML_NODE));
                    List<XdmValue> arguments = IntStream.range(1, row.size())
                            .mapToObj(i ->
                                    row.isNull(i) ? XdmEmptySequence.getInstance() : argument(row.get(i), types.get(i)))
                            .toList();
                    return finish.apply(place, query.run(place.node, arguments, cancellation));
                })
                .withNullable(true);
    }

    private XdmValue argument(Object value, TsqlType type) {
        return switch (type.family()) {
            case BIT -> new XdmAtomicValue((Boolean) value);
            case INTEGER -> new XdmAtomicValue((long) (Long) value);
            case DECIMAL, MONEY -> new XdmAtomicValue((BigDecimal) value);
            case FLOAT -> new XdmAtomicValue((double) (Double) value);
            case BYTES -> XdmValue.wrap(new Base64BinaryValue((byte[]) value));
            case XML -> documents.find((String) value, type.equals(TsqlType.XML_NODE)).node;
            default -> new XdmAtomicValue(Markup.text(value, type));
        };
    }

    private static String text(XdmItem item, TsqlType type) {
        if (type.isNumber() && item.getUnderlyingValue() instanceof BooleanValue truth) {
            return truth.getBooleanValue() ? "1" : "0";
        } else if (type.isExactNumber()
                && item.getUnderlyingValue() instanceof DoubleValue number
                && Double.isFinite(number.getDoubleValue())) {
            // A sum is a double, whose text may have an exponent.
            return new BigDecimal(item.getStringValue()).toPlainString();
        }
        return item.getStringValue();
    }

    private static byte[] bytes(XdmItem item) {
        try {
            return item.getUnderlyingValue() instanceof HexBinaryValue hex
                    ? hex.getBinaryValue()
                    : Base64.getDecoder().decode(item.getStringValue().replaceAll("\\s", ""));
        } catch (IllegalArgumentException e) {
            throw XmlError.QUERY_FAILED.with("The value is not in Base64.").causedBy(e);
        }
    }

    private String serialized(XdmValue items) {
        XmlWriter writer = new XmlWriter();
        if (items.stream()
                .anyMatch(item -> item instanceof XdmNode node && node.getNodeKind() == XdmNodeKind.ATTRIBUTE)) {
            throw XmlError.BARE_ATTRIBUTE.with();
        }
        try {
            processor.writeXdmValue(items, new SAXDestination(writer));
        } catch (SaxonApiException e) {
            throw XmlError.QUERY_FAILED.with(e.getMessage()).causedBy(e);
        }
        return writer.toString();
    }
}
