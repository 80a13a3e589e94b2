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
import io.lakeport.tsql.error.BatchError;
import io.lakeport.tsql.error.ProgramError;
import io.lakeport.tsql.error.server.LinkError;
import io.lakeport.tsql.syntax.tree.Definition;
import io.lakeport.tsql.syntax.tree.Name;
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
        if (!(Modules.syntax(object.module()) instanceof Definition.Procedure syntax)) {
            throw ProgramError.NOT_A_PROCEDURE.with(object.name(), object.name());
        }
        caller.session().audit(AuditEvent.Action.READ, object.fullName());
        Frame callee = caller.callee(inside);
        Parameters parameters = new Parameters(object.name(), syntax.parameters(), arguments, 0);
        parameters.passTo(callee, missing -> BatchError.MISSING_PARAMETER.with(object.name(), missing));
        OptionalInt status = callee.interpreter().runCalled(syntax::body);
        return Outcome.of(status, parameters.outputsOf(callee));
    }
}
