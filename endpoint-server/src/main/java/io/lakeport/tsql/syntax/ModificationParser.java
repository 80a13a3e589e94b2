package io.lakeport.tsql.syntax;

import io.lakeport.tsql.syntax.lexer.Tokens;
import io.lakeport.tsql.syntax.tree.Condition;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.Modification;
import io.lakeport.tsql.syntax.tree.Name;
import io.lakeport.tsql.syntax.tree.Query;
import io.lakeport.tsql.syntax.tree.QueryBody;
import io.lakeport.tsql.syntax.tree.SelectItem;
import io.lakeport.tsql.syntax.tree.Statement;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the statements that change rows. */
final class ModificationParser {
    private final Grammar grammar;
    private final Tokens tokens;

    ModificationParser(Grammar grammar, Tokens tokens) {
        this.grammar = grammar;
        this.tokens = tokens;
    }

    Statement insert(int line, List<Query.CommonTable> with) {
        if (tokens.is("INSERT", "BULK")) {
            return insertBulk(line);
        }
        tokens.expect("INSERT");
        QueryBody.Top top = grammar.selects.top();
        tokens.accept("INTO");
        Name target = target();
        return grammar.refusals.whateverFollows(line, "INSERT", target, () -> inserted(line, with, target, top));
    }

    /** The rows bring their own types, and no option but {@code KEEP_NULLS} changes what is stored. */
    private Statement insertBulk(int line) {
        tokens.expect("INSERT", "BULK");
        Name target = grammar.names.table();
        if (!target.last().startsWith("#")) {
            return grammar.refusals.rest(line, "INSERT BULK", target, true);
        }
        List<String> columns = tokens.parenthesizedList(() -> passOverRest(tokens.identifier()));
        boolean keepNulls = tokens.accept("WITH")
                && tokens.parenthesizedList(() -> passOverRest(tokens.next().key()))
                        .contains("KEEP_NULLS");
        return new Modification.InsertBulk(line, target, columns, keepNulls);
    }

    /** Goes on to the end of a list's item, and returns its first word. */
    private String passOverRest(String first) {
        while (!tokens.is(",") && !tokens.is(")") && !tokens.atEnd()) {
            if (tokens.is("(")) {
                tokens.skipParentheses();
            } else {
                tokens.next();
            }
        }
        return first;
    }

    private Statement inserted(int line, List<Query.CommonTable> with, Name target, QueryBody.@Nullable Top top) {
        List<String> columns = tokens.optionalColumns();
        Modification.Output output = output();
        Query query = null;
        Statement execute = null;
        if (tokens.is("VALUES")) {
            query = new Query(
                    with, grammar.queries.values(), List.of(), null, null, null, grammar.queryOptions.hints());
        } else if (tokens.is("EXEC") || tokens.is("EXECUTE")) {
            if (tokens.peek(1).is("AS")) {
                throw tokens.unexpected();
            }
            execute = grammar.executions.execute(tokens.line());
        } else if (!tokens.accept("DEFAULT", "VALUES")) {
            query = grammar.queries.outermost(with);
        }
        return new Modification.Insert(line, target, top, columns, query, execute, output);
    }

    Statement update(int line, List<Query.CommonTable> with) {
        if (tokens.is("UPDATE", "STATISTICS")) {
            return grammar.refusals.statement(line);
        }
        tokens.expect("UPDATE");
        QueryBody.Top top = grammar.selects.top();
        Name target = target();
        return grammar.refusals.whateverFollows(line, "UPDATE", target, () -> {
            tokens.expect("SET");
            List<Modification.SetColumn> assignments = tokens.list(this::assignment);
            Modification.Output output = output();
            return new Modification.Update(
                    line, with, target, top, assignments, grammar.tables.from(), whereAndHints(), output);
        });
    }

    Statement delete(int line, List<Query.CommonTable> with) {
        tokens.expect("DELETE");
        QueryBody.Top top = grammar.selects.top();
        tokens.accept("FROM");
        Name target = target();
        return grammar.refusals.whateverFollows(line, "DELETE", target, () -> {
            Modification.Output output = output();
            return new Modification.Delete(line, with, target, top, grammar.tables.from(), whereAndHints(), output);
        });
    }

    Statement truncate(int line) {
        tokens.expect("TRUNCATE", "TABLE");
        Name target = grammar.names.name();
        return tokens.is("WITH", "(")
                ? grammar.refusals.rest(line, "TRUNCATE TABLE", target, true)
                : new Modification.Truncate(line, target);
    }

    private Name target() {
        Name target = grammar.names.table();
        if (tokens.is("WITH")) {
            grammar.tables.hints();
        }
        return target;
    }

    private Modification.SetColumn assignment() {
        if (tokens.peek().isVariable()) {
            throw tokens.unsupported("Setting a variable in UPDATE");
        }
        Name column = grammar.names.name();
        if (tokens.is("(") && column.last().equalsIgnoreCase("WRITE")) {
            throw tokens.unsupported(".WRITE in UPDATE");
        }
        return new Modification.SetColumn(
                column, grammar.expressions.assignedValue(new Expression.ColumnReference(column)));
    }

    private Modification.@Nullable Output output() {
        if (!tokens.accept("OUTPUT")) {
            return null;
        }
        List<SelectItem> items = tokens.list(grammar.selects::item);
        Name into = tokens.accept("INTO") ? grammar.names.table() : null;
        List<String> columns = into == null ? List.of() : tokens.optionalColumns();
        if (tokens.is("OUTPUT")) {
            throw tokens.unsupported("A second OUTPUT clause");
        }
        return new Modification.Output(items, into, columns);
    }

    private @Nullable Condition whereAndHints() {
        if (tokens.is("WHERE", "CURRENT", "OF")) {
            throw tokens.unsupported("WHERE CURRENT OF");
        }
        Condition where = grammar.conditions.after("WHERE");
        Query.Hints hints = grammar.queryOptions.hints();
        if (hints.timestamp() != null || hints.maxRecursion() != null) {
            throw tokens.unsupported("FOR TIMESTAMP or MAXRECURSION in UPDATE and DELETE");
        }
        return where;
    }
}
