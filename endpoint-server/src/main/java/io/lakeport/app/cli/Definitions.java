package io.lakeport.app.cli;

import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A database's definitions at one moment, by kind and name, in an order in which they can be dropped. */
record Definitions(Map<String, Item> items) {
    /** A script may have left options on that cut the list short, and what is not listed is dropped. */
    private static final String LIST =
            "SET ROWCOUNT 0; SET TEXTSIZE 2147483647; SET FMTONLY OFF; EXEC sys.sp_list_definitions";

    record Item(String definition, String drop, boolean isDroppedFirst) {}

    static Definitions of(SqlClient client) throws SQLException, IOException {
        Map<String, Item> items = new LinkedHashMap<>();
        client.run(connection -> {
            try (Statement statement = connection.createStatement();
                    ResultSet rows = statement.executeQuery(LIST)) {
                while (rows.next()) {
                    items.put(
                            rows.getString("kind") + " " + rows.getString("name"),
                            new Item(
                                    rows.getString("definition"),
                                    rows.getString("drop_statement"),
                                    rows.getBoolean("is_dropped_first")));
                }
            }
        });
        return new Definitions(items);
    }

    /**
     * The statements that drop what the others lack. A script may spell a name in another letter case, so an item stays while
     * it could be one that is wanted. If the script then adds that one, it was on another table.
     *
     * @param first whether the script has yet to run
     */
    List<String> drops(Definitions wanted, boolean first) {
        Set<String> stated = ignoringCase(wanted.items.keySet().stream());
        Set<String> missing = ignoringCase(wanted.items.keySet().stream().filter(name -> !items.containsKey(name)));
        return items.entrySet().stream()
                .filter(item -> !wanted.items.containsKey(item.getKey()) && !missing.contains(item.getKey()))
                .filter(item -> item.getValue().isDroppedFirst() == first || (!first && stated.contains(item.getKey())))
                .map(item -> item.getValue().drop())
                .toList();
    }

    private static Set<String> ignoringCase(Stream<String> names) {
        return names.collect(Collectors.toCollection(() -> new TreeSet<>(String.CASE_INSENSITIVE_ORDER)));
    }

    /** A line for each difference. */
    List<String> changesTo(Definitions later) {
        Set<String> names = new TreeSet<>(items.keySet());
        names.addAll(later.items.keySet());
        List<String> lines = new ArrayList<>();
        for (String name : names) {
            Item before = items.get(name);
            Item after = later.items.get(name);
            if (before == null || after == null || !before.definition().equals(after.definition())) {
                lines.add((before == null ? "add    " : after == null ? "drop   " : "change ")
                        + name.replaceAll("\\p{Cc}", " "));
            }
        }
        return lines;
    }
}
