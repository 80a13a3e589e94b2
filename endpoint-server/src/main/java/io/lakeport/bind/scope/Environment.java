package io.lakeport.bind.scope;

import io.lakeport.catalog.CatalogObject;
import io.lakeport.catalog.Database;
import io.lakeport.catalog.state.Module;
import io.lakeport.plan.Expr;
import io.lakeport.tsql.error.BatchError;
import io.lakeport.tsql.error.DefinitionError;
import io.lakeport.tsql.syntax.tree.Expression;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Where a piece of SQL text lives: what its unqualified names and its variables mean, and on whose word it reads.
 *
 * @param modules the modules that lead here, outermost first; the last one holds the text
 * @param filtering the database whose security predicate the text belongs to, or empty
 */
public record Environment(
        Database database,
        String defaultSchema,
        Function<Expression.Variable, Expr> variables,
        List<Module> modules,
        Stars stars,
        String filtering) {
    private static final int MAX_NESTING = 32;

    /** For text that a client sent. */
    public Environment(Database database, String defaultSchema, Function<Expression.Variable, Expr> variables) {
        this(database, defaultSchema, variables, List.of(), Stars.LIVE, "");
    }

    /** For the text of a module that this text uses. */
    public Environment inside(
            CatalogObject.Defined object, Function<Expression.Variable, Expr> parameters, Stars itsStars) {
        Module module = object.module();
        boolean mayRecurse = module.kind() != Module.Kind.VIEW && module.kind() != Module.Kind.INLINE_FUNCTION;
        if (!mayRecurse && modules.stream().anyMatch(outer -> outer.id() == module.id())) {
            throw DefinitionError.SELF_REFERENCE.with(module);
        } else if (modules.size() == MAX_NESTING) {
            throw BatchError.NESTED_TOO_DEEPLY.with();
        }
        List<Module> path = Stream.concat(modules.stream(), Stream.of(module)).toList();
        return new Environment(object.database(), module.schema(), parameters, path, itsStars, filtering);
    }

    public Environment withVariables(Function<Expression.Variable, Expr> others) {
        return new Environment(database, defaultSchema, others, modules, stars, filtering);
    }

    /** The same, on the word of the text that uses this module. */
    public Environment caller() {
        return new Environment(
                database, defaultSchema, variables, modules.subList(0, modules.size() - 1), stars, filtering);
    }

    public Environment filtering(Database guarded) {
        return new Environment(guarded, defaultSchema, variables, List.of(), Stars.LIVE, guarded.name());
    }

    public Optional<Module> module() {
        return modules.isEmpty() ? Optional.empty() : Optional.of(modules.get(modules.size() - 1));
    }

    /** A security predicate reads its own lakehouse as it is, whoever is being filtered. */
    public boolean isTrustedIn(Database other) {
        return filtering.equals(other.name());
    }
}
