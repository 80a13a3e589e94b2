package io.lakeport.catalog.checks;

import io.lakeport.catalog.security.Access;
import io.lakeport.catalog.security.Caller;
import io.lakeport.catalog.security.Permission;
import io.lakeport.catalog.security.Rights;
import io.lakeport.catalog.state.Check;
import io.lakeport.catalog.state.Draft;
import io.lakeport.tsql.error.server.CheckError;
import io.lakeport.tsql.syntax.Parser;
import io.lakeport.tsql.syntax.tree.Query;
import io.lakeport.tsql.syntax.tree.SelectItem;
import io.lakeport.tsql.syntax.tree.Statement;
import io.lakeport.tsql.syntax.tree.TableSource;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.UUID;

/** A check as someone asks for it. */
public record CheckDefinition(String name, String query, String schedule, String timeZone, long timeout) {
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

    /** The check that the caller would own. */
    public Check toCheck(Access caller, String database, Instant now) {
        caller.in(database).require(Permission.CREATE_PROCEDURE);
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
                Owners.of(caller),
                now.toEpochMilli());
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

    private ZoneId zone() {
        try {
            return ZoneId.of(timeZone);
        } catch (DateTimeException e) {
            throw CheckError.INVALID.with("@time_zone", "it must be a zone such as UTC or Europe/Oslo");
        }
    }
}
