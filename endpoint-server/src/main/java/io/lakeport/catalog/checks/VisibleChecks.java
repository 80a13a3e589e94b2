package io.lakeport.catalog.checks;

import io.lakeport.catalog.CatalogObject;
import io.lakeport.catalog.Database;
import io.lakeport.catalog.security.Access;
import io.lakeport.catalog.security.Caller;
import io.lakeport.catalog.security.Permission;
import io.lakeport.catalog.security.ShortcutRights;
import io.lakeport.catalog.state.Check;
import io.lakeport.catalog.state.CheckRun;
import io.lakeport.catalog.state.CheckRun.Basis;
import io.lakeport.catalog.state.CheckRun.Source;
import io.lakeport.catalog.state.State.Index;
import io.lakeport.catalog.state.store.Outbox;
import io.lakeport.catalog.state.store.RunLog;
import io.lakeport.config.AlertDestination;
import io.lakeport.config.CheckSettings;
import io.lakeport.delta.Snapshot;
import io.lakeport.storage.LakehouseException;
import io.lakeport.tsql.error.server.CheckError;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * What one caller sees of checks: their own, and all in a database that they control.
 *
 * @param isCheck whether the caller is a check, whose own sample would keep another's past a REVOKE
 */
public record VisibleChecks(RunLog log, Access access, boolean isCheck, CheckSettings settings) {
    static final Index<String, Check> BY_DATABASE = new Index<>(Check.class, Check::database);

    public record Listed(Check check, Optional<Instant> nextTime, boolean isRunning, Optional<CheckRun> lastEnded) {}

    /** @param showsFindings whether the caller may see what it tells of the data */
    public record Run(
            Check check, RunLog.Entry entry, boolean showsFindings, Map<String, Outbox.Delivery> deliveries) {}

    /** One that may not be seen is not told from one that is not there. */
    public static Check named(Access access, Database database, String name) {
        return checks(access, database).stream()
                .filter(check -> check.name().equalsIgnoreCase(name))
                .findAny()
                .orElseThrow(() -> CheckError.UNKNOWN.with(name));
    }

    /** Control of one database is not enough to spend rights that may reach into others. */
    public Check runnable(Database database, String name) {
        Check check = named(access, database, name);
        if (!access.isSysadmin() && !Owners.owns(access, check)) {
            throw CheckError.UNKNOWN.with(name);
        }
        return check;
    }

    /** The named destinations, for one who may add checks. */
    public List<Map.Entry<String, AlertDestination>> destinations(Database database) {
        boolean mayAdd = access.in(database.name()).has(Permission.CREATE_PROCEDURE);
        return settings.destinations().entrySet().stream()
                .filter(named -> mayAdd && !named.getKey().equals(CheckSettings.WEBHOOK))
                .toList();
    }

    /** @param number empty for the newest run */
    public FoundRows.Table rows(Database database, String name, OptionalLong number) {
        Check check = named(access, database, name);
        RunLog.Entry entry = log
                .ended(check.id(), number.isEmpty() ? 1 : log.kept().count())
                .stream()
                .filter(ended -> number.isEmpty() || ended.run().number() == number.getAsLong())
                .findFirst()
                .orElseThrow(() -> CheckError.NO_SUCH_RUN.with(name));
        CheckRun run = entry.run();
        requireFindings(check, run);
        return FoundRows.read(
                log.rows(check.id(), run.number()).orElseThrow(() -> CheckError.ROWS_GONE.with(run.number(), name)),
                run.outcome().rows());
    }

    public void requireFindings(Check check, CheckRun run) {
        if (!showsFindings(check, run.basis(), new HashMap<>())) {
            throw CheckError.FINDINGS_HIDDEN.with(run.number(), check.name());
        }
    }

    public List<Listed> list(Database database) {
        return checks(access, database).stream()
                .map(check -> {
                    Schedule schedule = new Schedule(check, log.latest(check.id()));
                    Optional<CheckRun> ended =
                            log.ended(check.id(), 1).stream().findAny().map(RunLog.Entry::run);
                    return new Listed(check, schedule.nextTime(), schedule.isRunning(), ended);
                })
                .toList();
    }

    public List<Run> runs(Database database) {
        return checks(access, database).stream()
                .flatMap(check -> runs(check).stream())
                .toList();
    }

    /** Newest first. */
    public List<Run> runs(Check check) {
        Map<List<Source>, String> digests = new HashMap<>();
        Map<Long, Map<String, Outbox.Delivery>> deliveries = log.outbox().deliveries(check.id());
        return log.ended(check.id(), log.kept().count()).stream()
                .map(entry -> new Run(
                        check,
                        entry,
                        showsFindings(check, entry.run().basis(), digests),
                        deliveries.getOrDefault(entry.run().number(), Map.of())))
                .toList();
    }

    private boolean showsFindings(Check check, Basis basis, Map<List<Source>, String> digests) {
        if (isCheck || !(access.isSysadmin() || Owners.owns(access, check))) {
            return false;
        } else if (access.isSysadmin()) {
            return true;
        }
        // The token in hand may name other groups than the check last heard of.
        Access owner = access.caller() instanceof Caller.External
                ? access
                : Owners.access(check, access.catalog(), access.state());
        List<Source> names =
                basis.sources().stream().map(source -> source.marked("")).toList();
        return basis.rights().equals(digests.computeIfAbsent(names, used -> RightsDigest.of(owner, check, used)))
                && basis.sources().stream().allMatch(source -> stillAllows(owner, source));
    }

    /** What the state alone does not tell: a security predicate's own tables, and data that has got a protected name. */
    private static boolean stillAllows(Access owner, Source source) {
        if (source.mark().isEmpty() || source.namesFiles()) {
            return !source.guardsSample();
        }
        boolean mustBeSame = source.guardsSample()
                || owner.in(source.database()).isDenied(Permission.VIEW_HISTORY, source.asTable());
        try {
            Optional<CatalogObject.Table> table = owner.catalog()
                    .database(source.database())
                    .flatMap(database -> database.table(source.schema(), source.name())
                            .map(found -> new CatalogObject.Table(database, found)));
            if (table.isEmpty()) {
                return false;
            }
            Snapshot present = mustBeSame
                    ? table.get().table().latest()
                    : table.get().table().status().snapshot();
            if (present == null) {
                return false;
            }
            return new ShortcutRights(owner).allowsReading(table.get(), present)
                    && (!mustBeSame || TableFingerprint.of(present).equals(source.mark()));
        } catch (LakehouseException unreadable) {
            return false;
        }
    }

    public static List<Check> checks(Access access, Database database) {
        boolean seesAll = access.in(database.name()).controlsDatabase();
        return access.state().find(BY_DATABASE, database.name()).stream()
                .filter(check -> access.mayEnter(database) && (seesAll || Owners.owns(access, check)))
                .sorted(Comparator.comparing(Check::name))
                .toList();
    }
}
