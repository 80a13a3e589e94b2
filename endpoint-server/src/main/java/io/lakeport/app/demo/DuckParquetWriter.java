package io.lakeport.app.demo;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.StringJoiner;
import org.duckdb.DuckDBDriver;
import org.jspecify.annotations.Nullable;

/** A private DuckDB that writes the rows of queries to Parquet files. The queries are trusted. */
public final class DuckParquetWriter implements AutoCloseable {
    private static final int LONGEST_STRING_BOUND = 32;

    private final Connection duck;

    public DuckParquetWriter() {
        Properties settings = new Properties();
        settings.setProperty("autoinstall_known_extensions", "false");
        try {
            duck = new DuckDBDriver().connect("jdbc:duckdb:", settings);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
        run("SET TimeZone = 'UTC'");
    }

    static String identifier(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    static String literal(@Nullable String text) {
        return text == null ? "NULL" : "'" + text.replace("'", "''") + "'";
    }

    /** DuckDB's type for each of the query's columns. */
    Map<String, String> columns(String query) {
        Map<String, String> columns = new LinkedHashMap<>();
        run("DESCRIBE " + query).forEach(row -> columns.put(row.get(0), row.get(1)));
        return columns;
    }

    /** Writes the file, and returns its statistics in Delta's form. */
    ObjectNode write(String query, Path file) {
        String path = literal(file.toString());
        String count = run("COPY (" + query + "\n) TO " + path + " (FORMAT parquet, ROW_GROUP_SIZE 1000000)")
                .get(0)
                .get(0);
        ObjectNode statistics = JsonNodeFactory.instance.objectNode().put("numRecords", Long.parseLong(count));
        String source = " FROM read_parquet(" + path + ", hive_partitioning = false)";
        Map<String, String> scalars = columns(query);
        scalars.values().removeIf(duckType -> !DeltaTypes.of(duckType).isTextual());
        StringJoiner measures = new StringJoiner(", ", "SELECT ", source).setEmptyValue("SELECT 1");
        scalars.forEach((name, duckType) -> measures.add("count(*) - count(" + identifier(name) + ")")
                .add(text("min(" + identifier(name) + ")", duckType))
                .add(text("max(" + identifier(name) + ")", duckType)));
        Iterator<String> row = run(measures.toString()).get(0).iterator();
        scalars.forEach((name, duckType) -> {
            String type = DeltaTypes.of(duckType).asText();
            statistics.withObjectProperty("nullCount").put(name, Long.parseLong(row.next()));
            putBound(statistics.withObjectProperty("minValues"), name, type, row.next());
            putBound(statistics.withObjectProperty("maxValues"), name, type, row.next());
        });
        return statistics;
    }

    /** The SQL for a value's text as Delta's log holds it. */
    static String text(String value, String duckType) {
        return duckType.startsWith("TIMESTAMP")
                ? "strftime(" + value + ", '%Y-%m-%d %H:%M:%S.%f')"
                : "CAST(" + value + " AS VARCHAR)";
    }

    private static void putBound(ObjectNode bounds, String name, String type, @Nullable String value) {
        if (value == null || type.equals("boolean") || type.equals("binary")) {
            return;
        }
        if (type.startsWith("timestamp")) {
            // Cut to milliseconds, as Spark does.
            String moment = value.substring(0, value.length() - 3).replace(' ', 'T');
            bounds.put(name, type.equals("timestamp") ? moment + "Z" : moment);
        } else if (type.equals("string") || type.equals("date")) {
            if (value.length() <= LONGEST_STRING_BOUND) {
                bounds.put(name, value);
            }
        } else if (!value.endsWith("nan") && !value.endsWith("inf")) {
            bounds.put(name, new BigDecimal(value));
        }
    }

    /** The statement's rows as text, with null for NULL. */
    List<List<String>> run(String sql) {
        try (Statement statement = duck.createStatement()) {
            if (!statement.execute(sql)) {
                return List.of(List.of(Long.toString(statement.getLargeUpdateCount())));
            }
            ResultSet result = statement.getResultSet();
            List<List<String>> rows = new ArrayList<>();
            while (result.next()) {
                List<String> row = new ArrayList<>();
                for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                    row.add(result.getString(i));
                }
                rows.add(row);
            }
            return rows;
        } catch (SQLException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }

    @Override
    public void close() {
        try {
            duck.close();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
