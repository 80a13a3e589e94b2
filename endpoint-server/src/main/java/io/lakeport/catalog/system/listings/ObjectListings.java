package io.lakeport.catalog.system.listings;

import static io.lakeport.tsql.types.TsqlType.INT;
import static io.lakeport.tsql.types.TsqlType.SYSNAME;
import static io.lakeport.tsql.types.TsqlType.nvarchar;
import static io.lakeport.tsql.types.TsqlType.varchar;

import io.lakeport.catalog.system.CatalogView;
import io.lakeport.catalog.system.SchemaObject;
import io.lakeport.catalog.system.SchemaObject.ObjectType;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The results of the catalog procedures that list tables and routines. */
public final class ObjectListings {
    private record Entry(
            @Nullable String database,
            @Nullable String schema,
            @Nullable String name,
            @Nullable String type) {}

    private ObjectListings() {}

    public static CatalogView<?> tables(CatalogRequest request) {
        return CatalogView.result(entries(request).toList())
                .nullableColumn("TABLE_QUALIFIER", SYSNAME, Entry::database)
                .nullableColumn("TABLE_OWNER", SYSNAME, Entry::schema)
                .nullableColumn("TABLE_NAME", SYSNAME, Entry::name)
                .nullableColumn("TABLE_TYPE", varchar(32), Entry::type)
                .fixedColumns("REMARKS varchar(254) NULL");
    }

    public static CatalogView<?> databases(CatalogRequest request) {
        return CatalogView.result(request.catalog().databaseIds().keySet().stream()
                        .sorted()
                        .toList())
                .column("DATABASE_NAME", SYSNAME, name -> name)
                .fixedColumns("DATABASE_SIZE int NULL, REMARKS varchar(254) NULL");
    }

    public static CatalogView<?> routines(CatalogRequest request) {
        List<SchemaObject> routines = request.routines(request.database("@sp_qualifier"), "@sp_owner", "@sp_name");
        return routineColumns(CatalogView.result(routines), routine -> routine)
                .nullableColumn("NUM_INPUT_PARAMS", INT, routine -> -1)
                .nullableColumn("NUM_OUTPUT_PARAMS", INT, routine -> -1)
                .nullableColumn("NUM_RESULT_SETS", INT, routine -> -1)
                .fixedColumns("REMARKS varchar(254) NULL, PROCEDURE_TYPE smallint NULL = 2");
    }

    static <T> CatalogView<T> tableColumns(CatalogView<T> view, Function<T, SchemaObject> table) {
        return view.nullableColumn(
                        "TABLE_QUALIFIER", SYSNAME, row -> table.apply(row).database())
                .nullableColumn("TABLE_OWNER", SYSNAME, row -> table.apply(row).schema())
                .nullableColumn("TABLE_NAME", SYSNAME, row -> table.apply(row).name());
    }

    static <T> CatalogView<T> routineColumns(CatalogView<T> view, Function<T, SchemaObject> routine) {
        return view.nullableColumn(
                        "PROCEDURE_QUALIFIER",
                        SYSNAME,
                        row -> routine.apply(row).database())
                .nullableColumn(
                        "PROCEDURE_OWNER", SYSNAME, row -> routine.apply(row).schema())
                .nullableColumn("PROCEDURE_NAME", nvarchar(134), row -> numbered(routine.apply(row)));
    }

    static String numbered(SchemaObject routine) {
        return routine.name() + (routine.isProcedure() ? ";1" : ";0");
    }

    /** ODBC asks for the databases, the schemas or the kinds of table with one {@code %} and an empty table name. */
    private static Stream<Entry> entries(CatalogRequest request) {
        String schema = request.text("@table_owner");
        // jTDS puts double quotes round the whole list.
        String types = request.text("@table_type").replaceAll("['\"]", "").toUpperCase(Locale.ROOT);
        if ("".equals(request.arguments().apply("@table_name"))) {
            String names = request.text("@table_qualifier") + "." + schema;
            if (names.equals("%.")) {
                return request.catalog().databaseIds().keySet().stream()
                        .sorted()
                        .map(name -> new Entry(name, null, null, null));
            } else if (names.equals(".%")) {
                return request.catalog().schemaIds().keySet().stream()
                        .sorted()
                        .map(name -> new Entry(null, name, null, null));
            } else if (names.equals(".") && types.equals("%")) {
                return Stream.of("TABLE", "VIEW").map(type -> new Entry(null, null, null, type));
            }
        }
        List<String> wanted =
                Arrays.stream(types.split(",", -1)).map(String::strip).toList();
        return request.tables(request.database("@table_qualifier"), "@table_owner", "@table_name").stream()
                .sorted(Comparator.comparing(ObjectListings::tableType))
                .filter(table -> types.isEmpty() || types.equals("%") || wanted.contains(tableType(table)))
                .map(table -> new Entry(table.database(), table.schema(), table.name(), tableType(table)));
    }

    static String tableType(SchemaObject table) {
        return table.type() == ObjectType.VIEW ? "VIEW" : "TABLE";
    }
}
