package io.lakeport.session.admin;

import io.lakeport.catalog.UserTypes;
import io.lakeport.catalog.security.Permission;
import io.lakeport.catalog.security.Rights;
import io.lakeport.catalog.state.ExtendedProperty;
import io.lakeport.catalog.state.Module;
import io.lakeport.catalog.state.Securable;
import io.lakeport.catalog.state.UserType;
import io.lakeport.catalog.system.functions.SystemFunctions;
import io.lakeport.tsql.error.DataError;
import io.lakeport.tsql.error.DeclarationError;
import io.lakeport.tsql.error.ServerError;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.error.server.AccessError;
import io.lakeport.tsql.syntax.tree.Definition;
import io.lakeport.tsql.syntax.tree.Name;
import io.lakeport.tsql.syntax.tree.SecurityStatement;
import io.lakeport.tsql.syntax.tree.TableDefinition;
import io.lakeport.tsql.syntax.tree.TypeName;
import io.lakeport.tsql.types.TypeKind;
import java.util.List;
import java.util.Optional;

/** Creates and drops alias types and table types. */
record TypeStatements(Editor editor) {
    void create(Definition.CreateType create) {
        Name name = create.name();
        TypeName base = create.base();
        if (base != null && (base.user() != null || base.declared().is(TypeKind.XML))) {
            throw DeclarationError.INVALID_BASE_TYPE.with(Optional.ofNullable(base.user())
                    .map(TypeName.UserDefined::written)
                    .orElse(base.name()));
        }
        UserType draft = defined(editor.present(), create);
        TableDefinition table = UserTypes.syntax(draft).table();
        if (table != null) {
            editor.binder().scratchRows().columns(name.last(), table);
            if (SystemFunctions.asksTheCatalog(table)
                    && !editor.present().rights().controlsDatabase()) {
                // A module that runs as another user would do the looking up for the type's author.
                throw AccessError.NOT_PERMITTED.with();
            }
        }
        editor.change("CREATE TYPE " + name, edit -> {
            UserType type = defined(edit, create);
            edit.keepSchema(type.schema());
            edit.draft().put(type);
        });
    }

    static void drop(Edit edit, Name name, boolean ifExists) {
        Rights rights = edit.rights();
        Optional<UserType> found = edit.names().types().find(name, rights::defaultSchema);
        if (found.isEmpty() && ifExists) {
            return;
        }
        UserType type = found.filter(known -> rights.has(Permission.ALTER, edit.schema(known.schema())))
                .orElseThrow(() -> DeclarationError.NO_TYPE.with(name));
        for (Module module : edit.names().modules()) {
            if (module.bindings().types().containsValue(type)) {
                throw DeclarationError.TYPE_IN_USE.with(
                        type, rights.sees(Securable.of(module)) ? "object '" + module.name() + "'" : "an object");
            }
        }
        for (UserType other : edit.names().types().all()) {
            if (other.uses().containsValue(type)) {
                throw DeclarationError.TYPE_IN_USE.with(type, "type '" + other + "'");
            }
        }
        edit.draft().remove(type);
        edit.dropProperties(edit.schema(type.schema()), ExtendedProperty.Part.TYPE, type.name());
    }

    /** Scripts grant the use of a type, which every user has here. */
    void permit(SecurityStatement.Permit permit, Name name) {
        Edit edit = editor.present();
        if (edit.names().types().find(name, edit.rights()::defaultSchema).isEmpty()) {
            throw AccessError.CANNOT_FIND.with("find", "type", name);
        } else if (permit.verb() == SecurityStatement.Verb.DENY) {
            throw ServerError.UNSUPPORTED.with("DENY on a type");
        }
        editor.notice(0, permit.verb() + " on a type has no effect: every user of the database may use its types.");
    }

    private static UserType defined(Edit edit, Definition.CreateType create) {
        Name name = create.name();
        edit.rights().require(Permission.CREATE_TYPE);
        String schema = edit.schemaFor(name, "CREATE TYPE");
        UserType type = new UserType(
                edit.draft().newId(),
                edit.database().name(),
                schema,
                name.last(),
                create.text(),
                edit.names().types().usedBy(create));
        if (isBuiltIn(name.last())
                || edit.state().get(UserType.class, type.key()).isPresent()) {
            throw DeclarationError.TYPE_EXISTS.with(name);
        }
        return type;
    }

    private static boolean isBuiltIn(String name) {
        try {
            new TypeName(name, List.of()).declared();
            return true;
        } catch (SqlException e) {
            return !e.is(DataError.UNKNOWN_TYPE);
        }
    }
}
