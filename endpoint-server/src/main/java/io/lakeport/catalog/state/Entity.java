package io.lakeport.catalog.state;

/** One durable fact. Its record's components are its stored form, so changing them changes the state's format. */
public sealed interface Entity
        permits AdministratorPasswords,
                Check,
                Constraint,
                Counter,
                DeclaredType,
                DroppedColumn,
                ExtendedProperty,
                Grant,
                LastSignIn,
                Mask,
                Module,
                Ownership,
                Policy,
                Principal,
                Schema,
                TableIdentity,
                UserType {
    /** Tells it from the other entities of its class. */
    String key();

    /** A key of several parts, which no other parts can give. */
    static String key(Object... parts) {
        StringBuilder key = new StringBuilder();
        for (Object part : parts) {
            String text = part.toString();
            key.append(text.length()).append(':').append(text);
        }
        return key.toString();
    }
}
