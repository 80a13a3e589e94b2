package io.lakeport.sync;

import io.lakeport.delta.DeltaLog;
import io.lakeport.storage.Fanout;
import io.lakeport.storage.LakehouseException;
import io.lakeport.storage.Location;
import io.lakeport.storage.Sandbox;
import io.lakeport.storage.Storage.Entry;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BinaryOperator;
import java.util.function.Predicate;

/** The rules by which folders become tables and schemas. It looks two levels deep, so links cannot make it loop. */
final class Discovery {
    static final String DEFAULT_SCHEMA = "dbo";
    static final String FILES = "Files";
    private static final String TABLES = "Tables";
    private static final String SPARK_SCHEMA_SUFFIX = ".db";
    private static final int LONGEST_NAME = 128;
    private static final Set<String> RESERVED_SCHEMAS = Set.of("sys", "information_schema");

    private final Sandbox storage;
    private final Location root;
    private final Set<TableSource> leadingToStores = ConcurrentHashMap.newKeySet();

    /** A table's name and the way to it. */
    record Found(TableName name, TableSource source) {
        /** Of two with one name, the one in a schema's folder wins, and then the one whose folders are spelled as it is. */
        static final Comparator<Found> PRECEDENCE = Comparator.comparing((Found found) -> -found.depth())
                .thenComparing(found -> !found.isInOwnSchemaFolder())
                .thenComparing(Found::path);

        /** Whether it is {@code Tables/schema/table}, from which no other folder can take the name. */
        boolean isUnrivalled() {
            return isInOwnSchemaFolder()
                    && source.entry().equals(name.table())
                    && source.path().parent().parent().name().equals(TABLES);
        }

        private boolean isInOwnSchemaFolder() {
            return depth() == 2
                    && source.parent() != null
                    && source.parent().entry().equals(name.schema());
        }

        private int depth() {
            return source.parent() != null && source.parent().parent() != null ? 2 : 1;
        }

        private String path() {
            return (source.parent() == null ? "" : source.parent().entry()) + "\0" + source.entry();
        }
    }

    Discovery(Sandbox storage, Location root) {
        this.storage = storage;
        this.root = root;
    }

    /** {@code Tables} in any letter case, or else the lakehouse's own folder. */
    Location tablesFolder() {
        if (!storage.isFolder(root)) {
            throw LakehouseException.Kind.UNAVAILABLE.because("the lakehouse folder " + root + " does not exist");
        }
        return storage.list(root, TABLES::equalsIgnoreCase).stream()
                .filter(entry -> entry.type() != Entry.Type.FILE)
                .map(Entry::name)
                .sorted(Comparator.comparing((String name) -> !name.equals(TABLES))
                        .thenComparing(name -> name))
                .map(root::child)
                .filter(folder -> !isTable(folder))
                .findFirst()
                .orElse(root);
    }

    /** The entries of {@code Tables} that may be tables or schemas. */
    List<TableSource> entries(Predicate<String> wanted) {
        return entries(tablesFolder(), wanted);
    }

    private List<TableSource> entries(Location folder, Predicate<String> wanted) {
        Predicate<String> outsideFiles = name -> !folder.equals(root) || !name.equalsIgnoreCase(FILES);
        return children(new TableSource(null, folder.toString(), false), folder, outsideFiles.and(wanted));
    }

    /** The tables of this name in any letter case. */
    Map<TableName, Found> lookFor(TableName wanted, Predicate<Found> isKnown) {
        return lookFor(wanted, tablesFolder(), isKnown);
    }

    /** The way that has taken the name from a table that is still there. */
    Optional<TableSource> rivalOf(Found known) {
        if (known.isUnrivalled()) {
            return Optional.empty();
        }
        Location parent = known.source().path().parent();
        Location above = known.depth() == 2 ? parent.parent() : parent;
        Location folder = above.equals(root.child(TABLES)) ? above : tablesFolder();
        return other(known, lookFor(known.name(), folder, known::equals));
    }

    /** The way that has taken over the name of a table that cannot be read. */
    Optional<TableSource> successorOf(Found known) {
        return other(known, lookFor(known.name(), any -> false));
    }

    private static Optional<TableSource> other(Found known, Map<TableName, Found> now) {
        return Optional.ofNullable(now.get(known.name()))
                .map(Found::source)
                .filter(source -> !source.equals(known.source()));
    }

    private Map<TableName, Found> lookFor(TableName wanted, Location tables, Predicate<Found> isKnown) {
        boolean defaultSchema = wanted.schema().equalsIgnoreCase(DEFAULT_SCHEMA);
        Predicate<String> table = entry -> startsWithIgnoreCase(entry, wanted.table());
        List<Found> found = new ArrayList<>();
        for (TableSource entry : entries(
                tables,
                entry -> startsWithIgnoreCase(entry, wanted.schema()) || (defaultSchema && table.test(entry)))) {
            if (schemaName(entry.name()).equalsIgnoreCase(wanted.schema())
                    || (defaultSchema && entry.name().equalsIgnoreCase(wanted.table()))) {
                found.addAll(tablesAt(entry, table, isKnown));
            }
        }
        found.removeIf(candidate -> !candidate.name().equalsIgnoreCase(wanted));
        return winners(found);
    }

    private static boolean startsWithIgnoreCase(String text, String prefix) {
        return text.regionMatches(true, 0, prefix, 0, prefix.length());
    }

    static Map<TableName, Found> winners(List<Found> candidates) {
        Map<TableName, Found> winners = new TreeMap<>();
        candidates.forEach(found -> winners.merge(found.name(), found, BinaryOperator.minBy(Found.PRECEDENCE)));
        return winners;
    }

    /** Whether the entry led to an object store when it was last looked at. */
    boolean leadsToStore(TableSource entry) {
        return leadingToStores.contains(entry);
    }

    boolean leadsToStores() {
        return !leadingToStores.isEmpty();
    }

    void forgetAllBut(Set<TableSource> entries) {
        leadingToStores.retainAll(entries);
    }

    static List<Found> asTable(TableSource entry) {
        return List.of(new Found(new TableName(DEFAULT_SCHEMA, entry.name()), entry));
    }

    /**
     * The table that an entry of {@code Tables} is, or the wanted tables of the schema that it is.
     *
     * @param isKnown tables that need no request to an object store, as their own sync notices when they go
     */
    List<Found> tablesAt(TableSource entry, Predicate<String> wanted, Predicate<Found> isKnown) {
        List<Found> asTable = asTable(entry);
        Location folder;
        try {
            folder = entry.resolve(storage);
            if (folder.isLocal()) {
                leadingToStores.remove(entry);
            } else if (entry.shortcut()) {
                leadingToStores.add(entry);
            }
            if ((!folder.isLocal() && !entry.shortcut() && isKnown.test(asTable.get(0)))
                    || isTable(folder)
                    || isDangling(entry, folder)) {
                return asTable;
            }
        } catch (LakehouseException failure) {
            if (failure.kind() == LakehouseException.Kind.TABLE_GONE) {
                return List.of();
            }
            if (!entry.shortcut() || failure.isOutage()) {
                throw failure;
            }
            // A broken shortcut is listed, so that its error can be seen.
            return asTable;
        }
        String schema = schemaName(entry.name());
        List<Found> tables = new ArrayList<>();
        if (!isReserved(schema)) {
            for (TableSource child : children(entry, folder, wanted)) {
                tables.add(new Found(new TableName(schema, child.name()), child));
            }
        }
        Location schemaFolder = folder;
        // A shortcut's target is left to the table's own sync, where it can hang alone.
        Predicate<Found> isTable = found -> found.source().shortcut()
                || mayBeTable(schemaFolder.child(found.source().entry()));
        if (folder.isLocal()) {
            return tables.stream().filter(isTable).toList();
        }
        return Fanout.map(tables, found -> Optional.of(found).filter(isKnown.or(isTable))).stream()
                .flatMap(Optional::stream)
                .toList();
    }

    private boolean isDangling(TableSource entry, Location folder) {
        return entry.shortcut() && !folder.isLocal() && !storage.isFolder(folder);
    }

    /** The schema that a folder or a shortcut stands for. */
    static String schemaName(String name) {
        String schema = name.endsWith(SPARK_SCHEMA_SUFFIX)
                ? name.substring(0, name.length() - SPARK_SCHEMA_SUFFIX.length())
                : name;
        return schema.equalsIgnoreCase(DEFAULT_SCHEMA) ? DEFAULT_SCHEMA : schema;
    }

    static boolean isReserved(String schema) {
        return RESERVED_SCHEMAS.contains(schema.toLowerCase(Locale.ROOT));
    }

    static boolean isHidden(String name) {
        return name.startsWith(".") || name.equals("_temporary") || name.equals(DeltaLog.FOLDER);
    }

    private List<TableSource> children(TableSource parent, Location folder, Predicate<String> wanted) {
        List<TableSource> children = new ArrayList<>();
        for (Entry entry : storage.list(folder, name -> !isHidden(name) && wanted.test(name))) {
            if (entry.type() != Entry.Type.FILE || TableSource.hasShortcutSuffix(entry.name())) {
                TableSource child = new TableSource(parent, entry.name(), entry.type() != Entry.Type.FOLDER);
                if (child.name().length() <= LONGEST_NAME) {
                    children.add(child);
                }
            }
        }
        return children;
    }

    private boolean mayBeTable(Location folder) {
        try {
            return isTable(folder);
        } catch (LakehouseException unreadable) {
            return true;
        }
    }

    private boolean isTable(Location folder) {
        return storage.isFolder(folder.child(DeltaLog.FOLDER));
    }
}
