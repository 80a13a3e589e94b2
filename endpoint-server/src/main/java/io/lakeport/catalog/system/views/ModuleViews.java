package io.lakeport.catalog.system.views;

import static io.lakeport.tsql.types.TsqlType.BIT;
import static io.lakeport.tsql.types.TsqlType.INT;
import static io.lakeport.tsql.types.TsqlType.NVARCHAR_MAX;
import static io.lakeport.tsql.types.TsqlType.SYSNAME;
import static io.lakeport.tsql.types.TsqlType.TINYINT;

import io.lakeport.catalog.Modules;
import io.lakeport.catalog.state.Module;
import io.lakeport.catalog.system.CatalogView;
import io.lakeport.catalog.system.Lookup;
import io.lakeport.catalog.system.SchemaObject;
import io.lakeport.catalog.system.SchemaObject.ObjectType;
import io.lakeport.catalog.system.VisibleCatalog;
import io.lakeport.plan.functions.library.Library;
import io.lakeport.tsql.syntax.tree.Definition;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.Name;
import io.lakeport.tsql.syntax.tree.SelectItem;
import io.lakeport.tsql.syntax.tree.TableSource;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The views on the texts of views and routines, and on what those name. */
final class ModuleViews {
    private record Reference(SchemaObject from, Name to) {}

    private record Use(SchemaObject view, SchemaObject table) {}

    private record ColumnUse(Use use, String column) {}

    static final CatalogView<SchemaObject> SQL_MODULES = modules("sql_modules");
    static final CatalogView<SchemaObject> ALL_SQL_MODULES = modules("all_sql_modules");

    /** The catalog views are not written in SQL. */
    static final CatalogView<SchemaObject> SYSTEM_SQL_MODULES = SQL_MODULES.emptied("system_sql_modules");

    static final CatalogView<Reference> DEPENDENCIES = CatalogView.over(
                    "sys", "sql_expression_dependencies", ModuleViews::references)
            .column("referencing_id", INT, row -> row.from().id())
            .findsObjects()
            .column("referencing_minor_id", INT, row -> 0)
            .nullableColumn("referencing_class", TINYINT, row -> 1)
            .nullableColumn("referencing_class_desc", ObjectViews.DESCRIPTION, row -> "OBJECT_OR_COLUMN")
            .column("is_schema_bound_reference", BIT, row -> ObjectViews.isSchemaBound(row.from()))
            .nullableColumn("referenced_class", TINYINT, row -> 1)
            .nullableColumn("referenced_class_desc", ObjectViews.DESCRIPTION, row -> "OBJECT_OR_COLUMN")
            .nullColumn("referenced_server_name", SYSNAME)
            .nullableColumn("referenced_database_name", SYSNAME, row -> part(row.to(), 2))
            .nullableColumn("referenced_schema_name", SYSNAME, row -> part(row.to(), 1))
            .nullableColumn("referenced_entity_name", SYSNAME, row -> row.to().last())
            .computedColumn(
                    "referenced_id",
                    INT,
                    (catalog, row) ->
                            referenced(catalog, row).map(SchemaObject::id).orElse(null))
            .column("referenced_minor_id", INT, row -> 0)
            .column("is_caller_dependent", BIT, row -> false)
            .column("is_ambiguous", BIT, row -> false);

    static final CatalogView<Use> VIEW_TABLE_USAGE = CatalogView.over(
                    InformationSchema.SCHEMA, "VIEW_TABLE_USAGE", ModuleViews::uses)
            .with(view -> InformationSchema.names(view, "VIEW", Use::view))
            .nullableColumn("TABLE_CATALOG", SYSNAME, use -> use.table().database())
            .nullableColumn("TABLE_SCHEMA", SYSNAME, use -> use.table().schema())
            .column("TABLE_NAME", SYSNAME, use -> use.table().name());

    static final CatalogView<ColumnUse> VIEW_COLUMN_USAGE = CatalogView.over(
                    InformationSchema.SCHEMA,
                    "VIEW_COLUMN_USAGE",
                    catalog -> uses(catalog).stream()
                            .flatMap(use -> columnUses(catalog, use))
                            .toList())
            .with(view -> InformationSchema.names(view, "VIEW", row -> row.use().view()))
            .nullableColumn("TABLE_CATALOG", SYSNAME, row -> row.use().table().database())
            .nullableColumn("TABLE_SCHEMA", SYSNAME, row -> row.use().table().schema())
            .column("TABLE_NAME", SYSNAME, row -> row.use().table().name())
            .nullableColumn("COLUMN_NAME", SYSNAME, ColumnUse::column);

    private ModuleViews() {}

    /** By the view's text, so a name without a qualifier counts for each of its tables that has such a column. */
    private static Stream<ColumnUse> columnUses(VisibleCatalog catalog, Use use) {
        Definition syntax = Modules.syntax(use.view().module().orElseThrow());
        Set<String> qualifiers = new HashSet<>(Set.of(""));
        syntax.findAll(TableSource.Table.class).stream()
                .filter(source ->
                        source.name().last().equalsIgnoreCase(use.table().name()))
                .forEach(source -> qualifiers.add(Lookup.fold(
                        Objects.requireNonNullElse(source.alias(), source.name().last()))));
        boolean takesAll = syntax.findAll(SelectItem.Star.class).stream()
                .anyMatch(
                        star -> qualifiers.contains(Lookup.fold(star.qualifier().fromEnd(0))));
        Set<String> named = syntax.findAll(Expression.ColumnReference.class).stream()
                .map(Expression.ColumnReference::name)
                .filter(name -> qualifiers.contains(Lookup.fold(name.fromEnd(1))))
                .map(name -> Lookup.fold(name.last()))
                .collect(Collectors.toSet());
        return catalog.columns(use.table()).stream()
                .filter(column -> takesAll || named.contains(Lookup.fold(column.name())))
                .map(column -> new ColumnUse(use, column.name()));
    }

    private static CatalogView<SchemaObject> modules(String name) {
        return CatalogView.over(
                        "sys",
                        name,
                        catalog -> catalog.objects().stream()
                                .filter(object -> object.isRoutine() || object.type() == ObjectType.VIEW)
                                .toList())
                .column("object_id", INT, SchemaObject::id)
                .findsObjects()
                .computedColumn(
                        "definition",
                        NVARCHAR_MAX,
                        (catalog, object) -> catalog.definition(object).orElse(null))
                .nullableColumn(
                        "uses_ansi_nulls",
                        BIT,
                        object -> object.module().orElseThrow().ansiNulls())
                .nullableColumn(
                        "uses_quoted_identifier",
                        BIT,
                        object -> object.module().orElseThrow().quotedIdentifier())
                .nullableColumn("is_schema_bound", BIT, ObjectViews::isSchemaBound)
                .nullableColumn("uses_database_collation", BIT, ObjectViews::isSchemaBound)
                .fixedColumns("is_recompiled bit NULL = 0")
                .nullableColumn(
                        "null_on_null_input",
                        BIT,
                        object -> Modules.options(object.module().orElseThrow()).nullOnNullInput())
                .nullableColumn("execute_as_principal_id", INT, ModuleViews::executesAs)
                .fixedColumns("""
                        uses_native_compilation bit NULL = 0,
                        inline_type bit NULL = 0, is_inlineable bit NULL = 0""");
    }

    /** NULL for the caller, and -2 for the owner. */
    private static @Nullable Integer executesAs(SchemaObject object) {
        Module module = object.module().orElseThrow();
        Definition.ExecuteAs as = Modules.options(module).executeAs();
        if (as == null) {
            return null;
        }
        return as.owner() ? -2 : module.bindings().executeAs();
    }

    private static List<Use> uses(VisibleCatalog catalog) {
        return references(catalog).stream()
                .filter(row -> row.from().type() == ObjectType.VIEW)
                .flatMap(
                        row -> referenced(catalog, row)
                                .filter(SchemaObject::isTableOrView)
                                .map(table -> new Use(row.from(), table))
                                .stream())
                .distinct()
                .toList();
    }

    private static List<Reference> references(VisibleCatalog catalog) {
        return catalog.objects().stream()
                .filter(object -> catalog.definition(object).isPresent())
                .flatMap(object -> Modules.references(object.module().orElseThrow()).stream()
                        .filter(name ->
                                CatalogViews.find(name.fromEnd(1), name.last()).isEmpty())
                        .filter(name -> name.size() > 1
                                || Library.BUILT_INS.tableFunction(name.last()).isEmpty())
                        .map(name -> new Reference(object, name)))
                .toList();
    }

    /** As in SQL Server, an object of another database is not resolved. */
    private static Optional<SchemaObject> referenced(VisibleCatalog catalog, Reference row) {
        String database = row.to().fromEnd(2);
        return database.isEmpty()
                        || database.equalsIgnoreCase(catalog.database().name())
                ? catalog.names()
                        .find(row.to(), row.from().schema())
                        .flatMap(found -> catalog.object(found.securable()))
                : Optional.empty();
    }

    private static @Nullable String part(Name name, int fromEnd) {
        return name.fromEnd(fromEnd).isEmpty() ? null : name.fromEnd(fromEnd);
    }
}
