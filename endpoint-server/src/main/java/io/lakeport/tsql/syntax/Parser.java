package io.lakeport.tsql.syntax;

import io.lakeport.tsql.syntax.lexer.Tokens;
import io.lakeport.tsql.syntax.primary.NameParser;
import io.lakeport.tsql.syntax.primary.NameText;
import io.lakeport.tsql.syntax.tree.ColumnType;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.Name;
import io.lakeport.tsql.syntax.tree.Parameter;
import io.lakeport.tsql.syntax.tree.Statement;
import io.lakeport.tsql.syntax.tree.TypeName;
import java.util.List;

/** Reads T-SQL into a syntax tree. Every fault is a {@code SqlException} with SQL Server's number and the line. */
public final class Parser {
    /** The most levels that a tree may have. Each operator of {@code a + b + c} is a level, and so is each join. */
    public static final int MAX_DEPTH = 1000;

    private Parser() {}

    /** Reads a batch. {@code quotedIdentifier} says whether double quotes hold a name or a string. */
    public static List<Statement> parseBatch(String sql, boolean quotedIdentifier) {
        return parseBatch(sql, quotedIdentifier, TypeName.Lookup.NONE);
    }

    public static List<Statement> parseBatch(String sql, boolean quotedIdentifier, TypeName.Lookup userTypes) {
        return new Grammar(new Tokens(sql, quotedIdentifier), userTypes).statements.batch();
    }

    /** Reads the declarations that {@code sp_executesql} takes, such as {@code @a int, @b varchar(10) OUTPUT}. */
    public static List<Parameter> parseParameters(String declarations) {
        return parseParameters(declarations, TypeName.Lookup.NONE);
    }

    public static List<Parameter> parseParameters(String declarations, TypeName.Lookup userTypes) {
        Tokens tokens = new Tokens(declarations, true);
        List<Parameter> parameters = new Grammar(tokens, userTypes).definitions.parameters();
        tokens.expectEnd();
        return parameters;
    }

    public static TypeName parseType(String text) {
        Tokens tokens = new Tokens(text, true);
        TypeName type = new NameParser(tokens).type();
        tokens.expectEnd();
        return type;
    }

    /** Reads a list such as {@code a datetime NOT NULL, b DEFAULT}. What it says of NULL leaves no trace. */
    public static List<ColumnType> parseColumnTypes(String text, TypeName.Lookup userTypes) {
        Tokens tokens = new Tokens(text, true);
        NameParser names = new NameParser(tokens, userTypes);
        List<ColumnType> columns = tokens.list(() -> {
            ColumnType column = new ColumnType(tokens.identifier(), tokens.accept("DEFAULT") ? null : names.type());
            if (!tokens.accept("NOT", "NULL")) {
                tokens.accept("NULL");
            }
            return column;
        });
        tokens.expectEnd();
        return columns;
    }

    /** Reads the arguments of a call, with their parentheses. */
    public static List<Expression> parseArguments(String text) {
        Tokens tokens = new Tokens(text, true);
        List<Expression> arguments = new Grammar(tokens, TypeName.Lookup.NONE).calls.arguments();
        tokens.expectEnd();
        return arguments;
    }

    /** Reads a name that was passed as a string. As in {@code OBJECT_ID}, a part needs quotes only for a dot or a quote. */
    public static Name parseName(String text) {
        return NameText.parse(text);
    }
}
