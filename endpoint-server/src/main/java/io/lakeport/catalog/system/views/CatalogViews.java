package io.lakeport.catalog.system.views;

import io.lakeport.catalog.system.CatalogView;
import io.lakeport.plan.functions.BuiltIns;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Finds the catalog views by name, in any letter case. Each is a static field of one of these classes. */
public final class CatalogViews {
    private static final List<Class<?>> FAMILIES = List.of(
            CheckViews.class,
            CompatibilityViews.class,
            DatabaseViews.class,
            EmptyStorageViews.class,
            EmptyViews.class,
            InformationSchema.class,
            KeyViews.class,
            LakehouseViews.class,
            ModuleViews.class,
            ObjectViews.class,
            PrivilegeViews.class,
            PropertyViews.class,
            QueryInsights.class,
            SecurityViews.class,
            ServerViews.class,
            SessionViews.class,
            SystemViews.class,
            TableViews.class,
            TypeViews.class);

    private CatalogViews() {}

    public static Optional<CatalogView<?>> find(String schema, String name) {
        // SQL Server 2000 had its views in dbo.
        boolean isOld = name.matches("(?i)sys(?!tem_)[a-z]+") && (schema.isEmpty() || schema.equalsIgnoreCase("dbo"));
        return Optional.ofNullable(Loaded.BY_NAME.get(key(isOld ? "sys" : schema, name)));
    }

    /** Those of the schemas that have ids. */
    static List<CatalogView<?>> all() {
        return Loaded.BY_NAME.values().stream()
                .filter(view -> !view.schema().equals(QueryInsights.SCHEMA))
                .toList();
    }

    private static String key(String schema, String name) {
        return (schema + "." + name).toLowerCase(Locale.ROOT);
    }

    private static final class Loaded {
        static final Map<String, CatalogView<?>> BY_NAME = BuiltIns.declared(FAMILIES, CatalogView.class).stream()
                .collect(Collectors.toMap(view -> key(view.schema(), view.name()), view -> view));
    }
}
