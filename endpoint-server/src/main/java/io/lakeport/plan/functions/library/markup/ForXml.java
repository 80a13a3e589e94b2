package io.lakeport.plan.functions.library.markup;

import io.lakeport.plan.Arguments;
import io.lakeport.plan.Expr;
import io.lakeport.tsql.error.ServerError;
import io.lakeport.tsql.error.XmlError;
import io.lakeport.tsql.types.TsqlType;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Writes a query's rows for {@code FOR XML PATH}, where each column's name is a path. */
public final class ForXml {
    private static final Set<String> TEXT = Set.of("", "*", "text()", "node()");
    private static final Pattern NAME = Pattern.compile("[\\p{L}_][\\p{L}\\p{N}_.-]*");
    private static final int DEEPEST = 128;

    /** An element with its children, or else a column: as text, or as an attribute whose name starts with {@code @}. */
    private record Node(String name, int column, List<Node> children) {}

    private final Node root;
    private final List<TsqlType> types;
    private final List<Boolean> isXml;

    private ForXml(String element, List<String> names, List<Expr> values) {
        root = new Node(element.isEmpty() ? "" : checked(element), -1, new ArrayList<>());
        types = values.stream().map(Expr::type).toList();
        isXml = values.stream().map(value -> Markup.XML.marks(value.node())).toList();
        for (int column = 0; column < names.size(); column++) {
            add(names.get(column), column);
        }
    }

    public static Expr row(String element, List<String> names, List<Expr> values) {
        ForXml xml = new ForXml(element, names, values);
        return Expr.javaOnNulls(
                "for xml " + element + names, TsqlType.NVARCHAR_MAX, values, row -> xml.write(xml.root, row));
    }

    /** What {@code .value()} reads of a row: its text, without tags, attributes or escapes. */
    public static Expr text(String element, List<String> names, List<Expr> values, boolean firstNodeOnly) {
        ForXml xml = new ForXml(element, names, values);
        if (xml.isXml.contains(true) || (firstNodeOnly && (!element.isEmpty() || !TEXT.containsAll(names)))) {
            throw ServerError.UNSUPPORTED.with("The XML method value() on nested XML, or with text() on elements,");
        }
        List<Expr> texts = IntStream.range(0, names.size())
                .filter(i -> !names.get(i).contains("@"))
                .mapToObj(values::get)
                .map(value -> value.type().isString()
                        ? value
                        : Expr.java(
                                "xml text",
                                TsqlType.NVARCHAR_MAX,
                                List.of(value),
                                row -> Markup.text(row.get(0), value.type())))
                .toList();
        String places =
                IntStream.range(0, texts.size()).mapToObj(i -> ", {" + i + "}").collect(Collectors.joining());
        return Expr.sql(TsqlType.NVARCHAR_MAX, "concat(''" + places + ")", texts);
    }

    public static Expr enclosed(Expr rows, @Nullable String root, boolean typed) {
        Expr all = root == null ? rows : Markup.between("<" + checked(root) + ">", rows, "</" + root + ">");
        return typed ? Markup.XML.mark(all) : all;
    }

    private static String checked(String name) {
        if (name.endsWith(")") || name.contains(":")) {
            throw ServerError.UNSUPPORTED.with("The name '" + name + "' in FOR XML PATH");
        } else if (!NAME.matcher(name).matches()) {
            throw XmlError.INVALID_NAME.with(name);
        }
        return name;
    }

    /** Neighbouring columns share the elements that their paths have in common. */
    private void add(String path, int column) {
        String[] steps = path.split("/", DEEPEST);
        String last = steps[steps.length - 1];
        boolean attribute = last.startsWith("@");
        Node parent = root;
        for (int i = 0; i < steps.length - (attribute || TEXT.contains(last) ? 1 : 0); i++) {
            List<Node> siblings = parent.children();
            if (siblings.isEmpty() || !siblings.get(siblings.size() - 1).name().equals(checked(steps[i]))) {
                siblings.add(new Node(checked(steps[i]), -1, new ArrayList<>()));
            }
            parent = siblings.get(siblings.size() - 1);
        }
        if (attribute && parent.name().isEmpty()) {
            throw XmlError.ATTRIBUTE_WITHOUT_ROW.with();
        } else if (attribute
                && !parent.children().stream()
                        .allMatch(sibling -> sibling.name().startsWith("@"))) {
            throw XmlError.ATTRIBUTE_LATE.with(path);
        }
        parent.children().add(new Node(attribute ? "@" + checked(last.substring(1)) : "", column, List.of()));
    }

    /** An element of nothing but nulls is left out, unless it is the row's own. */
    private String write(Node element, Arguments row) {
        StringBuilder attributes = new StringBuilder();
        StringBuilder content = new StringBuilder();
        boolean hasContent = false;
        for (Node child : element.children()) {
            if (child.column() < 0) {
                hasContent |= !content.append(write(child, row)).isEmpty();
            } else if (!row.isNull(child.column())) {
                String text = Markup.text(row.get(child.column()), types.get(child.column()));
                if (child.name().isEmpty()) {
                    content.append(isXml.get(child.column()) ? text : escape(text, false));
                    hasContent = true;
                } else {
                    attributes
                            .append(' ')
                            .append(child.name().substring(1))
                            .append("=\"")
                            .append(escape(text, true))
                            .append('"');
                }
            }
        }
        if (element.name().isEmpty() || (!hasContent && attributes.isEmpty() && !element.equals(root))) {
            return content.toString();
        }
        return "<" + element.name() + attributes + (hasContent ? ">" + content + "</" + element.name() + ">" : "/>");
    }

    /** Text of blanks alone has its last one escaped, so that an XML parser keeps it. */
    private static String escape(String text, boolean inAttribute) {
        boolean blank = !inAttribute && text.chars().allMatch(character -> " \t\r\n".indexOf(character) >= 0);
        StringBuilder escaped = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            char character = text.charAt(i);
            boolean control = character < ' ' && (inAttribute || (character != '\t' && character != '\n'));
            if (control || (blank && i == text.length() - 1)) {
                escaped.append("&#x")
                        .append(HexFormat.of().withUpperCase().toHexDigits((byte) character))
                        .append(';');
            } else {
                switch (character) {
                    case '&' -> escaped.append("&amp;");
                    case '<' -> escaped.append("&lt;");
                    case '>' -> escaped.append("&gt;");
                    case '"' -> escaped.append(inAttribute ? "&quot;" : "\"");
                    default -> escaped.append(character);
                }
            }
        }
        return escaped.toString();
    }
}
