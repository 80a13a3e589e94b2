package io.lakeport.tsql.syntax;

import io.lakeport.tsql.syntax.lexer.Tokens;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.Modification;
import io.lakeport.tsql.syntax.tree.Name;
import io.lakeport.tsql.syntax.tree.SecurityStatement;
import io.lakeport.tsql.syntax.tree.Statement;
import io.lakeport.tsql.syntax.tree.TableDefinition;
import io.lakeport.tsql.syntax.tree.TypeName;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the definitions of tables and indexes. */
final class TableDefinitionParser {
    private static final Set<String> CONSTRAINTS =
            Set.of("CONSTRAINT", "PRIMARY", "UNIQUE", "CHECK", "FOREIGN", "REFERENCES", "INDEX");

    private final Grammar grammar;
    private final Tokens tokens;

    TableDefinitionParser(Grammar grammar, Tokens tokens) {
        this.grammar = grammar;
        this.tokens = tokens;
    }

    /** What follows {@code CREATE TABLE}. Only a scratch table is read in full; any other is refused whatever it says. */
    Statement createTable(int line) {
        tokens.accept("IF", "NOT", "EXISTS");
        Name target = grammar.names.name();
        if (!target.isScratch()) {
            return grammar.refusals.rest(line, "CREATE TABLE", target, false);
        }
        if (!tokens.is("(")) {
            throw tokens.is("AS") || tokens.is("WITH")
                    ? tokens.unsupported("CREATE TABLE AS SELECT")
                    : tokens.unexpected();
        }
        TableDefinition definition = definition();
        storageOptions();
        return new Modification.CreateTable(line, target, definition);
    }

    /** What follows the {@code CREATE} of an index. */
    Statement createIndex(int line) {
        boolean unique = tokens.accept("UNIQUE");
        tokens.acceptAny("CLUSTERED", "NONCLUSTERED");
        tokens.accept("COLUMNSTORE");
        tokens.expect("INDEX");
        String name = tokens.identifier();
        tokens.expect("ON");
        Name target = grammar.names.name();
        List<String> columns = tokens.is("(") ? keyColumns() : List.of();
        if (tokens.accept("INCLUDE")) {
            tokens.skipParentheses();
        }
        if (grammar.conditions.after("WHERE") != null && unique && target.isScratch()) {
            throw tokens.unsupported("A filtered unique index");
        }
        storageOptions();
        return new Modification.CreateIndex(line, name, target, unique, columns);
    }

    Statement alterTable(int line) {
        Name table = grammar.names.name();
        if (!tokens.is("ALTER", "COLUMN") || !tokens.peek(4).is("MASKED")) {
            Optional<Statement> key =
                    table.isScratch() ? Optional.empty() : new KeyParser(grammar, tokens).statement(line, table);
            return key.orElseGet(() -> grammar.refusals.rest(line, "ALTER TABLE", table, false));
        }
        tokens.expect("ALTER", "COLUMN");
        String column = tokens.identifier();
        boolean add = tokens.either("ADD", "DROP");
        tokens.expect("MASKED");
        String function = null;
        if (add) {
            tokens.expect("WITH", "(", "FUNCTION", "=");
            function = tokens.string();
            tokens.expect(")");
        }
        return new SecurityStatement.Mask(line, table, column, function);
    }

    TableDefinition definition() {
        TableDefinition parts = new TableDefinition(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        tokens.expect("(");
        do {
            if (tokens.isAny(CONSTRAINTS)) {
                constraint(parts, null);
            } else {
                parts.columns().add(column(parts));
            }
        } while (tokens.accept(",") && !tokens.is(")"));
        tokens.expect(")");
        return new TableDefinition(
                parts.columns().stream()
                        .map(column -> withPrimaryKey(column, parts.keys()))
                        .toList(),
                List.copyOf(parts.keys()),
                List.copyOf(parts.checks()));
    }

    private static TableDefinition.Column withPrimaryKey(
            TableDefinition.Column column, List<TableDefinition.Key> keys) {
        boolean inKey = keys.stream()
                .anyMatch(key -> key.primary() && key.columns().stream().anyMatch(column.name()::equalsIgnoreCase));
        return inKey
                ? new TableDefinition.Column(
                        column.name(),
                        column.type(),
                        column.collation(),
                        false,
                        column.defaultValue(),
                        column.identity(),
                        column.computed())
                : column;
    }

    private TableDefinition.Column column(TableDefinition table) {
        String name = tokens.identifier();
        Expression computed = tokens.accept("AS") ? grammar.expressions.expression() : null;
        TypeName type = computed == null ? grammar.names.type() : null;
        String collation = null;
        boolean nullable = true;
        Expression defaultValue = null;
        TableDefinition.Identity identity = null;
        while (!tokens.is(",") && !tokens.is(")")) {
            if (tokens.accept("CONSTRAINT")) {
                tokens.identifier();
            }
            if (tokens.accept("COLLATE")) {
                collation = tokens.identifier();
            } else if (tokens.accept("NOT", "NULL")) {
                nullable = false;
            } else if (tokens.accept("DEFAULT")) {
                defaultValue = grammar.expressions.expression();
            } else if (tokens.accept("IDENTITY")) {
                identity = identity();
                nullable = false;
            } else if (!tokens.acceptAny("NULL", "PERSISTED", "SPARSE", "ROWGUIDCOL")) {
                constraint(table, name);
            }
        }
        return new TableDefinition.Column(name, type, collation, nullable, defaultValue, identity, computed);
    }

    private TableDefinition.Identity identity() {
        if (!tokens.accept("(")) {
            return new TableDefinition.Identity(1, 1);
        }
        long seed = signedInteger();
        tokens.expect(",");
        long increment = signedInteger();
        tokens.expect(")");
        return new TableDefinition.Identity(seed, increment);
    }

    private long signedInteger() {
        return tokens.accept("-") ? -tokens.integer() : tokens.integer();
    }

    private void constraint(TableDefinition table, @Nullable String column) {
        if (tokens.accept("CONSTRAINT")) {
            tokens.identifier();
        }
        if (tokens.is("FOREIGN") || tokens.is("REFERENCES")) {
            throw tokens.unsupported("A foreign key");
        }
        if (tokens.accept("CHECK")) {
            table.checks().add(tokens.parenthesized(grammar.conditions::condition));
            return;
        }
        boolean index = tokens.accept("INDEX");
        if (index) {
            tokens.identifier();
        }
        boolean primary = !index && tokens.accept("PRIMARY", "KEY");
        boolean unique = primary || tokens.accept("UNIQUE");
        if (!index && !unique) {
            throw tokens.unexpected();
        }
        tokens.acceptAny("CLUSTERED", "NONCLUSTERED");
        List<String> columns = column == null || tokens.is("(") ? keyColumns() : List.of(column);
        storageOptions();
        if (unique) {
            table.keys().add(new TableDefinition.Key(primary, columns));
        }
    }

    private List<String> keyColumns() {
        return tokens.parenthesizedList(() -> {
            String column = tokens.identifier();
            tokens.acceptAny("ASC", "DESC");
            return column;
        });
    }

    private void storageOptions() {
        while (tokens.is("WITH", "(") || tokens.is("ON") || tokens.is("TEXTIMAGE_ON")) {
            if (tokens.next().is("WITH")) {
                tokens.skipParentheses();
            } else {
                tokens.next();
            }
        }
    }
}
