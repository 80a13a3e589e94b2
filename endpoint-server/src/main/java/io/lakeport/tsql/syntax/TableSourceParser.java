package io.lakeport.tsql.syntax;

import io.lakeport.tsql.error.SyntaxError;
import io.lakeport.tsql.error.server.LinkError;
import io.lakeport.tsql.syntax.lexer.Token;
import io.lakeport.tsql.syntax.lexer.Token.Kind;
import io.lakeport.tsql.syntax.lexer.Tokens;
import io.lakeport.tsql.syntax.primary.BulkParser;
import io.lakeport.tsql.syntax.primary.LiteralParser;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.Name;
import io.lakeport.tsql.syntax.tree.Query;
import io.lakeport.tsql.syntax.tree.TableSource;
import io.lakeport.tsql.syntax.tree.TableSource.JoinKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the {@code FROM} clause. */
final class TableSourceParser {
    private static final Pattern VERSION_SUFFIX = Pattern.compile("(.*)@[vV](\\d{1,18})");
    private static final Set<String> FULL_TEXT_ROWSETS = Set.of(
            "CONTAINSTABLE",
            "FREETEXTTABLE",
            "SEMANTICKEYPHRASETABLE",
            "SEMANTICSIMILARITYTABLE",
            "SEMANTICSIMILARITYDETAILSTABLE");
    private static final Set<String> AD_HOC_SOURCES = Set.of("OPENROWSET", "OPENQUERY", "OPENDATASOURCE");
    private static final Set<String> JOIN_STARTS = Set.of("JOIN", "INNER", "LEFT", "RIGHT", "FULL", "CROSS", "OUTER");
    private static final Set<String> HINTS = Set.of(
            "NOLOCK",
            "READUNCOMMITTED",
            "READCOMMITTED",
            "READCOMMITTEDLOCK",
            "REPEATABLEREAD",
            "SERIALIZABLE",
            "SNAPSHOT",
            "HOLDLOCK",
            "NOWAIT",
            "PAGLOCK",
            "READPAST",
            "ROWLOCK",
            "TABLOCK",
            "TABLOCKX",
            "UPDLOCK",
            "XLOCK",
            "NOEXPAND",
            "INDEX",
            "FORCESEEK",
            "FORCESCAN",
            "FASTFIRSTROW",
            "KEEPIDENTITY",
            "KEEPDEFAULTS",
            "IGNORE_CONSTRAINTS",
            "IGNORE_TRIGGERS");

    private final Grammar grammar;
    private final Tokens tokens;

    TableSourceParser(Grammar grammar, Tokens tokens) {
        this.grammar = grammar;
        this.tokens = tokens;
    }

    /** The sources of a {@code FROM} clause; none if there is no such clause. */
    List<TableSource> from() {
        return tokens.accept("FROM") ? tokens.list(this::source) : List.of();
    }

    TableSource source() {
        return grammar.depth.nested(() -> joins(primary()));
    }

    private TableSource joins(TableSource first) {
        TableSource left = first;
        while (tokens.isAny(JOIN_STARTS) || tokens.is("PIVOT") || tokens.is("UNPIVOT")) {
            grammar.depth.link();
            if (tokens.accept("PIVOT")) {
                left = pivot(left);
            } else {
                left = tokens.accept("UNPIVOT") ? unpivot(left) : join(left);
            }
        }
        return left;
    }

    private TableSource join(TableSource left) {
        if (tokens.acceptAny("CROSS", "OUTER")) {
            boolean cross = tokens.previous().is("CROSS");
            boolean apply = !cross || !tokens.accept("JOIN");
            if (apply) {
                tokens.expect("APPLY");
            }
            JoinKind kind = !apply ? JoinKind.CROSS : cross ? JoinKind.CROSS_APPLY : JoinKind.OUTER_APPLY;
            return new TableSource.Join(kind, left, grammar.depth.nested(this::primary), null);
        }
        JoinKind kind = tokens.is("JOIN") ? JoinKind.INNER : JoinKind.valueOf(tokens.word());
        if (kind != JoinKind.INNER) {
            tokens.accept("OUTER");
        }
        tokens.acceptAny("LOOP", "HASH", "MERGE", "REMOTE");
        tokens.expect("JOIN");
        // The right side may have joins of its own before the ON: a JOIN b JOIN c ON x ON y.
        TableSource right = source();
        tokens.expect("ON");
        return new TableSource.Join(kind, left, right, grammar.conditions.condition());
    }

    private TableSource primary() {
        if (tokens.is("OPENROWSET", "(", "BULK")) {
            return new BulkParser(tokens, grammar.names).rowset();
        }
        if (tokens.isAny(AD_HOC_SOURCES)) {
            throw tokens.fail(LinkError.ONLY_CONFIGURED, tokens.peek().key());
        }
        if (tokens.isAny(FULL_TEXT_ROWSETS)) {
            throw tokens.unsupported("Full-text search with " + tokens.peek().key());
        }
        if (tokens.is("OPENXML")) {
            throw tokens.unsupported("OPENXML");
        }
        if (tokens.accept("{", "OJ")) {
            TableSource joined = source();
            tokens.expect("}");
            return joined;
        }
        if (tokens.atSubquery() || tokens.is("(", "VALUES")) {
            Query query = tokens.atSubquery()
                    ? grammar.queries.subquery()
                    : Query.of(tokens.parenthesized(grammar.queries::values));
            return new TableSource.Derived(query, alias(), tokens.optionalColumns());
        }
        if (tokens.is("(")
                && Set.of("INSERT", "UPDATE", "DELETE", "MERGE")
                        .contains(tokens.peek(1).key())) {
            throw tokens.unsupported("The OUTPUT of a statement in FROM");
        }
        if (tokens.is("(")) {
            return tokens.parenthesized(this::source);
        }
        boolean systemFunction = tokens.accept("::");
        Name name = grammar.names.table();
        if (systemFunction) {
            return function(new Name(List.of("sys", name.last()), name.line()));
        }
        if (name.last().startsWith("@") && grammar.xml.atMethod()) {
            tokens.expect(".");
            return nodes(new Expression.Variable(name.last(), name.line()), tokens.identifier());
        } else if (grammar.xml.isMethod(name) && name.last().equals("nodes")) {
            return nodes(new Expression.ColumnReference(name.qualifier()), name.last());
        }
        return tokens.is("(") && !tokens.peek(1).is("SELECT") && !atBareHints() ? function(name) : table(name);
    }

    /** The method {@code nodes} is a table function, whose one argument is the method's call. */
    private TableSource nodes(Expression xml, String method) {
        if (!method.equals("nodes")) {
            throw tokens.unexpected();
        }
        Name name = Name.of(method, tokens.line());
        return new TableSource.Function(
                name,
                List.of(grammar.xml.method(xml, method)),
                List.of(),
                alias(),
                tokens.parenthesizedList(tokens::identifier));
    }

    private TableSource table(Name written) {
        Name name = written;
        TableSource.AsOf asOf;
        // An at sign continues a word, so t@v5 is one token and [t]@v5 is two.
        Token last = tokens.previous();
        boolean apart = tokens.peek().isVariable() && tokens.peek().start() == last.end();
        Matcher suffix =
                VERSION_SUFFIX.matcher(apart ? tokens.peek().text() : last.kind() == Kind.WORD ? last.text() : "");
        if (suffix.matches()) {
            asOf = new TableSource.AsOf(true, LiteralParser.integer(Long.parseLong(suffix.group(2))));
            List<String> parts = new ArrayList<>(written.qualifier().parts());
            parts.add(apart ? written.last() : suffix.group(1));
            name = new Name(parts, written.line());
            if (apart) {
                tokens.next();
            }
        } else {
            asOf = asOf();
        }
        String alias = grammar.names.optionalAlias();
        TableSource.Sample sample = tokens.accept("TABLESAMPLE") ? sample() : null;
        hints();
        return new TableSource.Table(name, asOf, alias, sample);
    }

    private TableSource.Sample sample() {
        tokens.accept("SYSTEM");
        tokens.expect("(");
        Expression size = grammar.expressions.expression();
        boolean percent = tokens.accept("PERCENT") || !tokens.accept("ROWS");
        tokens.expect(")");
        return new TableSource.Sample(
                size,
                percent,
                tokens.accept("REPEATABLE") ? tokens.parenthesized(grammar.expressions::expression) : null);
    }

    private TableSource.@Nullable AsOf asOf() {
        if (tokens.accept("VERSION", "AS", "OF") || tokens.accept("FOR", "VERSION", "AS", "OF")) {
            return new TableSource.AsOf(true, grammar.expressions.expression());
        }
        if (tokens.accept("TIMESTAMP", "AS", "OF")
                || tokens.accept("FOR", "TIMESTAMP", "AS", "OF")
                || tokens.accept("FOR", "SYSTEM_TIME", "AS", "OF")) {
            return new TableSource.AsOf(false, grammar.expressions.expression());
        }
        if (tokens.accept("FOR", "SYSTEM_TIME", "ALL")) {
            return TableSource.AsOf.ALL;
        }
        if (tokens.is("FOR", "SYSTEM_TIME")) {
            throw tokens.unsupported("FOR SYSTEM_TIME without AS OF or ALL");
        }
        return null;
    }

    private boolean atBareHints() {
        return tokens.is("(") && HINTS.contains(tokens.peek(1).key());
    }

    /** Passes over table hints: they steer locks and indexes, and there are none. */
    void hints() {
        if (tokens.accept("HOLDLOCK") || (!tokens.is("WITH") && !atBareHints())) {
            return;
        }
        if (tokens.is("WITH") && tokens.peek(1).isIdentifier()) {
            throw tokens.fail(SyntaxError.WITH_NEEDS_SEMICOLON);
        }
        tokens.accept("WITH");
        tokens.expect("(");
        do {
            if (!tokens.isAny(HINTS)) {
                throw tokens.peek().isWord() ? tokens.failNear(SyntaxError.UNKNOWN_TABLE_HINT) : tokens.unexpected();
            }
            tokens.next();
            if (tokens.accept("=") && !tokens.is("(")) {
                tokens.next();
            }
            tokens.skipParentheses();
        } while (tokens.accept(",") || !tokens.is(")"));
        tokens.expect(")");
    }

    private TableSource function(Name name) {
        List<Expression> arguments = grammar.calls.arguments();
        boolean hasSchema = name.last().equalsIgnoreCase("OPENJSON") && tokens.accept("WITH");
        List<TableSource.JsonColumn> schema = hasSchema ? tokens.parenthesizedList(this::jsonColumn) : List.of();
        String alias = grammar.names.optionalAlias();
        return new TableSource.Function(
                name, arguments, schema, alias, alias == null ? List.of() : tokens.optionalColumns());
    }

    private TableSource.JsonColumn jsonColumn() {
        return new TableSource.JsonColumn(
                tokens.identifier(),
                grammar.names.type(),
                grammar.names.optionalCollation(),
                tokens.peek().isString() ? tokens.string() : null,
                tokens.accept("AS", "JSON"));
    }

    private TableSource pivot(TableSource source) {
        tokens.expect("(");
        Name function = grammar.names.name();
        tokens.expect("(");
        boolean distinct = tokens.accept("DISTINCT");
        List<Expression> columns = tokens.list(() -> new Expression.ColumnReference(grammar.names.name()));
        tokens.expect(")");
        Expression.Call aggregate = new Expression.Call(function, columns, distinct, false, List.of(), false, null);
        tokens.expect("FOR");
        return new TableSource.Pivot(source, aggregate, grammar.names.name(), endOfPivot(), alias());
    }

    private TableSource unpivot(TableSource source) {
        tokens.expect("(");
        String valueColumn = tokens.identifier();
        tokens.expect("FOR");
        return new TableSource.Unpivot(source, valueColumn, tokens.identifier(), endOfPivot(), alias());
    }

    private List<String> endOfPivot() {
        tokens.expect("IN");
        List<String> names = tokens.parenthesizedList(() -> grammar.names.name().last());
        tokens.expect(")");
        return names;
    }

    private String alias() {
        tokens.accept("AS");
        return tokens.identifier();
    }
}
