package io.lakeport.catalog.system.views;

import static java.util.Objects.requireNonNull;

import io.lakeport.catalog.system.CatalogView;
import io.lakeport.catalog.system.DataType;
import io.lakeport.catalog.system.SchemaObject;
import io.lakeport.catalog.system.TemporaryTable;
import io.lakeport.catalog.system.VisibleCatalog.ObjectColumn;
import io.lakeport.tsql.error.QueryError;
import io.lakeport.tsql.error.ServerError;
import io.lakeport.tsql.syntax.tree.Name;
import io.lakeport.tsql.syntax.tree.TableDefinition;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The catalog views of {@code tempdb}, which list the temporary tables that the caller can use, and no others. */
public final class TempdbViews {
    private final Map<Integer, TemporaryTable> tables = new LinkedHashMap<>();

    public TempdbViews(List<TemporaryTable> visible) {
        visible.forEach(table -> tables.put(table.id(), table));
    }

    public CatalogView<?> find(Name name) {
        CatalogView<?> usual = CatalogViews.find(name.fromEnd(1), name.last())
                .orElseThrow(() -> QueryError.UNKNOWN_OBJECT.with(name, ""));
        List<SchemaObject> objects =
                tables.values().stream().map(TemporaryTable::object).toList();
        List<ObjectColumn> columns = tables.values().stream()
                .flatMap(table -> table.objectColumns().stream())
                .toList();
        return switch (usual.name()) {
            case "objects" -> ObjectViews.OBJECTS.listing(objects).replacing("is_ms_shipped", table -> false);
            case "tables" ->
                TableViews.TABLES
                        .listing(objects)
                        .replacing("is_ms_shipped", table -> false)
                        .replacing(
                                "max_column_id_used",
                                table -> table(table).columns().size());
            case "sysobjects" -> CompatibilityViews.OBJECTS.listing(objects);
            case "columns" ->
                ObjectViews.COLUMNS
                        .listing(columns)
                        .replacing("is_identity", column -> definition(column).identity() != null)
                        .replacing("is_computed", column -> definition(column).computed() != null);
            case "types" -> TypeViews.TYPES.listing(DataType.ALL);
            case "TABLES" -> InformationSchema.TABLES.listing(objects);
            case "COLUMNS" -> InformationSchema.COLUMNS.listing(columns);
            default -> throw ServerError.UNSUPPORTED.with("The catalog view " + name);
        };
    }

    private TemporaryTable table(SchemaObject object) {
        return requireNonNull(tables.get(object.id()));
    }

    private TableDefinition.Column definition(ObjectColumn column) {
        return table(column.object()).definition().columns().get(column.position() - 1);
    }
}
