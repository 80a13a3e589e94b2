package io.lakeport.benchmarks;

import io.lakeport.benchmarks.data.Workload;
import io.lakeport.benchmarks.race.Rows;
import io.lakeport.benchmarks.systems.RunningServer;
import io.lakeport.benchmarks.systems.Spark;
import java.sql.Connection;

/** The retail queries sent to a Spark cluster through Lakeport, and asked of that cluster directly. */
final class ThroughSpark {
    private static final String HINT = " OPTION (USE HINT ('RUN_ON_SPARK'))";

    private ThroughSpark() {}

    static void besideSparkDirectly(Workload workload, int rounds) throws Exception {
        try (Spark spark = Spark.clusterOn(workload);
                RunningServer server = new RunningServer(
                        workload.lakehouse(),
                        "spark: { url: '" + spark.url() + "', driverPath: '" + spark.jars()
                                + "', connectTimeout: 60 }");
                Connection sa = server.connect("sa")) {
            FirstScan.warmUp(sa, workload);
            workload.race(
                    2,
                    rounds,
                    (race, question) -> race.add("Lakeport through Spark", () -> Rows.of(sa, question.tsql() + HINT))
                            .add(spark.name(), () -> spark.ask(question)));
        }
    }
}
