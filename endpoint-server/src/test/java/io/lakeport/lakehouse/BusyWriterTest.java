package io.lakeport.lakehouse;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeport.app.demo.DeltaWriter;
import io.lakeport.testing.ResultText;
import io.lakeport.testing.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Clients read a table 10,000 times while a writer appends, overwrites, compacts and re-creates it. */
@Tag("long")
class BusyWriterTest {
    private static final int READS = 10_000;
    private static final int READS_PER_CHANGE = 40;
    private static final String QUERY = "SELECT COUNT(*), MIN(id), MAX(id), SUM(id) FROM t";

    @AutoClose
    private final TestServer server = TestServer.start();

    /** The last step after which the table gives each answer. */
    private final Map<String, Integer> stepOfAnswer = new ConcurrentHashMap<>();

    private final AtomicInteger reads = new AtomicInteger();
    private volatile int finishedStep;
    /** Odd while the table is dropped and not yet back. */
    private final AtomicInteger recreations = new AtomicInteger();

    private long first;
    private long end;

    @Test
    void everyAnswerIsOfAWholeVersionAndNoneIsStale() throws Exception {
        change(0);
        ExecutorService clients = Executors.newCachedThreadPool();
        Callable<Void> reader = this::read;
        List<Future<Void>> readers =
                Stream.generate(() -> clients.submit(reader)).limit(3).toList();
        clients.shutdown();
        int step = 1;
        while (readers.stream().noneMatch(Future::isDone)) {
            if (reads.get() >= step * READS_PER_CHANGE) {
                change(step++);
            }
            Thread.sleep(1);
        }
        for (Future<Void> finished : readers) {
            finished.get();
        }
        assertThat(recreations).hasValueGreaterThan(4);
    }

    /** The table always holds the ids of one range. */
    private void change(int step) throws IOException {
        DeltaWriter table = server.table("t");
        boolean recreates = step % 7 == 6;
        boolean overwrites = step % 7 == 4;
        boolean compacts = step % 7 == 3;
        long added = end;
        first = recreates || overwrites ? end : first;
        end += compacts ? 0 : 1 + step % 5;
        String answer = (end - first) + " | " + first + " | " + (end - 1) + " | "
                + LongStream.range(first, end).sum();
        stepOfAnswer.put(answer, step);
        if (recreates) {
            recreations.incrementAndGet();
            Path bin = Files.createDirectories(server.lakehouse().resolve("Files"));
            Files.move(table.folder(), bin.resolve("dropped" + step));
            table.append(ids(first));
            recreations.incrementAndGet();
        } else if (overwrites || compacts) {
            table.overwrite(ids(first));
        } else {
            table.append(ids(added));
        }
        finishedStep = step;
    }

    private String ids(long from) {
        return "SELECT id FROM range(" + from + ", " + end + ") AS r(id)";
    }

    private Void read() throws SQLException {
        try (Connection connection = server.connect()) {
            while (reads.get() < READS) {
                int recreationsBefore = recreations.get();
                int stepBefore = finishedStep;
                try {
                    String answer = ResultText.rows(connection, QUERY).get(0);
                    assertThat(stepOfAnswer.get(answer)).as(answer).isGreaterThanOrEqualTo(stepBefore);
                    reads.incrementAndGet();
                } catch (SQLException failure) {
                    // Only a read that meets the drop may fail: the table, or a file of it, is gone.
                    if (recreationsBefore % 2 == 0 && recreations.get() == recreationsBefore) {
                        throw failure;
                    }
                    assertThat(failure.getErrorCode()).as(failure.getMessage()).isIn(208, 24596);
                }
            }
        }
        return null;
    }
}
