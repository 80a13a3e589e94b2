package io.lakeport.bind.tablefunction;

import io.lakeport.bind.scope.BindContext;
import io.lakeport.bind.scope.Environment;
import io.lakeport.bind.scope.SessionObjects;
import io.lakeport.catalog.Database;
import io.lakeport.catalog.security.Permission;
import io.lakeport.catalog.security.Principals;
import io.lakeport.catalog.security.Rights;
import io.lakeport.catalog.state.Module;
import io.lakeport.catalog.state.Securable;
import io.lakeport.plan.bulk.FileFailures;
import io.lakeport.storage.Location;
import io.lakeport.sync.FilePattern;
import io.lakeport.sync.Lakehouse;
import io.lakeport.sync.Lakehouses;
import io.lakeport.sync.RawFile;
import io.lakeport.tsql.error.server.AccessError;
import io.lakeport.tsql.error.server.FileError;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The only way from a plan to raw files: past their permission, and around whatever else lies among them. */
record BulkAccess(BindContext context, Environment environment) {
    private static final Permission BULK = Permission.ADMINISTER_DATABASE_BULK_OPERATIONS;

    List<RawFile> files(FilePattern pattern) {
        Database database = environment.database();
        Rights caller = context.statement().access().enter(database);
        boolean isChained = !caller.has(BULK);
        if (isChained
                && environment
                        .module()
                        .filter(module -> passesOn(module, caller))
                        .isEmpty()) {
            throw AccessError.BULK_DENIED.with(database.name());
        }
        Lakehouse lakehouse = database.lakehouse()
                .orElseThrow(() ->
                        FileError.OUTSIDE.with(pattern, "the database '" + database.name() + "' is not a lakehouse"));
        SessionObjects objects = context.statement().objects();
        objects.noteTable(database.name(), () -> isChained);
        if (isChained) {
            objects.disclosure().noteHiddenValues();
        }

        List<RawFile> found =
                FileFailures.naming(pattern.toString(), () -> lakehouse.files().find(pattern));

        context.noteRead(database.name() + pattern);
        List<RawFile> files = withoutOthers(lakehouse, found);
        if (files.isEmpty()) {
            throw found.isEmpty()
                    ? FileError.NOT_FOUND.with(pattern)
                    : FileError.OUTSIDE.with(pattern, "it belongs to a table or to another lakehouse");
        }
        return files;
    }

    /** The path is a constant of the module's text, for which both its owner and its author must be able to answer. */
    private static boolean passesOn(Module module, Rights caller) {
        Principals principals = caller.principals();
        return Stream.of(caller.ownerOf(Securable.of(module)), module.author())
                .allMatch(id -> principals
                        .byId(id)
                        .filter(user -> new Rights(principals, List.of(user)).has(BULK))
                        .isPresent());
    }

    /** Another lakehouse can lie inside this one's Files, and a table's log can name data files anywhere. */
    private List<RawFile> withoutOthers(Lakehouse own, List<RawFile> files) {
        Lakehouses all = context.statement().access().catalog().lakehouses();
        List<Location> inner = all.lastSeen().stream()
                .map(Lakehouse::location)
                .filter(other -> other.isWithin(own.location()) && !other.equals(own.location()))
                .toList();
        Set<Location> ofTables = all.knownSnapshots().stream()
                .flatMap(snapshot -> snapshot.store().outside().files(snapshot))
                .collect(Collectors.toSet());
        return files.stream()
                .filter(file ->
                        !ofTables.contains(file.location()) && inner.stream().noneMatch(file.location()::isWithin))
                .toList();
    }
}
