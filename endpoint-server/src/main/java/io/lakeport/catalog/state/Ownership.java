package io.lakeport.catalog.state;

/** An owner other than the default: the schema's owner for an object, {@code dbo} for the rest. A database's is a login. */
public record Ownership(Securable of, int owner) implements Entity {
    @Override
    public String key() {
        return of.key();
    }
}
