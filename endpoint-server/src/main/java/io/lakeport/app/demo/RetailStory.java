package io.lakeport.app.demo;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** The two faults that the tutorial finds, laid on top of a {@link RetailLakehouse}. */
public final class RetailStory {
    /** It was meant for Cardiff, store 20, alone. */
    private static final String FAULTY_UPDATE = """
            SELECT store_id, store_name, CASE WHEN store_id >= 20 THEN 'Wales' ELSE region END AS region
            FROM read_parquet(%s) ORDER BY store_id""";

    /** Two stores got new tills, and the feed of their old ones was never switched off. */
    private static final String DAILY_SALES = """
            WITH daily AS (
                SELECT sale_date, store_id, SUM(quantity) AS quantity, SUM(amount) AS amount
                FROM read_parquet(%s) GROUP BY ALL)
            SELECT sale_date::VARCHAR, store_id::VARCHAR, till, quantity::VARCHAR, amount::VARCHAR
            FROM daily, (VALUES ('old'), ('new')) AS tills(till)
            WHERE till = 'old' OR (store_id IN (7, 12) AND sale_date >= DATE '2024-06-03')
            ORDER BY sale_date, store_id, till""";

    /** Head office's list, which is what the update should have led to. */
    private static final String LANDED_STORES = """
        COPY (SELECT store_id, store_name, CASE WHEN store_id = 20 THEN 'Wales' ELSE region END AS region
              FROM (%s) ORDER BY store_id) TO %s (FORMAT csv)""";

    private RetailStory() {}

    /** Makes the faulty update, lands a CSV file, and writes the old reporting database as an SQLite file. None is done twice. */
    public static void add(Path lakehouse, Path oldReports) throws IOException, SQLException {
        Path stores = lakehouse.resolve("Tables/stockline/stores");
        try (DuckParquetWriter parquet = new DuckParquetWriter()) {
            DeltaWriter writer = new DeltaWriter(parquet, stores);
            if (!writer.hasVersion(1)) {
                writer.update(FAULTY_UPDATE.formatted(files(stores)), "store_id >= 20", "store_admin");
            }
            Path landed =
                    Files.createDirectories(lakehouse.resolve("Files/landing")).resolve("stores.csv");
            if (!Files.exists(landed)) {
                parquet.run(
                        LANDED_STORES.formatted(RetailLakehouse.STORES, DuckParquetWriter.literal(landed.toString())));
            }
            if (!Files.exists(oldReports)) {
                Path draft = oldReports.resolveSibling(oldReports.getFileName() + ".unfinished");
                Files.deleteIfExists(draft);
                write(draft, parquet.run(DAILY_SALES.formatted(files(stores.resolveSibling("sales")))));
                Files.move(draft, oldReports);
            }
        }
    }

    private static void write(Path file, List<List<String>> days) throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + file.toUri());
                Statement statement = connection.createStatement()) {
            connection.setAutoCommit(false);
            statement.execute("CREATE TABLE sales (sale_date DATE, store_id INTEGER, till VARCHAR(10),"
                    + " quantity INTEGER, amount DECIMAL(14, 2))");
            try (PreparedStatement insert = connection.prepareStatement("INSERT INTO sales VALUES (?, ?, ?, ?, ?)")) {
                for (List<String> day : days) {
                    for (int i = 0; i < 4; i++) {
                        insert.setString(i + 1, day.get(i));
                    }
                    insert.setDouble(5, new BigDecimal(day.get(4)).doubleValue());
                    insert.executeUpdate();
                }
            }
            connection.commit();
        }
    }

    /** Nothing has been removed from these tables, so their files are their rows. */
    private static String files(Path table) {
        return DuckParquetWriter.literal(table + "/*.parquet");
    }
}
