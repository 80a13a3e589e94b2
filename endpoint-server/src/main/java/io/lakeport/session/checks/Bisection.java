package io.lakeport.session.checks;

import io.lakeport.catalog.Catalog;
import io.lakeport.catalog.Database;
import io.lakeport.catalog.checks.TableFingerprint;
import io.lakeport.catalog.state.Check;
import io.lakeport.catalog.state.CheckRun;
import io.lakeport.catalog.state.CheckRun.Source;
import io.lakeport.catalog.state.CheckRun.Status;
import io.lakeport.delta.action.CommitInfo;
import io.lakeport.sync.LakehouseTable;
import io.lakeport.tsql.error.server.CheckError;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Finds the commit that made a check fail, by running its query over the versions between a passing state and a failing one. */
public final class Bisection {
    /** Commits that may come while the log is being read. */
    private static final int SLACK = 1000;

    public record Commit(String table, CommitInfo info) {}

    /**
     * @param commit empty if none can be named
     * @param doubts what leaves the answer open
     */
    public record Answer(Optional<Commit> commit, List<String> doubts, int queries) {}

    /** A table that the failed run read, with the versions to search between. */
    private record Span(String name, LakehouseTable table, long first, long last) {}

    /** @param versions those that the query read */
    private record Attempt(Status status, Map<String, Long> versions) {}

    private final Catalog catalog;
    private final Check check;
    private final Function<Map<String, Long>, CheckRunCollector> query;
    private final List<String> doubts = new ArrayList<>();
    private final Map<Integer, Attempt> tried = new HashMap<>();
    private List<Span> spans = List.of();
    private List<Commit> commits = List.of();

    Bisection(Catalog catalog, Check check, Function<Map<String, Long>, CheckRunCollector> query) {
        this.catalog = catalog;
        this.check = check;
        this.query = query;
    }

    /** @param runs newest first */
    Answer search(List<CheckRun> runs, BiConsumer<CheckRun, List<Source>> admit) {
        CheckRun failed = runs.stream()
                .filter(run -> run.status() == Status.FAILED)
                .findFirst()
                .orElseThrow(() -> CheckError.NO_FAILED_RUN.with(check.name()));
        Optional<CheckRun> passed = runs.stream()
                .filter(run -> run.status() == Status.PASSED && run.number() < failed.number())
                .findFirst();
        List<Source> tables = failed.basis().sources().stream()
                .filter(source ->
                        !source.guardsSample() && version(failed, source).isPresent())
                .toList();
        admit.accept(failed, tables);
        noteWhatHasNoPast(failed);
        spans = tables.stream()
                .flatMap(source -> span(source, passed, failed).stream())
                .toList();
        if (spans.size() < tables.size()) {
            return answer(Optional.empty());
        }
        commits = inOrder();
        if (status(commits.size()) != Status.FAILED) {
            doubts.add("The query no longer fails on the versions that run " + failed.number()
                    + " read. A definition, a right, the date or other data must have changed.");
            return answer(Optional.empty());
        }
        boolean readsOthers = status(0) != Status.ERROR && !readsOnlyTheChosen(failed);
        if (readsOthers) {
            doubts.add("The query reads versions that the search did not choose, or other tables than run "
                    + failed.number()
                    + " did, so the cause may be there. If the check has been changed, run it again.");
        }
        if (status(0) == Status.FAILED) {
            return answer(readsOthers ? Optional.empty() : atTheStart(passed.isPresent()));
        }
        int good = 0;
        int bad = commits.size();
        while (bad - good > 1) {
            int middle = (good + bad) >>> 1;
            if (status(middle) == Status.FAILED) {
                bad = middle;
            } else {
                good = middle;
            }
        }
        if (status(good) == Status.ERROR) {
            doubts.add("Just before this commit the query ends in an error, so it is not known to have passed.");
        }
        List<String> changed =
                commits.stream().map(Commit::table).distinct().sorted().toList();
        if (changed.size() > 1) {
            doubts.add(
                    "Several tables changed (" + String.join(", ", changed)
                            + "). Their commits were put in the order of their writers' clocks, and the cause may be a commit that another table lacks.");
        }
        return answer(Optional.of(commits.get(bad - 1)));
    }

    private Answer answer(Optional<Commit> commit) {
        return new Answer(commit, doubts, tried.size());
    }

    /** A table's history is read up to the present whatever is pinned, and so is a table that the run did not read. */
    private boolean readsOnlyTheChosen(CheckRun failed) {
        List<String> guards = failed.basis().sources().stream()
                .filter(Source::guardsSample)
                .map(Bisection::fullName)
                .toList();
        return attempt(0).versions().entrySet().stream()
                .map(read -> Map.entry(read.getKey().replaceFirst("@v\\d+$", ""), read.getValue()))
                .filter(read -> !guards.contains(read.getKey()))
                .collect(Collectors.toSet())
                .equals(versions(0).entrySet());
    }

    private Optional<Commit> atTheStart(boolean hasPassed) {
        if (spans.isEmpty()) {
            doubts.add("The query reads no table whose earlier versions can be searched.");
            return Optional.empty();
        }
        if (!hasPassed && spans.size() == 1 && spans.get(0).first() == 0) {
            return log(spans.get(0), -1).stream().findFirst();
        }
        boolean isCut = spans.stream()
                .anyMatch(span ->
                        span.first() > 0 && span.table().oldestReadableVersion().orElse(0) >= span.first());
        doubts.add("The query already fails on the earliest versions that were searched"
                + spans.stream()
                        .map(span -> span.name() + " at " + span.first())
                        .collect(Collectors.joining(", ", " (", "). "))
                + (isCut
                        ? "VACUUM or log clean-up has removed those before."
                        : "The cause is not one of the later commits."));
        return Optional.empty();
    }

    private void noteWhatHasNoPast(CheckRun failed) {
        failed.basis().sources().stream()
                .filter(Source::guardsSample)
                .forEach(table -> doubts.add("A security predicate reads " + fullName(table)
                        + ", which was read as it is now, so the cause may be there."));
        failed.basis().sources().stream()
                .filter(Source::namesFiles)
                .forEach(files -> doubts.add("The files " + files.name()
                        + " have no earlier versions and were read as they are now, so the cause may be there."));
        failed.basis().sources().stream()
                .map(Source::database)
                .distinct()
                .filter(name -> catalog.database(name).flatMap(Database::link).isPresent())
                .forEach(name -> doubts.add("The linked database " + name
                        + " has no earlier versions and was read as it is now, so the cause may be there."));
    }

    private Optional<Span> span(Source source, Optional<CheckRun> passed, CheckRun failed) {
        long last = version(failed, source).orElseThrow();
        Optional<String> id = TableFingerprint.tableId(source.mark());
        LakehouseTable table = catalog.database(source.database())
                .flatMap(database -> database.table(source.schema(), source.name()))
                .filter(found -> id.equals(Optional.of(found.latest().metadata().id())))
                .orElse(null);
        if (table == null) {
            doubts.add(fullName(source) + " has been dropped or made again since run " + failed.number() + ".");
            return Optional.empty();
        }
        long known = passed.filter(run -> run.basis().sources().stream()
                        .anyMatch(then -> TableFingerprint.tableId(then.mark()).equals(id)))
                .flatMap(run -> version(run, source))
                .filter(version -> version <= last)
                .orElse(0L);
        long first = Math.max(known, table.oldestReadableVersion().orElse(known));
        if (first > last) {
            doubts.add("VACUUM or log clean-up has removed version " + last + " of " + fullName(source) + ", which run "
                    + failed.number() + " read.");
            return Optional.empty();
        }
        return Optional.of(new Span(fullName(source), table, first, last));
    }

    /** By time, but never against a table's own order. */
    private List<Commit> inOrder() {
        List<Map.Entry<Instant, Commit>> all = new ArrayList<>();
        for (Span span : spans) {
            Instant time = Instant.MIN;
            for (Commit commit : log(span, span.first())) {
                time = commit.info().timestamp().isAfter(time) ? commit.info().timestamp() : time;
                all.add(Map.entry(time, commit));
            }
        }
        return all.stream()
                .sorted(Map.Entry.comparingByKey())
                .map(Map.Entry::getValue)
                .toList();
    }

    private static List<Commit> log(Span span, long after) {
        return span.table().history(Math.toIntExact(span.table().latest().version() - after + SLACK)).stream()
                .filter(commit -> commit.version() > after && commit.version() <= span.last())
                .sorted(Comparator.comparingLong(CommitInfo::version))
                .map(commit -> new Commit(span.name(), commit))
                .toList();
    }

    private Status status(int count) {
        return attempt(count).status();
    }

    /** How the query ends after the first so many commits. An early version may lack a column, which is no reason to stop. */
    private Attempt attempt(int count) {
        return tried.computeIfAbsent(count, untried -> {
            CheckRunCollector result = query.apply(versions(count));
            result.failure()
                    .filter(error -> count == commits.size() || Runner.isRefusal(error))
                    .ifPresent(error -> {
                        throw error;
                    });
            Status status = result.rowCount() == 0 ? Status.PASSED : Status.FAILED;
            return new Attempt(result.failure().isPresent() ? Status.ERROR : status, result.versions());
        });
    }

    /** Each table's version after the first so many commits. */
    private Map<String, Long> versions(int count) {
        Map<String, Long> versions = new HashMap<>();
        spans.forEach(span -> versions.put(span.name(), span.first()));
        commits.subList(0, count)
                .forEach(commit -> versions.put(commit.table(), commit.info().version()));
        return versions;
    }

    private static Optional<Long> version(CheckRun run, Source table) {
        return Optional.ofNullable(run.outcome().versions().get(fullName(table)));
    }

    private static String fullName(Source table) {
        return table.database() + "." + table.schema() + "." + table.name();
    }
}
