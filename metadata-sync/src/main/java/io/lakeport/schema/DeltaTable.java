package io.lakeport.schema;

import io.lakeport.sync.LakehouseTable;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.schema.Statistic;
import org.apache.calcite.schema.Statistics;
import org.apache.calcite.schema.impl.AbstractTable;

/** A Delta table as Calcite sees it, at its latest version. */
public final class DeltaTable extends AbstractTable {
    private final LakehouseTable table;

    DeltaTable(LakehouseTable table) {
        this.table = table;
    }

    /** The table's log, for its snapshots and its history. */
    public LakehouseTable source() {
        return table;
    }

    @Override
    public RelDataType getRowType(RelDataTypeFactory unused) {
        return RowTypes.of(table.latest().schema());
    }

    @Override
    public Statistic getStatistic() {
        return Statistics.of((double) table.latest().estimatedRowCount(), List.of());
    }
}
