package io.lakeport.catalog.system.views;

import static io.lakeport.tsql.types.TsqlType.BIT;
import static io.lakeport.tsql.types.TsqlType.INT;
import static io.lakeport.tsql.types.TsqlType.SMALLINT;
import static io.lakeport.tsql.types.TsqlType.SYSNAME;
import static io.lakeport.tsql.types.TsqlType.TINYINT;

import io.lakeport.catalog.system.CatalogView;
import io.lakeport.catalog.system.DataType;
import io.lakeport.catalog.system.RoutineParameter;
import io.lakeport.catalog.system.SystemTypes;
import io.lakeport.catalog.system.VisibleCatalog;
import io.lakeport.tsql.syntax.tree.TypeName;
import io.lakeport.tsql.types.TsqlType;
import java.util.List;
import java.util.function.Function;

/** The views of {@code sys} on types, and on the parameters that have them. */
final class TypeViews {
    static final CatalogView<DataType> TYPES = types("types", DataType::all);

    static final CatalogView<DataType> TABLE_TYPES = types(
                    "table_types",
                    catalog -> DataType.all(catalog).stream()
                            .filter(DataType::isTable)
                            .toList())
            .column("type_table_object_id", INT, DataType::userId)
            .fixedColumns("is_memory_optimized bit NULL = 0");

    static final CatalogView<RoutineParameter> PARAMETERS = parameters("parameters");
    static final CatalogView<RoutineParameter> ALL_PARAMETERS = parameters("all_parameters");
    static final CatalogView<RoutineParameter> SYSTEM_PARAMETERS = PARAMETERS.emptied("system_parameters");

    private TypeViews() {}

    private static CatalogView<DataType> types(String name, Function<VisibleCatalog, List<DataType>> source) {
        return CatalogView.over("sys", name, source)
                .column("name", SYSNAME, DataType::name)
                .column("system_type_id", TINYINT, DataType::systemId)
                .column("user_type_id", INT, DataType::userId)
                .requiredColumn("schema_id", INT, (catalog, type) -> type.schemaId(catalog))
                .nullColumn("principal_id", INT)
                .with(view -> sizes(view, DataType::widest))
                .computedColumn(
                        "collation_name",
                        SYSNAME,
                        (catalog, type) -> type.widest().isString()
                                ? catalog.database().collation().name()
                                : null)
                .nullableColumn("is_nullable", BIT, DataType::isNullable)
                .column("is_user_defined", BIT, type -> type.user().isPresent())
                .column("is_assembly_type", BIT, DataType::isClr)
                .fixedColumns(" default_object_id int, rule_object_id int")
                .column("is_table_type", BIT, DataType::isTable);
    }

    /** The five columns that say what type a column or a parameter has. */
    static <T> CatalogView<T> typeColumns(CatalogView<T> view, Function<T, TsqlType> type) {
        return sizes(
                view.column("system_type_id", TINYINT, type.andThen(SystemTypes::id))
                        .column("user_type_id", INT, type.andThen(SystemTypes::id)),
                type);
    }

    private static <T> CatalogView<T> sizes(CatalogView<T> view, Function<T, TsqlType> type) {
        return view.column("max_length", SMALLINT, type.andThen(SystemTypes::bytes))
                .column("precision", TINYINT, type.andThen(SystemTypes::precision))
                .column("scale", TINYINT, type.andThen(TsqlType::scale));
    }

    private static CatalogView<RoutineParameter> parameters(String name) {
        return CatalogView.over("sys", name, RoutineParameter::all)
                .column("object_id", INT, row -> row.routine().id())
                .findsObjects()
                .nullableColumn("name", SYSNAME, RoutineParameter::name)
                .column("parameter_id", INT, RoutineParameter::position)
                .column("system_type_id", TINYINT, row -> row.isTable() ? DataType.TABLE : SystemTypes.id(row.type()))
                .column(
                        "user_type_id",
                        INT,
                        row -> row.user().map(TypeName.UserDefined::id).orElse(SystemTypes.id(row.type())))
                .with(view -> sizes(view, RoutineParameter::type))
                .column("is_output", BIT, RoutineParameter::output)
                // SQL Server keeps defaults here only for CLR routines.
                .fixedColumns("""
                        is_cursor_ref bit, has_default_value bit, is_xml_document bit, default_value sql_variant NULL,
                        xml_collection_id int""")
                .column("is_readonly", BIT, RoutineParameter::isTable)
                .fixedColumns("""
                        is_nullable bit = 1, encryption_type int NULL,
                        encryption_type_desc nvarchar(64) NULL, encryption_algorithm_name sysname NULL,
                        column_encryption_key_id int NULL, column_encryption_key_database_name sysname NULL,
                        vector_dimensions int NULL, vector_base_type tinyint NULL,
                        vector_base_type_desc nvarchar(10) NULL""");
    }
}
