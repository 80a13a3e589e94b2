package io.lakeport.catalog.state;

import java.util.List;

/**
 * The values that {@code LAKEPORT_SA_PASSWORD} has had, each of which acts only once.
 *
 * @param hashes newest first
 */
public record AdministratorPasswords(List<String> hashes) implements Entity {
    public static final String KEY = "sa";

    @Override
    public String key() {
        return KEY;
    }
}
