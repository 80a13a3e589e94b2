package io.lakeport.session.admin;

import io.lakeport.catalog.Synonyms;
import io.lakeport.catalog.security.Permission;
import io.lakeport.catalog.security.Rights;
import io.lakeport.catalog.state.Grant;
import io.lakeport.catalog.state.Module;
import io.lakeport.catalog.state.Module.Kind;
import io.lakeport.catalog.state.Ownership;
import io.lakeport.catalog.state.Policy;
import io.lakeport.catalog.state.Schema;
import io.lakeport.catalog.state.UserType;
import io.lakeport.sync.TableName;
import io.lakeport.tsql.error.DefinitionError;
import io.lakeport.tsql.error.ServerError;
import io.lakeport.tsql.error.server.AccessError;
import io.lakeport.tsql.syntax.tree.Definition;
import io.lakeport.tsql.syntax.tree.Name;
import java.util.Optional;
import java.util.stream.Stream;

/** Runs the statements that define schemas and modules. */
public record DefinitionStatements(Editor editor) implements Definition.Visitor<DefinitionStatements> {
    @Override
    public DefinitionStatements visit(Definition.CreateSchema create) {
        String name = create.name();
        String owner = create.owner();
        editor.change("CREATE SCHEMA " + name, edit -> {
            edit.rights().require(Permission.CREATE_SCHEMA);
            if (Stream.concat(
                            edit.names().schemas().stream(),
                            Stream.of("sys", "INFORMATION_SCHEMA", "guest", "queryinsights"))
                    .anyMatch(name::equalsIgnoreCase)) {
                throw DefinitionError.OBJECT_EXISTS.with(name);
            }
            int ownerId =
                    owner == null ? edit.rights().userId() : edit.owner(owner).id();
            edit.draft()
                    .put(new Schema(edit.database().name(), name, edit.rights().controlsDatabase()));
            edit.draft().put(new Ownership(edit.schema(name), ownerId));
        });
        return this;
    }

    @Override
    public DefinitionStatements visit(Definition.Transfer transfer) {
        new ModuleStatements(editor).transfer(transfer.object(), transfer.schema());
        return this;
    }

    @Override
    public DefinitionStatements visit(Definition.View view) {
        return define(view, view.mode(), view.name(), Kind.VIEW, view.text());
    }

    @Override
    public DefinitionStatements visit(Definition.InlineFunction function) {
        return define(function, function.mode(), function.name(), Kind.INLINE_FUNCTION, function.text());
    }

    @Override
    public DefinitionStatements visit(Definition.ScalarFunction function) {
        return define(function, function.mode(), function.name(), Kind.SCALAR_FUNCTION, function.text());
    }

    @Override
    public DefinitionStatements visit(Definition.TableFunction function) {
        return define(function, function.mode(), function.name(), Kind.TABLE_FUNCTION, function.text());
    }

    @Override
    public DefinitionStatements visit(Definition.Procedure procedure) {
        return define(procedure, procedure.mode(), procedure.name(), Kind.PROCEDURE, procedure.text());
    }

    @Override
    public DefinitionStatements visit(Definition.Synonym synonym) {
        if (synonym.base().isScratch() || synonym.base().size() > 4) {
            throw ServerError.UNSUPPORTED.with("A synonym for '" + synonym.base() + "'");
        }
        return define(synonym, Definition.Mode.CREATE, synonym.name(), Kind.SYNONYM, Synonyms.text(synonym));
    }

    @Override
    public DefinitionStatements visit(Definition.CreateType create) {
        new TypeStatements(editor).create(create);
        return this;
    }

    @Override
    public DefinitionStatements visit(Definition.Drop drop) {
        editor.change("DROP " + drop.kind() + " " + Descriptions.list(drop.names()), edit -> {
            for (Name name : drop.names()) {
                if (drop.kind() == Definition.Kind.SCHEMA) {
                    dropSchema(edit, name.last(), drop.ifExists());
                } else if (drop.kind() == Definition.Kind.TYPE) {
                    TypeStatements.drop(edit, name, drop.ifExists());
                } else {
                    ModuleStatements.drop(edit, drop.kind(), name, drop.ifExists());
                }
            }
        });
        return this;
    }

    private DefinitionStatements define(Definition syntax, Definition.Mode mode, Name name, Kind kind, String text) {
        new ModuleStatements(editor).define(syntax, mode, name, kind, text);
        return this;
    }

    private static void dropSchema(Edit edit, String written, boolean ifExists) {
        Optional<String> found = edit.names().schema(written);
        if (found.isEmpty() && ifExists) {
            return;
        }
        Schema schema = found.flatMap(edit.names()::storedSchema)
                .or(() -> found.map(name -> new Schema(edit.database().name(), name, true)))
                .filter(stored -> !stored.name().equals("dbo"))
                .filter(stored -> edit.rights().has(Permission.CONTROL, edit.schema(stored.name()))
                        || edit.rights().has(Permission.ALTER_ANY_SCHEMA))
                .orElseThrow(() -> AccessError.CANNOT_FIND.with("drop", "schema", written));
        String name = schema.name();
        Stream.of(
                        edit.names().modules().stream()
                                .filter(module -> module.schema().equals(name))
                                .map(Module::name),
                        edit.names().policies().stream()
                                .filter(policy -> policy.schema().equals(name))
                                .map(Policy::name),
                        edit.names().types().all().stream()
                                .filter(type -> type.schema().equals(name))
                                .map(UserType::name),
                        edit.names().folders().stream()
                                .filter(table -> table.schema().equals(name))
                                .map(TableName::table))
                .flatMap(names -> names)
                .findFirst()
                .ifPresent(object -> {
                    throw DefinitionError.REFERENCED.with("drop schema", name, object);
                });
        // While its tables are away, dropping the schema would be a way to shed a DENY on them.
        boolean hasDenials =
                edit.state().find(Rights.GRANTS, edit.schema(name)).stream().anyMatch(Grant::denies);
        if (hasDenials && !edit.rights().has(Permission.CONTROL, edit.schema(name))) {
            throw AccessError.CANNOT_FIND.with("drop", "schema", written);
        }
        edit.draft().remove(schema);
        edit.forget(edit.schema(name));
    }
}
