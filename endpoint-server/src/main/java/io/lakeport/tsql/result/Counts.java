package io.lakeport.tsql.result;

import java.util.Locale;

/** Numbers of things, as plans and messages give them. */
public final class Counts {
    private Counts() {}

    /** For example "1 file" or "1,200 files". */
    public static String of(long count, String noun) {
        return String.format(Locale.ROOT, "%,d %s%s", count, noun, count == 1 ? "" : "s");
    }
}
