package io.lakeport.session.admin;

import io.lakeport.catalog.security.ColumnSet;
import io.lakeport.catalog.security.Permission;
import io.lakeport.catalog.state.ColumnKey;
import io.lakeport.catalog.state.DroppedColumn;
import io.lakeport.catalog.state.Securable;
import io.lakeport.sync.LakehouseTable;
import io.lakeport.tsql.types.TsqlType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Lets a permission or a mask name a column that only earlier versions of its table have. */
final class DroppedColumns {
    private DroppedColumns() {}

    /** The target, with those of the columns that it has lost. */
    static Target including(Edit edit, Target target, List<String> names) {
        Securable on = target.securable();
        Optional<LakehouseTable> table =
                target.snapshot().flatMap(present -> edit.database().table(on.schema(), on.name()));
        Map<ColumnKey, TsqlType> dropped = new LinkedHashMap<>();
        for (String name : names) {
            if (target.columns().named(name).isEmpty() && edit.rights().has(Permission.ALTER, on)) {
                table.flatMap(found -> found.versionWithColumn(name)).ifPresent(then -> {
                    ColumnSet columns = ColumnSet.of(then);
                    columns.named(name)
                            .filter(key -> target.columns().positionOf(key).isEmpty())
                            .ifPresent(key -> dropped.put(
                                    key,
                                    edit.database()
                                            .columns(then)
                                            .get(columns.keys().indexOf(key))
                                            .type()));
                });
            }
        }
        return target.withDropped(dropped);
    }

    /** Call when a column is denied or masked. */
    static void note(Edit edit, Target target, ColumnKey column) {
        DroppedColumn note = new DroppedColumn(target.securable(), column);
        if (target.dropped().containsKey(column)) {
            edit.draft().put(note);
        } else {
            edit.draft().remove(note);
        }
    }
}
