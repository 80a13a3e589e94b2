package io.lakeport.benchmarks;

import io.lakeport.benchmarks.data.DataFolder;
import io.lakeport.benchmarks.data.Idioms;
import io.lakeport.benchmarks.data.Retail;
import io.lakeport.benchmarks.data.Tpcds;
import io.lakeport.benchmarks.data.Tpch;
import io.lakeport.benchmarks.soak.Soak;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Runs the named cases, or all but the soak. Its first argument is the folder in which their data is kept. */
public final class Benchmarks {
    private Benchmarks() {}

    private interface Case {
        void run(DataFolder data) throws Exception;
    }

    public static void main(String[] arguments) throws Exception {
        Map<String, Case> cases = new LinkedHashMap<>();
        cases.put("retail-4m", data -> FirstScan.run(Retail.of(data, Retail.SMALL), 25));
        cases.put("retail-41m", data -> FirstScan.run(Retail.of(data, Retail.LARGE), 10));
        cases.put("tpch-1", data -> FirstScan.run(Tpch.of(data, 1), 10));
        cases.put("tpch-10", data -> FirstScan.run(Tpch.of(data, 10), 3));
        cases.put("tpcds-1", data -> FirstScan.run(Tpcds.of(data), 3));
        cases.put("idioms", data -> FirstScan.run(Idioms.of(data), 3));
        cases.put("again", Dashboards::unchanged);
        cases.put("append", Dashboards::afterAppend);
        cases.put("clicks", Clicks::besideDuckDb);
        cases.put("small-files", SmallFiles::besideDuckDb);
        cases.put("files", RawFiles::besideDuckDb);
        cases.put("deletions", Deletions::besidePlainScan);
        cases.put("one-day", SmallFiles::oneDay);
        cases.put("round-trip", FirstScan::roundTrip);
        cases.put("fetch", Fetching::besideDuckDb);
        cases.put("clients", Crowd::throughput);
        cases.put("short", Crowd::shortBesideLong);
        cases.put("growth", FirstScan::tenTimesTheRows);
        cases.put("view", Indirection::throughViewAndGrant);
        cases.put("load", data -> new LogLoading(data).wholeTable());
        cases.put("heap", data -> new LogLoading(data).heap());
        cases.put("commit", data -> new LogLoading(data).newCommit());
        cases.put("link", LinkedTotals::besidePostgres);
        cases.put("spark", data -> ThroughSpark.besideSparkDirectly(Retail.of(data, Retail.SMALL), 7));
        cases.put("spark-41m", data -> ThroughSpark.besideSparkDirectly(Retail.of(data, Retail.LARGE), 3));
        cases.put("store-4m", data -> FromStore.besideLocalDisk(data, Retail.SMALL));
        cases.put("store-41m", data -> FromStore.besideLocalDisk(data, Retail.LARGE));
        cases.put("ready", Readiness::manyTablesBesideFew);
        cases.put("browse", Browsing::manyTablesBesideFewer);

        cases.put("definitions", Scaling::manyDefinitionsBesideFewer);
        cases.put("concatenation", Scaling::longStringBesideShorter);
        cases.put("loop", Loops::besidePostgres);
        List<String> usual = List.copyOf(cases.keySet());
        cases.put("soak", Soak::run);
        List<String> named = List.of(arguments).subList(1, arguments.length);
        if (!cases.keySet().containsAll(named)) {
            System.err.println("The cases are: " + String.join(", ", cases.keySet()));
            System.exit(2);
        }
        for (String name : named.isEmpty() ? usual : named) {
            System.out.print("\n" + name + ": ");
            Objects.requireNonNull(cases.get(name)).run(new DataFolder(Path.of(arguments[0])));
        }
    }
}
