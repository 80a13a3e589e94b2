package io.lakeport.catalog.system.views;

import static io.lakeport.tsql.types.TsqlType.BIT;
import static io.lakeport.tsql.types.TsqlType.DATETIME;
import static io.lakeport.tsql.types.TsqlType.INT;
import static io.lakeport.tsql.types.TsqlType.SYSNAME;
import static io.lakeport.tsql.types.TsqlType.nvarchar;

import io.lakeport.catalog.Modules;
import io.lakeport.catalog.Synonyms;
import io.lakeport.catalog.security.Principals;
import io.lakeport.catalog.security.Protections;
import io.lakeport.catalog.state.Mask;
import io.lakeport.catalog.state.Ownership;
import io.lakeport.catalog.state.Securable;
import io.lakeport.catalog.system.CatalogView;
import io.lakeport.catalog.system.DataType;
import io.lakeport.catalog.system.SchemaObject;
import io.lakeport.catalog.system.SchemaObject.ObjectType;
import io.lakeport.catalog.system.VisibleCatalog;
import io.lakeport.catalog.system.VisibleCatalog.ObjectColumn;
import io.lakeport.tsql.syntax.tree.Name;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The views of {@code sys} on schemas, objects and their columns. */
public final class ObjectViews {
    public static final TsqlType TYPE_CODE = TsqlType.sized(TypeKind.CHAR, 2);
    public static final TsqlType DESCRIPTION = nvarchar(60);
    private static final String VIEW_COLUMNS = """
            is_replicated bit, has_replication_filter bit, has_opaque_metadata bit,
            has_unchecked_assembly_data bit, with_check_option bit, is_date_correlation_view bit,
            is_tracked_by_cdc bit, has_snapshot bit, ledger_view_type tinyint,
            ledger_view_type_desc nvarchar(60) = NON_LEDGER_VIEW, is_dropped_ledger_view bit""";

    static final CatalogView<Map.Entry<String, Integer>> SCHEMAS = CatalogView.over(
                    "sys", "schemas", catalog -> List.copyOf(catalog.schemaIds().entrySet()))
            .column("name", SYSNAME, Map.Entry::getKey)
            .column("schema_id", INT, Map.Entry::getValue)
            .computedColumn("principal_id", INT, ObjectViews::schemaOwner);

    static final CatalogView<SchemaObject> OBJECTS = objects("objects", VisibleCatalog::objects);
    static final CatalogView<SchemaObject> VIEWS = views("views", VisibleCatalog::objects);
    static final CatalogView<SchemaObject> PROCEDURES =
            objects("procedures", ObjectType.SQL_STORED_PROCEDURE).fixedColumns("""
                    is_auto_executed bit, is_execution_replicated bit, is_repl_serializable_only bit,
                    skips_repl_constraints bit""");

    static final CatalogView<SchemaObject> SYNONYMS = objects("synonyms", ObjectType.SYNONYM)
            .nullableColumn(
                    "base_object_name",
                    nvarchar(1035),
                    object -> object.module()
                            .flatMap(Synonyms::base)
                            .map(Name::bracketed)
                            .orElse(null));

    static final CatalogView<ObjectColumn> COLUMNS = columns(
            "columns",
            catalog -> Stream.concat(
                            catalog.columns().stream(),
                            catalog.userTypes().stream().flatMap(type -> DataType.of(type).columns(catalog).stream()))
                    .toList());

    static final CatalogView<ObjectColumn> MASKED_COLUMNS = columns(
                    "masked_columns",
                    catalog -> catalog.columns().stream()
                            .filter(row -> mask(catalog, row).isPresent())
                            .toList())
            .computedColumn(
                    "masking_function",
                    nvarchar(4000),
                    (catalog, row) -> mask(catalog, row).map(Mask::function).orElse(null));

    private ObjectViews() {}

    public static CatalogView<SchemaObject> objects(String name, ObjectType type) {
        return objects(name, catalog -> catalog.objects(type));
    }

    static CatalogView<SchemaObject> objects(String name, Function<VisibleCatalog, List<SchemaObject>> source) {
        return objectColumns(CatalogView.over("sys", name, source), object -> object);
    }

    /** The columns of {@code sys.objects}, with which the view of each kind of object starts. */
    static <T> CatalogView<T> objectColumns(CatalogView<T> view, Function<T, SchemaObject> of) {
        return view.column("name", SYSNAME, of.andThen(SchemaObject::name))
                .findsObjects()
                .column("object_id", INT, of.andThen(SchemaObject::id))
                .findsObjects()
                .computedColumn("principal_id", INT, (catalog, row) -> ownOwner(catalog, of.apply(row)))
                .column("schema_id", INT, of.andThen(SchemaObject::schemaId))
                .requiredColumn("parent_object_id", INT, (catalog, row) -> parentId(catalog, of.apply(row)))
                .findsParents()
                .nullableColumn("type", TYPE_CODE, row -> of.apply(row).type().code())
                .nullableColumn(
                        "type_desc", DESCRIPTION, row -> of.apply(row).type().name())
                .requiredColumn(
                        "create_date", DATETIME, (catalog, row) -> LakehouseViews.created(catalog, of.apply(row)))
                .requiredColumn(
                        "modify_date", DATETIME, (catalog, row) -> LakehouseViews.modified(catalog, of.apply(row)))
                .column("is_ms_shipped", BIT, of.andThen(SchemaObject::isSystem))
                .fixedColumns("is_published bit, is_schema_published bit");
    }

    static CatalogView<SchemaObject> views(String name, Function<VisibleCatalog, List<SchemaObject>> source) {
        return objects(
                        name,
                        catalog -> source.apply(catalog).stream()
                                .filter(object -> object.type() == ObjectType.VIEW)
                                .toList())
                .fixedColumns(VIEW_COLUMNS);
    }

    static int parentId(VisibleCatalog catalog, SchemaObject object) {
        return object.isKey()
                ? catalog.object(object.securable()).map(SchemaObject::id).orElse(0)
                : 0;
    }

    static CatalogView<ObjectColumn> columns(String name, Function<VisibleCatalog, List<ObjectColumn>> source) {
        return CatalogView.over("sys", name, source)
                .column("object_id", INT, row -> row.object().id())
                .findsObjects()
                .nullableColumn("name", SYSNAME, row -> row.column().name())
                .column("column_id", INT, ObjectColumn::position)
                .with(view -> TypeViews.typeColumns(view, row -> row.column().type()))
                .nullableColumn(
                        "collation_name",
                        SYSNAME,
                        row -> row.column().type().isString()
                                ? row.column().type().collation().name()
                                : null)
                .nullableColumn("is_nullable", BIT, row -> row.column().nullable())
                .column(
                        "is_ansi_padded",
                        BIT,
                        row -> row.column().type().isString()
                                || row.column().type().isBytes())
                .fixedColumns("""
                        is_rowguidcol bit, is_identity bit, is_computed bit, is_filestream bit, is_replicated bit,
                        is_non_sql_subscribed bit, is_merge_published bit, is_dts_replicated bit, is_xml_document bit,
                        xml_collection_id int, default_object_id int, rule_object_id int, is_sparse bit,
                        is_column_set bit, generated_always_type tinyint,
                        generated_always_type_desc nvarchar(60) = NOT_APPLICABLE, encryption_type int NULL,
                        encryption_type_desc nvarchar(64) NULL, encryption_algorithm_name sysname NULL,
                        column_encryption_key_id int NULL, column_encryption_key_database_name sysname NULL,
                        is_hidden bit""")
                .computedColumn(
                        "is_masked", BIT, (catalog, row) -> mask(catalog, row).isPresent())
                .fixedColumns("""
                        graph_type int NULL, graph_type_desc nvarchar(60) NULL, is_data_deletion_filter_column bit,
                        ledger_view_column_type int NULL, ledger_view_column_type_desc nvarchar(60) NULL,
                        is_dropped_ledger_column bit, vector_dimensions int NULL, vector_base_type tinyint NULL,
                        vector_base_type_desc nvarchar(10) NULL""");
    }

    static int schemaOwner(VisibleCatalog catalog, Map.Entry<String, Integer> schema) {
        boolean isFixed = schema.getValue() > Principals.DBO && schema.getValue() <= 4;
        return isFixed
                ? schema.getValue()
                : catalog.rights().ownerOf(Securable.schema(catalog.database().name(), schema.getKey()));
    }

    private static @Nullable Object ownOwner(VisibleCatalog catalog, SchemaObject object) {
        return catalog.access()
                .state()
                .get(Ownership.class, object.securable().key())
                .filter(owned -> object.type() != ObjectType.SECURITY_POLICY && !object.isKey())
                .map(Ownership::owner)
                .orElse(null);
    }

    private static Optional<Mask> mask(VisibleCatalog catalog, ObjectColumn row) {
        return new Protections(catalog.access().state())
                .masks(row.object().securable()).stream()
                        .filter(mask -> row.all().covers(mask.column(), row.position() - 1))
                        .findFirst();
    }

    public static boolean isSchemaBound(SchemaObject object) {
        return Modules.options(object.module().orElseThrow()).schemaBinding();
    }
}
