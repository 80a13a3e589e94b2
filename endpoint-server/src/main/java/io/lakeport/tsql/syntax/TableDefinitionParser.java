package io.lakeport.tsql.syntax;

import io.lakeport.tsql.syntax.lexer.Tokens;
import io.lakeport.tsql.syntax.tree.Condition;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.Modification;
import io.lakeport.tsql.syntax.tree.Modification.Dropped;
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
            Set.of("CONSTRAINT", "PRIMARY", "UNIQUE", "CHECK", "FOREIGN", "REFERENCES", "INDEX", "DEFAULT");
    private static final Set<String> COLUMN_OPTIONS =
            Set.of("COLLATE", "NOT", "NULL", "IDENTITY", "PERSISTED", "SPARSE", "ROWGUIDCOL");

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
        boolean clustered = isClustered(false);
        tokens.accept("COLUMNSTORE");
        tokens.expect("INDEX");
        String name = tokens.identifier();
        tokens.expect("ON");
        Name target = grammar.names.name();
        return new Modification.CreateIndex(
                line,
                target,
                key(
                        name,
                        unique ? TableDefinition.Key.Kind.UNIQUE_INDEX : TableDefinition.Key.Kind.INDEX,
                        clustered,
                        null));
    }

    Statement dropIndex(int line, Name table, String index, boolean ifExists) {
        storageOptions();
        return dropping(line, table, List.of(new Dropped(Dropped.Kind.INDEX, index, ifExists)));
    }

    Statement alterTable(int line) {
        Name table = grammar.names.name();
        if (!tokens.is("ALTER", "COLUMN") || !tokens.peek(4).is("MASKED")) {
            Optional<Statement> change =
                    table.isScratch() ? alteration(line, table) : new KeyParser(grammar, tokens).statement(line, table);
            return change.orElseGet(() -> grammar.refusals.rest(line, "ALTER TABLE", table, false));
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

    private Optional<Statement> alteration(int line, Name table) {
        TableDefinition parts = TableDefinition.EMPTY.mutableCopy();
        List<String> filled = new ArrayList<>();
        tokens.accept("WITH", "CHECK");
        if (tokens.accept("ADD")) {
            do {
                element(parts, filled);
            } while (tokens.accept(","));
            return Optional.of(
                    new Modification.AlterTable(line, table, parts.settled(), List.copyOf(filled), List.of(), null));
        } else if (tokens.accept("ALTER", "COLUMN")) {
            TableDefinition.Column column = column(parts, filled);
            if (!parts.equals(TableDefinition.EMPTY) || column.type() == null || column.identity() != null) {
                throw tokens.unexpected();
            }
            return Optional.of(
                    new Modification.AlterTable(line, table, TableDefinition.EMPTY, List.of(), List.of(), column));
        }
        return tokens.accept("DROP") ? Optional.of(dropping(line, table, dropped())) : Optional.empty();
    }

    private static Statement dropping(int line, Name table, List<Dropped> dropped) {
        return new Modification.AlterTable(line, table, TableDefinition.EMPTY, List.of(), dropped, null);
    }

    /** A name without a word before it is of the same kind as the one before. */
    private List<Dropped> dropped() {
        List<Dropped> dropped = new ArrayList<>();
        Dropped.Kind kind = Dropped.Kind.CONSTRAINT;
        do {
            kind = tokens.acceptAny("COLUMN", "CONSTRAINT")
                    ? Dropped.Kind.valueOf(tokens.previous().key())
                    : kind;
            boolean ifExists = tokens.accept("IF", "EXISTS");
            dropped.add(new Dropped(kind, tokens.identifier(), ifExists));
        } while (tokens.accept(","));
        return List.copyOf(dropped);
    }

    TableDefinition definition() {
        TableDefinition parts = TableDefinition.EMPTY.mutableCopy();
        tokens.expect("(");
        do {
            element(parts, new ArrayList<>());
        } while (tokens.accept(",") && !tokens.is(")"));
        tokens.expect(")");
        return parts.settled();
    }

    private void element(TableDefinition table, List<String> filled) {
        if (tokens.isAny(CONSTRAINTS)) {
            constraint(table, null);
        } else {
            table.columns().add(column(table, filled));
        }
    }

    private TableDefinition.Column column(TableDefinition table, List<String> filled) {
        String name = tokens.identifier();
        Expression computed = tokens.accept("AS") ? grammar.expressions.expression() : null;
        TypeName type = computed == null ? grammar.names.type() : null;
        String collation = null;
        boolean nullable = true;
        TableDefinition.Identity identity = null;
        while (tokens.isAny(COLUMN_OPTIONS) || tokens.isAny(CONSTRAINTS) || tokens.is("WITH", "VALUES")) {
            if (tokens.accept("COLLATE")) {
                collation = tokens.identifier();
            } else if (tokens.accept("NOT", "NULL")) {
                nullable = false;
            } else if (tokens.accept("WITH", "VALUES")) {
                filled.add(name);
            } else if (tokens.accept("IDENTITY")) {
                identity = tokens.is("(")
                        ? tokens.parenthesized(this::seedAndIncrement)
                        : new TableDefinition.Identity(1, 1);
                nullable = false;
            } else if (!tokens.acceptAny("NULL", "PERSISTED", "SPARSE", "ROWGUIDCOL")
                    && !tokens.accept("NOT", "FOR", "REPLICATION")) {
                constraint(table, name);
            }
        }
        return new TableDefinition.Column(name, type, collation, nullable, identity, computed);
    }

    TableDefinition.Identity seedAndIncrement() {
        long seed = signedInteger();
        tokens.expect(",");
        return new TableDefinition.Identity(seed, signedInteger());
    }

    private long signedInteger() {
        return tokens.accept("-") ? -tokens.integer() : tokens.integer();
    }

    private void constraint(TableDefinition table, @Nullable String column) {
        String name = tokens.accept("CONSTRAINT") ? tokens.identifier() : "";
        if (tokens.is("FOREIGN") || tokens.is("REFERENCES")) {
            skipForeignKey();
        } else if (tokens.accept("CHECK")) {
            table.checks().add(new TableDefinition.Check(name, tokens.parenthesized(grammar.conditions::condition)));
        } else if (tokens.accept("DEFAULT")) {
            Expression value = grammar.expressions.expression();
            if (column == null) {
                tokens.expect("FOR");
            }
            table.defaults()
                    .add(new TableDefinition.Default(name, column == null ? tokens.identifier() : column, value));
        } else if (tokens.accept("INDEX")) {
            table.keys()
                    .add(key(
                            tokens.identifier(),
                            tokens.accept("UNIQUE")
                                    ? TableDefinition.Key.Kind.UNIQUE_INDEX
                                    : TableDefinition.Key.Kind.INDEX,
                            isClustered(false),
                            column));
        } else if (tokens.accept("PRIMARY", "KEY")) {
            table.keys().add(key(name, TableDefinition.Key.Kind.PRIMARY_KEY, isClustered(true), column));
        } else if (tokens.accept("UNIQUE")) {
            table.keys().add(key(name, TableDefinition.Key.Kind.UNIQUE_KEY, isClustered(false), column));
        } else if (name.isEmpty() || !tokens.isAny(COLUMN_OPTIONS)) {
            throw tokens.unexpected();
        }
    }

    /** SQL Server does not enforce those of a temporary table either. */
    private void skipForeignKey() {
        tokens.accept("FOREIGN", "KEY");
        tokens.skipParentheses();
        tokens.expect("REFERENCES");
        grammar.names.name();
        tokens.skipParentheses();
        while (tokens.accept("ON", "DELETE") || tokens.accept("ON", "UPDATE")) {
            tokens.acceptAny("NO", "SET");
            tokens.expectAny("ACTION", "CASCADE", "NULL", "DEFAULT");
        }
    }

    private boolean isClustered(boolean usually) {
        return tokens.acceptAny("CLUSTERED", "NONCLUSTERED") ? tokens.previous().is("CLUSTERED") : usually;
    }

    /** @param column the one that it is written on, if any */
    private TableDefinition.Key key(
            String name, TableDefinition.Key.Kind kind, boolean clustered, @Nullable String column) {
        List<TableDefinition.KeyColumn> columns =
                column == null ? List.of() : List.of(new TableDefinition.KeyColumn(column, false));
        if (tokens.is("(") || (column == null && kind != TableDefinition.Key.Kind.INDEX)) {
            columns = tokens.parenthesizedList(() -> new TableDefinition.KeyColumn(
                    tokens.identifier(),
                    tokens.acceptAny("ASC", "DESC") && tokens.previous().is("DESC")));
        }
        if (tokens.accept("INCLUDE")) {
            tokens.skipParentheses();
        }
        Condition filter = grammar.conditions.after("WHERE");
        return new TableDefinition.Key(
                name, kind, clustered, columns, storageOptions() && kind != TableDefinition.Key.Kind.INDEX, filter);
    }

    /** Returns whether {@code IGNORE_DUP_KEY} is on, the only one that changes a result. */
    private boolean storageOptions() {
        boolean ignoresDuplicates = false;
        while (true) {
            if (tokens.accept("WITH", "IGNORE_DUP_KEY")) {
                ignoresDuplicates = true;
            } else if (tokens.accept("WITH", "FILLFACTOR", "=") || tokens.acceptAny("ON", "TEXTIMAGE_ON")) {
                tokens.next();
            } else if (tokens.accept("WITH", "(")) {
                while (!tokens.accept(")")) {
                    if (tokens.accept("IGNORE_DUP_KEY", "=")) {
                        ignoresDuplicates = tokens.either("ON", "OFF");
                    } else {
                        tokens.next();
                        tokens.skipParentheses();
                    }
                }
            } else {
                return ignoresDuplicates;
            }
        }
    }
}
