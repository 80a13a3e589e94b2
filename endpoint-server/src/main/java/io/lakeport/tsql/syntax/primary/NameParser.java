package io.lakeport.tsql.syntax.primary;

import io.lakeport.tsql.syntax.lexer.Token;
import io.lakeport.tsql.syntax.lexer.Tokens;
import io.lakeport.tsql.syntax.tree.Name;
import io.lakeport.tsql.syntax.tree.TypeName;
import io.lakeport.tsql.types.TsqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the names of objects and types, and aliases. */
public final class NameParser {
    private static final Set<String> OPENINGS =
            Set.of("(", "-", "+", "~", "NOT", "EXISTS", "CASE", "COALESCE", "NULLIF", "CONVERT", "TRY_CONVERT");

    private final Tokens tokens;
    private final TypeName.Lookup userTypes;

    public NameParser(Tokens tokens) {
        this(tokens, TypeName.Lookup.NONE);
    }

    public NameParser(Tokens tokens, TypeName.Lookup userTypes) {
        this.userTypes = userTypes;
        this.tokens = tokens;
    }

    /** A dotted name. It stops before {@code .*}. */
    public Name name() {
        int line = tokens.line();
        List<String> parts = new ArrayList<>();
        while (tokens.accept(".")) {
            parts.add("");
        }
        parts.add(tokens.identifier());
        while (!tokens.is(".", "*") && tokens.accept(".")) {
            parts.add(tokens.is(".") ? "" : tokens.identifier());
        }
        if (parts.get(parts.size() - 1).isEmpty()) {
            throw tokens.unexpected();
        }
        return new Name(parts, line);
    }

    /** The name of a table or of a table variable. */
    public Name table() {
        int line = tokens.line();
        return tokens.peek().isVariable() ? Name.of(tokens.variable(), line) : name();
    }

    public @Nullable String optionalAlias() {
        return tokens.accept("AS") || atBareAlias() ? tokens.identifier() : null;
    }

    /** Whether an identifier comes next that does not open a clause or a statement. */
    public boolean atBareAlias() {
        return tokens.peek().isIdentifier()
                && !tokens.peek(1).is(":")
                && !(tokens.is("WINDOW") && tokens.peek(2).is("AS"))
                && !(tokens.is("QUALIFY") && startsExpression(1))
                && !tokens.is("DESCRIBE", "HISTORY")
                && !tokens.is("DESCRIBE", "DETAIL")
                && !tokens.is("COPY", "INTO");
    }

    /** Whether an expression or a condition can start so many tokens ahead. */
    public boolean startsExpression(int ahead) {
        Token token = tokens.peek(ahead);
        return token.isIdentifier()
                || token.isVariable()
                || token.isString()
                || token.kind() == Token.Kind.NUMBER
                || OPENINGS.contains(token.key())
                || ((token.is("LEFT") || token.is("RIGHT"))
                        && tokens.peek(ahead + 1).is("("));
    }

    public @Nullable String optionalCollation() {
        return tokens.accept("COLLATE") ? tokens.identifier() : null;
    }

    public TypeName type() {
        int start = tokens.position();
        Optional<TypeName> defined = tokens.peek().isIdentifier() ? userTypes.find(name()) : Optional.empty();
        if (defined.isPresent()) {
            return defined.get();
        }
        tokens.rewind(start);
        String name = typeWords();
        return new TypeName(
                name, tokens.is("(") && !tokens.atSubquery() ? tokens.parenthesizedList(this::size) : List.of());
    }

    private String typeWords() {
        if (tokens.accept("DOUBLE", "PRECISION")) {
            return "float";
        }
        if (tokens.accept("CURSOR")) {
            return "cursor";
        }
        if (tokens.accept("NATIONAL", "TEXT")) {
            return "ntext";
        }
        if (tokens.accept("BINARY", "VARYING")) {
            return "varbinary";
        }
        String national = tokens.acceptAny("NATIONAL") ? "n" : "";
        if (tokens.acceptAny("CHAR", "CHARACTER")) {
            return national + (tokens.accept("VARYING") ? "varchar" : "char");
        }
        if (tokens.accept("NCHAR", "VARYING")) {
            return "nvarchar";
        }
        if (!national.isEmpty()) {
            throw tokens.unexpected();
        }
        Name name = name();
        return name.fromEnd(1).equalsIgnoreCase("sys") ? name.last() : name.toString();
    }

    private int size() {
        return tokens.accept("MAX") ? TsqlType.MAX : (int) Math.min(tokens.integer(), Integer.MAX_VALUE);
    }
}
