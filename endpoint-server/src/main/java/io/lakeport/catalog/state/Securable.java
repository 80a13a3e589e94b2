package io.lakeport.catalog.state;

/**
 * Something that rights are given on. A table is known by its name, so that they outlast its being dropped and made
 * again; whatever Lakeport itself stores is known by its id, so that they do not.
 */
public record Securable(Kind kind, String database, String schema, String name, int id) {
    public enum Kind {
        SERVER,
        DATABASE,
        SCHEMA,
        TABLE,
        MODULE,
        PRINCIPAL
    }

    public static final Securable SERVER = new Securable(Kind.SERVER, "", "", "", 0);

    public static Securable database(String database) {
        return new Securable(Kind.DATABASE, database, "", "", 0);
    }

    public static Securable schema(String database, String schema) {
        return new Securable(Kind.SCHEMA, database, schema, "", 0);
    }

    public static Securable table(String database, String schema, String table) {
        return new Securable(Kind.TABLE, database, schema, table, 0);
    }

    public static Securable of(Module module) {
        return new Securable(Kind.MODULE, module.database(), "", "", module.id());
    }

    public static Securable of(Principal principal) {
        return new Securable(Kind.PRINCIPAL, principal.database(), "", "", principal.id());
    }

    public String key() {
        return Entity.key(kind, database, schema, name, id);
    }
}
