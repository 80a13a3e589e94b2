package io.lakeport.benchmarks;

import io.lakeport.app.demo.DeltaWriter;
import io.lakeport.app.demo.DuckParquetWriter;
import io.lakeport.benchmarks.data.DataFolder;
import io.lakeport.benchmarks.data.Retail;
import io.lakeport.benchmarks.data.Workload;
import io.lakeport.benchmarks.race.Race;
import io.lakeport.benchmarks.race.Rows;
import io.lakeport.benchmarks.systems.BareDuckDb;
import io.lakeport.benchmarks.systems.RunningServer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;

/** A DirectQuery report of five visuals. Each round is a click that sets other slicers, so no query comes twice. */
final class Clicks {
    private static final int CLICKS = 10;
    private static final Duration PAUSE = Duration.ofSeconds(30);
    private static final List<String> VISUALS =
            List.of("t.region", "t.store_name", "p.category", "d.month_number", "s.channel");
    private static final List<Slicer> SLICERS = List.of(
            new Slicer("d.year_number", List.of("2022", "2023", "2024")),
            new Slicer("d.month_number", List.of("1", "3", "5", "6", "9", "12")),
            new Slicer("t.region", List.of("'North'", "'South'", "'East'", "'West'")),
            new Slicer("p.category", List.of("'Kitchen'", "'Home'", "'Garden'", "'Outdoors'", "'Stationery'")),
            new Slicer("s.channel", List.of("'store'", "'web'", "'app'")));

    private final Random random = new Random(1);
    private final Set<String> clicked = new HashSet<>();
    private List<String> page = List.of();

    private record Slicer(String column, List<String> values) {}

    private Clicks() {}

    static void besideDuckDb(DataFolder data) throws Exception {
        Workload original = Retail.of(data, Retail.LARGE);
        List<String> tables = List.of("sales", "stores", "products", "days");
        Workload report = new Workload(
                original.name(),
                data.scratchCopy(original.lakehouse()),
                original.schema(),
                tables,
                original.questions());
        try (DuckParquetWriter parquet = new DuckParquetWriter()) {
            new DeltaWriter(parquet, report.folder("days")).append("""
                    SELECT d::DATE AS sale_date, year(d)::INT AS year_number, month(d)::INT AS month_number
                    FROM range(DATE '2022-01-01', DATE '2025-01-01', INTERVAL 1 DAY) r(d)""");
            Path sample = report.lakehouse().resolve("sample");
            new DeltaWriter(parquet, sample)
                    .append("FROM " + BareDuckDb.scan(original.folder("sales")) + " WHERE sale_id % 1000 = 0");
            Clicks clicks = new Clicks();
            String settings = "cache: {folder: '" + report.lakehouse().resolve("cache") + "'}";
            try (RunningServer server = new RunningServer(report.lakehouse(), settings);
                    Connection sa = server.connect("sa");
                    BareDuckDb duck = BareDuckDb.on(report)) {
                FirstScan.warmUp(sa, report);
                clicks.race("The first clicks", sa, duck, () -> {});
                Thread.sleep(PAUSE.toMillis());
                clicks.race("New clicks after a pause", sa, duck, () -> {});
                clicks.race(
                        "New clicks, each after an append of 0.1%",
                        sa, duck, () -> {
                            new DeltaWriter(parquet, report.folder("sales")).append("FROM " + BareDuckDb.scan(sample));
                            duck.refresh("sales");
                        });
            }
            try (RunningServer server = new RunningServer(report.lakehouse(), settings);
                    Connection sa = server.connect("sa");
                    BareDuckDb duck = BareDuckDb.on(report)) {
                clicks.race("New clicks right after a restart", sa, duck, () -> {});
            }
        }
    }

    private void race(String title, Connection sa, BareDuckDb duck, Race.Step beforeClick) throws Exception {
        new Race(title, 0, CLICKS)
                .beforeEachRound(() -> {
                    beforeClick.run();
                    click();
                })
                .add(FirstScan.LAKEPORT, () -> ask(sa))
                .add(duck.name(), () -> ask(duck.connection()))
                .run();
    }

    private void click() {
        String where;
        do {
            List<String> conditions = some(SLICERS, 3).stream()
                    .map(slicer -> slicer.column() + " IN ("
                            + String.join(
                                    ", ",
                                    some(slicer.values(), 2).stream().sorted().toList()) + ")")
                    .sorted()
                    .toList();
            where = String.join(" AND ", conditions);
        } while (!clicked.add(where));
        String slicers = where;
        page = VISUALS.stream().map(key -> query(key, slicers)).toList();
    }

    /** A report joins only the dimensions that it needs. */
    private static String query(String key, String where) {
        String named = key + where;
        return "SELECT " + key + ", SUM(s.amount), COUNT(*) FROM stockline.sales s"
                + (named.contains("t.") ? " LEFT JOIN stockline.stores t ON t.store_id = s.store_id" : "")
                + (named.contains("p.") ? " LEFT JOIN stockline.products p ON p.product_id = s.product_id" : "")
                + (named.contains("d.") ? " LEFT JOIN stockline.days d ON d.sale_date = s.sale_date" : "")
                + " WHERE " + where + " GROUP BY " + key;
    }

    private Rows ask(Connection connection) throws SQLException {
        List<List<String>> all = new ArrayList<>();
        for (String query : page) {
            all.addAll(Rows.of(connection, query).rows());
        }
        return new Rows(all);
    }

    private <T> List<T> some(List<T> choices, int most) {
        List<T> shuffled = new ArrayList<>(choices);
        Collections.shuffle(shuffled, random);
        return shuffled.subList(0, 1 + random.nextInt(most));
    }
}
