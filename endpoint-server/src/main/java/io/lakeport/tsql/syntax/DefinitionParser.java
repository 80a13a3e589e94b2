package io.lakeport.tsql.syntax;

import io.lakeport.tsql.error.DeclarationError;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.error.SyntaxError;
import io.lakeport.tsql.syntax.lexer.Tokens;
import io.lakeport.tsql.syntax.primary.BatchScope;
import io.lakeport.tsql.syntax.tree.ControlFlow;
import io.lakeport.tsql.syntax.tree.Definition;
import io.lakeport.tsql.syntax.tree.Definition.Mode;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.Modification;
import io.lakeport.tsql.syntax.tree.Name;
import io.lakeport.tsql.syntax.tree.Parameter;
import io.lakeport.tsql.syntax.tree.Query;
import io.lakeport.tsql.syntax.tree.SecurityStatement;
import io.lakeport.tsql.syntax.tree.Statement;
import io.lakeport.tsql.syntax.tree.TableDefinition;
import io.lakeport.tsql.syntax.tree.TypeName;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads {@code CREATE}, {@code ALTER} and {@code DROP}: schemas and modules here, the rest through other parsers. */
final class DefinitionParser {
    private static final Set<String> MODULES = Set.of("VIEW", "FUNCTION", "PROC", "PROCEDURE");
    private static final Set<String> PRINCIPALS = Set.of("LOGIN", "USER", "ROLE");
    private static final Set<String> INDEX_STARTS =
            Set.of("INDEX", "UNIQUE", "CLUSTERED", "NONCLUSTERED", "COLUMNSTORE");
    private static final Set<String> OTHER_OBJECTS = Set.of(
            "AGGREGATE",
            "APPLICATION",
            "ASSEMBLY",
            "ASYMMETRIC",
            "CERTIFICATE",
            "COLUMN",
            "CREDENTIAL",
            "DATABASE",
            "DEFAULT",
            "ENDPOINT",
            "EVENT",
            "EXTERNAL",
            "FULLTEXT",
            "MASTER",
            "MATERIALIZED",
            "PARTITION",
            "QUEUE",
            "RULE",
            "SEQUENCE",
            "SERVER",
            "SERVICE",
            "SPATIAL",
            "STATISTICS",
            "SYMMETRIC",
            "TRIGGER",
            "XML");

    private final Grammar grammar;
    private final Tokens tokens;

    DefinitionParser(Grammar grammar, Tokens tokens) {
        this.grammar = grammar;
        this.tokens = tokens;
    }

    Statement createOrAlter(int line) {
        boolean create = tokens.either("CREATE", "ALTER");
        String verb = tokens.previous().key();
        if (create && tokens.accept("OR", "ALTER")) {
            if (!tokens.isAny(MODULES)) {
                throw otherObject(verb);
            }
            return module(line, Mode.CREATE_OR_ALTER);
        }
        if (tokens.isAny(MODULES)) {
            return module(line, create ? Mode.CREATE : Mode.ALTER);
        }
        if (tokens.isAny(PRINCIPALS) || (!create && tokens.is("SERVER", "ROLE"))) {
            return create ? grammar.principals.create(line) : grammar.principals.alter(line);
        }
        if (tokens.accept("SECURITY", "POLICY")) {
            return grammar.permissions.policy(line, create);
        }
        if (create && tokens.accept("SYNONYM")) {
            Name name = grammar.names.name();
            tokens.expect("FOR");
            return new Definition.Synonym(line, name, grammar.names.name());
        }
        if (create && tokens.accept("TYPE")) {
            return createType(line);
        }
        if (tokens.accept("SCHEMA")) {
            return create ? createSchema(line) : transfer(line);
        }
        if (tokens.accept("TABLE") || tokens.accept("OR", "REPLACE", "TABLE") || tokens.accept("EXTERNAL", "TABLE")) {
            return create ? grammar.tableDefinitions.createTable(line) : grammar.tableDefinitions.alterTable(line);
        }
        if (tokens.isAny(INDEX_STARTS)) {
            return create ? grammar.tableDefinitions.createIndex(line) : changeIndex(line, verb);
        }
        if (!create && tokens.accept("AUTHORIZATION")) {
            return grammar.permissions.authorization(line);
        }
        throw otherObject(verb);
    }

    Statement drop(int line) {
        tokens.expect("DROP");
        if (tokens.isAny(PRINCIPALS)) {
            return grammar.principals.drop(line);
        }
        if (tokens.is("INDEX")) {
            return changeIndex(line, "DROP");
        }
        if (tokens.accept("SECURITY", "POLICY")) {
            boolean ifExists = tokens.accept("IF", "EXISTS");
            return new SecurityStatement.DropPolicy(line, grammar.names.name(), ifExists);
        }
        if (!tokens.isAny(MODULES)
                && !tokens.is("SCHEMA")
                && !tokens.is("SYNONYM")
                && !tokens.is("TYPE")
                && !tokens.is("TABLE")) {
            throw otherObject("DROP");
        }
        String kind = tokens.word();
        boolean ifExists = tokens.accept("IF", "EXISTS");
        List<Name> names = tokens.list(grammar.names::name);
        return kind.equals("TABLE")
                ? new Modification.DropTable(line, names, ifExists)
                : new Definition.Drop(
                        line,
                        kind.equals("PROC") ? Definition.Kind.PROCEDURE : Definition.Kind.valueOf(kind),
                        names,
                        ifExists);
    }

    /** A list of parameters, with or without parentheses; it may be empty. */
    List<Parameter> parameters() {
        Supplier<List<Parameter>> list = () -> tokens.peek().isVariable() ? tokens.list(this::parameter) : List.of();
        return tokens.is("(") ? tokens.parenthesized(list) : list.get();
    }

    private SqlException otherObject(String verb) {
        tokens.acceptAny("PRIMARY", "SELECTIVE");
        return tokens.isAny(OTHER_OBJECTS)
                ? tokens.unsupported(verb + " " + tokens.peek().key())
                : tokens.unexpected();
    }

    private Statement changeIndex(int line, String verb) {
        tokens.expect("INDEX");
        boolean ifExists = tokens.accept("IF", "EXISTS");
        Name index = tokens.accept("ALL") ? Name.of("ALL", line) : grammar.names.name();
        Name table = tokens.accept("ON") ? grammar.names.name() : index.size() > 1 ? index.qualifier() : index;
        if (verb.equals("DROP") && table.isScratch()) {
            return grammar.tableDefinitions.dropIndex(line, table, index.last(), ifExists);
        }
        return grammar.refusals.rest(line, verb + " INDEX", table, false);
    }

    private Statement createSchema(int line) {
        requireFirst("CREATE SCHEMA", line);
        String name = tokens.is("AUTHORIZATION") ? null : tokens.identifier();
        String owner = tokens.accept("AUTHORIZATION") ? tokens.identifier() : null;
        if (tokens.is("CREATE") || tokens.is("GRANT") || tokens.is("DENY") || tokens.is("REVOKE")) {
            throw tokens.unsupported("A statement inside CREATE SCHEMA");
        }
        return new Definition.CreateSchema(line, Objects.requireNonNullElse(name, owner), owner);
    }

    private Statement createType(int line) {
        Name name = grammar.names.name();
        if (tokens.is("EXTERNAL")) {
            throw tokens.unsupported("A CLR type");
        }
        int start = tokens.peek().start();
        TypeName base = tokens.accept("FROM") ? grammar.names.type() : null;
        TableDefinition table = null;
        boolean nullable = true;
        if (base == null) {
            tokens.expect("AS", "TABLE");
            table = grammar.tableDefinitions.definition();
            if (tokens.is("WITH", "(")) {
                tokens.next();
                tokens.skipParentheses();
            }
        } else if (!tokens.accept("NULL")) {
            nullable = !tokens.accept("NOT", "NULL");
        }
        return new Definition.CreateType(
                line,
                name,
                base,
                nullable,
                table,
                tokens.sql().substring(start, tokens.previous().end()));
    }

    private Statement transfer(int line) {
        String schema = tokens.identifier();
        tokens.expect("TRANSFER");
        tokens.accept("OBJECT", "::");
        return new Definition.Transfer(line, schema, grammar.names.name());
    }

    private void requireFirst(String statement, int line) {
        if (!grammar.statements.isFirst()) {
            throw SyntaxError.MUST_BE_FIRST.with(statement).atLine(line);
        }
    }

    private Statement module(int line, Mode mode) {
        String kind = tokens.word();
        requireFirst(
                kind.startsWith("PROC") ? "CREATE/ALTER PROCEDURE" : (mode == Mode.ALTER ? "ALTER " : "CREATE ") + kind,
                line);
        Name name = grammar.names.name();
        Statement module = switch (kind) {
            case "VIEW" -> view(line, mode, name);
            case "FUNCTION" -> function(line, mode, name);
            default -> procedure(line, mode, name);
        };
        grammar.statements.skipSemicolons();
        tokens.expectEnd();
        return module;
    }

    private Statement view(int line, Mode mode, Name name) {
        List<String> columns = tokens.optionalColumns();
        Definition.Options options = options();
        tokens.expect("AS");
        Query query = grammar.queries.inner();
        tokens.accept("WITH", "CHECK", "OPTION");
        return new Definition.View(line, mode, name, columns, options, query, tokens.sql());
    }

    private Statement procedure(int line, Mode mode, Name name) {
        List<Parameter> parameters = parameters();
        Definition.Options options = options();
        tokens.expect("AS");
        rejectExternal();
        grammar.scope.enter(BatchScope.Body.PROCEDURE);
        return new Definition.Procedure(
                line, mode, name, parameters, options, grammar.statements.sequence(), tokens.sql());
    }

    private Statement function(int line, Mode mode, Name name) {
        if (!tokens.is("(")) {
            throw tokens.unexpected();
        }
        List<Parameter> parameters = parameters();
        tokens.expect("RETURNS");
        if (tokens.accept("TABLE")) {
            if (tokens.is("(")) {
                throw tokens.unsupported("A CLR module");
            }
            Definition.Options options = options();
            tokens.accept("AS");
            tokens.expect("RETURN");
            return new Definition.InlineFunction(
                    line, mode, name, parameters, options, grammar.queries.inner(), tokens.sql());
        }
        if (tokens.peek().isVariable()) {
            String variable = grammar.scope.declareVariable();
            tokens.expect("TABLE");
            return new Definition.TableFunction(
                    line,
                    mode,
                    name,
                    parameters,
                    variable,
                    grammar.tableDefinitions.definition(),
                    options(),
                    functionBody(BatchScope.Body.TABLE_FUNCTION),
                    tokens.sql());
        }
        return new Definition.ScalarFunction(
                line,
                mode,
                name,
                parameters,
                grammar.names.type(),
                options(),
                functionBody(BatchScope.Body.SCALAR_FUNCTION),
                tokens.sql());
    }

    private List<Statement> functionBody(BatchScope.Body kind) {
        tokens.accept("AS");
        rejectExternal();
        tokens.expect("BEGIN");
        grammar.scope.enter(kind);
        List<Statement> body = grammar.controlFlow.body();
        Statement last = body.get(body.size() - 1);
        while (last instanceof ControlFlow.Block block) {
            last = block.statements().get(block.statements().size() - 1);
        }
        if (!(last instanceof ControlFlow.Return)) {
            throw SyntaxError.FUNCTION_MUST_RETURN.with().atLine(last.line());
        }
        return body;
    }

    private void rejectExternal() {
        if (tokens.is("EXTERNAL")) {
            throw tokens.unsupported("A CLR module");
        }
    }

    private Parameter parameter() {
        String name = grammar.scope.declareVariable();
        tokens.accept("AS");
        TypeName type = grammar.names.type();
        tokens.acceptAny("VARYING", "NULL");
        Expression defaultValue = tokens.accept("=") ? grammar.executions.value() : null;
        boolean isReadOnly = tokens.accept("READONLY");
        if (isReadOnly && type.table().isEmpty()) {
            // A type that does not exist is the likelier fault.
            type.declared();
            throw tokens.fail(DeclarationError.NOT_TABLE_VALUED, name);
        } else if (!isReadOnly && type.table().isPresent()) {
            throw tokens.fail(DeclarationError.NEEDS_READONLY, name);
        }
        return new Parameter(name, type, defaultValue, tokens.acceptAny("OUTPUT", "OUT"));
    }

    private Definition.Options options() {
        Set<String> given = new HashSet<>();
        Definition.ExecuteAs executeAs = null;
        if (tokens.accept("WITH")) {
            do {
                String option = tokens.expectAny(
                        "SCHEMABINDING",
                        "ENCRYPTION",
                        "VIEW_METADATA",
                        "RECOMPILE",
                        "NATIVE_COMPILATION",
                        "RETURNS",
                        "CALLED",
                        "INLINE",
                        "EXECUTE",
                        "EXEC");
                given.add(option);
                switch (option) {
                    case "RETURNS" -> tokens.expect("NULL", "ON", "NULL", "INPUT");
                    case "CALLED" -> tokens.expect("ON", "NULL", "INPUT");
                    case "NATIVE_COMPILATION" -> throw tokens.unsupported("A natively compiled module");
                    case "INLINE" -> {
                        tokens.expect("=");
                        tokens.expectAny("ON", "OFF");
                    }
                    case "EXECUTE", "EXEC" -> executeAs = executeAs();
                    default -> {}
                }
            } while (tokens.accept(","));
        }
        return new Definition.Options(
                given.contains("SCHEMABINDING"), given.contains("ENCRYPTION"), given.contains("RETURNS"), executeAs);
    }

    private Definition.@Nullable ExecuteAs executeAs() {
        tokens.expect("AS");
        if (tokens.peek().isString()) {
            return new Definition.ExecuteAs(false, false, tokens.string());
        }
        String who = tokens.expectAny("CALLER", "OWNER", "SELF");
        return who.equals("CALLER") ? null : new Definition.ExecuteAs(who.equals("OWNER"), who.equals("SELF"), null);
    }
}
