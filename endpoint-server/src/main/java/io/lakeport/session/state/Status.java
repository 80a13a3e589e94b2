package io.lakeport.session.state;

import io.lakeport.plan.functions.RandomSequence;
import io.lakeport.tsql.syntax.tree.Modification;
import org.jspecify.annotations.Nullable;

/** What earlier statements left for later ones, such as the {@code @@} functions on cursors and identities. */
public final class Status {
    public final RandomSequence random = new RandomSequence();

    public int fetch = -1;
    public int cursorRows;

    @Nullable
    public Long lastIdentity;

    /** The statement whose rows the client is about to send. */
    public Modification.@Nullable InsertBulk bulkLoad;
}
