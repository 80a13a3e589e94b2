package io.lakeport.catalog.state;

import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * A view, a function, a procedure or a synonym.
 *
 * @param text its definition, as typed
 * @param author the user who last defined it
 * @param shape what its query gave at that time
 */
public record Module(
        int id,
        String database,
        String schema,
        String name,
        Kind kind,
        String text,
        boolean quotedIdentifier,
        int author,
        Bindings bindings,
        Shape shape,
        long created,
        long modified)
        implements Entity {

    public enum Kind {
        VIEW,
        INLINE_FUNCTION,
        SCALAR_FUNCTION,
        TABLE_FUNCTION,
        PROCEDURE,
        SYNONYM
    }

    /**
     * What its text meant when it was defined.
     *
     * @param types by their names as typed
     * @param executeAs the user of {@code EXECUTE AS SELF} or {@code EXECUTE AS 'name'}; else 0
     * @param ansiNulls the setting of {@code ANSI_NULLS}
     */
    public record Bindings(Map<String, UserType> types, int executeAs, boolean ansiNulls) {
        public static final Bindings NONE = new Bindings(Map.of(), 0, true);
    }

    /** @param stars for each {@code *} of the text, in order, the columns that it stood for */
    public record Shape(List<Output> columns, List<List<StarColumn>> stars) {
        public static final Shape NONE = new Shape(List.of(), List.of());
    }

    /** @param collation its name, for a string */
    public record Output(
            String name, String type, int length, int precision, int scale, String collation, boolean nullable) {}

    public record StarColumn(String table, String column) {}

    /** Two modules of a schema never differ only in letter case. */
    public static String key(String database, String schema, String name) {
        return Entity.key(database, schema, name.toLowerCase(Locale.ROOT));
    }

    @Override
    public String key() {
        return key(database, schema, name);
    }

    public Module movedTo(String newSchema, String newName) {
        return new Module(
                id,
                database,
                newSchema,
                newName,
                kind,
                text,
                quotedIdentifier,
                author,
                bindings,
                shape,
                created,
                System.currentTimeMillis());
    }

    public boolean ansiNulls() {
        return bindings.ansiNulls();
    }

    public Module executingAs(int user) {
        return new Module(
                id,
                database,
                schema,
                name,
                kind,
                text,
                quotedIdentifier,
                author,
                new Bindings(bindings.types(), user, ansiNulls()),
                shape,
                created,
                modified);
    }

    public Module shaped(Shape newShape, int by) {
        return new Module(
                id, database, schema, name, kind, text, quotedIdentifier, by, bindings, newShape, created, modified);
    }

    @Override
    public String toString() {
        return schema + "." + name;
    }
}
