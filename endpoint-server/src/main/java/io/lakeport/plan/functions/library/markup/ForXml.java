package io.lakeport.plan.functions.library.markup;

import io.lakeport.plan.Expr;
import io.lakeport.plan.operators.Casts;
import io.lakeport.tsql.convert.ConversionOptions;
import io.lakeport.tsql.error.XmlError;
import io.lakeport.tsql.syntax.tree.Query;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Writes a query's rows for {@code FOR XML PATH}, where each column's name is a path, and for {@code FOR XML RAW}. */
public final class ForXml {
    private static final Set<String> TEXT = Set.of("", "*", "text()", "node()");

    private ForXml() {}

    public static Expr row(Query.Serialization how, List<String> names, List<Expr> values) {
        XmlElement row = layout(how, names, values);
        String namespaces = how.root() == null ? XmlNames.declarations(how) : "";
        return Expr.javaOnNulls(
                "for xml " + how + names + types(values),
                TsqlType.NVARCHAR_MAX,
                values,
                cells -> row.write(cells, namespaces, true));
    }

    /** What {@code .value()} reads of a row: its text, without tags, attributes or escapes. Empty if that takes a parser. */
    public static Optional<Expr> text(
            Query.Serialization how, List<String> names, List<Expr> values, boolean firstNodeOnly) {
        layout(how, names, values);
        if (values.stream().anyMatch(value -> value.type().is(TypeKind.XML))
                || names.stream().anyMatch(name -> name.endsWith("data()") || name.endsWith("comment()"))
                || (firstNodeOnly && (!how.element().isEmpty() || !TEXT.containsAll(names)))) {
            return Optional.empty();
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
        return Optional.of(Expr.sql(TsqlType.NVARCHAR_MAX, "concat(''" + places + ")", texts));
    }

    /** The joined rows, with what {@code ROOT} and {@code TYPE} ask for. */
    public static Expr enclosed(Expr rows, Query.Serialization how) {
        String root = how.root();
        Expr all = root == null
                ? rows
                : Markup.between(
                        "<" + XmlNames.checked(root, how) + XmlNames.declarations(how) + ">", rows, "</" + root + ">");
        return how.typed() ? new Casts(ConversionOptions.DEFAULT.withStyle(1)).explicit(all, TsqlType.XML) : all;
    }

    static List<TsqlType> types(List<Expr> values) {
        return values.stream().map(Expr::type).toList();
    }

    private static XmlElement layout(Query.Serialization how, List<String> names, List<Expr> values) {
        XmlElement row = new XmlElement(how.element().isEmpty() ? "" : XmlNames.checked(how.element(), how), how);
        for (int column = 0; column < names.size(); column++) {
            if (how.format() == Query.Format.XML_RAW) {
                row.addNamed(names.get(column), column, values.get(column).type());
            } else {
                addPath(row, names.get(column), column, values.get(column).type(), how);
            }
        }
        return row;
    }

    /** Neighbouring columns share the elements that their paths have in common. */
    private static void addPath(XmlElement row, String path, int column, TsqlType type, Query.Serialization how) {
        String[] steps = path.split("/", -1);
        String last = steps[steps.length - 1];
        XmlElement.Content content = switch (last) {
            case "data()" -> XmlElement.Content.ATOM;
            case "comment()" -> XmlElement.Content.COMMENT;
            default -> XmlElement.Content.TEXT;
        };
        boolean namesElement = !last.startsWith("@") && !TEXT.contains(last) && content == XmlElement.Content.TEXT;
        XmlElement parent = row;
        for (int i = 0; i < steps.length - (namesElement ? 0 : 1); i++) {
            parent = parent.lastOrNewChild(XmlNames.checked(steps[i], how));
        }
        if (!last.startsWith("@")) {
            parent.addContent(content, column, type, namesElement && how.includeNulls());
        } else if (parent.hasContent()) {
            throw XmlError.ATTRIBUTE_LATE.with(path);
        } else {
            parent.addAttribute(XmlNames.checked(last.substring(1), how), column, type);
        }
    }
}
