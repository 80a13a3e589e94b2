package io.lakeport.execution;

import io.lakeport.execution.cache.PlanKey;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;

/**
 * What of earlier work a statement may use.
 *
 * @param isRepeatable whether its plan says all that its rows depend on. A function that is run statement by statement,
 *     or one that looks into the catalog, depends on more.
 * @param mustScan whether the user has asked for the data to be read
 * @param settings the session's settings that functions in the plan follow
 */
public record Reuse(boolean isRepeatable, boolean mustScan, String settings, Place place) {
    public static final Reuse NOTHING = new Reuse(false, true, "", Place.LOCAL);

    /** A query that is asked of Spark is answered by Spark. */
    public Reuse {
        mustScan |= place == Place.SPARK;
    }

    boolean maySpareScans() {
        return isRepeatable && !mustScan;
    }

    Optional<PlanKey> key(RelNode plan) {
        return isRepeatable
                ? PlanKey.of(plan, settings).filter(key -> !key.versions().isEmpty())
                : Optional.empty();
    }
}
