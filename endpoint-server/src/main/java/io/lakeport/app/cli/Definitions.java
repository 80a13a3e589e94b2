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

/** A database's definitions at one moment, by kind and name, in an order in which they can be dropped. */
record Definitions(Map<String, Item> items) {
    record Item(String definition, String drop, boolean isDroppedFirst) {}

    static Definitions of(SqlClient client) throws SQLException, IOException {
        Map<String, Item> items = new LinkedHashMap<>();
        client.run(connection -> {
            try (Statement statement = connection.createStatement();
                    ResultSet rows = statement.executeQuery("EXEC sys.sp_list_definitions")) {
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

    /** The statements that drop what the others lack. */
    List<String> drops(Definitions wanted, boolean first) {
        return items.entrySet().stream()
                .filter(item -> item.getValue().isDroppedFirst() == first && !wanted.items.containsKey(item.getKey()))
                .map(item -> item.getValue().drop())
                .toList();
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
