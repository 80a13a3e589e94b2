package io.lakeport.catalog.system.views;

import io.lakeport.catalog.security.ColumnSet;
import io.lakeport.catalog.state.Securable;
import io.lakeport.catalog.system.CatalogView;
import io.lakeport.catalog.system.SchemaObject;
import io.lakeport.catalog.system.SchemaObject.ObjectType;
import io.lakeport.catalog.system.StableIds;
import io.lakeport.catalog.system.VisibleCatalog;
import io.lakeport.catalog.system.VisibleCatalog.ObjectColumn;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.syntax.tree.Name;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The catalog views as objects of the catalog, which every user sees in every database. */
public final class SystemViews {
    static final CatalogView<SchemaObject> SYSTEM_OBJECTS = ObjectViews.objects("system_objects", SystemViews::objects);
    static final CatalogView<SchemaObject> ALL_OBJECTS = ObjectViews.objects("all_objects", SystemViews::all);
    static final CatalogView<SchemaObject> SYSTEM_VIEWS = ObjectViews.views("system_views", SystemViews::objects);
    static final CatalogView<SchemaObject> ALL_VIEWS = ObjectViews.views("all_views", SystemViews::all);

    static final CatalogView<ObjectColumn> SYSTEM_COLUMNS =
            ObjectViews.columns("system_columns", catalog -> columns(catalog, objects(catalog)));
    static final CatalogView<ObjectColumn> ALL_COLUMNS =
            ObjectViews.columns("all_columns", catalog -> columns(catalog, all(catalog)));

    private SystemViews() {}

    /** A catalog view, or an object of the user's. */
    public static Optional<SchemaObject> object(VisibleCatalog catalog, long id) {
        return id >= 0
                ? catalog.object(id)
                : Optional.ofNullable(Ids.VIEWS.get((int) id)).map(view -> object(catalog, view));
    }

    public static Optional<SchemaObject> object(VisibleCatalog catalog, Name name) {
        return CatalogViews.find(name.fromEnd(1), name.last())
                .map(view -> object(catalog, view))
                .or(() -> catalog.object(name));
    }

    /** The columns of a catalog view, or of an object of the user's. */
    public static List<ObjectColumn> columns(VisibleCatalog catalog, SchemaObject object) {
        CatalogView<?> view = Ids.VIEWS.get(object.id());
        if (view == null) {
            return catalog.columns(object);
        }
        List<Column> columns = view.columns(catalog);
        return ObjectColumn.of(object, columns, ColumnSet.of(columns));
    }

    private static List<ObjectColumn> columns(VisibleCatalog catalog, List<SchemaObject> objects) {
        return objects.stream()
                .flatMap(object -> columns(catalog, object).stream())
                .toList();
    }

    private static List<SchemaObject> all(VisibleCatalog catalog) {
        return Stream.concat(catalog.objects().stream(), objects(catalog).stream())
                .toList();
    }

    private static List<SchemaObject> objects(VisibleCatalog catalog) {
        return Ids.VIEWS.values().stream()
                .map(view -> object(catalog, view))
                .filter(catalog::isInFocus)
                .toList();
    }

    private static SchemaObject object(VisibleCatalog catalog, CatalogView<?> view) {
        String database = catalog.database().name();
        return new SchemaObject(
                Ids.BY_NAME.getOrDefault(fullName(view), -1),
                database,
                view.schema(),
                catalog.schemaIds().getOrDefault(view.schema(), 0),
                view.name(),
                ObjectType.VIEW,
                Securable.table(database, view.schema(), view.name()),
                Optional.empty(),
                0,
                0);
    }

    private static String fullName(CatalogView<?> view) {
        return view.schema() + "." + view.name();
    }

    /** Apart, because the views of this class are among those that it lists. */
    private static final class Ids {
        static final Map<String, Integer> BY_NAME = StableIds.of(
                CatalogViews.all().stream().map(SystemViews::fullName).toList(), Integer.MIN_VALUE, -1);
        static final Map<Integer, CatalogView<?>> VIEWS = CatalogViews.all().stream()
                .collect(Collectors.toMap(view -> BY_NAME.getOrDefault(fullName(view), -1), view -> view));
    }
}
