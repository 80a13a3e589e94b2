package io.lakeport.tsql.syntax;

import io.lakeport.tsql.syntax.lexer.Tokens;
import io.lakeport.tsql.syntax.tree.Condition;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.Modification;
import io.lakeport.tsql.syntax.tree.Modification.Action;
import io.lakeport.tsql.syntax.tree.Modification.Match;
import io.lakeport.tsql.syntax.tree.Name;
import io.lakeport.tsql.syntax.tree.Query;
import io.lakeport.tsql.syntax.tree.QueryBody;
import io.lakeport.tsql.syntax.tree.SelectItem;
import io.lakeport.tsql.syntax.tree.Statement;
import io.lakeport.tsql.syntax.tree.TableSource;
import java.util.ArrayList;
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
        List<Modification.Output> output = output();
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
            List<SelectItem.Assignment> variables = new ArrayList<>();
            List<Modification.SetColumn> assignments = new ArrayList<>();
            do {
                if (tokens.peek().isVariable()) {
                    variables.add(variableAssignment(assignments));
                } else {
                    assignments.add(assignment());
                }
            } while (tokens.accept(","));
            List<Modification.Output> output = output();
            return new Modification.Update(
                    line,
                    with,
                    target,
                    top,
                    List.copyOf(variables),
                    List.copyOf(assignments),
                    grammar.tables.from(),
                    whereAndHints(),
                    output);
        });
    }

    Statement delete(int line, List<Query.CommonTable> with) {
        tokens.expect("DELETE");
        QueryBody.Top top = grammar.selects.top();
        tokens.accept("FROM");
        Name target = target();
        return grammar.refusals.whateverFollows(line, "DELETE", target, () -> {
            List<Modification.Output> output = output();
            return new Modification.Delete(line, with, target, top, grammar.tables.from(), whereAndHints(), output);
        });
    }

    Statement merge(int line, List<Query.CommonTable> with) {
        tokens.expect("MERGE");
        QueryBody.Top top = grammar.selects.top();
        tokens.accept("INTO");
        Name name = target();
        if (!name.isScratch()
                && with.stream().noneMatch(table -> table.name().toString().equalsIgnoreCase(name.toString()))) {
            return grammar.refusals.rest(line, "MERGE", name, true);
        }
        TableSource.Table target =
                new TableSource.Table(name, null, tokens.is("USING") ? null : grammar.names.optionalAlias());
        tokens.expect("USING");
        TableSource source = grammar.tables.source();
        tokens.expect("ON");
        Condition on = grammar.conditions.condition();
        List<Modification.MergeClause> clauses = new ArrayList<>();
        do {
            clauses.add(mergeClause());
        } while (tokens.is("WHEN"));
        return new Modification.Merge(
                line, with, target, top, source, on, List.copyOf(clauses), output(), grammar.queryOptions.hints());
    }

    private Modification.MergeClause mergeClause() {
        tokens.expect("WHEN");
        Match match = Match.MATCHED;
        if (!tokens.accept("MATCHED")) {
            tokens.expect("NOT", "MATCHED");
            match = tokens.accept("BY") && tokens.either("SOURCE", "TARGET")
                    ? Match.NOT_MATCHED_BY_SOURCE
                    : Match.NOT_MATCHED_BY_TARGET;
        }
        Condition condition = grammar.conditions.after("AND");
        tokens.expect("THEN");
        if (match == Match.NOT_MATCHED_BY_TARGET) {
            tokens.expect("INSERT");
            List<String> columns = tokens.optionalColumns();
            if (columns.isEmpty() && tokens.accept("DEFAULT", "VALUES")) {
                return new Modification.MergeClause(match, condition, Action.INSERT, columns, List.of());
            }
            tokens.expect("VALUES");
            return new Modification.MergeClause(
                    match,
                    condition,
                    Action.INSERT,
                    columns,
                    tokens.parenthesizedList(grammar.expressions::expressionOrDefault));
        } else if (tokens.accept("DELETE")) {
            return new Modification.MergeClause(match, condition, Action.DELETE, List.of(), List.of());
        }
        tokens.expect("UPDATE", "SET");
        if (tokens.peek().isVariable()) {
            throw tokens.unsupported("Setting a variable in MERGE");
        }
        List<Modification.SetColumn> assignments = tokens.list(this::assignment);
        return new Modification.MergeClause(
                match,
                condition,
                Action.UPDATE,
                assignments.stream().map(set -> set.column().last()).toList(),
                assignments.stream().map(Modification.SetColumn::value).toList());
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

    /** @param columns is given the column of {@code @v = column = value} */
    private SelectItem.Assignment variableAssignment(List<Modification.SetColumn> columns) {
        Expression.Variable variable = grammar.expressions.variable();
        Expression value = grammar.expressions.assignedValue(variable);
        if (value instanceof Expression.ColumnReference column && ExpressionParser.isAssignment(tokens.peek())) {
            columns.add(new Modification.SetColumn(column.name(), variable));
            value = grammar.expressions.assignedValue(column);
        }
        return new SelectItem.Assignment(variable, value);
    }

    private Modification.SetColumn assignment() {

        Name column = grammar.names.name();
        if (tokens.is("(") && column.last().equalsIgnoreCase("WRITE")) {
            throw tokens.unsupported(".WRITE in UPDATE");
        }
        return new Modification.SetColumn(
                column, grammar.expressions.assignedValue(new Expression.ColumnReference(column)));
    }

    private List<Modification.Output> output() {
        if (!tokens.accept("OUTPUT")) {
            return List.of();
        }
        List<SelectItem> items = tokens.list(grammar.selects::item);
        if (!tokens.accept("INTO")) {
            return List.of(new Modification.Output(items, null, List.of()));
        }
        Modification.Output stored = new Modification.Output(items, grammar.names.table(), tokens.optionalColumns());
        return tokens.accept("OUTPUT")
                ? List.of(stored, new Modification.Output(tokens.list(grammar.selects::item), null, List.of()))
                : List.of(stored);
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
