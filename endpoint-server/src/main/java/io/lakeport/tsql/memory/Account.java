package io.lakeport.tsql.memory;

/** Where the bytes of a {@link MemoryContext} are counted. */
interface Account {
    /** @throws io.lakeport.tsql.error.SqlException if it would grow past its budget; nothing is counted then */
    void add(long bytes);

    /** Whether this much can go to something optional, and still leave plenty. */
    boolean canSpare(long bytes);
}
