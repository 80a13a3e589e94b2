package io.lakeport.delta.parquet;

import io.lakeport.delta.action.FileStatistics.Measure;
import io.lakeport.delta.action.FileStatistics.Slot;
import io.lakeport.delta.parquet.StoredType.Member;
import io.lakeport.delta.type.DeltaType;
import io.lakeport.delta.type.Field;
import java.util.Set;

/**
 * What is kept of a data file's footer: how to read the file, and which statistics of its log entry are true. Most
 * files of a table share one.
 */
public record CheckedFile(FileLayout layout, boolean confirmsRowCount, Set<Slot> confirmed) {
    public boolean confirms(Measure measure, Field column) {
        if (!confirmsRowCount
                || column.type().isNested()
                || column.type() == DeltaType.Primitive.VOID
                || column.type() instanceof DeltaType.Unsupported
                || !confirmed.contains(new Slot(measure, column.physicalName()))) {
            return false;
        }
        // Statistics go by name, also where a scan finds the column by its id.
        Member stored = layout.columns().members().get(layout.columns().indexOf(column.physicalName()));
        return column.id().isEmpty() || column.id().equals(stored.id());
    }
}
