package io.lakeport.benchmarks.systems;

import io.lakeport.benchmarks.data.DataFolder;
import io.lakeport.benchmarks.data.Workload;
import io.lakeport.delta.DeltaLog;
import io.lakeport.delta.Snapshot;
import io.lakeport.storage.LocalStorage;
import io.lakeport.storage.Location;
import io.lakeport.storage.Sandbox;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Properties;
import java.util.stream.Collectors;

/** The server's own version of DuckDB, in this process. It knows no Delta, so it is given each table's files, untimed. */
public record BareDuckDb(Workload workload, Connection connection) implements Peer {
    public static BareDuckDb on(Workload workload) throws SQLException, IOException {
        Properties settings = new Properties();
        settings.setProperty("autoinstall_known_extensions", "false");
        settings.setProperty("jdbc_stream_results", "true");
        BareDuckDb duck = new BareDuckDb(workload, DriverManager.getConnection("jdbc:duckdb:", settings));
        duck.execute("SET default_null_order = 'nulls_first_on_asc_last_on_desc'");
        duck.execute("SET TimeZone = 'UTC'; CREATE SCHEMA " + workload.schema() + "; USE " + workload.schema());
        for (String table : workload.tables()) {
            duck.refresh(table);
        }
        return duck;
    }

    public static List<Path> files(Path table) throws IOException {
        Location root = Location.of(table.toRealPath());
        Snapshot snapshot =
                new DeltaLog(new Sandbox(new LocalStorage(), List.of(root)), root, table.toString()).latest();
        return snapshot.files().stream().map(file -> table.resolve(file.path())).toList();
    }

    /** The rows of the table's present files, for a {@code FROM} clause. */
    public static String scan(Path table) throws IOException {
        return files(table).stream().map(DataFolder::literal).collect(Collectors.joining(", ", "read_parquet([", "])"));
    }

    public void refresh(String table) throws SQLException, IOException {
        execute("CREATE OR REPLACE VIEW " + table + " AS FROM " + scan(workload.folder(table)));
    }

    @Override
    public String name() {
        return "bare DuckDB";
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
