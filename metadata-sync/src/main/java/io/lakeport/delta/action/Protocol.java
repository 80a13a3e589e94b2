package io.lakeport.delta.action;

import io.lakeport.storage.LakehouseException.Kind;
import java.util.List;
import java.util.Set;

/** What a client must understand to read or write the table (Delta protocol, Protocol Evolution). */
public record Protocol(int readerVersion, int writerVersion, List<String> readerFeatures, List<String> writerFeatures) {
    private static final int NEWEST_READER = 3;
    private static final Set<String> READABLE = Set.of(
            "columnMapping",
            "deletionVectors",
            "geospatial",
            "timestampNanos",
            "timestampNtz",
            // The first name of timestampNtz.
            "timestampWithoutTimezone",
            "typeWidening",
            "typeWidening-preview",
            "v2Checkpoint",
            "vacuumProtocolCheck",
            "variantType",
            "variantType-preview",
            "variantShredding",
            "variantShredding-preview");
    private static final Set<String> CATALOG_MANAGED = Set.of("catalogManaged", "catalogOwned-preview");
    private static final String COORDINATED_COMMITS = "coordinatedCommits-preview";

    public Protocol {
        readerFeatures = List.copyOf(readerFeatures);
        writerFeatures = List.copyOf(writerFeatures);
    }

    /** Refuses a table that needs something which Lakeport lacks. */
    public void checkReadable(Metadata metadata) {
        if (readerVersion < 1 || readerVersion > NEWEST_READER) {
            throw Kind.UNSUPPORTED_FEATURE.because(
                    "it needs Delta reader version " + readerVersion + ", and Lakeport reads 1 to " + NEWEST_READER);
        }
        if (readerFeatures.stream().anyMatch(CATALOG_MANAGED::contains)
                || (writerFeatures.contains(COORDINATED_COMMITS)
                        && metadata.configuration()
                                .containsKey("delta.coordinatedCommits.commitCoordinator-preview"))) {
            throw Kind.UNSUPPORTED_FEATURE.because(
                    "it is catalog-managed, so only its catalog knows its newest commits");
        }
        List<String> unknown =
                readerFeatures.stream().filter(name -> !READABLE.contains(name)).toList();
        if (!unknown.isEmpty()) {
            throw Kind.UNSUPPORTED_FEATURE.because(
                    "it needs the reader feature " + String.join(", ", unknown) + ", which Lakeport does not have");
        }
    }

    /** Some of Spark's tables name the feature only for writers. */
    public boolean supportsColumnMapping() {
        return readerVersion == 2
                || readerFeatures.contains("columnMapping")
                || writerFeatures.contains("columnMapping");
    }
}
