package io.lakeport.tsql.syntax;

import io.lakeport.tsql.syntax.lexer.Tokens;
import io.lakeport.tsql.syntax.primary.BatchScope;
import io.lakeport.tsql.syntax.primary.LiteralParser;
import io.lakeport.tsql.syntax.primary.NameParser;
import io.lakeport.tsql.syntax.primary.XmlMethodParser;
import io.lakeport.tsql.syntax.tree.TypeName;

/** The parsers of one batch, one for each subject. They call each other through this object. */
final class Grammar {
    final Depth depth;
    final BatchScope scope;
    final NameParser names;
    final LiteralParser literals;
    final XmlMethodParser xml;
    final ExpressionParser expressions;
    final CallParser calls;
    final WindowParser windows;
    final OdbcEscapeParser escapes;
    final ConditionParser conditions;
    final QueryParser queries;
    final SelectParser selects;
    final QueryOptionParser queryOptions;
    final TableSourceParser tables;
    final StatementParser statements;
    final ControlFlowParser controlFlow;
    final SetParser settings;
    final ExecuteParser executions;
    final CursorParser cursors;
    final ModificationParser modifications;
    final TableDefinitionParser tableDefinitions;
    final RefusedParser refusals;
    final DefinitionParser definitions;
    final PrincipalParser principals;
    final PermissionParser permissions;

    Grammar(Tokens tokens, TypeName.Lookup userTypes) {
        depth = new Depth(tokens);
        scope = new BatchScope(tokens);
        names = new NameParser(tokens, userTypes);
        literals = new LiteralParser(tokens);
        xml = new XmlMethodParser(tokens);
        expressions = new ExpressionParser(this, tokens);
        calls = new CallParser(this, tokens);
        windows = new WindowParser(this, tokens);
        escapes = new OdbcEscapeParser(this, tokens);
        conditions = new ConditionParser(this, tokens);
        queries = new QueryParser(this, tokens);
        selects = new SelectParser(this, tokens);
        queryOptions = new QueryOptionParser(this, tokens);
        tables = new TableSourceParser(this, tokens);
        statements = new StatementParser(this, tokens);
        controlFlow = new ControlFlowParser(this, tokens);
        settings = new SetParser(this, tokens);
        executions = new ExecuteParser(this, tokens);
        cursors = new CursorParser(this, tokens);
        modifications = new ModificationParser(this, tokens);
        tableDefinitions = new TableDefinitionParser(this, tokens);
        refusals = new RefusedParser(this, tokens);
        definitions = new DefinitionParser(this, tokens);
        principals = new PrincipalParser(this, tokens);
        permissions = new PermissionParser(this, tokens);
    }
}
