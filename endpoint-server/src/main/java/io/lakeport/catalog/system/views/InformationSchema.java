package io.lakeport.catalog.system.views;

import static io.lakeport.tsql.types.TsqlType.INT;
import static io.lakeport.tsql.types.TsqlType.SMALLINT;
import static io.lakeport.tsql.types.TsqlType.SYSNAME;
import static io.lakeport.tsql.types.TsqlType.TINYINT;
import static io.lakeport.tsql.types.TsqlType.nvarchar;
import static io.lakeport.tsql.types.TsqlType.varchar;

import io.lakeport.catalog.Modules;
import io.lakeport.catalog.state.Principal;
import io.lakeport.catalog.system.CatalogView;
import io.lakeport.catalog.system.RoutineParameter;
import io.lakeport.catalog.system.SchemaObject;
import io.lakeport.catalog.system.SystemTypes;
import io.lakeport.catalog.system.VisibleCatalog;
import io.lakeport.catalog.system.VisibleCatalog.ObjectColumn;
import io.lakeport.tsql.syntax.tree.TypeName;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind.Family;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The views of the SQL standard. */
public final class InformationSchema {
    static final String SCHEMA = "INFORMATION_SCHEMA";

    static final CatalogView<SchemaObject> TABLES = CatalogView.over(
                    SCHEMA,
                    "TABLES",
                    catalog -> catalog.objects().stream()
                            .filter(SchemaObject::isTableOrView)
                            .toList())
            .with(view -> names(view, "TABLE", object -> object))
            .nullableColumn("TABLE_TYPE", varchar(10), table -> table.module().isPresent() ? "VIEW" : "BASE TABLE");

    static final CatalogView<SchemaObject> VIEWS = CatalogView.over(
                    SCHEMA, "VIEWS", catalog -> catalog.objects(SchemaObject.ObjectType.VIEW))
            .with(view -> names(view, "TABLE", object -> object))
            .computedColumn("VIEW_DEFINITION", nvarchar(4000), InformationSchema::definition)
            .nullableColumn("CHECK_OPTION", varchar(7), view -> "NONE")
            .column("IS_UPDATABLE", varchar(2), view -> "NO");

    static final CatalogView<Map.Entry<String, Integer>> SCHEMATA = CatalogView.over(
                    SCHEMA,
                    "SCHEMATA",
                    catalog -> List.copyOf(catalog.schemaIds().entrySet()))
            .computedColumn(
                    "CATALOG_NAME",
                    SYSNAME,
                    (catalog, schema) -> catalog.database().name())
            .column("SCHEMA_NAME", SYSNAME, Map.Entry::getKey)
            .computedColumn(
                    "SCHEMA_OWNER",
                    SYSNAME,
                    (catalog, schema) -> SecurityViews.users(catalog).stream()
                            .filter(user -> user.id() == ObjectViews.schemaOwner(catalog, schema))
                            .findFirst()
                            .map(Principal::name)
                            .orElse(null))
            .nullColumn("DEFAULT_CHARACTER_SET_CATALOG", SYSNAME)
            .nullColumn("DEFAULT_CHARACTER_SET_SCHEMA", SYSNAME)
            .nullableColumn("DEFAULT_CHARACTER_SET_NAME", SYSNAME, schema -> "utf8");

    static final CatalogView<ObjectColumn> COLUMNS = columns("COLUMNS", SchemaObject::isTableOrView);
    static final CatalogView<ObjectColumn> ROUTINE_COLUMNS =
            columns("ROUTINE_COLUMNS", object -> !object.isTableOrView());

    static final CatalogView<RoutineParameter> PARAMETERS = CatalogView.over(
                    SCHEMA, "PARAMETERS", RoutineParameter::all)
            .with(view -> names(view, "SPECIFIC", RoutineParameter::routine))
            .column("ORDINAL_POSITION", INT, RoutineParameter::position)
            .nullableColumn(
                    "PARAMETER_MODE", nvarchar(10), row -> row.position() == 0 ? "OUT" : row.output() ? "INOUT" : "IN")
            .nullableColumn("IS_RESULT", nvarchar(10), row -> row.position() == 0 ? "YES" : "NO")
            .fixedColumns("AS_LOCATOR nvarchar(10) NULL = NO")
            .nullableColumn("PARAMETER_NAME", SYSNAME, RoutineParameter::name)
            .column("DATA_TYPE", SYSNAME, RoutineParameter::typeName)
            .with(view ->
                    collationColumns(lengthColumns(view, InformationSchema::declared), InformationSchema::declared))
            .with(view ->
                    numericColumns(characterSetColumns(view, InformationSchema::declared), InformationSchema::declared))
            .fixedColumns("INTERVAL_TYPE nvarchar(30) NULL, INTERVAL_PRECISION smallint NULL")
            .nullableColumn(
                    "USER_DEFINED_TYPE_CATALOG",
                    SYSNAME,
                    row -> row.user().map(type -> row.routine().database()).orElse(null))
            .nullableColumn(
                    "USER_DEFINED_TYPE_SCHEMA",
                    SYSNAME,
                    row -> row.user().map(TypeName.UserDefined::schema).orElse(null))
            .nullableColumn(
                    "USER_DEFINED_TYPE_NAME",
                    SYSNAME,
                    row -> row.user().map(TypeName.UserDefined::name).orElse(null))
            .fixedColumns("SCOPE_CATALOG sysname NULL, SCOPE_SCHEMA sysname NULL, SCOPE_NAME sysname NULL");

    static final CatalogView<SchemaObject> ROUTINES = CatalogView.over(SCHEMA, "ROUTINES", VisibleCatalog::routines)
            .with(view -> names(view, "SPECIFIC", object -> object))
            .with(view -> names(view, "ROUTINE", object -> object))
            .nullableColumn("ROUTINE_TYPE", nvarchar(20), routine -> routine.isProcedure() ? "PROCEDURE" : "FUNCTION")
            .fixedColumns("""
                    MODULE_CATALOG sysname NULL, MODULE_SCHEMA sysname NULL, MODULE_NAME sysname NULL,
                    UDT_CATALOG sysname NULL, UDT_SCHEMA sysname NULL, UDT_NAME sysname NULL""")
            .nullableColumn(
                    "DATA_TYPE",
                    SYSNAME,
                    routine -> routine.isProcedure()
                            ? null
                            : RoutineParameter.result(routine)
                                    .map(type -> type.kind().sqlName())
                                    .orElse("TABLE"))
            .with(view -> collationColumns(lengthColumns(view, RoutineParameter::result), RoutineParameter::result))
            .with(view -> numericColumns(characterSetColumns(view, RoutineParameter::result), RoutineParameter::result))
            .fixedColumns("""
                    INTERVAL_TYPE nvarchar(30) NULL, INTERVAL_PRECISION smallint NULL, TYPE_UDT_CATALOG sysname NULL,
                    TYPE_UDT_SCHEMA sysname NULL, TYPE_UDT_NAME sysname NULL, SCOPE_CATALOG sysname NULL,
                    SCOPE_SCHEMA sysname NULL, SCOPE_NAME sysname NULL, MAXIMUM_CARDINALITY bigint NULL,
                    DTD_IDENTIFIER sysname NULL, ROUTINE_BODY nvarchar(30) NULL = SQL""")
            .computedColumn("ROUTINE_DEFINITION", nvarchar(4000), InformationSchema::definition)
            .fixedColumns("""
                    EXTERNAL_NAME sysname NULL, EXTERNAL_LANGUAGE nvarchar(30) NULL, PARAMETER_STYLE nvarchar(30) NULL,
                    IS_DETERMINISTIC nvarchar(10) NULL = NO""")
            .nullableColumn("SQL_DATA_ACCESS", nvarchar(30), routine -> routine.isProcedure() ? "MODIFIES" : "READS")
            .nullableColumn("IS_NULL_CALL", nvarchar(10), InformationSchema::isNullCall)
            .fixedColumns("SQL_PATH sysname NULL, SCHEMA_LEVEL_ROUTINE nvarchar(10) NULL = YES")
            .nullableColumn("MAX_DYNAMIC_RESULT_SETS", SMALLINT, routine -> routine.isProcedure() ? -1 : 0)
            .fixedColumns("IS_USER_DEFINED_CAST nvarchar(10) NULL = NO, IS_IMPLICITLY_INVOCABLE nvarchar(10) NULL = NO")
            .column("CREATED", TsqlType.DATETIME, routine -> SchemaObject.moment(routine.created()))
            .column("LAST_ALTERED", TsqlType.DATETIME, routine -> SchemaObject.moment(routine.modified()));

    private InformationSchema() {}

    /** The three columns that name an object, by which the view's rows can be looked up. */
    public static <T> CatalogView<T> names(CatalogView<T> view, String prefix, Function<T, SchemaObject> of) {
        return view.nullableColumn(
                        prefix + "_CATALOG", SYSNAME, row -> of.apply(row).database())
                .nullableColumn(
                        prefix + "_SCHEMA", SYSNAME, row -> of.apply(row).schema())
                .column(prefix + "_NAME", SYSNAME, row -> of.apply(row).name())
                .findsObjects();
    }

    private static CatalogView<ObjectColumn> columns(String name, Predicate<SchemaObject> belongs) {
        return CatalogView.over(
                        SCHEMA,
                        name,
                        catalog -> catalog.columns().stream()
                                .filter(row -> belongs.test(row.object()))
                                .toList())
                .with(view -> names(view, "TABLE", ObjectColumn::object))
                .nullableColumn("COLUMN_NAME", SYSNAME, row -> row.column().name())
                .nullableColumn("ORDINAL_POSITION", INT, ObjectColumn::position)
                .nullColumn("COLUMN_DEFAULT", nvarchar(4000))
                .nullableColumn("IS_NULLABLE", varchar(3), row -> row.column().nullable() ? "YES" : "NO")
                .nullableColumn(
                        "DATA_TYPE", SYSNAME, row -> row.column().type().kind().sqlName())
                .with(view -> numericColumns(lengthColumns(view, InformationSchema::typeOf), InformationSchema::typeOf))
                .with(view -> collationColumns(
                        characterSetColumns(view, InformationSchema::typeOf), InformationSchema::typeOf))
                .fixedColumns("DOMAIN_CATALOG sysname NULL, DOMAIN_SCHEMA sysname NULL, DOMAIN_NAME sysname NULL");
    }

    private static Optional<TsqlType> declared(RoutineParameter parameter) {
        return Optional.of(parameter.type()).filter(type -> !parameter.isTable());
    }

    private static @Nullable String definition(VisibleCatalog catalog, SchemaObject object) {
        return catalog.definition(object)
                .map(text -> CatalogView.cut(text, 4000))
                .orElse(null);
    }

    private static @Nullable String isNullCall(SchemaObject routine) {
        if (routine.isProcedure()) {
            return null;
        }
        return Modules.options(routine.module().orElseThrow()).nullOnNullInput() ? "YES" : "NO";
    }

    private static Optional<TsqlType> typeOf(ObjectColumn row) {
        return Optional.of(row.column().type());
    }

    private static <T> CatalogView<T> lengthColumns(CatalogView<T> view, Function<T, Optional<TsqlType>> of) {
        return view.nullableColumn(
                        "CHARACTER_MAXIMUM_LENGTH", INT, when(of, InformationSchema::hasLength, TsqlType::length))
                .nullableColumn(
                        "CHARACTER_OCTET_LENGTH", INT, when(of, InformationSchema::hasLength, SystemTypes::bytes));
    }

    private static <T> CatalogView<T> numericColumns(CatalogView<T> view, Function<T, Optional<TsqlType>> of) {
        return view.nullableColumn("NUMERIC_PRECISION", TINYINT, when(of, TsqlType::isNumber, TsqlType::precision))
                .nullableColumn(
                        "NUMERIC_PRECISION_RADIX",
                        SMALLINT,
                        when(of, TsqlType::isNumber, type -> type.family() == Family.FLOAT ? 2 : 10))
                .nullableColumn("NUMERIC_SCALE", INT, when(of, TsqlType::isExactNumber, TsqlType::scale))
                .nullableColumn("DATETIME_PRECISION", SMALLINT, when(of, TsqlType::isTemporal, TsqlType::scale));
    }

    private static <T> CatalogView<T> characterSetColumns(CatalogView<T> view, Function<T, Optional<TsqlType>> of) {
        return view.fixedColumns("CHARACTER_SET_CATALOG sysname NULL, CHARACTER_SET_SCHEMA sysname NULL")
                .nullableColumn(
                        "CHARACTER_SET_NAME",
                        SYSNAME,
                        when(of, TsqlType::isString, type -> type.isUnicode() ? "UNICODE" : "utf8"));
    }

    private static <T> CatalogView<T> collationColumns(CatalogView<T> view, Function<T, Optional<TsqlType>> of) {
        return view.fixedColumns("COLLATION_CATALOG sysname NULL, COLLATION_SCHEMA sysname NULL")
                .nullableColumn(
                        "COLLATION_NAME",
                        SYSNAME,
                        when(of, TsqlType::isString, type -> type.collation().name()));
    }

    private static <T> Function<T, @Nullable Object> when(
            Function<T, Optional<TsqlType>> type, Predicate<TsqlType> applies, Function<TsqlType, Object> fact) {
        return row -> type.apply(row).filter(applies).map(fact).orElse(null);
    }

    private static boolean hasLength(TsqlType type) {
        return type.isString() || type.isBytes();
    }
}
