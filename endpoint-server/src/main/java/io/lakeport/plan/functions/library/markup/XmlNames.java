package io.lakeport.plan.functions.library.markup;

import io.lakeport.tsql.error.ServerError;
import io.lakeport.tsql.error.XmlError;
import io.lakeport.tsql.syntax.tree.Query;
import io.lakeport.tsql.xml.XmlWriter;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The names and namespaces of {@code FOR XML}. */
final class XmlNames {
    private static final Pattern NAME =
            Pattern.compile("(?:([\\p{L}_][\\p{L}\\p{N}_.-]*):)?[\\p{L}_][\\p{L}\\p{N}_.-]*");
    private static final Pattern NOT_IN_NAME = Pattern.compile("^[^\\p{L}_:]|[^\\p{L}\\p{N}_.:-]|_(?=x)");

    private XmlNames() {}

    /** A name that has to be valid as it is. */
    static String checked(String name, Query.Serialization how) {
        Matcher parts = NAME.matcher(name);
        if (name.startsWith("processing-instruction(")) {
            throw ServerError.UNSUPPORTED.with("The name '" + name + "' in FOR XML PATH");
        } else if (!parts.matches()) {
            throw XmlError.INVALID_NAME.with(name);
        }
        String prefix = parts.group(1);
        if (prefix != null && !prefix.equals("xml") && !declarations(how).contains(" xmlns:" + prefix + "=")) {
            throw XmlError.UNDECLARED_PREFIX.with(prefix, name);
        }
        return name;
    }

    /** A name of SQL's, with {@code _x0020_} for a space and so on. */
    static String encoded(String name) {
        return NOT_IN_NAME.matcher(name).replaceAll(found -> {
            int character = found.group().codePointAt(0);
            return String.format(Locale.ROOT, Character.isBmpCodePoint(character) ? "_x%04X_" : "_x%06X_", character);
        });
    }

    /** The attributes that declare the namespaces. SQL Server writes them last first. */
    static String declarations(Query.Serialization how) {
        StringBuilder attributes = new StringBuilder();
        for (Query.Namespace namespace : how.namespaces()) {
            attributes.insert(
                    0,
                    XmlWriter.attribute(
                            namespace.prefix().isEmpty() ? "xmlns" : "xmlns:" + namespace.prefix(), namespace.uri()));
        }
        return (how.includeNulls() ? " xmlns:xsi=\"http://www.w3.org/2001/XMLSchema-instance\"" : "") + attributes;
    }
}
