package io.lakeport.tsql.syntax;

import io.lakeport.tsql.error.SyntaxError;
import io.lakeport.tsql.syntax.lexer.Tokens;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.Query;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the {@code FOR} and {@code OPTION} clauses that end a query. */
final class QueryOptionParser {
    private static final int MOST_RECURSIONS = 32_767;

    /** The first words of hints that only tune SQL Server's plan. */
    private static final Set<String> TUNING = Set.of(
            "HASH",
            "ORDER",
            "CONCAT",
            "MERGE",
            "LOOP",
            "DISABLE_OPTIMIZED_PLAN_FORCING",
            "EXPAND",
            "FAST",
            "FORCE",
            "DISABLE",
            "IGNORE_NONCLUSTERED_COLUMNSTORE_INDEX",
            "KEEP",
            "KEEPFIXED",
            "MAX_GRANT_PERCENT",
            "MIN_GRANT_PERCENT",
            "MAXDOP",
            "NO_PERFORMANCE_SPOOL",
            "OPTIMIZE",
            "PARAMETERIZATION",
            "QUERYTRACEON",
            "RECOMPILE",
            "ROBUST",
            "USE",
            "TABLE");

    private final Grammar grammar;
    private final Tokens tokens;

    QueryOptionParser(Grammar grammar, Tokens tokens) {
        this.grammar = grammar;
        this.tokens = tokens;
    }

    Query.@Nullable Serialization serialization() {
        if (tokens.accept("FOR", "JSON")) {
            return directives(tokens.either("PATH", "AUTO") ? Query.Format.JSON_PATH : Query.Format.JSON_AUTO, "");
        }
        if (tokens.accept("FOR", "XML")) {
            String mode = tokens.expectAny("PATH", "RAW", "AUTO", "EXPLICIT");
            boolean namesRows = mode.equals("PATH") || mode.equals("RAW");
            return directives(Query.Format.valueOf("XML_" + mode), namesRows ? nameOr("row") : "");
        }
        tokens.accept("FOR", "BROWSE");
        return null;
    }

    private Query.Serialization directives(Query.Format format, String element) {
        boolean xml = format != Query.Format.JSON_PATH && format != Query.Format.JSON_AUTO;
        Set<String> given = new HashSet<>();
        String root = null;
        while (tokens.accept(",")) {
            if (xml && (tokens.is("XMLSCHEMA") || tokens.is("XMLDATA"))) {
                throw tokens.unsupported("FOR XML with " + tokens.peek().key());
            }
            String directive = xml
                    ? tokens.expectAny("ROOT", "TYPE", "ELEMENTS", "BINARY")
                    : tokens.expectAny("ROOT", "INCLUDE_NULL_VALUES", "WITHOUT_ARRAY_WRAPPER");
            given.add(directive);
            if (directive.equals("ROOT")) {
                root = nameOr("root");
            } else if (directive.equals("BINARY")) {
                tokens.expect("BASE64");
            } else if (directive.equals("ELEMENTS") && tokens.acceptAny("ABSENT", "XSINIL")) {
                given.add(tokens.previous().key());
            }
        }
        boolean unwrapped = given.contains("WITHOUT_ARRAY_WRAPPER");
        if (unwrapped && root != null) {
            throw tokens.fail(SyntaxError.ROOT_WITHOUT_WRAPPER);
        }
        return new Query.Serialization(
                format,
                element,
                root,
                given.contains("INCLUDE_NULL_VALUES") || given.contains("XSINIL"),
                unwrapped,
                given.contains("TYPE"),
                given.contains("ELEMENTS"),
                grammar.xml.namespaces());
    }

    private String nameOr(String usual) {
        return tokens.is("(") ? tokens.parenthesized(tokens::string) : usual;
    }

    Query.Hints hints() {
        if (!tokens.accept("OPTION")) {
            return Query.Hints.NONE;
        }
        List<String> useHints = new ArrayList<>();
        Integer maxRecursion = null;
        Expression timestamp = null;
        String label = null;
        tokens.expect("(");
        do {
            if (tokens.accept("USE", "HINT")) {
                useHints.addAll(tokens.parenthesizedList(() -> tokens.string().toUpperCase(Locale.ROOT)));
            } else if (tokens.accept("MAXRECURSION")) {
                maxRecursion = maxRecursion();
            } else if (tokens.accept("FOR", "TIMESTAMP", "AS", "OF")) {
                timestamp = grammar.expressions.simple();
            } else if (tokens.accept("LABEL", "=")) {
                label = tokens.string();
            } else {
                skipTuningHint();
            }
        } while (tokens.accept(","));
        tokens.expect(")");
        return new Query.Hints(List.copyOf(useHints), maxRecursion, timestamp, label);
    }

    private int maxRecursion() {
        long limit = tokens.integer();
        if (limit > MOST_RECURSIONS) {
            throw tokens.fail(SyntaxError.MAX_RECURSION_TOO_LARGE, limit);
        }
        return (int) limit;
    }

    private void skipTuningHint() {
        if (!tokens.isAny(TUNING)) {
            throw tokens.unexpected();
        }
        while (!tokens.is(",") && !tokens.is(")")) {
            // Were a comma missing, a hint that changes the answer would be skipped with this one.
            if (tokens.is("FOR", "TIMESTAMP") || tokens.is("MAXRECURSION") || tokens.is("USE", "HINT")) {
                throw tokens.unexpected();
            }
            tokens.next();
            tokens.skipParentheses();
        }
    }
}
