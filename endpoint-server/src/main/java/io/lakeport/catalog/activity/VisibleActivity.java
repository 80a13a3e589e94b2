package io.lakeport.catalog.activity;

import io.lakeport.catalog.security.Access;
import io.lakeport.catalog.security.Permission;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;

/**
 * What one caller sees of the server's activity: their own, all with {@code VIEW SERVER STATE}, and that in a database
 * with {@code VIEW DATABASE STATE} there.
 *
 * @param session the caller's own
 */
public record VisibleActivity(Activity all, Supplier<List<RollupInfo>> allRollups, Access access, SessionInfo session) {
    /** A rollup is made from all rows and from everyone's queries, so only an administrator sees any. */
    public List<RollupInfo> rollups() {
        return access.isSysadmin() ? allRollups.get() : List.of();
    }

    public List<SessionInfo> open() {
        return all.open().stream()
                .filter(info ->
                        info.equals(session) || sees(info, info.settings().database()))
                .toList();
    }

    public List<Request> running() {
        return open().stream()
                .flatMap(info -> info.running().stream())
                .filter(request -> request.info().equals(session) || sees(request))
                .toList();
    }

    /** A session that has moved to another database may have run its last request in one that is not to be seen. */
    public Optional<Request> latest(UUID id) {
        return open().stream()
                .flatMap(info -> info.latest().stream())
                .filter(request -> request.id().equals(id) && (request.info().equals(session) || sees(request)))
                .findAny();
    }

    public List<SessionInfo> ended(String database) {
        boolean seesAll = seesAllIn(database);
        return all.ended().stream()
                .filter(info ->
                        info.settings().database().equals(database) && (seesAll || info.belongsTo(access.caller())))
                .toList();
    }

    public List<Request> history(String database) {
        boolean seesAll = seesAllIn(database);
        return all.history().stream()
                .filter(request -> request.database().equals(database)
                        && (seesAll || request.info().belongsTo(access.caller())))
                .toList();
    }

    private boolean sees(Request request) {
        return sees(request.info(), request.database());
    }

    private boolean sees(SessionInfo info, String database) {
        return info.belongsTo(access.caller()) || seesAllIn(database);
    }

    private boolean seesAllIn(String database) {
        return access.isSysadmin()
                || access.onServer().has(Permission.VIEW_SERVER_STATE)
                || access.in(database).has(Permission.VIEW_DATABASE_STATE);
    }
}
