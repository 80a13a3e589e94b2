package io.lakeport.benchmarks;

import io.lakeport.app.demo.DeltaWriter;
import io.lakeport.app.demo.DuckParquetWriter;
import io.lakeport.app.demo.RetailLakehouse;
import io.lakeport.benchmarks.data.DataFolder;
import io.lakeport.benchmarks.data.Retail;
import io.lakeport.benchmarks.data.Workload;
import io.lakeport.benchmarks.race.Race;
import io.lakeport.benchmarks.race.Rows;
import io.lakeport.benchmarks.systems.BareDuckDb;
import io.lakeport.benchmarks.systems.Peer;
import io.lakeport.benchmarks.systems.RunningServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Tables of very many files of 400 rows. */
final class SmallFiles {
    private static final int ROWS = 400;
    private static final int FILES_A_DAY = 100;
    private static final LocalDate FIRST_DAY = LocalDate.of(2022, 1, 1);

    private SmallFiles() {}

    static void besideDuckDb(DataFolder data) throws Exception {
        Path lakehouse = data.get("10000-files", folder -> write(folder.resolve("Tables/stockline/sales"), 10_000));
        Workload retail = new Workload(
                "10,000 files of 400 rows",
                lakehouse,
                "stockline",
                List.of("sales"),
                Retail.of(data, Retail.SMALL).first(4).questions());
        try (RunningServer server = new RunningServer(lakehouse);
                Connection sa = server.connect("sa");
                Peer duck = BareDuckDb.on(retail)) {
            awaitCopies(sa, retail);
            retail.race(
                    1,
                    5,
                    (race, question) -> race.add(FirstScan.LAKEPORT, () -> Rows.of(sa, question.uncached()))
                            .add(duck.name(), () -> duck.ask(question)));
        }
    }

    /** Asks each query until its plan reads nothing but merged copies. */
    static void awaitCopies(Connection connection, Workload workload) throws SQLException, InterruptedException {
        Pattern allCopied = Pattern.compile(" ([\\d,]+) files read \\(\\1 from merged");
        for (Workload.Question question : workload.questions()) {
            while (!allCopied
                    .matcher(Rows.of(connection, "EXPLAIN " + question.uncached())
                            .toString())
                    .find()) {
                Rows.of(connection, question.uncached());
                Thread.sleep(2000);
            }
        }
    }

    static void oneDay(DataFolder data) throws Exception {
        Path lakehouse = data.get("100000-files", SmallFiles::writeDays);
        String query = "SELECT store_id, SUM(amount) FROM %s WHERE day = '" + FIRST_DAY.plusDays(500)
                + "' GROUP BY store_id" + Workload.NO_CACHE;
        for (String settings : List.of("", Deletions.NO_COPIES)) {
            try (RunningServer server = new RunningServer(lakehouse, settings);
                    Connection sa = server.connect("sa")) {
                new Race("one day of 100 files" + (settings.isEmpty() ? "" : ", without merged copies"), 300, 100)
                        .add("among 100,000 files", () -> Rows.of(sa, query.replace("%s", "every_day")))
                        .add("alone", () -> Rows.of(sa, query.replace("%s", "one_day")))
                        .run();
            }
        }
    }

    private static void write(Path table, int files) {
        try (DuckParquetWriter parquet = new DuckParquetWriter()) {
            new DeltaWriter(parquet, table)
                    .appendEach(IntStream.range(0, files)
                            .mapToObj(file -> RetailLakehouse.sales(
                                    YearMonth.from(FIRST_DAY).plusMonths(file * 36L / files),
                                    (long) file * ROWS,
                                    (file + 1L) * ROWS))
                            .toList());
        }
    }

    /** A thousand days of the same sales: each day's files are hard links to those of one. */
    private static void writeDays(Path lakehouse) throws IOException {
        Path one = lakehouse.resolve("Tables/one_day");
        String day = FIRST_DAY.plusDays(500).toString();
        try (DuckParquetWriter parquet = new DuckParquetWriter()) {
            new DeltaWriter(parquet, one)
                    .partitionedBy("day")
                    .appendEach(IntStream.range(0, FILES_A_DAY)
                            .mapToObj(file -> "SELECT *, DATE '" + day + "' AS day FROM ("
                                    + RetailLakehouse.sales(
                                            YearMonth.from(FIRST_DAY), (long) file * ROWS, (file + 1L) * ROWS)
                                    + ")")
                            .toList());
        }
        Path every = lakehouse.resolve("Tables/every_day");
        String commit = "_delta_log/" + "0".repeat(20) + ".json";
        Map<Boolean, List<String>> lines = Files.readAllLines(one.resolve(commit)).stream()
                .collect(Collectors.partitioningBy(line -> line.startsWith("{\"add\"")));
        List<String> log = new ArrayList<>(lines.getOrDefault(false, List.of()));
        List<Path> files = BareDuckDb.files(one);
        for (LocalDate other : FIRST_DAY.datesUntil(FIRST_DAY.plusDays(1000)).toList()) {
            Path folder = Files.createDirectories(every.resolve("day=" + other));
            for (Path file : files) {
                Files.createLink(folder.resolve(file.getFileName()), file);
            }
            lines.getOrDefault(true, List.of())
                    .forEach(add -> log.add(add.replace("\"path\":\"", "\"path\":\"day=" + other + "/")
                            .replace("\"day\":\"" + day, "\"day\":\"" + other)));
        }
        Files.createDirectory(every.resolve("_delta_log"));
        Files.write(every.resolve(commit), log);
    }
}
