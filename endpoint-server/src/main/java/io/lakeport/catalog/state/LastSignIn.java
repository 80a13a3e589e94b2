package io.lakeport.catalog.state;

/**
 * When someone who owns checks last showed a token. Lakeport hears of a leaver in no other way.
 *
 * @param listsGroups whether that token named all their groups
 */
public record LastSignIn(String subject, long time, boolean listsGroups) implements Entity {
    @Override
    public String key() {
        return subject;
    }
}
