package io.lakeport.execution.duckdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakeport.config.Limits;
import io.lakeport.execution.cache.Cache;
import io.lakeport.plan.Expr;
import io.lakeport.plan.node.Plans;
import io.lakeport.plan.node.RowSource;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.result.Cancellation;
import io.lakeport.tsql.types.TsqlType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How the engine sets DuckDB up, and what it keeps from the client. */
class EngineTest {
    @TempDir
    Path home;

    private Engine engine;

    @BeforeEach
    void start() throws IOException, SQLException {
        home = home.toRealPath();
        engine = new Engine(
                List.of(Files.createDirectory(home.resolve("lake"))),
                Files.createDirectory(home.resolve("work")),
                Limits.DEFAULT,
                new Cache(0, 0));
    }

    @AfterEach
    void stop() throws SQLException {
        engine.close();
    }

    @Test
    void aSecondStatementLeavesTheOpenResultOfTheFirstAlone() {
        RelNode rows = new Plans()
                .leaf(
                        new RowSource.Generated(List.of(
                                Expr.sql(TsqlType.INT, "unnest(range(500000))").node())),
                        List.of(TsqlType.INT));
        List<Object> meanwhile = new ArrayList<>();
        long count = engine.run(rows, new Cancellation(), chunk -> meanwhile.add(text("1 + 1")));
        assertThat(count).isEqualTo(500_000);
        assertThat(meanwhile).hasSizeGreaterThan(1).containsOnly("2");
    }

    @Test
    void readsFilesOnlyInItsFoldersEvenThroughALink() throws IOException {
        Path inside = Files.writeString(home.resolve("lake/inside.txt"), "inside");
        Path outside = Files.writeString(home.resolve("outside.txt"), "outside");
        Path link = Files.createSymbolicLink(home.resolve("lake/link.txt"), outside);
        assertThat(content(inside)).isEqualTo("inside");
        for (Path path : List.of(outside, link)) {
            assertThatThrownBy(() -> content(path)).rootCause().hasMessageContaining("Permission Error");
        }
    }

    @Test
    void itsClockIsUtcWhateverTheHostsIs() {
        assertThat(text("TIMESTAMPTZ '2024-01-01 05:45:00+05:45'")).isEqualTo("2024-01-01 00:00:00+00");
    }

    @Test
    void anErrorQuotesNeitherValuesNorGeneratedSql() {
        assertThatThrownBy(() -> text("CAST(123456789012 AS INTEGER)"))
                .isInstanceOfSatisfying(
                        SqlException.class, e -> assertThat(e.number()).isEqualTo(8115))
                .message()
                .doesNotContain("123456789012", "CAST", "INT32");
    }

    private Object content(Path file) {
        return text("(SELECT content FROM read_text('" + file + "'))");
    }

    private Object text(String sql) {
        return engine.evaluate(Expr.sql(TsqlType.VARCHAR_MAX, sql), new Cancellation())
                .content();
    }
}
