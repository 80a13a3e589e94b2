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
import io.lakeport.sync.FilePattern;
import io.lakeport.sync.FilesFolder;
import io.lakeport.sync.Lakehouse;
import io.lakeport.sync.RawFile;
import io.lakeport.tsql.error.server.AccessError;
import io.lakeport.tsql.error.server.FileError;
import java.util.List;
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

        // A check watches a path at which nothing can be read yet, too.
        objects.noteFiles(database.name(), pattern, FilesFolder.UNREADABLE);
        List<RawFile> found =
                FileFailures.naming(pattern.toString(), () -> lakehouse.files().find(pattern));
        objects.noteFiles(database.name(), pattern, FilesFolder.fingerprint(found));

        context.noteRead(database.name() + pattern);
        List<RawFile> files = FileFailures.naming(
                pattern.toString(),
                () -> context.statement().access().catalog().lakehouses().withoutOthers(lakehouse, found));
        if (files.isEmpty()) {
            throw found.isEmpty()
                    ? FileError.NOT_FOUND.with(pattern)
                    : FileError.OUTSIDE.with(pattern, "it belongs to a table, another lakehouse or the server");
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
}
