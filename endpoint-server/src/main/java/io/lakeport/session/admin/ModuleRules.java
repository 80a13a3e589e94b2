package io.lakeport.session.admin;

import io.lakeport.bind.scratch.ChangeTarget;
import io.lakeport.tsql.error.DeclarationError;
import io.lakeport.tsql.error.DefinitionError;
import io.lakeport.tsql.error.ProgramError;
import io.lakeport.tsql.error.ServerError;
import io.lakeport.tsql.syntax.tree.ControlFlow;
import io.lakeport.tsql.syntax.tree.CursorStatement;
import io.lakeport.tsql.syntax.tree.Definition;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.Modification;
import io.lakeport.tsql.syntax.tree.Name;
import io.lakeport.tsql.syntax.tree.Parameter;
import io.lakeport.tsql.syntax.tree.Query;
import io.lakeport.tsql.syntax.tree.QueryBody;
import io.lakeport.tsql.syntax.tree.SelectItem;
import io.lakeport.tsql.syntax.tree.Statement;
import io.lakeport.tsql.syntax.tree.TableSource;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;

/** What the text of a module may not contain. */
final class ModuleRules {
    private ModuleRules() {}

    static void check(Definition syntax) {
        checkTypes(syntax);
        if (!syntax.findAll(Definition.ExecuteAs.class).isEmpty()
                && (syntax instanceof Definition.View || syntax instanceof Definition.InlineFunction)) {
            throw DefinitionError.EXECUTE_AS_NOT_ALLOWED.with(syntax instanceof Definition.View ? "VIEW" : "FUNCTION");
        } else if (syntax instanceof Definition.Procedure) {
            return;
        } else if (syntax.findAll(TableSource.Table.class).stream()
                .anyMatch(table -> table.name().last().startsWith("#"))) {
            throw DefinitionError.TEMPORARY_TABLE_IN_VIEW.with();
        } else if (syntax.findAll(Query.Hints.class).stream().anyMatch(hints -> hints.timestamp() != null)) {
            throw DefinitionError.TIME_TRAVEL_HINT_IN_MODULE.with();
        }
        if (syntax instanceof Definition.ScalarFunction || syntax instanceof Definition.TableFunction) {
            syntax.findAll(Statement.class).stream().skip(1).forEach(ModuleRules::checkInFunction);
            for (Expression.Call call : syntax.findAll(Expression.Call.class)) {
                if (call.name().toString().matches("(?i)NEWID|RAND|CRYPT_GEN_RANDOM")) {
                    throw ProgramError.SIDE_EFFECT.with(call.name().toString().toLowerCase(Locale.ROOT));
                }
            }
        }
    }

    /** A function changes nothing but its own variables, and sends nothing to the client. */
    private static void checkInFunction(Statement statement) {
        boolean sendsRows = statement instanceof Statement.Select select
                ? !(select.query().body() instanceof QueryBody.Select body
                        && body.items().get(0) instanceof SelectItem.Assignment)
                : statement instanceof CursorStatement.Fetch fetch
                        && fetch.into().isEmpty();
        List<Modification.Output> output =
                statement instanceof Modification ? statement.findAll(Modification.Output.class) : List.of();
        output.stream()
                .map(Modification.Output::into)
                .filter(Objects::nonNull)
                .forEach(into -> checkTarget("OUTPUT INTO", into));
        if (sendsRows || output.stream().anyMatch(clause -> clause.into() == null)) {
            throw ProgramError.RESULT_IN_FUNCTION.with().atLine(statement.line());
        } else if (statement instanceof Modification.Insert insert) {
            checkTarget("INSERT", insert.target());
        } else if (statement instanceof Modification.Update update) {
            checkTarget(
                    "UPDATE",
                    ChangeTarget.of(update.target(), update.with(), update.from())
                            .name());
        } else if (statement instanceof Modification.Delete delete) {
            checkTarget(
                    "DELETE",
                    ChangeTarget.of(delete.target(), delete.with(), delete.from())
                            .name());
        } else if (statement instanceof Modification.Merge merge) {
            checkTarget("MERGE", ChangeTarget.of(merge).name());
        } else if (!isHarmless(statement)) {
            String words = statement.getClass().getSimpleName().replaceAll("(?<=.)(?=[A-Z])", " ");
            throw ProgramError.SIDE_EFFECT.with(words.toUpperCase(Locale.ROOT)).atLine(statement.line());
        }
    }

    private static void checkTarget(String verb, Name target) {
        if (!target.isScratch()) {
            throw ServerError.DATA_IS_READ_ONLY.with(verb, target).atLine(target.line());
        } else if (!target.last().startsWith("@")) {
            throw DefinitionError.TEMPORARY_TABLE_IN_VIEW.with();
        }
    }

    private static boolean isHarmless(Statement statement) {
        return (statement instanceof ControlFlow && !(statement instanceof ControlFlow.Try))
                || statement instanceof CursorStatement
                || statement instanceof Statement.Select
                || statement instanceof Statement.Declare
                || statement instanceof Statement.DeclareTable
                || statement instanceof Statement.Assign;
    }

    private static void checkTypes(Definition syntax) {
        Set<String> readOnly = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        for (Parameter parameter : syntax.parameters()) {
            if (parameter.type().table().isPresent()) {
                readOnly.add(parameter.name());
            } else {
                parameter.type().declared();
            }
        }
        if (syntax instanceof Definition.ScalarFunction function) {
            function.returns().declared();
        }
        for (Modification change : syntax.findAll(Modification.class)) {
            // Its target is the one name that stands directly in it.
            change.children().stream()
                    .filter(child -> child instanceof Name target && readOnly.contains(target.last()))
                    .findFirst()
                    .ifPresent(target -> {
                        throw DeclarationError.IS_READONLY.with(target).atLine(change.line());
                    });
        }
    }
}
