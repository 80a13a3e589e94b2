package io.lakeport.session.cursor;

import io.lakeport.tsql.error.CursorError;
import java.util.Arrays;

/** The fetch types of {@code sp_cursorfetch}. */
public enum Fetch {
    FIRST(0x01),
    NEXT(0x02),
    PREVIOUS(0x04),
    LAST(0x08),
    ABSOLUTE(0x10),
    RELATIVE(0x20),
    REFRESH(0x80),
    INFO(0x100),
    /** Unlike {@link #PREVIOUS}, it gives fewer rows rather than any of the present block. */
    PREVIOUS_ONLY(0x200);

    /** It only concerns updates. */
    private static final int SKIP_CONCURRENCY_CHECK = 0x400;

    private final int code;

    Fetch(int code) {
        this.code = code;
    }

    public static Fetch of(int code) {
        return Arrays.stream(values())
                .filter(fetch -> fetch.code == (code & ~SKIP_CONCURRENCY_CHECK))
                .findFirst()
                .orElseThrow(() -> CursorError.INVALID_ARGUMENT.with("sp_cursorfetch", "fetchtype"));
    }
}
