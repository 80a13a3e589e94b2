package io.lakeport.catalog.security;

import static io.lakeport.catalog.state.Securable.Kind.DATABASE;
import static io.lakeport.catalog.state.Securable.Kind.MODULE;
import static io.lakeport.catalog.state.Securable.Kind.PRINCIPAL;
import static io.lakeport.catalog.state.Securable.Kind.SCHEMA;
import static io.lakeport.catalog.state.Securable.Kind.SERVER;
import static io.lakeport.catalog.state.Securable.Kind.TABLE;

import io.lakeport.catalog.state.Securable.Kind;
import java.util.Arrays;
import java.util.Optional;
import java.util.Set;

/** What can be granted, and on what. Those that would change data are kept for scripts' sake, and allow nothing. */
public enum Permission {
    CONTROL(DATABASE, SCHEMA, TABLE, MODULE, PRINCIPAL),
    ALTER(DATABASE, SCHEMA, TABLE, MODULE, PRINCIPAL),
    VIEW_DEFINITION(DATABASE, SCHEMA, TABLE, MODULE, PRINCIPAL),
    SELECT(DATABASE, SCHEMA, TABLE, MODULE),
    VIEW_HISTORY(DATABASE, SCHEMA, TABLE, MODULE),
    EXECUTE(DATABASE, SCHEMA, MODULE),
    REFERENCES(DATABASE, SCHEMA, TABLE, MODULE),
    UNMASK(DATABASE, SCHEMA, TABLE),
    INSERT(DATABASE, SCHEMA, TABLE, MODULE),
    UPDATE(DATABASE, SCHEMA, TABLE, MODULE),
    DELETE(DATABASE, SCHEMA, TABLE, MODULE),
    IMPERSONATE(PRINCIPAL),
    CONNECT(DATABASE),
    CREATE_SCHEMA(DATABASE),
    CREATE_TABLE(DATABASE),
    CREATE_VIEW(DATABASE),
    CREATE_FUNCTION(DATABASE),
    CREATE_PROCEDURE(DATABASE),
    CREATE_SYNONYM(DATABASE),
    CREATE_TYPE(DATABASE),
    CREATE_ROLE(DATABASE),
    ALTER_ANY_SCHEMA(DATABASE),
    ALTER_ANY_USER(DATABASE),
    ALTER_ANY_ROLE(DATABASE),
    ALTER_ANY_SECURITY_POLICY(DATABASE),
    ALTER_ANY_MASK(DATABASE),
    SHOWPLAN(DATABASE),
    ADMINISTER_DATABASE_BULK_OPERATIONS(DATABASE),
    VIEW_DATABASE_STATE(DATABASE),
    VIEW_SERVER_STATE(SERVER);

    @SuppressWarnings("ImmutableEnumChecker")
    private final Set<Kind> securables;

    Permission(Kind... securables) {
        this.securables = Set.of(securables);
    }

    public static Optional<Permission> named(String sqlName) {
        String name = sqlName.equalsIgnoreCase("EXEC") ? "EXECUTE" : sqlName.strip();
        return Arrays.stream(values())
                .filter(permission -> permission.sqlName().equalsIgnoreCase(name))
                .findFirst();
    }

    public String sqlName() {
        return name().replace('_', ' ');
    }

    public boolean appliesTo(Kind kind) {
        return securables.contains(kind);
    }

    public boolean appliesToColumns() {
        return this == SELECT || this == UNMASK || this == REFERENCES || this == UPDATE;
    }

    /** Whether granting or denying this one, on something of that kind, grants or denies the other there and below. */
    boolean covers(Permission other, Kind level, Kind target) {
        if (this == other || this == CONTROL) {
            return true;
        } else if (level != DATABASE) {
            return false;
        }
        return switch (this) {
            case ALTER ->
                other != ALTER_ANY_SECURITY_POLICY
                        && other != ALTER_ANY_MASK
                        && other.name().matches("(CREATE|ALTER)_.*");
            case ALTER_ANY_SCHEMA ->
                other == CREATE_SCHEMA || (other == ALTER && (target == SCHEMA || target == TABLE || target == MODULE));
            case ALTER_ANY_ROLE -> other == CREATE_ROLE;
            default -> false;
        };
    }
}
