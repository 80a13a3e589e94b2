package io.lakeport.bind.table;

import io.lakeport.catalog.Database;
import io.lakeport.catalog.security.Access;
import io.lakeport.tsql.error.server.LinkError;
import io.lakeport.tsql.syntax.tree.Name;
import java.util.List;

/** Resolves the first two parts of {@code server.database.schema.table}. */
record ServerNames(Access access) {
    /** The second part is left out, or is the link's name, or else is what the source calls its database. */
    Database database(Name name) {
        String server = name.fromEnd(3);
        String written = name.fromEnd(2);
        List<Database> links = access.catalog().databases().stream()
                .filter(database -> name.size() == 4
                        && database.link()
                                .filter(link -> link.isOnServer(server))
                                .isPresent())
                .toList();
        if (links.size() == 1) {
            access.enter(links.get(0));
        }
        return links.stream()
                .filter(database ->
                        written.equalsIgnoreCase(database.name()) || (written.isEmpty() && links.size() == 1))
                .findFirst()
                .or(() -> links.stream()
                        .filter(database -> access.mayEnter(database)
                                && database.link().orElseThrow().ownName().equalsIgnoreCase(written))
                        .findFirst())
                .orElseThrow(() -> LinkError.UNKNOWN_SERVER.with(server, written));
    }
}
