package io.lakeport.catalog;

import io.lakeport.catalog.state.Securable;
import io.lakeport.delta.OutsideFiles;
import io.lakeport.delta.Snapshot;
import io.lakeport.storage.Location;
import io.lakeport.sync.Lakehouse;
import io.lakeport.sync.TableName;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Finds whose data a table holds that is not its own: the targets of a shortcut, a link or a shallow clone. */
public record ShortcutTargets(Catalog catalog) {
    private static final String TABLES = "Tables";

    /** @param table empty for data in a lakehouse's folder that none of its tables holds */
    public record Target(Database database, Optional<CatalogObject.Table> table) {
        public Securable securable() {
            return table.map(CatalogObject.Table::securable).orElseGet(() -> Securable.database(database.name()));
        }

        public String fullName() {
            return table.map(CatalogObject.Table::fullName).orElse(database.name());
        }
    }

    /** A folder, as a path below one lakehouse's own. */
    private record Inside(Database database, Location folder, List<String> path) {}

    public List<Target> of(CatalogObject.Table table, Snapshot snapshot) {
        Set<Location> folders = new HashSet<>(snapshot.store().outside().folders(snapshot));
        if (table.table().isShortcut() || !snapshot.location().isWithin(location(table.database()))) {
            folders.add(snapshot.location());
        }
        return folders.stream()
                .flatMap(folder -> owners(folder, table.database()).stream())
                .filter(target -> !target.securable().equals(table.securable())
                        && !target.securable()
                                .equals(Securable.database(table.database().name())))
                .distinct()
                .toList();
    }

    private List<Target> owners(Location folder, Database own) {
        List<Inside> direct = inside(folder, database -> false);
        boolean isInTable = direct.stream().anyMatch(place -> table(place).isPresent());
        // Following links asks the disk, and the mount of a lakehouse that has no part in this may hang.
        List<Target> all = targets(inside(folder, database -> !isInTable || database.equals(own)));
        List<Target> atHome = all.stream()
                .filter(target ->
                        target.table().isPresent() && target.database().equals(own))
                .toList();
        // One folder can be served as two lakehouses.
        return atHome.isEmpty() ? all : atHome;
    }

    private List<Inside> inside(Location folder, Predicate<Database> followsLinks) {
        return catalog.databases().stream()
                .filter(database -> database.lakehouse().isPresent())
                .flatMap(database -> roots(database, followsLinks.test(database))
                        .filter(folder::isWithin)
                        .limit(1)
                        .map(root -> new Inside(database, folder, below(root, folder))))
                .toList();
    }

    /** A lakehouse's folder, or its Tables, can itself be a link, and may have been repointed since it was last seen. */
    private static Stream<Location> roots(Database database, boolean followsLinks) {
        Location named = database.lakehouse().orElseThrow().namedLocation();
        Stream<Location> links = followsLinks ? Stream.of(named, named.child(TABLES)) : Stream.of();
        return Stream.concat(Stream.of(location(database)), links.map(OutsideFiles::real));
    }

    private static List<Target> targets(List<Inside> places) {
        List<Target> all = places.stream()
                .map(place -> new Target(place.database(), table(place)))
                .toList();
        List<Target> tables =
                all.stream().filter(target -> target.table().isPresent()).toList();
        return tables.isEmpty() ? all : tables;
    }

    /** Names that are known come first, since a look for an unknown one lists a folder. */
    private static Optional<CatalogObject.Table> table(Inside place) {
        Lakehouse lakehouse = place.database().lakehouse().orElseThrow();
        return candidates(place.path()).stream()
                .sorted(Comparator.comparing(name -> lakehouse.status(name).isEmpty()))
                .flatMap(name -> lakehouse.find(name.schema(), name.table()).stream())
                .filter(table -> !table.isShortcut() && place.folder().isWithin(table.location()))
                .findFirst()
                .map(table -> new CatalogObject.Table(place.database(), table));
    }

    private static List<TableName> candidates(List<String> path) {
        List<TableName> names = new ArrayList<>();
        int last = !path.isEmpty() && path.get(0).equalsIgnoreCase(TABLES) ? 1 : 0;
        for (int first = last; first >= 0; first--) {
            if (path.size() > first + 1) {
                names.add(new TableName(path.get(first).replaceFirst("\\.db$", ""), path.get(first + 1)));
            }
            if (path.size() > first) {
                names.add(new TableName(Namespace.DEFAULT_SCHEMA, path.get(first)));
            }
        }
        return names;
    }

    private static List<String> below(Location root, Location folder) {
        return Stream.of(folder.path().substring(root.path().length()).split("/", -1))
                .filter(name -> !name.isEmpty())
                .toList();
    }

    private static Location location(Database lakehouse) {
        return lakehouse.lakehouse().orElseThrow().location();
    }
}
