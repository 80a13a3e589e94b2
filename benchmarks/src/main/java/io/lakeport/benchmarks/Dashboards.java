package io.lakeport.benchmarks;

import io.lakeport.app.demo.DeltaWriter;
import io.lakeport.app.demo.DuckParquetWriter;
import io.lakeport.benchmarks.data.DataFolder;
import io.lakeport.benchmarks.data.Retail;
import io.lakeport.benchmarks.data.Workload;
import io.lakeport.benchmarks.race.Rows;
import io.lakeport.benchmarks.systems.BareDuckDb;
import io.lakeport.benchmarks.systems.Peer;
import io.lakeport.benchmarks.systems.RunningServer;
import java.nio.file.Path;
import java.sql.Connection;

/** The same queries again and again, with the caches on. */
final class Dashboards {
    private Dashboards() {}

    static void unchanged(DataFolder data) throws Exception {
        for (long sales : new long[] {Retail.SMALL, Retail.LARGE}) {
            Workload retail = Retail.of(data, sales);
            try (RunningServer server = new RunningServer(retail.lakehouse());
                    Connection sa = server.connect("sa");
                    Peer duck = BareDuckDb.on(retail)) {
                FirstScan.warmUp(sa, retail);
                retail.race(
                        2,
                        9,
                        (race, question) -> race.add(FirstScan.LAKEPORT, () -> Rows.of(sa, question.tsql()))
                                .add(duck.name(), () -> duck.ask(question)));
            }
        }
    }

    /** Each round follows a commit of a thousandth more rows. They are of all dates, so no query can skip them. */
    static void afterAppend(DataFolder data) throws Exception {
        Workload original = Retail.of(data, Retail.LARGE).first(6);
        Workload retail = original.in(data.scratchCopy(original.lakehouse()));
        try (DuckParquetWriter parquet = new DuckParquetWriter();
                RunningServer server = new RunningServer(retail.lakehouse());
                Connection sa = server.connect("sa");
                BareDuckDb duck = BareDuckDb.on(retail)) {
            FirstScan.warmUp(sa, retail);
            Path sample = retail.lakehouse().resolve("sample");
            new DeltaWriter(parquet, sample)
                    .append("FROM " + BareDuckDb.scan(original.folder("sales")) + " WHERE sale_id % 1000 = 0");
            String more = "FROM " + BareDuckDb.scan(sample);
            retail.race(
                    3,
                    11,
                    (race, question) -> race.beforeEachRound(() -> {
                                new DeltaWriter(parquet, retail.folder("sales")).append(more);
                                duck.refresh("sales");
                            })
                            .add(FirstScan.LAKEPORT, () -> Rows.of(sa, question.tsql()))
                            .add(duck.name(), () -> duck.ask(question)));
        }
    }
}
