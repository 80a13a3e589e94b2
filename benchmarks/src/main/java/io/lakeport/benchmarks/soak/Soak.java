package io.lakeport.benchmarks.soak;

import io.lakeport.app.demo.DeltaWriter;
import io.lakeport.app.demo.DuckParquetWriter;
import io.lakeport.benchmarks.data.DataFolder;
import io.lakeport.benchmarks.systems.RunningServer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;

/** 1,000 open connections, of which 200 query without a pause while tables are written and a login hoards memory. */
public final class Soak {
    private static final int SECONDS = Integer.getInteger("soak.seconds", 600);
    private static final int SAMPLES = Math.max(3, SECONDS / 30);
    private static final int CONNECTIONS = 1000;
    private static final int QUERYING = 200;
    private static final int LOGINS = 8;
    private static final int PLAIN_TABLES = 2;

    private final List<Ledger> ledgers = new ArrayList<>();
    private final List<Analyst> analysts = new ArrayList<>();
    private final Map<String, Integer> failures = new ConcurrentSkipListMap<>();
    private final LongAdder answers = new LongAdder();
    private final LongAdder refusals = new LongAdder();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final ScheduledExecutorService timer = Executors.newScheduledThreadPool(2);
    private volatile boolean isOver;

    private interface Step {
        void run() throws Exception;
    }

    private Soak() {}

    public static void run(DataFolder data) throws Exception {
        Path lakehouse = data.root().resolve("soak");
        DataFolder.delete(lakehouse);
        Soak soak = new Soak();
        try (DuckParquetWriter parquet = new DuckParquetWriter()) {
            for (int table = 0; table < PLAIN_TABLES; table++) {
                soak.ledgers.add(
                        new Ledger(new DeltaWriter(parquet, lakehouse.resolve("Tables/ledger" + table)), null));
            }
            Path staged = lakehouse.resolve("Files/with_vectors");
            soak.ledgers.add(new Ledger(
                    new DeltaWriter(parquet, staged),
                    new VectorCommits(staged, lakehouse.resolve("Tables/with_vectors"))));
            // With fewer rows, the query that is meant to be cancelled could end first.
            for (int round = 0; round < 5; round++) {
                soak.commitToAll();
            }
            try (RunningServer server = new RunningServer(lakehouse, Hoarder.LIMITS)) {
                soak.against(server);
            }
        } finally {
            soak.isOver = true;
            soak.threads.shutdownNow();
            soak.timer.shutdownNow();
        }
        if (!soak.failures.isEmpty()) {
            soak.failures.forEach((failure, times) -> System.out.println("  " + times + " times: " + failure));
            throw new IllegalStateException("The soak failed.");
        }
        System.out.println("  No answer was wrong or stale, no error unexpected, and all four levelled off.");
    }

    private void against(RunningServer server) throws Exception {
        connect(server);
        System.out.println(CONNECTIONS + " connections, " + QUERYING + " of them querying for " + SECONDS + " s");
        repeat(() -> {
            Thread.sleep(1000);
            commitToAll();
        });
        analysts.subList(0, QUERYING).forEach(analyst -> repeat(() -> ask(analyst)));
        Hoarder hoarder = new Hoarder(server, new Random(0));
        repeat(() -> {
            hoarder.hoard();
            refusals.increment();
        });
        watch(server.pid());
        isOver = true;
        threads.shutdown();
        if (!threads.awaitTermination(3, TimeUnit.MINUTES)) {
            fail("A query never ended.");
            return;
        }
        // The idle ones have to work still.
        for (Analyst analyst : analysts) {
            attempt(() -> {
                try (analyst) {
                    analyst.askTotals(ledgers.get(0));
                }
            });
        }
    }

    private void connect(RunningServer server) throws SQLException {
        try (Connection sa = server.connect("sa");
                Statement statement = sa.createStatement()) {
            for (int login = 0; login <= LOGINS; login++) {
                String name = login == LOGINS ? Hoarder.LOGIN : "analyst" + login;
                statement.execute("CREATE LOGIN " + name + " WITH PASSWORD = '" + server.password + "'");
                statement.execute("CREATE USER " + name);
                statement.execute("GRANT SELECT TO " + name);
            }
        }
        for (int client = 0; client < CONNECTIONS; client++) {
            analysts.add(new Analyst(server, "analyst" + client % LOGINS, new Random(client), timer));
        }
    }

    private void watch(long pid) throws Exception {
        Map<Footprint, List<Long>> samples = new EnumMap<>(Footprint.class);
        long start = System.nanoTime();
        for (int sample = 1; sample <= SAMPLES; sample++) {
            TimeUnit.NANOSECONDS.sleep(
                    start + TimeUnit.SECONDS.toNanos(SECONDS) * sample / SAMPLES - System.nanoTime());
            StringBuilder line = new StringBuilder();
            for (Footprint footprint : Footprint.values()) {
                long value = footprint.of(pid);
                samples.computeIfAbsent(footprint, first -> new ArrayList<>()).add(value);
                line.append(", ").append(value).append(' ').append(footprint.unit);
            }
            System.out.println("  " + TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - start) + " s: " + answers
                    + " right answers, " + refusals + " hoards refused, version "
                    + ledgers.get(0).committed() + line);
        }
        samples.forEach((footprint, values) -> {
            if (!footprint.levelsOff(values)) {
                fail("The " + footprint.unit + " kept growing: " + values);
            }
        });
    }

    private void ask(Analyst analyst) throws SQLException {
        analyst.ask(ledgers);
        answers.increment();
    }

    private void commitToAll() throws Exception {
        for (Ledger ledger : ledgers) {
            ledger.commit();
        }
    }

    /** On a thread of its own, until the end or its first failure. */
    private void repeat(Step step) {
        threads.execute(() -> attempt(() -> {
            while (!isOver) {
                step.run();
            }
        }));
    }

    private void attempt(Step step) {
        try {
            step.run();
        } catch (Exception e) {
            fail(e.toString());
        }
    }

    private void fail(String failure) {
        failures.merge(failure, 1, Integer::sum);
    }
}
