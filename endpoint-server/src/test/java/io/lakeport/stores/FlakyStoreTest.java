package io.lakeport.stores;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeport.stores.FaultProxy.Fault;
import io.lakeport.testing.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** One request in five fails, and the cache is so small that files are evicted and fetched all the time. */
class FlakyStoreTest {
    private static final List<Fault> FAULTS =
            List.of(Fault.THROTTLED, Fault.SERVER_ERROR, Fault.EXPIRED_TOKEN, Fault.RESET, Fault.CUT_OFF, Fault.EMPTY);
    private static final int FILES = 16;
    private static final int ROWS = 12_000;
    private static final int CLIENTS = 4;
    private static final long PRIME = 2_147_483_647;
    private static final long[] FACTORS = {1_103_515_245, 1_664_525_017, 2_024_337_845};

    @ParameterizedTest
    @EnumSource
    void someQueries(Emulator store) throws Exception {
        ask(store, 40);
    }

    @Tag("long")
    @ParameterizedTest
    @EnumSource
    void aThousandQueries(Emulator store) throws Exception {
        ask(store, 1000);
    }

    private static void ask(Emulator store, int queries) throws Exception {
        ExecutorService clients = Executors.newFixedThreadPool(CLIENTS);
        try (StoredLakehouse lake = new StoredLakehouse(store, "cacheSize: 1500KB", settings -> {})) {
            lake.server
                    .table("t")
                    .appendEach(IntStream.range(0, FILES)
                            .mapToObj(file ->
                                    "SELECT i AS id, i * %d %% %d AS c0, i * %d %% %2$d AS c1, i * %d %% %2$d AS c2 FROM range(%d, %d) r(i)"
                                            .formatted(
                                                    FACTORS[0],
                                                    PRIME,
                                                    FACTORS[1],
                                                    FACTORS[2],
                                                    file * ROWS,
                                                    (file + 1) * ROWS))
                            .toList());
            lake.publish("t");
            Random faults = new Random(9);
            AtomicInteger spoiled = new AtomicInteger();
            lake.proxy.takeRequests();
            lake.proxy.rule = request ->
                    faults.nextInt(5) > 0 ? Fault.NONE : FAULTS.get(spoiled.getAndIncrement() % FAULTS.size());

            List<Callable<Integer>> work = new ArrayList<>();
            for (int client = 0; client < CLIENTS; client++) {
                Random choices = new Random(client);
                work.add(() -> {
                    try (Sql sql = Sql.asAdministrator(lake.server)) {
                        for (int query = 0; query < queries / CLIENTS; query++) {
                            askOne(sql, choices);
                        }
                    }
                    return 0;
                });
            }
            for (Future<Integer> client : clients.invokeAll(work)) {
                client.get();
            }
            assertThat(spoiled.get()).isGreaterThan(queries / 4);
            System.out.println(store + ": " + queries + " queries, "
                    + lake.proxy.takeRequests().size() + " requests, " + spoiled + " spoiled");
        } finally {
            clients.shutdownNow();
        }
    }

    private static void askOne(Sql sql, Random choices) throws Exception {
        int column = choices.nextInt(FACTORS.length);
        int first = choices.nextInt(FILES * ROWS);
        int end =
                Math.min(FILES * ROWS, first + 1 + choices.nextInt(choices.nextInt(20) == 0 ? FILES * ROWS : 2 * ROWS));
        long sum = LongStream.range(first, end)
                .map(id -> id * FACTORS[column] % PRIME)
                .sum();
        assertThat(sql.rows("SELECT CONCAT(COUNT(*), ' ', SUM(c%d)) FROM lake.dbo.t WHERE id >= %d AND id < %d"
                        .formatted(column, first, end)))
                .containsExactly((end - first) + " " + sum);
    }
}
