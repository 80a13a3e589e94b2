package io.lakeport.catalog.state;

/** The last id that was given out. None is used twice, so a name that is made again inherits nothing. */
public record Counter(int last) implements Entity {
    /** Above the ids that SQL Server fixes for its own principals and schemas. */
    static final Counter START = new Counter(20_000);

    @Override
    public String key() {
        return "ids";
    }
}
