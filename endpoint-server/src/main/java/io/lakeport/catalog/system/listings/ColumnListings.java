package io.lakeport.catalog.system.listings;

import static io.lakeport.tsql.types.TsqlType.INT;
import static io.lakeport.tsql.types.TsqlType.SMALLINT;
import static io.lakeport.tsql.types.TsqlType.SYSNAME;
import static io.lakeport.tsql.types.TsqlType.TINYINT;
import static io.lakeport.tsql.types.TsqlType.varchar;

import io.lakeport.catalog.system.CatalogView;
import io.lakeport.catalog.system.RoutineParameter;
import io.lakeport.catalog.system.SchemaObject;
import io.lakeport.catalog.system.VisibleCatalog;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.syntax.tree.TypeName;
import io.lakeport.tsql.types.TsqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** The results of the catalog procedures that describe columns and parameters. */
public final class ColumnListings {
    private static final int INPUT = 1;
    private static final int INPUT_AND_OUTPUT = 2;
    private static final int RETURN_VALUE = 5;
    private static final int SQL_SS_TABLE = -153;

    private static final String USER_TYPE_COLUMNS = """
            SS_UDT_CATALOG_NAME sysname NULL, SS_UDT_SCHEMA_NAME sysname NULL,
            SS_UDT_ASSEMBLY_TYPE_NAME nvarchar(4000) NULL, SS_XML_SCHEMACOLLECTION_CATALOG_NAME sysname NULL,
            SS_XML_SCHEMACOLLECTION_SCHEMA_NAME sysname NULL, SS_XML_SCHEMACOLLECTION_NAME sysname NULL""";

    private record Item(
            SchemaObject owner,
            int position,
            String name,
            OdbcType type,
            boolean nullable,
            boolean output,
            Optional<TypeName.UserDefined> table) {
        Item(SchemaObject owner, int position, String name, OdbcType type, boolean nullable, boolean output) {
            this(owner, position, name, type, nullable, output, Optional.empty());
        }

        int direction() {
            return position == 0 ? RETURN_VALUE : output ? INPUT_AND_OUTPUT : INPUT;
        }
    }

    private ColumnListings() {}

    public static CatalogView<?> columns(CatalogRequest request) {
        VisibleCatalog there = request.database("@table_qualifier");
        List<Item> items = request.objects(there, request.text("@table_owner"), request.text("@table_name")).stream()
                .flatMap(table -> there.columns(table).stream())
                .map(row -> {
                    Column column = row.column();
                    return new Item(
                            row.object(),
                            row.position(),
                            column.name(),
                            request.describe(column.type()),
                            column.nullable(),
                            false);
                })
                .toList();
        CatalogView<Item> view = ObjectListings.tableColumns(named(request, items), Item::owner)
                .nullableColumn("COLUMN_NAME", SYSNAME, Item::name);
        return described(
                request,
                view,
                extended -> extended.fixedColumns(
                        "SS_IS_SPARSE smallint, SS_IS_COLUMN_SET smallint, SS_IS_COMPUTED smallint, SS_IS_IDENTITY smallint"));
    }

    public static CatalogView<?> parameters(CatalogRequest request) {
        List<Item> items = new ArrayList<>();
        for (SchemaObject routine :
                request.routines(request.database("@procedure_qualifier"), "@procedure_owner", "@procedure_name")) {
            if (routine.isProcedure()) {
                items.add(new Item(routine, 0, "@RETURN_VALUE", request.describe(TsqlType.INT), false, true));
            }
            for (RoutineParameter parameter : RoutineParameter.of(routine)) {
                String name = parameter.position() == 0 ? "@RETURN_VALUE" : parameter.name();
                items.add(new Item(
                        routine,
                        parameter.position(),
                        name,
                        request.describe(parameter.type()),
                        true,
                        parameter.output(),
                        parameter.user().filter(type -> parameter.isTable())));
            }
        }
        CatalogView<Item> view = ObjectListings.routineColumns(named(request, items), Item::owner)
                .nullableColumn("COLUMN_NAME", SYSNAME, Item::name)
                .nullableColumn("COLUMN_TYPE", SMALLINT, Item::direction);
        return described(
                request,
                view,
                extended -> extended.nullableColumn(
                                "SS_TYPE_CATALOG_NAME",
                                SYSNAME,
                                item -> item.table()
                                        .map(type -> item.owner().database())
                                        .orElse(null))
                        .nullableColumn(
                                "SS_TYPE_SCHEMA_NAME",
                                SYSNAME,
                                item -> item.table()
                                        .map(TypeName.UserDefined::schema)
                                        .orElse(null)));
    }

    private static CatalogView<Item> named(CatalogRequest request, List<Item> items) {
        return CatalogView.result(request.matching(items, request.text("@column_name"), Item::name));
    }

    private static CatalogView<Item> described(
            CatalogRequest request, CatalogView<Item> start, UnaryOperator<CatalogView<Item>> extendedColumns) {
        return start.nullableColumn(
                        "DATA_TYPE",
                        SMALLINT,
                        item -> item.table().isPresent()
                                ? SQL_SS_TABLE
                                : item.type().code())
                .nullableColumn(
                        "TYPE_NAME",
                        SYSNAME,
                        item -> item.table()
                                .map(TypeName.UserDefined::name)
                                .orElse(item.type().name()))
                .nullableColumn("PRECISION", INT, item -> item.type().precision())
                .nullableColumn("LENGTH", INT, item -> item.type().length())
                .nullableColumn("SCALE", SMALLINT, item -> item.type().scale())
                .nullableColumn("RADIX", SMALLINT, item -> item.type().radix())
                .nullableColumn("NULLABLE", SMALLINT, item -> item.nullable() ? 1 : 0)
                .fixedColumns("REMARKS varchar(254) NULL, COLUMN_DEF nvarchar(4000) NULL")
                .nullableColumn("SQL_DATA_TYPE", SMALLINT, item -> item.type().generalCode())
                .nullableColumn(
                        "SQL_DATETIME_SUB", SMALLINT, item -> item.type().dateSubcode())
                .nullableColumn("CHAR_OCTET_LENGTH", INT, item -> item.type().octets())
                .nullableColumn("ORDINAL_POSITION", INT, Item::position)
                .nullableColumn("IS_NULLABLE", varchar(254), item -> item.nullable() ? "YES" : "NO")
                .with(view -> request.extended() ? view.with(extendedColumns).fixedColumns(USER_TYPE_COLUMNS) : view)
                .nullableColumn("SS_DATA_TYPE", TINYINT, item -> item.type().storageCode(item.nullable()));
    }
}
