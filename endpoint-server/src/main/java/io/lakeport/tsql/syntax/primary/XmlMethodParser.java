package io.lakeport.tsql.syntax.primary;

import io.lakeport.tsql.error.XmlError;
import io.lakeport.tsql.syntax.lexer.Tokens;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.Expression.XmlMethod;
import io.lakeport.tsql.syntax.tree.Name;
import io.lakeport.tsql.syntax.tree.Query;
import io.lakeport.tsql.syntax.tree.TypeName;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Reads the methods of the {@code xml} type, and the namespaces that a statement declares for them. */
public final class XmlMethodParser {
    private static final Set<String> METHODS = Set.of("value", "query", "exist", "nodes");
    private static final Pattern SQL_VALUE =
            Pattern.compile("sql:(variable|column)\\s*\\(\\s*([\"'])([^\"']+)\\2\\s*\\)");

    private final Tokens tokens;
    private List<Query.Namespace> namespaces = List.of();

    public XmlMethodParser(Tokens tokens) {
        this.tokens = tokens;
    }

    /** What follows {@code WITH XMLNAMESPACES}. */
    public void declareNamespaces() {
        namespaces = tokens.parenthesizedList(() -> {
            if (tokens.accept("DEFAULT")) {
                return new Query.Namespace("", tokens.string());
            }
            String uri = tokens.string();
            tokens.expect("AS");
            return new Query.Namespace(tokens.identifier(), uri);
        });
    }

    public void forgetNamespaces() {
        namespaces = List.of();
    }

    public List<Query.Namespace> namespaces() {
        return namespaces;
    }

    /** Whether a dot and a method come next. */
    public boolean atMethod() {
        return tokens.is(".")
                && METHODS.contains(tokens.peek(1).text())
                && tokens.peek(2).is("(");
    }

    /** Whether a name that has just been read is a column and its method, and not a schema and its function. */
    public boolean isMethod(Name name) {
        return name.size() > 1
                && METHODS.contains(name.last())
                && !name.fromEnd(1).equalsIgnoreCase("dbo")
                && tokens.is("(")
                && tokens.peek(1).isString();
    }

    /** What follows the method's name. */
    public Expression method(Expression target, String name) {
        XmlMethod.Kind kind = XmlMethod.Kind.valueOf(name.toUpperCase(Locale.ROOT));
        tokens.expect("(");
        List<Expression> arguments = new ArrayList<>();
        String query = SQL_VALUE.matcher(literal(1, name)).replaceAll(found -> {
            arguments.add(
                    found.group(1).equals("variable")
                            ? new Expression.Variable(found.group(3), tokens.line())
                            : new Expression.ColumnReference(whole(found.group(3), NameParser::name)));
            return "(\\$sql" + (arguments.size() - 1) + ")";
        });
        TypeName type = null;
        if (kind == XmlMethod.Kind.VALUE) {
            tokens.expect(",");
            type = whole(literal(2, name), NameParser::type);
        }
        tokens.expect(")");
        String prolog = namespaces.stream().map(XmlMethodParser::declaration).collect(Collectors.joining());
        return new XmlMethod(target, kind, prolog + query, List.copyOf(arguments), type);
    }

    private String literal(int position, String method) {
        if (!tokens.peek().isString()) {
            throw tokens.fail(XmlError.NOT_A_LITERAL, position, method);
        }
        return tokens.string();
    }

    private static <T> T whole(String text, Function<NameParser, T> reader) {
        Tokens inner = new Tokens(text, true);
        T result = reader.apply(new NameParser(inner));
        inner.expectEnd();
        return result;
    }

    private static String declaration(Query.Namespace namespace) {
        String subject =
                namespace.prefix().isEmpty() ? "default element namespace" : "namespace " + namespace.prefix() + " =";
        return "declare " + subject + " \"" + namespace.uri() + "\"; ";
    }
}
