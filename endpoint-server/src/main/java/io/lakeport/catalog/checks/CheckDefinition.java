package io.lakeport.catalog.checks;

import io.lakeport.catalog.security.Access;
import io.lakeport.catalog.security.Caller;
import io.lakeport.catalog.security.Permission;
import io.lakeport.catalog.security.Rights;
import io.lakeport.catalog.state.Check;
import io.lakeport.catalog.state.Draft;
import io.lakeport.config.CheckSettings;
import io.lakeport.tsql.error.server.CheckError;
import io.lakeport.tsql.syntax.Parser;
import io.lakeport.tsql.syntax.tree.Query;
import io.lakeport.tsql.syntax.tree.SelectItem;
import io.lakeport.tsql.syntax.tree.Statement;
import io.lakeport.tsql.syntax.tree.TableSource;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;

/** A check as someone asks for it. */
public record CheckDefinition(
        String name,
        String query,
        String schedule,
        String timeZone,
        long timeout,
        List<String> destinations,
        boolean enabled) {
    private static final int LONGEST_NAME = 128;
    private static final int LONGEST_QUERY = 100_000;
    private static final int LONGEST_SCHEDULE = 400;
    private static final int LONGEST_TIMEOUT = 86_400;
    private static final int MOST_OWNED = 100;

    /** The query, which is one {@code SELECT} that only returns rows. */
    public static Query parse(String text) {
        if (text.length() > LONGEST_QUERY) {
            throw CheckError.INVALID.with("@query", "it is longer than 100,000 characters");
        }
        List<Statement> statements = Parser.parseBatch(text, true);
        if (statements.size() != 1
                || !(statements.get(0) instanceof Statement.Select select)
                || select.into() != null
                || !select.query().findAll(SelectItem.Assignment.class).isEmpty()
                || select.query().findAll(TableSource.Table.class).stream()
                        .anyMatch(table -> table.name().isScratch())) {
            throw CheckError.INVALID.with("@query", "it must be one SELECT, without INTO, variables or #temp tables");
        }
        return select.query();
    }

    /** The names in a list with commas, as the configuration spells them. */
    public static List<String> destinations(String list, CheckSettings settings) {
        return Arrays.stream(list.split(",", -1))
                .map(String::strip)
                .filter(name -> !name.isEmpty())
                .map(name -> settings.destinations().keySet().stream()
                        .filter(name::equalsIgnoreCase)
                        .findAny()
                        .orElseThrow(() -> CheckError.INVALID.with(
                                "@notify", "sys.alert_destinations has no destination '" + name + "'")))
                .distinct()
                .toList();
    }

    public Check toCheck(Check.Owner owner, String database, Instant now) {
        if (name.isBlank() || name.length() > LONGEST_NAME || name.chars().anyMatch(Character::isISOControl)) {
            throw CheckError.INVALID.with("@name", "it needs 1 to 128 characters, on one line");
        } else if (timeout < 1 || timeout > LONGEST_TIMEOUT) {
            throw CheckError.INVALID.with("@timeout", "it must be from 1 to 86400 seconds");
        } else if (schedule.length() > LONGEST_SCHEDULE) {
            throw CheckError.INVALID.with("@schedule", "it is longer than 400 characters");
        }
        String when = schedule.strip().replaceAll("\\s+", " ");
        Check check = new Check(
                UUID.randomUUID().toString(),
                database,
                name,
                query,
                when.equalsIgnoreCase(Schedule.ON_CHANGE) ? Schedule.ON_CHANGE : when,
                zone().getId(),
                (int) timeout,
                owner,
                now.toEpochMilli(),
                destinations,
                enabled,
                0);
        if (!Schedule.isOnChange(check)) {
            // Refuses a day that never comes, too.
            new Cron(when, zone()).next(now);
        }
        return check;
    }

    public static void add(Check check, Access caller, Draft draft) {
        Rights rights = caller.in(check.database());
        rights.require(Permission.CREATE_PROCEDURE);
        List<Check> others = draft.state().find(VisibleChecks.BY_DATABASE, check.database());
        if (others.stream().anyMatch(other -> other.name().equalsIgnoreCase(check.name()))) {
            throw CheckError.EXISTS.with(check.name());
        } else if (!rights.controlsDatabase()
                && others.stream().filter(other -> Owners.owns(caller, other)).count() >= MOST_OWNED) {
            throw CheckError.TOO_MANY.with(MOST_OWNED);
        }
        draft.put(check);
        if (caller.caller() instanceof Caller.External bearer) {
            draft.putAll(Owners.changedBy(bearer, draft.state(), check.created()));
        }
    }

    /** The check with this definition. A run spends its owner's rights, so others who see it may only pause it. */
    public Check replacing(Check old, Access caller, Instant now) {
        Check asked = toCheck(old.owner(), old.database(), now);
        boolean runsAnew = !asked.query().equals(old.query())
                || !asked.schedule().equals(old.schedule())
                || !asked.timeZone().equals(old.timeZone())
                || (enabled && !old.enabled());
        if (runsAnew || timeout != old.timeout() || !destinations.equals(old.destinations())) {
            if (!caller.isSysadmin() && !Owners.owns(caller, old)) {
                throw CheckError.NOT_OWNER.with(name);
            }
            caller.in(old.database()).require(Permission.CREATE_PROCEDURE);
        }
        return new Check(
                old.id(),
                old.database(),
                old.name(),
                query,
                asked.schedule(),
                asked.timeZone(),
                asked.timeout(),
                old.owner(),
                old.created(),
                destinations,
                enabled,
                runsAnew ? now.toEpochMilli() : old.changed());
    }

    private ZoneId zone() {
        try {
            return ZoneId.of(timeZone);
        } catch (DateTimeException e) {
            throw CheckError.INVALID.with("@time_zone", "it must be a zone such as UTC or Europe/Oslo");
        }
    }
}
