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
                : Optional.ofNullable(Ids.VIEWS.get((int) id))
                        .map(view -> object(catalog, view))
                        .or(() -> Optional.ofNullable(Ids.PLACEHOLDERS.get((int) id))
                                .map(name -> placeholder(catalog, name)));
    }

    public static Optional<SchemaObject> object(VisibleCatalog catalog, Name name) {
        return CatalogViews.find(name.fromEnd(1), name.last())
                .map(view -> object(catalog, view))
                .or(() -> catalog.object(name));
    }

    /** The columns of a catalog view, or of an object of the user's. */
    public static List<ObjectColumn> columns(VisibleCatalog catalog, SchemaObject object) {
        CatalogView<?> view = Ids.VIEWS.get(object.id());
        if (object.type() == ObjectType.INTERNAL_TABLE) {
            return ObjectColumn.of(object, Tallies.PLACEHOLDER_COLUMNS, ColumnSet.of(Tallies.PLACEHOLDER_COLUMNS));
        } else if (view == null) {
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
        return Stream.concat(
                        Ids.VIEWS.values().stream()
                                .map(view -> object(catalog, view))
                                .filter(catalog::isInFocus),
                        Ids.PLACEHOLDERS.entrySet().stream()
                                .filter(entry -> catalog.isInFocus(entry.getKey(), entry.getValue()))
                                .map(entry -> placeholder(catalog, entry.getValue())))
                .toList();
    }

    private static SchemaObject placeholder(VisibleCatalog catalog, String name) {
        return object(catalog, "sys", name, ObjectType.INTERNAL_TABLE);
    }

    private static SchemaObject object(VisibleCatalog catalog, CatalogView<?> view) {
        return object(catalog, view.schema(), view.name(), ObjectType.VIEW);
    }

    private static SchemaObject object(VisibleCatalog catalog, String schema, String name, ObjectType type) {
        String database = catalog.database().name();
        return new SchemaObject(
                Ids.BY_NAME.getOrDefault(schema + "." + name, -1),
                database,
                schema,
                catalog.schemaIds().getOrDefault(schema, 0),
                name,
                type,
                Securable.table(database, schema, name),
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
                Stream.concat(
                                CatalogViews.all().stream().map(SystemViews::fullName),
                                Tallies.PLACEHOLDERS.stream().map(name -> "sys." + name))
                        .toList(),
                Integer.MIN_VALUE,
                -1);
        static final Map<Integer, String> PLACEHOLDERS = Tallies.PLACEHOLDERS.stream()
                .collect(Collectors.toMap(name -> BY_NAME.getOrDefault("sys." + name, -1), name -> name));
        static final Map<Integer, CatalogView<?>> VIEWS = CatalogViews.all().stream()
                .collect(Collectors.toMap(view -> BY_NAME.getOrDefault(fullName(view), -1), view -> view));
    }
}
