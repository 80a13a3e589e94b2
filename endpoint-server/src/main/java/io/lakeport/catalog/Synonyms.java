package io.lakeport.catalog;

import io.lakeport.catalog.state.Module;
import io.lakeport.tsql.syntax.tree.Definition;
import io.lakeport.tsql.syntax.tree.Name;
import java.util.Optional;

/** A synonym is stored as a module, and so shares their names, owners and rights. */
public final class Synonyms {
    private Synonyms() {}

    /** What it stands for, if the module is a synonym. */
    public static Optional<Name> base(Module module) {
        return module.kind() == Module.Kind.SYNONYM
                ? Optional.of(((Definition.Synonym) Modules.syntax(module)).base())
                : Optional.empty();
    }

    public static boolean isSynonym(CatalogObject object) {
        return object instanceof CatalogObject.Defined defined
                && defined.module().kind() == Module.Kind.SYNONYM;
    }

    /** The statement alone, as its batch may hold others. */
    public static String text(Definition.Synonym synonym) {
        return "CREATE SYNONYM " + synonym.name().bracketed() + " FOR "
                + synonym.base().bracketed();
    }
}
