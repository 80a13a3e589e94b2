package io.lakeport.session.checks;

import io.lakeport.catalog.Catalog;
import io.lakeport.catalog.checks.TableFingerprint;
import io.lakeport.catalog.state.Check;
import io.lakeport.catalog.state.CheckRun;
import io.lakeport.catalog.state.CheckRun.Source;
import io.lakeport.catalog.state.Securable;
import io.lakeport.catalog.state.store.RunLog;
import io.lakeport.delta.Snapshot;
import io.lakeport.storage.LakehouseException;
import io.lakeport.sync.LakehouseTable;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.LongPredicate;

/** Erases what a run stored of a table's rows, once the lakehouse no longer holds the version that the run read. */
final class SampleErasure {
    /** Each look at a log in an object store is paid for. */
    private static final Duration BETWEEN_LOOKS_AT_STORE = Duration.ofHours(1);

    private final Catalog catalog;
    private final RunLog log;
    private final InstantSource clock;
    private final Map<Securable, Look> looks = new HashMap<>();

    /** @param id of the Delta table; empty if there is none of that name */
    private record Look(Instant time, String id, LongPredicate isKept, long newest) {
        boolean holds(String readId, long version) {
            return id.equals(readId) && version <= newest && isKept.test(version);
        }
    }

    SampleErasure(Catalog catalog, RunLog log, InstantSource clock) {
        this.catalog = catalog;
        this.log = log;
        this.clock = clock;
    }

    synchronized void run(List<Check> checks) {
        Map<Securable, Optional<Look>> round = new HashMap<>();
        for (Check check : checks) {
            for (RunLog.Entry entry : log.ended(check.id(), log.kept().count())) {
                CheckRun run = entry.run();
                // An error's message can quote a value.
                boolean holdsValues = !entry.sample().isEmpty()
                        || (run.status() == CheckRun.Status.ERROR
                                && !run.outcome().message().isEmpty());
                if (holdsValues && run.basis().sources().stream().anyMatch(source -> isGone(source, run, round))) {
                    log.erase(run);
                }
            }
        }
        looks.keySet().retainAll(round.keySet());
        log.scrub();
    }

    private boolean isGone(Source source, CheckRun run, Map<Securable, Optional<Look>> round) {
        String name = source.database() + "." + source.schema() + "." + source.name();
        return run.outcome().versions().entrySet().stream()
                .filter(read -> read.getKey().equals(name) || read.getKey().equals(name + "@v" + read.getValue()))
                .anyMatch(read -> round.computeIfAbsent(source.asTable(), this::look)
                        .filter(look -> look.time().toEpochMilli() >= run.ended())
                        .filter(look -> !look.holds(
                                TableFingerprint.tableId(source.mark()).orElse(look.id()), read.getValue()))
                        .isPresent());
    }

    /** Empty while the table cannot be read, which may pass. */
    private Optional<Look> look(Securable name) {
        Instant now = clock.instant();
        Look last = looks.get(name);
        if (last != null && last.time().plus(BETWEEN_LOOKS_AT_STORE).isAfter(now)) {
            return Optional.of(last);
        }
        Look gone = new Look(now, "", version -> false, -1);
        try {
            LakehouseTable table = catalog.database(name.database())
                    .flatMap(database -> database.table(name.schema(), name.name()))
                    .orElse(null);
            if (table == null) {
                return Optional.of(gone);
            }
            Snapshot latest = table.latest();
            LongPredicate isKept = latest.store().outside().anyIsGone(latest) ? version -> false : keptVersions(table);
            Look look = new Look(now, latest.metadata().id(), isKept, latest.version());
            if (!latest.location().isLocal()) {
                looks.put(name, look);
            }
            return Optional.of(look);
        } catch (LakehouseException failure) {
            return Optional.of(gone).filter(unused -> failure.kind() == LakehouseException.Kind.TABLE_GONE);
        }
    }

    /** Where a store's log is too long to tell its oldest readable version, each version is tried once. */
    private static LongPredicate keptVersions(LakehouseTable table) {
        OptionalLong oldest = table.oldestReadableVersion();
        Map<Long, Boolean> tried = new HashMap<>();
        return version -> oldest.isPresent()
                ? version >= oldest.getAsLong()
                : tried.computeIfAbsent(version, untried -> mayBeKept(table, untried));
    }

    private static boolean mayBeKept(LakehouseTable table, long version) {
        try {
            table.at(version);
            return true;
        } catch (LakehouseException failure) {
            return failure.kind() != LakehouseException.Kind.VERSION_GONE;
        }
    }
}
