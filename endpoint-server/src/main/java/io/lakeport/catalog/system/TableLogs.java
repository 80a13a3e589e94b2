package io.lakeport.catalog.system;

import io.lakeport.catalog.Database;
import io.lakeport.catalog.Modules;
import io.lakeport.catalog.security.ColumnSet;
import io.lakeport.catalog.state.State;
import io.lakeport.catalog.system.SchemaObject.ObjectType;
import io.lakeport.catalog.system.VisibleCatalog.ObjectColumn;
import io.lakeport.delta.Snapshot;
import io.lakeport.delta.action.CommitInfo;
import io.lakeport.remote.linked.LinkedDatabase;
import io.lakeport.remote.linked.source.SourceTable;
import io.lakeport.storage.Demand;
import io.lakeport.storage.Fanout;
import io.lakeport.storage.LakehouseException;
import io.lakeport.sync.Lakehouse;
import io.lakeport.sync.TableName;
import io.lakeport.sync.TableStatus;
import io.lakeport.tsql.result.Column;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** How the tables' logs looked when they were last checked, and the columns that follow. One statement sees one look. */
final class TableLogs {
    /** Past this many, all tables are asked for at once, so that logs that were never read are read in parallel. */
    private static final int MOST_SINGLE_LOOKS = 64;

    private static final int MOST_SINGLE_REQUESTS = 8;
    private static final int MOST_SINGLE_QUESTIONS = 2;

    private static final Map<Snapshot, Optional<Instant>> COMMIT_TIMES =
            Collections.synchronizedMap(new WeakHashMap<>());

    private final AtomicInteger timesAsked = new AtomicInteger();
    private final Database database;
    private final State state;
    private final Map<TableName, Optional<TableStatus>> statuses = new HashMap<>();
    private final Map<Integer, List<ObjectColumn>> columns = new HashMap<>();
    private boolean hasAll;
    private @Nullable Map<TableName, List<Column>> linked;

    TableLogs(Database database, State state) {
        this.state = state;
        this.database = database;
    }

    synchronized Optional<TableStatus> status(SchemaObject table) {
        Lakehouse lakehouse = database.lakehouse().orElse(null);
        if (lakehouse == null || table.type() != ObjectType.USER_TABLE) {
            return Optional.empty();
        } else if (!hasAll
                && statuses.size() >= (lakehouse.location().isLocal() ? MOST_SINGLE_LOOKS : MOST_SINGLE_REQUESTS)) {
            hasAll = true;
            lakehouse
                    .tables()
                    .forEach(
                            seen -> statuses.putIfAbsent(new TableName(seen.schema(), seen.name()), Optional.of(seen)));
        }
        return statuses.computeIfAbsent(new TableName(table.schema(), table.name()), lakehouse::status);
    }

    /** When the version was committed, or a later one. In a store, past a few tables, all are asked at once. */
    Optional<Instant> commitTime(SchemaObject table, Snapshot snapshot) {
        if (!COMMIT_TIMES.containsKey(snapshot)
                && !snapshot.location().isLocal()
                && timesAsked.incrementAndGet() == MOST_SINGLE_REQUESTS) {
            Fanout.each(
                    database.lakehouse().map(Lakehouse::tables).orElse(List.of()),
                    Fanout.WIDTH,
                    Demand.steady(),
                    seen -> readCommitTime(seen.schema(), seen.name(), seen.snapshot()));
        }
        readCommitTime(table.schema(), table.name(), snapshot);
        return COMMIT_TIMES.getOrDefault(snapshot, Optional.empty());
    }

    private void readCommitTime(String schema, String name, @Nullable Snapshot snapshot) {
        if (snapshot != null && !COMMIT_TIMES.containsKey(snapshot)) {
            try {
                COMMIT_TIMES.put(
                        snapshot,
                        database.table(schema, name)
                                .flatMap(table -> table.history(1).stream().findFirst())
                                .map(CommitInfo::timestamp));
            } catch (LakehouseException unreadable) {
                // One broken table must not fail the list of all, and it is asked again next time.
            }
        }
    }

    /** A table that cannot be read has none. */
    synchronized List<ObjectColumn> columns(SchemaObject object) {
        return columns.computeIfAbsent(object.id(), unknown -> read(object));
    }

    /** A linked database is asked for one table at a time, and past a few for all of them. */
    private List<Column> atSource(SchemaObject table) {
        LinkedDatabase link = database.link().orElse(null);
        if (link == null || table.type() != ObjectType.USER_TABLE) {
            return List.of();
        } else if (linked == null && columns.size() < MOST_SINGLE_QUESTIONS) {
            return link.table(table.schema(), table.name())
                    .map(SourceTable::columns)
                    .orElse(List.of());
        } else if (linked == null) {
            linked = link.tables().stream()
                    .collect(Collectors.toMap(
                            found -> new TableName(found.schema(), found.name()), SourceTable::columns));
        }
        return linked.getOrDefault(new TableName(table.schema(), table.name()), List.of());
    }

    private List<ObjectColumn> read(SchemaObject object) {
        Snapshot snapshot = status(object).map(TableStatus::snapshot).orElse(null);
        List<Column> found = snapshot != null
                ? new DeclaredTypes(state, database, object.securable()).columns(snapshot)
                : object.module().map(Modules::columns).orElseGet(() -> atSource(object));
        return ObjectColumn.of(object, found, snapshot != null ? ColumnSet.of(snapshot) : ColumnSet.of(found));
    }
}
