package io.lakeport.plan.functions.library.markup;

import io.lakeport.plan.Arguments;
import io.lakeport.tsql.convert.ConversionRules;
import io.lakeport.tsql.error.XmlError;
import io.lakeport.tsql.syntax.tree.Query;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import io.lakeport.tsql.xml.XmlWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An element that {@code FOR XML} writes for each row: which columns are its attributes, its text and its children. */
final class XmlElement {
    private static final int DEEPEST = 128;

    enum Content {
        TEXT,
        /** Text with a space between it and a neighbour of its kind. */
        ATOM,
        COMMENT,
        CDATA,
        UNESCAPED
    }

    private record Cell(Content content, int column, TsqlType type) {
        String text(Arguments row) {
            return Markup.text(row.get(column), type);
        }

        String write(Arguments row) {
            String text = text(row);
            return switch (content) {
                case TEXT, ATOM -> type.is(TypeKind.XML) ? text : XmlWriter.escape(text);
                case COMMENT ->
                    "<!--"
                            + withoutControls(text)
                                    .replace("--", "- -")
                                    .replace("--", "- -")
                                    .replaceFirst("-\\z", "- ") + "-->";
                case CDATA -> "<![CDATA[" + withoutControls(text).replace("]]>", "]]]]><![CDATA[>") + "]]>";
                case UNESCAPED -> withoutControls(text);
            };
        }

        /** XML has none, and {@link NestedXml} parts its rows by them. */
        private static String withoutControls(String text) {
            if (text.chars().anyMatch(character -> character < '\t')) {
                throw XmlError.CONTROL_CHARACTER.with();
            }
            return text;
        }
    }

    private final String name;
    private final Query.Serialization how;
    private final Map<String, Cell> attributes = new LinkedHashMap<>();

    /** Each is a {@link Cell} or an element. */
    private final List<Object> children = new ArrayList<>();

    private int depth;
    private boolean isNillable;

    /** @param name empty for one that has no tags */
    XmlElement(String name, Query.Serialization how) {
        this.name = name;
        this.how = how;
    }

    String name() {
        return name;
    }

    boolean hasContent() {
        return !children.isEmpty();
    }

    XmlElement lastOrNewChild(String childName) {
        return hasContent()
                        && children.get(children.size() - 1) instanceof XmlElement last
                        && last.name.equals(childName)
                ? last
                : newChild(childName);
    }

    XmlElement newChild(String childName) {
        XmlElement child = new XmlElement(childName, how);
        child.depth = depth + 1;
        if (child.depth > DEEPEST) {
            throw XmlError.TOO_DEEP.with();
        }
        children.add(child);
        return child;
    }

    /** @param showsNull whether this element is written with {@code xsi:nil} if it has no content */
    void addContent(Content content, int column, TsqlType type, boolean showsNull) {
        ConversionRules.checkExplicit(type, TsqlType.NVARCHAR_MAX);
        children.add(new Cell(content, column, type));
        isNillable |= showsNull;
    }

    void addAttribute(String attribute, int column, TsqlType type) {
        if (name.isEmpty()) {
            throw XmlError.ATTRIBUTE_WITHOUT_ROW.with();
        } else if (type.is(TypeKind.XML)) {
            throw XmlError.XML_AS_ATTRIBUTE.with(attribute);
        } else if (attributes.put(attribute, new Cell(Content.TEXT, column, type)) != null) {
            throw XmlError.REPEATED_ATTRIBUTE.with(attribute);
        }
    }

    /** A column of the modes {@code RAW} and {@code AUTO}. */
    void addNamed(String columnName, int column, TsqlType type) {
        boolean isElement = how.elements() || type.is(TypeKind.XML);
        if (columnName.isEmpty() && !isElement) {
            throw XmlError.UNNAMED_COLUMN.with();
        } else if (columnName.isEmpty()) {
            addContent(Content.TEXT, column, type, false);
        } else if (isElement) {
            newChild(XmlNames.encoded(columnName)).addContent(Content.TEXT, column, type, how.includeNulls());
        } else {
            addAttribute(XmlNames.encoded(columnName), column, type);
        }
    }

    /** An element of nothing but nulls is left out, unless it is the row's own. */
    String write(Arguments row, String namespaces, boolean isRow) {
        if (name.isEmpty()) {
            return Objects.toString(content(row, namespaces), "");
        }
        String written = attributes(row);
        String content = content(row, "");
        if (content == null && isNillable) {
            written += " xsi:nil=\"true\"";
        }
        if (content == null) {
            return written.isEmpty() && !isRow ? "" : "<" + name + namespaces + written + "/>";
        }
        return "<" + name + namespaces + written + ">" + content + "</" + name + ">";
    }

    String attributes(Arguments row) {
        StringBuilder written = new StringBuilder();
        attributes.forEach((attribute, cell) ->
                written.append(row.isNull(cell.column()) ? "" : XmlWriter.attribute(attribute, cell.text(row))));
        return written.toString();
    }

    /** Null if it has none, which is less than an empty string. */
    @Nullable
    String content(Arguments row, String namespaces) {
        StringBuilder content = new StringBuilder();
        boolean hasText = false;
        boolean followsAtom = false;
        for (Object child : children) {
            if (child instanceof XmlElement element) {
                content.append(element.write(row, namespaces, false));
                followsAtom = false;
            } else if (child instanceof Cell cell && !row.isNull(cell.column())) {
                boolean isAtom = cell.content() == Content.ATOM;
                content.append(followsAtom && isAtom ? " " : "").append(cell.write(row));
                followsAtom = isAtom;
                hasText = true;
            }
        }
        return hasText || !content.isEmpty() ? content.toString() : null;
    }
}
