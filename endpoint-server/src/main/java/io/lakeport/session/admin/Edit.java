package io.lakeport.session.admin;

import io.lakeport.catalog.Catalog;
import io.lakeport.catalog.Database;
import io.lakeport.catalog.Namespace;
import io.lakeport.catalog.security.Access;
import io.lakeport.catalog.security.Caller;
import io.lakeport.catalog.security.Permission;
import io.lakeport.catalog.security.Principals;
import io.lakeport.catalog.security.Rights;
import io.lakeport.catalog.state.Draft;
import io.lakeport.catalog.state.ExtendedProperty;
import io.lakeport.catalog.state.Ownership;
import io.lakeport.catalog.state.Principal;
import io.lakeport.catalog.state.Schema;
import io.lakeport.catalog.state.Securable;
import io.lakeport.catalog.state.State;
import io.lakeport.catalog.system.DeclaredTypes;
import io.lakeport.tsql.error.DefinitionError;
import io.lakeport.tsql.error.server.AccessError;
import io.lakeport.tsql.syntax.tree.Name;

/** One caller at work on a draft of the state, in one database. */
public record Edit(Catalog catalog, Caller caller, Database database, Draft draft) {
    private static final int LONGEST_NAME = 128;

    State state() {
        return draft.state();
    }

    Access access() {
        return new Access(catalog, state(), caller);
    }

    Rights rights() {
        return access().enter(database);
    }

    Namespace names() {
        return new Namespace(database, state());
    }

    DeclaredTypes types(Securable table) {
        return new DeclaredTypes(state(), database, table);
    }

    Principals users() {
        return new Principals(state(), database.name());
    }

    Principals logins() {
        return new Principals(state(), Principals.SERVER);
    }

    Securable schema(String name) {
        return Securable.schema(database.name(), name);
    }

    Principal user(String name) {
        return users().named(name).orElseThrow(() -> AccessError.CANNOT_FIND.with("find", "user", name));
    }

    /** The schema that a new object goes into, which the caller must be allowed to alter. */
    String schemaFor(Name object, String statement) {
        checkLocal(object, statement);
        String written = object.fromEnd(1).isEmpty() ? rights().defaultSchema() : object.fromEnd(1);
        return names().schema(written)
                .filter(schema -> rights().has(Permission.ALTER, schema(schema)))
                .orElseThrow(() -> AccessError.SCHEMA_DENIED.with(written));
    }

    void checkLocal(Name object, String statement) {
        if (object.size() > 3
                || !(object.fromEnd(2).isEmpty() || object.fromEnd(2).equalsIgnoreCase(database.name()))) {
            throw DefinitionError.DATABASE_PREFIX.with(statement);
        }
    }

    /** Makes a schema that is so far only a folder outlast that folder. */
    void keepSchema(String name) {
        if (!name.equals(Namespace.DEFAULT_SCHEMA) && names().storedSchema(name).isEmpty()) {
            draft.put(new Schema(database.name(), name, true));
        }
    }

    /** The owner that a statement names, whom the caller must be or be allowed to stand for. */
    Principal owner(String name) {
        Principal owner = standIn(rights(), name);
        if (owner.id() == Principals.PUBLIC) {
            throw AccessError.CANNOT_FIND.with("find", "user", name);
        }
        return owner;
    }

    /** A principal in whose name the holder of the rights may act. */
    static Principal standIn(Rights rights, String name) {
        return rights.principals()
                .named(name)
                .filter(other -> rights.isMemberOf(other.id())
                        || rights.has(other.isRole() ? Permission.ALTER : Permission.IMPERSONATE, Securable.of(other)))
                .orElseThrow(() -> AccessError.CANNOT_FIND.with("find", "user", name));
    }

    /** Removes the rights on something that is dropped, its owner and its extended properties. */
    void forget(Securable dropped) {
        forgetRights(dropped);
        draft.removeAll(state().find(ExtendedProperty.BY_PARENT, dropped));
    }

    void forgetRights(Securable on) {
        draft.removeAll(state().find(Rights.GRANTS, on));
        draft.remove(new Ownership(on, 0));
    }

    void dropProperties(Securable parent, ExtendedProperty.Part part, String name) {
        draft.removeAll(state().find(ExtendedProperty.BY_PARENT, parent).stream()
                .filter(property -> property.subject().equals(ExtendedProperty.Subject.of(parent, part, name)))
                .toList());
    }

    static void checkName(String name) {
        if (name.isBlank() || name.length() > LONGEST_NAME) {
            throw DefinitionError.INVALID_NAME.with(name);
        }
    }
}
