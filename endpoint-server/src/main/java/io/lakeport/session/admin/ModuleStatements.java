package io.lakeport.session.admin;

import io.lakeport.catalog.CatalogObject;
import io.lakeport.catalog.ModuleText;
import io.lakeport.catalog.Modules;
import io.lakeport.catalog.security.ExecutionContext;
import io.lakeport.catalog.security.Permission;
import io.lakeport.catalog.security.Principals;
import io.lakeport.catalog.security.Rights;
import io.lakeport.catalog.state.Constraint;
import io.lakeport.catalog.state.Module;
import io.lakeport.catalog.state.Module.Kind;
import io.lakeport.catalog.state.Policy;
import io.lakeport.catalog.state.Securable;
import io.lakeport.catalog.state.TableIdentity;
import io.lakeport.tsql.error.DefinitionError;
import io.lakeport.tsql.error.QueryError;
import io.lakeport.tsql.error.ServerError;
import io.lakeport.tsql.error.server.AccessError;
import io.lakeport.tsql.syntax.tree.Definition;
import io.lakeport.tsql.syntax.tree.Definition.Mode;
import io.lakeport.tsql.syntax.tree.Name;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Defines, drops, renames and refreshes views, functions and procedures. */
public record ModuleStatements(Editor editor) {
    private static final int RENAME_CAUTION = 15477;

    void define(Definition syntax, Mode mode, Name name, Kind kind, String text) {
        String statement = "CREATE/ALTER " + keyword(kind);
        if (name.isScratch()) {
            throw DefinitionError.TEMPORARY_MODULE.with(name);
        } else if (name.size() > 2) {
            throw DefinitionError.DATABASE_PREFIX.with(statement);
        }
        // The rights come first, so that nobody learns anything from the errors of a text that they may not define.
        Module draft = target(editor.present(), syntax, mode, name, kind, text);
        ModuleRules.check(syntax);
        Module.Shape shape = editor.binder()
                .describe(new CatalogObject.Defined(editor.present().database(), draft));
        editor.change(mode.name().replace('_', ' ') + " " + keyword(kind) + " " + draft, edit -> {
            Module module = target(edit, syntax, mode, name, kind, text);
            edit.keepSchema(module.schema());
            edit.draft().put(module.shaped(shape, module.author()));
            ExecutionContext.checkDefiner(edit.access(), module);
        });
    }

    /** {@code sp_refreshview}: the view takes the columns that its text gives now. */
    public void refresh(Name name) {
        Edit present = editor.present();
        Module module = present.names()
                .module(name, present.rights().defaultSchema())
                .filter(found -> present.rights().has(Permission.ALTER, Securable.of(found)))
                .orElseThrow(() -> AccessError.CANNOT_FIND.with("refresh", "object", name));
        Module.Shape shape = editor.binder().describe(new CatalogObject.Defined(present.database(), module));
        editor.change("sp_refreshview " + module, edit -> {
            Module current = Modules.byId(edit.state(), module.id())
                    .filter(found -> found.text().equals(module.text())
                            && edit.rights().has(Permission.ALTER, Securable.of(found)))
                    .orElseThrow(() -> AccessError.CANNOT_FIND.with("refresh", "object", name));
            // Publishing more columns is an act of whoever does it, unless that is all that they changed.
            edit.draft().put(current.shaped(shape, shape.equals(current.shape()) ? current.author() : authorOf(edit)));
        });
    }

    /** {@code sp_rename}. As in SQL Server, the text keeps the old name. */
    public void rename(Name name, String newName, String type) {
        if (type.equalsIgnoreCase("COLUMN")) {
            throw DefinitionError.COLUMN_RENAME.with();
        } else if (!type.isEmpty() && !type.equalsIgnoreCase("OBJECT")) {
            throw ServerError.UNSUPPORTED.with("sp_rename of a " + type);
        }
        Edit.checkName(newName);
        editor.change("sp_rename " + name + " to " + newName, edit -> {
            edit.checkLocal(name, "sp_rename");
            Module module = movable(edit, name, Permission.ALTER)
                    .orElseThrow(() -> DefinitionError.RENAME_NOT_FOUND.with(type.isEmpty() ? "(null)" : type));
            if (!newName.equalsIgnoreCase(module.name()) && isTaken(edit, module.schema(), newName)) {
                throw DefinitionError.NAME_IN_USE.with(newName);
            }
            move(edit, module, module.movedTo(module.schema(), newName));
        });
        editor.notice(
                RENAME_CAUTION,
                "Caution: Changing any part of an object name could break scripts and stored procedures.");
    }

    /** {@code ALTER SCHEMA … TRANSFER}, which drops the rights on the object. */
    void transfer(Name name, String written) {
        editor.change("ALTER SCHEMA " + written + " TRANSFER " + name, edit -> {
            Module module = movable(edit, name, Permission.CONTROL)
                    .orElseThrow(() -> AccessError.CANNOT_FIND.with("find", "object", name));
            String schema = edit.schemaFor(new Name(List.of(written, module.name()), 0), "ALTER SCHEMA");
            if (isTaken(edit, schema, module.name())) {
                throw DefinitionError.OBJECT_EXISTS.with(module.name());
            }
            edit.keepSchema(schema);
            move(edit, module, module.movedTo(schema, module.name()));
            edit.forgetRights(Securable.of(module));
        });
    }

    static void drop(Edit edit, Definition.Kind kind, Name name, boolean ifExists) {
        edit.checkLocal(name, "DROP " + kind);
        Rights rights = edit.rights();
        CatalogObject object = edit.names()
                .find(name, rights.defaultSchema())
                .filter(found -> rights.sees(found.securable()))
                .orElse(null);
        String noun = kind.name().toLowerCase(Locale.ROOT);
        if (object == null) {
            if (ifExists) {
                return;
            }
            throw AccessError.CANNOT_CHANGE.with("drop", noun, name);
        }
        if (!(object instanceof CatalogObject.Defined defined)
                || !keyword(defined.module().kind()).equals(kind.name())) {
            String actual = object instanceof CatalogObject.Defined other
                    ? keyword(other.module().kind())
                    : "TABLE";
            throw DefinitionError.DROP_OTHER_KIND.with(kind, name, actual.toLowerCase(Locale.ROOT));
        } else if (!rights.has(Permission.CONTROL, object.securable())
                && !rights.has(Permission.ALTER, edit.schema(object.schema()))) {
            throw AccessError.CANNOT_CHANGE.with("drop", noun, name);
        }
        new Dependents(edit).checkFree(defined.module(), "DROP " + kind, true);
        edit.draft().remove(defined.module());
        edit.forget(object.securable());
    }

    /** The module as it will be, without its shape. */
    private Module target(Edit edit, Definition syntax, Mode mode, Name name, Kind kind, String text) {
        Rights rights = edit.rights();
        Name inSchema = name.size() > 1 || mode == Mode.ALTER
                ? name
                : new Name(List.of(rights.defaultSchema(), name.last()), name.line());
        Optional<Module> existing =
                mode == Mode.CREATE ? Optional.empty() : edit.names().module(inSchema, rights.defaultSchema());
        long now = System.currentTimeMillis();
        if (existing.isPresent()) {
            Module old = existing.get();
            if (!rights.has(Permission.ALTER, Securable.of(old))) {
                throw AccessError.CANNOT_CHANGE.with("alter", keyword(kind).toLowerCase(Locale.ROOT), name);
            } else if (old.kind() != kind) {
                throw DefinitionError.OTHER_KIND.with(name);
            }
            // A script that is run again must get past what is bound to the module.
            boolean isRestated = mode == Mode.CREATE_OR_ALTER
                    && rights.controlsDatabase()
                    && old.quotedIdentifier() == editor.quotedIdentifier()
                    && old.ansiNulls() == editor.ansiNulls()
                    && ModuleText.of(old).equals(ModuleText.of(text, editor.quotedIdentifier()));
            if (!isRestated) {
                new Dependents(edit).checkFree(old, "ALTER", false);
            }
            return new Module(
                    old.id(),
                    old.database(),
                    old.schema(),
                    old.name(),
                    kind,
                    text,
                    editor.quotedIdentifier(),
                    authorOf(edit),
                    bindings(edit, syntax),
                    Module.Shape.NONE,
                    old.created(),
                    now);
        } else if (mode == Mode.ALTER) {
            throw edit.names().find(name, rights.defaultSchema()).isPresent()
                    ? DefinitionError.OTHER_KIND.with(name)
                    : QueryError.UNKNOWN_OBJECT.with(name, "");
        }
        rights.require(Permission.valueOf("CREATE_" + keyword(kind)));
        String schema = edit.schemaFor(name, "CREATE " + keyword(kind));
        if (isTaken(edit, schema, name.last())) {
            throw DefinitionError.OBJECT_EXISTS.with(name.last());
        }
        Module module = new Module(
                edit.draft().newId(),
                edit.database().name(),
                schema,
                name.last(),
                kind,
                text,
                editor.quotedIdentifier(),
                authorOf(edit),
                bindings(edit, syntax),
                Module.Shape.NONE,
                now,
                now);
        new Dependents(edit).checkName(module);
        return module;
    }

    private Module.Bindings bindings(Edit edit, Definition syntax) {
        int user = syntax.findAll(Definition.ExecuteAs.class).stream()
                .filter(as -> !as.owner())
                .findFirst()
                .map(as -> Optional.ofNullable(as.user())
                        .map(name -> edit.users()
                                .named(name)
                                .orElseThrow(() -> AccessError.CANNOT_BE_USER.with(name))
                                .id())
                        .orElse(edit.rights().userId()))
                .orElse(0);
        return new Module.Bindings(edit.names().types().usedBy(syntax), user, editor.ansiNulls());
    }

    private static Optional<Module> movable(Edit edit, Name name, Permission needed) {
        Rights rights = edit.rights();
        Optional<CatalogObject> object =
                edit.names().find(name, rights.defaultSchema()).filter(found -> rights.has(needed, found.securable()));
        if (object.isPresent() && !(object.get() instanceof CatalogObject.Defined)) {
            throw DefinitionError.TABLE_RENAME.with();
        }
        return object.map(found -> ((CatalogObject.Defined) found).module());
    }

    private static void move(Edit edit, Module from, Module to) {
        new Dependents(edit).checkFree(from, "rename or move", false);
        new Dependents(edit).checkName(to);
        edit.draft().remove(from);
        // Under its new name or owner it may join another chain, for which whoever moved it answers.
        edit.draft().put(edit.rights().controlsDatabase() ? to : to.shaped(to.shape(), authorOf(edit)));
    }

    /** The name of a table that has rights on it stays taken while the table is away, except for a database's owners. */
    static boolean isTaken(Edit edit, String schema, String name) {
        Securable table = Securable.table(edit.database().name(), schema, name);
        return edit.state()
                        .get(Module.class, Module.key(edit.database().name(), schema, name))
                        .isPresent()
                || edit.state()
                        .get(Policy.class, Module.key(edit.database().name(), schema, name))
                        .isPresent()
                || edit.state()
                        .get(Constraint.class, Module.key(edit.database().name(), schema, name))
                        .isPresent()
                || edit.database().table(schema, name).isPresent()
                || edit.database()
                        .link()
                        .flatMap(link -> link.table(schema, name))
                        .isPresent()
                || (edit.state().get(TableIdentity.class, table.key()).isPresent()
                        && !edit.rights().controlsDatabase());
    }

    private static int authorOf(Edit edit) {
        return edit.rights().controlsDatabase() ? Principals.DBO : edit.rights().userId();
    }

    private static String keyword(Kind kind) {
        return kind == Kind.VIEW || kind == Kind.PROCEDURE || kind == Kind.SYNONYM ? kind.name() : "FUNCTION";
    }
}
