package io.lakeport.session.procedure;

import io.lakeport.bind.scope.Environment;
import io.lakeport.bind.scope.Guard;
import io.lakeport.bind.scope.Stars;
import io.lakeport.catalog.CatalogObject;
import io.lakeport.catalog.Database;
import io.lakeport.catalog.Modules;
import io.lakeport.catalog.Namespace;
import io.lakeport.catalog.Synonyms;
import io.lakeport.catalog.security.Access;
import io.lakeport.catalog.security.Permission;
import io.lakeport.catalog.state.store.AuditEvent;
import io.lakeport.session.api.Argument;
import io.lakeport.session.frame.Frame;
import io.lakeport.session.frame.Impersonations;
import io.lakeport.tsql.error.BatchError;
import io.lakeport.tsql.error.ProgramError;
import io.lakeport.tsql.error.server.LinkError;
import io.lakeport.tsql.syntax.tree.Definition;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.Name;
import io.lakeport.tsql.syntax.tree.Parameter;
import io.lakeport.tsql.types.Value;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/** A procedure of the user's. Its statements read by its ownership chain; dynamic SQL inside it does not. */
record StoredProcedure(CatalogObject.Defined object, Environment inside) implements Procedure {
    /** The procedure, if there is one and the caller may run it. */
    static Optional<Procedure> find(Frame caller, Database database, Name name) {
        Access access = caller.session().access();
        return find(access, caller.environment(access), database, name);
    }

    private static Optional<Procedure> find(Access access, Environment environment, Database database, Name name) {
        String schema =
                environment.database().equals(database) ? environment.defaultSchema() : Namespace.DEFAULT_SCHEMA;
        return new Namespace(database, access.state()).module(name, schema).map(module -> {
            CatalogObject.Defined object = new CatalogObject.Defined(database, module);
            new Guard(access, environment, object).require(Permission.EXECUTE);
            Environment inside = environment.inside(object, environment.variables(), Stars.LIVE);
            return Synonyms.base(module)
                    .map(base -> behind(object, base, access, inside))
                    .orElseGet(() -> new StoredProcedure(object, inside));
        });
    }

    /** The procedure that a synonym stands for. */
    private static Procedure behind(CatalogObject.Defined synonym, Name base, Access access, Environment inside) {
        Optional<Database> home = base.fromEnd(2).isEmpty()
                ? Optional.of(synonym.database())
                : access.catalog().database(base.fromEnd(2));
        Database database = home.filter(found -> base.size() <= 3)
                .orElseThrow(() -> LinkError.DANGLING_SYNONYM.with(synonym.module()));
        access.enter(database);
        String schema = database.equals(synonym.database()) ? synonym.schema() : Namespace.DEFAULT_SCHEMA;
        if (new Namespace(database, access.state())
                .module(base, schema)
                .flatMap(Synonyms::base)
                .isPresent()) {
            throw LinkError.CHAINED_SYNONYM.with(synonym.module(), base);
        }
        return find(access, inside, database, base)
                .orElseThrow(() -> LinkError.DANGLING_SYNONYM.with(synonym.module()));
    }

    @Override
    public Outcome call(Frame caller, List<Argument> arguments) {
        caller.session().collector().ifPresent(collector -> collector.noteUse(object, false));
        Definition syntax = Modules.syntax(object.module());
        if (syntax instanceof Definition.ScalarFunction) {
            return new Outcome(0, List.of(), true, Optional.of(evaluate(caller, syntax.parameters(), arguments)));
        }
        if (!(syntax instanceof Definition.Procedure procedure)) {
            throw ProgramError.NOT_A_PROCEDURE.with(object.name(), object.name());
        }
        caller.session().audit(AuditEvent.Action.READ, object.fullName());
        return new Impersonations(caller).inside(object, () -> {
            Frame callee = caller.callee(inside);
            Parameters parameters = pass(caller, callee, syntax.parameters(), arguments);
            OptionalInt status = callee.interpreter().runCalled(procedure::body);
            return Outcome.of(status, parameters.outputsOf(callee));
        });
    }

    /** {@code EXEC} of a function is a call of it, in which arguments can be named or left out. */
    private Value evaluate(Frame caller, List<Parameter> parameters, List<Argument> arguments) {
        Frame holder = caller.callee(inside.caller());
        pass(caller, holder, parameters, arguments);
        Expression call = new Expression.Call(
                new Name(List.of(object.database().name(), object.schema(), object.name()), 1),
                parameters.stream()
                        .<Expression>map(parameter -> new Expression.Variable(parameter.name(), 1))
                        .toList(),
                false,
                false,
                List.of(),
                false,
                null);
        return holder.interpreter().runAll(List.of(), nothing -> holder.evaluate(execution -> execution.value(call)));
    }

    private Parameters pass(Frame caller, Frame callee, List<Parameter> declared, List<Argument> arguments) {
        Parameters parameters = new Parameters(object.name(), declared, arguments, 0);
        parameters.passTo(caller, callee, missing -> BatchError.MISSING_PARAMETER.with(object.name(), missing));
        return parameters;
    }
}
