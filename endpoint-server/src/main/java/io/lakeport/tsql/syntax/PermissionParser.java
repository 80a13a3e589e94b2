package io.lakeport.tsql.syntax;

import io.lakeport.tsql.syntax.lexer.Tokens;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.Name;
import io.lakeport.tsql.syntax.tree.SecurityStatement;
import io.lakeport.tsql.syntax.tree.SecurityStatement.Change;
import io.lakeport.tsql.syntax.tree.SecurityStatement.Permission;
import io.lakeport.tsql.syntax.tree.SecurityStatement.Securable;
import io.lakeport.tsql.syntax.tree.SecurityStatement.Verb;
import io.lakeport.tsql.syntax.tree.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Reads the statements on rights, owners and security predicates. */
final class PermissionParser {
    private static final Set<String> AFTER_PERMISSION = Set.of("ON", "TO", "FROM");

    private final Grammar grammar;
    private final Tokens tokens;

    PermissionParser(Grammar grammar, Tokens tokens) {
        this.grammar = grammar;
        this.tokens = tokens;
    }

    Statement permit(int line) {
        Verb verb = Verb.valueOf(tokens.word());
        boolean grantOption = verb == Verb.REVOKE && tokens.accept("GRANT", "OPTION", "FOR");
        List<Permission> permissions = tokens.list(this::permission);
        Securable on = tokens.accept("ON") ? securable() : null;
        if (tokens.is("(")
                && permissions.stream()
                        .allMatch(permission -> permission.columns().isEmpty())) {
            List<String> columns = tokens.optionalColumns();
            permissions = permissions.stream()
                    .map(permission -> new Permission(permission.name(), columns))
                    .toList();
        }
        if (verb != Verb.REVOKE || !tokens.accept("FROM")) {
            tokens.expect("TO");
        }
        List<String> principals = tokens.list(this::principal);
        grantOption |= verb == Verb.GRANT && tokens.accept("WITH", "GRANT", "OPTION");
        boolean cascade = verb != Verb.GRANT && tokens.accept("CASCADE");
        return new SecurityStatement.Permit(
                line,
                verb,
                permissions,
                on,
                principals,
                grantOption,
                cascade,
                tokens.accept("AS") ? principal() : null);
    }

    /** What follows {@code ALTER AUTHORIZATION}. */
    Statement authorization(int line) {
        tokens.expect("ON");
        Securable on = securable();
        tokens.expect("TO");
        return new SecurityStatement.AlterAuthorization(
                line, on, tokens.accept("SCHEMA", "OWNER") ? null : principal());
    }

    /** What follows {@code SECURITY POLICY}. */
    Statement policy(int line, boolean create) {
        Name name = grammar.names.name();
        List<SecurityStatement.PredicateChange> changes =
                tokens.peek(2).is("PREDICATE") ? tokens.list(() -> predicateChange(create)) : List.of();
        Boolean enabled = null;
        boolean schemaBinding = true;
        if (tokens.accept("WITH", "(")) {
            do {
                boolean state = tokens.either("STATE", "SCHEMABINDING");
                tokens.expect("=");
                if (state) {
                    enabled = tokens.either("ON", "OFF");
                } else {
                    schemaBinding = tokens.either("ON", "OFF");
                }
            } while (tokens.accept(","));
            tokens.expect(")");
        }
        tokens.accept("NOT", "FOR", "REPLICATION");
        return new SecurityStatement.Policy(line, create, name, changes, enabled, schemaBinding);
    }

    String principal() {
        return tokens.accept("PUBLIC") ? "public" : tokens.identifier();
    }

    private Permission permission() {
        List<String> words = new ArrayList<>();
        do {
            if (tokens.isAny(AFTER_PERMISSION)) {
                throw tokens.unexpected();
            }
            String word = tokens.word();
            words.add(word.equals("EXEC") ? "EXECUTE" : word);
        } while (tokens.peek().isWord() && !tokens.isAny(AFTER_PERMISSION));
        String name = String.join(" ", words);
        return new Permission(name.equals("ALL PRIVILEGES") ? "ALL" : name, tokens.optionalColumns());
    }

    private Securable securable() {
        String kind = "OBJECT";
        if (tokens.peek(1).is("::") || tokens.peek(2).is("::")) {
            kind = tokens.word();
            kind += tokens.is("::") ? "" : " " + tokens.word();
            tokens.expect("::");
        }
        return new Securable(kind, grammar.names.name());
    }

    private SecurityStatement.PredicateChange predicateChange(boolean create) {
        Change change = Change.valueOf(create ? tokens.expectAny("ADD") : tokens.expectAny("ADD", "ALTER", "DROP"));
        if (!tokens.either("FILTER", "BLOCK")) {
            throw tokens.unsupported("A block predicate");
        }
        tokens.expect("PREDICATE");
        Expression.Call function = null;
        String arguments = "";
        if (change != Change.DROP) {
            Name name = grammar.names.name();
            int start = tokens.peek().start();
            function = new Expression.Call(name, grammar.calls.arguments(), false, false, List.of(), false, null);
            arguments = tokens.sql().substring(start, tokens.previous().end());
        }
        tokens.expect("ON");
        return new SecurityStatement.PredicateChange(change, function, arguments, grammar.names.name());
    }
}
