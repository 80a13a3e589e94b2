package io.lakeport.execution.partial;

import io.lakeport.delta.Snapshot;
import io.lakeport.delta.TableFiles;
import io.lakeport.delta.type.Field;
import io.lakeport.plan.node.RowSource;
import java.util.List;
import java.util.OptionalInt;

/** What the versions of a table must share for work on the files of one to serve another. */
record TableKey(TableFiles table, List<Field> schema, List<Field> partitionColumns, OptionalInt stringLength) {
    static TableKey of(RowSource.Delta source) {
        Snapshot snapshot = source.snapshot();
        return new TableKey(snapshot.store(), snapshot.schema(), snapshot.partitionColumns(), source.stringLength());
    }
}
