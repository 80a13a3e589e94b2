package io.lakeport.catalog.state;

import java.util.List;

/**
 * The data that a protected name has stood for, by which it is recognised under any other name.
 *
 * @param deltaIds the ids in its Delta logs, newest first
 * @param locations its real folders, newest first
 */
public record TableIdentity(Securable table, List<String> deltaIds, List<String> locations) implements Entity {
    @Override
    public String key() {
        return table.key();
    }
}
