package io.lakeport.tsql.syntax;

import io.lakeport.tsql.syntax.lexer.Token;
import io.lakeport.tsql.syntax.lexer.Token.Kind;
import io.lakeport.tsql.syntax.lexer.Tokens;
import io.lakeport.tsql.syntax.tree.SecurityStatement;
import io.lakeport.tsql.syntax.tree.SecurityStatement.Password;
import io.lakeport.tsql.syntax.tree.SecurityStatement.PrincipalKind;
import io.lakeport.tsql.syntax.tree.SecurityStatement.UserSource;
import io.lakeport.tsql.syntax.tree.Statement;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the statements on logins, users and roles. */
final class PrincipalParser {
    private record Options(
            @Nullable Password password, @Nullable Password oldPassword, Map<String, String> others) {}

    private final Grammar grammar;
    private final Tokens tokens;

    PrincipalParser(Grammar grammar, Tokens tokens) {
        this.grammar = grammar;
        this.tokens = tokens;
    }

    Statement create(int line) {
        PrincipalKind kind = PrincipalKind.valueOf(tokens.word());
        String name = tokens.identifier();
        return switch (kind) {
            case LOGIN -> createLogin(line, name);
            case USER -> createUser(line, name);
            case ROLE ->
                new SecurityStatement.CreateRole(
                        line, name, tokens.accept("AUTHORIZATION") ? tokens.identifier() : null);
        };
    }

    Statement alter(int line) {
        boolean server = tokens.accept("SERVER");
        PrincipalKind kind = PrincipalKind.valueOf(tokens.word());
        String name = tokens.identifier();
        if (kind == PrincipalKind.ROLE) {
            return alterRole(line, server, name);
        }
        if (kind == PrincipalKind.LOGIN && tokens.acceptAny("ENABLE", "DISABLE")) {
            return new SecurityStatement.AlterLogin(
                    line, name, tokens.previous().is("ENABLE"), null, null, Map.of());
        }
        if (!tokens.is("WITH")) {
            throw tokens.unexpected();
        }
        Options options = options();
        return kind == PrincipalKind.LOGIN
                ? new SecurityStatement.AlterLogin(
                        line, name, null, options.password(), options.oldPassword(), options.others())
                : new SecurityStatement.AlterUser(
                        line, name, options.password(), options.oldPassword(), options.others());
    }

    Statement drop(int line) {
        PrincipalKind kind = PrincipalKind.valueOf(tokens.word());
        boolean ifExists = tokens.accept("IF", "EXISTS");
        return new SecurityStatement.DropPrincipal(line, kind, tokens.identifier(), ifExists);
    }

    private Statement createLogin(int line, String name) {
        boolean external = tokens.accept("FROM", "EXTERNAL", "PROVIDER");
        if (tokens.is("FROM")) {
            throw tokens.unsupported("CREATE LOGIN FROM " + tokens.peek(1).key());
        }
        if (!external && !tokens.is("WITH", "PASSWORD")) {
            throw tokens.unexpected();
        }
        Options options = options();
        return new SecurityStatement.CreateLogin(line, name, options.password(), external, options.others());
    }

    private Statement createUser(int line, String name) {
        UserSource source = UserSource.LOGIN;
        String login = name;
        if (tokens.accept("WITHOUT", "LOGIN")) {
            source = UserSource.WITHOUT_LOGIN;
        } else if (tokens.accept("FROM", "EXTERNAL", "PROVIDER")) {
            source = UserSource.EXTERNAL_PROVIDER;
        } else if (tokens.acceptAny("FOR", "FROM")) {
            tokens.expect("LOGIN");
            login = tokens.identifier();
        } else if (tokens.is("WITH", "PASSWORD")) {
            source = UserSource.PASSWORD;
        }
        Options options = options();
        return new SecurityStatement.CreateUser(
                line, name, source, source == UserSource.LOGIN ? login : null, options.password(), options.others());
    }

    private Statement alterRole(int line, boolean server, String role) {
        if (!server && tokens.accept("WITH", "NAME", "=")) {
            return new SecurityStatement.RenameRole(line, role, tokens.identifier());
        }
        boolean add = tokens.either("ADD", "DROP");
        tokens.expect("MEMBER");
        return new SecurityStatement.Membership(line, server, role, add, grammar.permissions.principal());
    }

    private Options options() {
        Password password = null;
        Password oldPassword = null;
        Map<String, String> others = new HashMap<>();
        if (tokens.accept("WITH")) {
            do {
                if (tokens.accept("PASSWORD", "=")) {
                    password = password();
                    oldPassword = tokens.accept("OLD_PASSWORD", "=") ? password() : null;
                    tokens.accept("UNLOCK");
                } else {
                    String option = tokens.expectAny(
                            "NAME",
                            "LOGIN",
                            "DEFAULT_DATABASE",
                            "DEFAULT_SCHEMA",
                            "DEFAULT_LANGUAGE",
                            "CHECK_POLICY",
                            "CHECK_EXPIRATION",
                            "SID",
                            "OBJECT_ID",
                            "TYPE");
                    tokens.expect("=");
                    if (tokens.peek().kind() == Kind.SYMBOL) {
                        throw tokens.unexpected();
                    }
                    Token value = tokens.next();
                    others.put(option, value.kind() == Kind.KEYWORD ? value.key() : value.text());
                }
            } while (tokens.accept(","));
        }
        return new Options(password, oldPassword, Map.copyOf(others));
    }

    private Password password() {
        if (tokens.peek(1).is("HASHED") || tokens.peek(1).is("MUST_CHANGE")) {
            throw tokens.unsupported("A password with " + tokens.peek(1).key());
        }
        return new Password(tokens.string());
    }
}
