package io.lakeport.execution.duckdb;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakeport.config.Limits;
import io.lakeport.execution.cache.Cache;
import io.lakeport.execution.duckdb.ScratchStore.Write;
import io.lakeport.plan.Expr;
import io.lakeport.plan.job.Job;
import io.lakeport.plan.node.Plans;
import io.lakeport.plan.node.RowSource;
import io.lakeport.tsql.result.Cancellation;
import io.lakeport.tsql.types.TsqlType;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScratchStoreTest {
    private static final List<TsqlType> TYPES = List.of(TsqlType.INT);

    @Test
    void anInsertThatTheQuotaCutShortFailsEvenIfRoomIsFreedMeanwhile(@TempDir Path work) throws SQLException {
        Limits hundredRows = new Limits(
                Limits.DEFAULT.connections(),
                Limits.DEFAULT.requests(),
                new Limits.Space(null, null, 100 * 16),
                Limits.DEFAULT.heap());
        try (Engine engine = new Engine(List.of(), work, hundredRows, new Cache(0, 0))) {
            ScratchStore store = engine.scratch();
            Job job = Job.of(new Cancellation());
            String other = store.create(TYPES);
            store.write(Write.insert(other, numbers(90)), null, job);
            Write insert = Write.insert(store.create(TYPES), numbers(50));
            Write whileOtherIsDropped = new Write(insert.table(), true, insert.rows(), query -> {
                store.drop(other);
                return insert.sql().apply(query);
            });

            assertThatThrownBy(() -> store.write(whileOtherIsDropped, null, job))
                    .hasMessageContaining("limits.scratchPerLogin");
        }
    }

    private static RelNode numbers(int count) {
        Expr each = Expr.sql(TsqlType.INT, "unnest(range(" + count + "))");
        return new Plans().leaf(new RowSource.Generated(List.of(each.node())), TYPES);
    }
}
