package io.lakeport.lakehouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import io.lakeport.testing.ResultText;
import io.lakeport.testing.Sql;
import io.lakeport.testing.TestServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Tables that other programs write under a running server. Each prints what it reads back, after "expect". */
@Tag("long")
class RealWritersTest {
    @AutoClose
    private final TestServer server = TestServer.start();

    @Test
    void deltaRsWritesWhileAClientReads() throws Exception {
        FutureTask<String> writer =
                new FutureTask<>(() -> OutsideWriter.deltaRs(server.lakehouse().resolve("Tables")));
        new Thread(writer).start();
        List<String> seen = new ArrayList<>();
        try (Connection connection = server.connect()) {
            while (!writer.isDone()) {
                try {
                    seen.addAll(ResultText.rows(connection, "SELECT COUNT(*), SUM(id), SUM(amount) FROM orders"));
                } catch (SQLException notYet) {
                    assertThat(notYet.getErrorCode()).as(notYet.getMessage()).isEqualTo(208);
                    assertThat(seen).isEmpty();
                }
                Thread.sleep(5);
            }
        }
        String output = printed(writer);
        List<String> versions = after("version ", output);
        assertThat(seen).isNotEmpty().isSubsetOf(versions);
        assertThat(seen.stream().map(versions::indexOf).toList()).isSorted();
        assertExpectationsHold(output);
    }

    @Test
    void sparkSavesTables() throws Exception {
        assertExpectationsHold(OutsideWriter.spark(server.lakehouse().resolve("Tables")));
    }

    @Test
    void pyarrowStoresEachFormUnderEachType() throws Exception {
        String output =
                OutsideWriter.python("parquet_forms.py", server.lakehouse().resolve("Tables"));
        assertExpectationsHold(output);
        try (Sql sql = Sql.asAdministrator(server)) {
            assertThat(after("refuse ", output))
                    .isNotEmpty()
                    .allSatisfy(query -> assertThat(sql.fails(40517, query).getMessage())
                            .contains("which cannot be read as the schema's"));
        }
    }

    /** An expectation is a query, an arrow, and its rows with semicolons between them. */
    private void assertExpectationsHold(String output) throws SQLException {
        List<String> expectations = after("expect ", output);
        assertThat(expectations).hasSizeGreaterThan(3);
        try (Connection connection = server.connect()) {
            assertAll(expectations.stream()
                    .map(expectation -> expectation.split(" => ", 2))
                    .map(sides ->
                            () -> assertThat(assertDoesNotThrow(() -> ResultText.rows(connection, sides[0]), sides[0]))
                                    .as(sides[0])
                                    .containsExactlyInAnyOrder(sides[1].split(";"))));
        }
    }

    private static List<String> after(String prefix, String output) {
        return output.lines()
                .filter(line -> line.startsWith(prefix))
                .map(line -> line.substring(prefix.length()))
                .toList();
    }

    /** A skip that the other thread asked for stays a skip. */
    private static String printed(FutureTask<String> writer) throws Exception {
        try {
            return writer.get();
        } catch (ExecutionException failure) {
            throw failure.getCause() instanceof Exception cause ? cause : failure;
        }
    }
}
