package io.lakeport.catalog.system;

import io.lakeport.catalog.Database;
import io.lakeport.catalog.security.ColumnSet;
import io.lakeport.catalog.state.DeclaredType;
import io.lakeport.catalog.state.Securable;
import io.lakeport.catalog.state.State;
import io.lakeport.delta.Snapshot;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.syntax.Parser;
import io.lakeport.tsql.types.Collation;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The types in which one Delta table's columns are shown: by {@code sp_declare_types}, else by {@code timestampType}. */
public record DeclaredTypes(State state, Database database, Securable table) {
    public List<Column> columns(Snapshot snapshot) {
        return apply(snapshot, database.columns(snapshot));
    }

    /** @param stored the snapshot's columns in the types of its log, and perhaps more */
    public List<Column> apply(Snapshot snapshot, List<Column> stored) {
        List<Column> shown = new ArrayList<>(stored);
        for (int i = 0; i < snapshot.schema().size(); i++) {
            if (stored.get(i).type().is(TypeKind.DATETIME2)) {
                shown.set(i, typed(stored.get(i), database.timestampType()));
            }
        }
        byPosition(ColumnSet.of(snapshot))
                .forEach((position, declared) -> shown.set(
                        position,
                        typed(
                                stored.get(position),
                                Parser.parseType(declared.type()).declared())));
        return shown;
    }

    /** The declarations of the columns that are there. One that followed a rename wins over one of the same name. */
    public Map<Integer, DeclaredType> byPosition(ColumnSet columns) {
        Map<Integer, DeclaredType> found = new TreeMap<>();
        for (DeclaredType declared : state.find(DeclaredType.BY_TABLE, table)) {
            columns.positionOf(declared.column()).ifPresent(position -> {
                if (!found.containsKey(position)
                        || columns.keys()
                                .get(position)
                                .physicalName()
                                .equals(declared.column().physicalName())) {
                    found.put(position, declared);
                }
            });
        }
        return found;
    }

    private Column typed(Column column, TsqlType type) {
        return new Column(
                column.name(), type.collated(database.collation(), Collation.Strength.IMPLICIT), column.nullable());
    }
}
