package io.lakeport.catalog.state;

/**
 * A permission that was granted or denied.
 *
 * @param column {@link ColumnKey#NONE} for the whole securable
 */
public record Grant(Securable on, ColumnKey column, String permission, int grantee, int grantor, Effect effect)
        implements Entity {

    public enum Effect {
        GRANT,
        GRANT_WITH_GRANT_OPTION,
        DENY
    }

    @Override
    public String key() {
        return Entity.key(on.key(), column.name(), column.physicalName(), permission, grantee, grantor);
    }

    public boolean denies() {
        return effect == Effect.DENY;
    }

    public boolean isOnColumn() {
        return !column.equals(ColumnKey.NONE);
    }

    public Grant withEffect(Effect other) {
        return new Grant(on, column, permission, grantee, grantor, other);
    }
}
