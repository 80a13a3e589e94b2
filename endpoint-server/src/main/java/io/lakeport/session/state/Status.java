package io.lakeport.session.state;

import io.lakeport.plan.functions.RandomSequence;
import io.lakeport.tsql.syntax.tree.Modification;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** What earlier statements left for later ones, such as the {@code @@} functions on cursors and identities. */
public final class Status {
    public static final int CONTEXT_BYTES = 128;

    public final RandomSequence random = new RandomSequence();

    public int fetch = -1;
    public int cursorRows;

    @Nullable
    public Long lastIdentity;

    /** The statement whose rows the client is about to send. */
    public Modification.@Nullable InsertBulk bulkLoad;

    private byte @Nullable [] contextInfo;

    public byte @Nullable [] contextInfo() {
        return contextInfo;
    }

    /** As in SQL Server, zeros fill it up. */
    public void setContextInfo(byte @Nullable [] bytes) {
        contextInfo = bytes == null ? null : Arrays.copyOf(bytes, CONTEXT_BYTES);
    }
}
