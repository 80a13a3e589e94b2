package io.lakeport.plan.compare;

import java.util.Locale;

/** What a row of a comparison says. */
public enum RowStatus {
    DIFFERENT,
    ONLY_LEFT,
    ONLY_RIGHT,
    DUPLICATE_KEY,
    BOTH_EMPTY,
    TOTAL;

    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}
