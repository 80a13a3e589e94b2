package io.lakeport.catalog.checks;

import io.lakeport.catalog.Catalog;
import io.lakeport.catalog.Database;
import io.lakeport.catalog.state.CheckRun.Source;
import io.lakeport.delta.Snapshot;
import io.lakeport.storage.LakehouseException;
import io.lakeport.sync.FilePattern;
import io.lakeport.sync.SnapshotSet;
import io.lakeport.sync.TableName;
import io.lakeport.sync.TableStatus;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Tells a table's contents apart across restarts. A version alone does not: tables get dropped and made again. */
public final class TableFingerprint {
    private static final String UNREADABLE = "unreadable";

    private TableFingerprint() {}

    public static String of(@Nullable Snapshot snapshot) {
        return snapshot == null
                ? UNREADABLE
                : snapshot.metadata().id() + " " + snapshot.version() + " " + snapshot.sizeInBytes();
    }

    public static Optional<String> tableId(String mark) {
        return Optional.of(mark)
                .filter(known -> known.contains(" "))
                .map(known -> known.replaceFirst(" \\d+ \\d+$", ""));
    }

    /** As the lakehouse's watcher last saw the table. In an object store, asking is what keeps it watched. */
    public static String lastSeen(Catalog catalog, Source table) {
        try {
            if (table.namesFiles()) {
                return catalog.database(table.database())
                        .flatMap(Database::lakehouse)
                        .flatMap(lakehouse -> FilePattern.parse(table.name()).flatMap(lakehouse.files()::lastSeen))
                        .orElse(table.mark());
            }
            return catalog.database(table.database())
                    .flatMap(Database::lakehouse)
                    .flatMap(lakehouse -> lakehouse.watched(new TableName(table.schema(), table.name())))
                    .map(TableStatus::snapshot)
                    .map(TableFingerprint::of)
                    .orElse(UNREADABLE);
        } catch (LakehouseException away) {
            return UNREADABLE;
        }
    }

    /** Reads the logs of the tables that seem to have changed, in case it is the watcher that lags. */
    public static void lookAgain(Catalog catalog, List<Source> sources) {
        for (Source table : sources) {
            try {
                catalog.database(table.database())
                        .flatMap(Database::lakehouse)
                        .filter(lakehouse -> !table.namesFiles() && hasChanged(catalog, table))
                        .flatMap(lakehouse -> lakehouse.find(table.schema(), table.name()))
                        .ifPresent(new SnapshotSet()::latest);
            } catch (LakehouseException unreadable) {
                // The table's status now says so.
            }
        }
    }

    static boolean hasChanged(Catalog catalog, Source source) {
        return !source.mark().isEmpty() && !source.mark().equals(lastSeen(catalog, source));
    }
}
