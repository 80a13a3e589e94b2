package io.lakeport.catalog.system;

import io.lakeport.catalog.security.ColumnSet;
import io.lakeport.catalog.state.Securable;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.syntax.tree.Name;
import io.lakeport.tsql.syntax.tree.TableDefinition;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** A temporary table, as {@code tempdb}'s catalog shows it. */
public record TemporaryTable(int id, String name, long created, List<Column> columns, TableDefinition definition) {
    private static final String DATABASE = "tempdb";
    private static final int LONGEST_NAME = 116;

    /** Whether the name is of something in {@code tempdb}. */
    public static boolean isInTempdb(Name name) {
        return name.size() == 3 && name.fromEnd(2).equalsIgnoreCase(DATABASE);
    }

    /** As in SQL Server, a local table's name is padded and numbered. */
    public SchemaObject object() {
        String listed = name.startsWith("##")
                ? name
                : CatalogView.cut(name + "_".repeat(LONGEST_NAME), LONGEST_NAME)
                        + String.format(Locale.ROOT, "%012X", id & Integer.MAX_VALUE);
        return new SchemaObject(
                id,
                DATABASE,
                "dbo",
                1,
                listed,
                SchemaObject.ObjectType.USER_TABLE,
                Securable.table(DATABASE, "dbo", listed),
                Optional.empty(),
                created,
                created);
    }

    public List<VisibleCatalog.ObjectColumn> objectColumns() {
        return VisibleCatalog.ObjectColumn.of(object(), columns, ColumnSet.of(columns));
    }
}
