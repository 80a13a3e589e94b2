package io.lakeport.plan.functions.library.markup;

import io.lakeport.plan.Arguments;
import io.lakeport.plan.Expr;
import io.lakeport.tsql.error.ServerError;
import io.lakeport.tsql.error.XmlError;
import io.lakeport.tsql.syntax.tree.Query;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * {@code FOR XML AUTO} and {@code FOR XML EXPLICIT}, in which an element holds those of later rows. Each row gives its
 * elements with their tag and their parent's, and the joined rows are then nested.
 */
public final class NestedXml {
    /** Control characters, which XML holds only escaped. */
    public static final String BETWEEN_ELEMENTS = "\1";

    private static final String BETWEEN_FIELDS = "\2";
    private static final Pattern EXPLICIT_NAME = Pattern.compile("([^!]+)!([1-9]\\d{0,8})(?:!([^!]*)(?:!([^!]*))?)?");

    /** @param isShared whether it goes on from the row before if it is the same there */
    private record Piece(String tag, String parent, boolean isShared, String name, String attributes, String content) {
        static Piece parse(String text) {
            String[] fields = text.split(BETWEEN_FIELDS, -1);
            return new Piece(fields[0], fields[1], Boolean.parseBoolean(fields[2]), fields[3], fields[4], fields[5]);
        }

        static String write(long tag, long parent, boolean isShared, XmlElement element, Arguments row) {
            return String.join(
                    BETWEEN_FIELDS,
                    String.valueOf(tag),
                    String.valueOf(parent),
                    String.valueOf(isShared),
                    element.name(),
                    element.attributes(row),
                    Objects.toString(element.content(row, ""), ""));
        }
    }

    private final StringBuilder xml = new StringBuilder();
    private final List<Piece> open = new ArrayList<>();
    private boolean isInTag;

    private NestedXml() {}

    /** @param levels the columns of each table, the outermost first */
    public static Expr auto(
            Query.Serialization how, Map<String, List<Integer>> levels, List<String> names, List<Expr> values) {
        List<XmlElement> elements = new ArrayList<>();
        levels.forEach((table, columns) -> {
            XmlElement element = new XmlElement(XmlNames.encoded(table), how);
            columns.forEach(column -> element.addNamed(
                    names.get(column), column, values.get(column).type()));
            elements.add(element);
        });
        return Expr.javaOnNulls(
                "for xml " + how + levels + names + ForXml.types(values),
                TsqlType.NVARCHAR_MAX,
                values,
                row -> IntStream.range(0, elements.size())
                        .mapToObj(i -> Piece.write(i + 1L, i, i < elements.size() - 1, elements.get(i), row))
                        .collect(Collectors.joining(BETWEEN_ELEMENTS)));
    }

    /** The first two columns are the row's tag and its parent's. The others are named {@code element!tag!attribute!directive}. */
    public static Expr explicit(Query.Serialization how, List<String> names, List<Expr> values) {
        if (names.size() < 3
                || !values.get(0).type().isInteger()
                || !values.get(1).type().isInteger()) {
            throw XmlError.EXPLICIT_COLUMNS.with();
        }
        Map<Long, XmlElement> elements = new HashMap<>();
        for (int column = 2; column < names.size(); column++) {
            Matcher name = EXPLICIT_NAME.matcher(names.get(column));
            if (!name.matches()) {
                throw XmlError.EXPLICIT_NAME.with(names.get(column));
            }
            add(
                    elements.computeIfAbsent(
                            Long.valueOf(name.group(2)), tag -> new XmlElement(XmlNames.encoded(name.group(1)), how)),
                    XmlNames.encoded(Objects.toString(name.group(3), "")),
                    Objects.toString(name.group(4), "").toLowerCase(Locale.ROOT),
                    column,
                    values.get(column).type());
        }
        return Expr.javaOnNulls("for xml " + how + names + ForXml.types(values), TsqlType.NVARCHAR_MAX, values, row -> {
            XmlElement element = row.isNull(0) ? null : elements.get(row.integer(0));
            if (element == null) {
                throw XmlError.UNDECLARED_TAG.with(row.values()[0]);
            }
            return Piece.write(row.integer(0), row.isNull(1) ? 0 : row.integer(1), false, element, row);
        });
    }

    private static void add(XmlElement element, String name, String directive, int column, TsqlType type) {
        XmlElement.Content content = switch (directive) {
            case "", "id", "idref", "element", "hide" -> XmlElement.Content.TEXT;
            case "xml" -> XmlElement.Content.UNESCAPED;
            case "cdata" -> XmlElement.Content.CDATA;
            default -> throw ServerError.UNSUPPORTED.with("The directive " + directive + " in FOR XML EXPLICIT");
        };
        if (!name.isEmpty() && Set.of("", "id", "idref").contains(directive) && !type.is(TypeKind.XML)) {
            element.addAttribute(name, column, type);
        } else if (!directive.equals("hide")) {
            (name.isEmpty() ? element : element.newChild(name)).addContent(content, column, type, false);
        }
    }

    /** Nests the joined rows. */
    public static Expr document(Expr rows, Query.Serialization how) {
        String namespaces = how.root() == null ? XmlNames.declarations(how) : "";
        return Expr.java("nest xml " + namespaces, TsqlType.NVARCHAR_MAX, List.of(rows), row -> {
            NestedXml document = new NestedXml();
            Pattern.compile(BETWEEN_ELEMENTS)
                    .splitAsStream(row.text(0))
                    .forEach(piece -> document.append(Piece.parse(piece), namespaces));
            document.closeTo(0);
            return document.xml.toString();
        });
    }

    private void append(Piece piece, String namespaces) {
        int depth = piece.parent().equals("0") ? 0 : open.size();
        while (depth > 0 && !open.get(depth - 1).tag().equals(piece.parent())) {
            depth--;
        }
        if (depth == 0 && !piece.parent().equals("0")) {
            throw XmlError.PARENT_NOT_OPEN.with(piece.parent());
        } else if (piece.isShared() && depth < open.size() && open.get(depth).equals(piece)) {
            return;
        }
        closeTo(depth);
        xml.append(isInTag ? "><" : "<")
                .append(piece.name())
                .append(depth == 0 ? namespaces : "")
                .append(piece.attributes());
        isInTag = piece.content().isEmpty();
        xml.append(isInTag ? "" : ">").append(piece.content());
        open.add(piece);
    }

    private void closeTo(int depth) {
        while (open.size() > depth) {
            String name = open.remove(open.size() - 1).name();
            xml.append(isInTag ? "/>" : "</" + name + ">");
            isInTag = false;
        }
    }
}
