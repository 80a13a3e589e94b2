package io.lakeport.catalog.state;

/**
 * A schema that exists whether or not the lakehouse has a folder of its name.
 *
 * @param holdsTables whether its owner and its grants reach the Delta tables of such a folder. They do not if someone
 *     without control of the database made it, who could otherwise claim a name before its tables arrive.
 */
public record Schema(String database, String name, boolean holdsTables) implements Entity {
    @Override
    public String key() {
        return Entity.key(database, name);
    }
}
