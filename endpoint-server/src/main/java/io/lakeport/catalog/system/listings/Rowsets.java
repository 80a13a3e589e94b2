package io.lakeport.catalog.system.listings;

import static io.lakeport.tsql.types.TsqlType.BIT;
import static io.lakeport.tsql.types.TsqlType.DATETIME;
import static io.lakeport.tsql.types.TsqlType.INT;
import static io.lakeport.tsql.types.TsqlType.SMALLINT;
import static io.lakeport.tsql.types.TsqlType.SYSNAME;
import static io.lakeport.tsql.types.TsqlType.UNIQUEIDENTIFIER;
import static io.lakeport.tsql.types.TsqlType.nvarchar;

import io.lakeport.catalog.state.Securable;
import io.lakeport.catalog.system.CatalogView;
import io.lakeport.catalog.system.SchemaObject;
import io.lakeport.catalog.system.VisibleCatalog;
import io.lakeport.catalog.system.VisibleCatalog.ObjectColumn;
import io.lakeport.catalog.system.VisibleKey;
import io.lakeport.catalog.system.VisibleKey.Part;
import io.lakeport.catalog.system.views.InformationSchema;
import io.lakeport.catalog.system.views.LakehouseViews;
import io.lakeport.catalog.system.views.PrivilegeViews;
import io.lakeport.tsql.collation.CollationFacts;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;

/** The results of the procedures behind OLE DB's schema rowsets. Providers read their columns by position. */
public final class Rowsets {
    private Rowsets() {}

    public static CatalogView<?> user(CatalogRequest request) {
        return CatalogView.result(List.of(PrivilegeViews.user(
                        request.catalog(), request.catalog().rights().userId())))
                .fixedColumns("is_read_only varchar(1) = N")
                .nullableColumn("user_name", SYSNAME, name -> name);
    }

    public static CatalogView<?> catalogs(CatalogRequest request) {
        List<String> names =
                request.catalog().databaseIds().keySet().stream().sorted().toList();
        return CatalogView.result(request.matching(names, request.text("@catalog_name"), name -> name))
                .nullableColumn("CATALOG_NAME", SYSNAME, name -> name)
                .fixedColumns("DESCRIPTION nvarchar(1) NULL");
    }

    /** As in SQL Server, only the schemas that hold something. */
    public static CatalogView<?> schemas(CatalogRequest request) {
        VisibleCatalog catalog = request.catalog();
        Function<String, String> owner = schema -> PrivilegeViews.user(
                catalog,
                catalog.rights().ownerOf(Securable.schema(catalog.database().name(), schema)));
        List<String> names = catalog.objects().stream()
                .map(SchemaObject::schema)
                .distinct()
                .sorted()
                .toList();
        List<String> named = request.matching(names, request.text("@schema_name"), name -> name);
        return CatalogView.result(request.matching(named, request.text("@schema_owner"), owner))
                .nullableColumn(
                        "CATALOG_NAME", SYSNAME, name -> catalog.database().name())
                .nullableColumn("SCHEMA_NAME", SYSNAME, name -> name)
                .nullableColumn("SCHEMA_OWNER", SYSNAME, owner::apply)
                .fixedColumns("""
                        DEFAULT_CHARACTER_SET_CATALOG sysname NULL = master,
                        DEFAULT_CHARACTER_SET_SCHEMA sysname NULL = dbo, DEFAULT_CHARACTER_SET_NAME sysname NULL""");
    }

    public static CatalogView<?> tables(CatalogRequest request) {
        List<SchemaObject> tables =
                request.matching(tablesOf(request), request.text("@table_type"), ObjectListings::tableType).stream()
                        .sorted(Comparator.comparing(ObjectListings::tableType))
                        .toList();
        return names(CatalogView.result(tables), "TABLE", table -> table)
                .nullableColumn("TABLE_TYPE", nvarchar(30), ObjectListings::tableType)
                .fixedColumns("TABLE_GUID uniqueidentifier NULL, DESCRIPTION nvarchar(1) NULL, TABLE_PROPID int NULL")
                .nullableColumn("DATE_CREATED", DATETIME, table -> LakehouseViews.created(request.catalog(), table))
                .nullColumn("DATE_MODIFIED", DATETIME);
    }

    /** What a SQL Server first asks about a table of a linked server. */
    public static CatalogView<?> tableFacts(CatalogRequest request) {
        VisibleCatalog catalog = request.catalog();
        List<SchemaObject> tables =
                request.matching(tablesOf(request), request.text("@table_type"), ObjectListings::tableType);
        return names(CatalogView.result(tables), "TABLE", table -> table)
                .nullableColumn("TABLE_TYPE", nvarchar(30), ObjectListings::tableType)
                .fixedColumns("""
                        TABLE_GUID uniqueidentifier NULL, BOOKMARKS bit NULL = 0, BOOKMARK_TYPE int NULL,
                        BOOKMARK_DATATYPE smallint NULL, BOOKMARK_MAXIMUM_LENGTH int NULL,
                        BOOKMARK_INFORMATION int NULL""")
                .nullableColumn("TABLE_VERSION", TsqlType.BIGINT, table -> schemaVersion(catalog, table))
                .nullableColumn(
                        "CARDINALITY",
                        INT,
                        table -> LakehouseViews.rowCount(catalog, table) instanceof Long rows
                                ? Long.valueOf(Math.min(rows, Integer.MAX_VALUE))
                                : null)
                .fixedColumns("DESCRIPTION nvarchar(1) NULL, TABLE_PROPID int NULL, TABLE_FLAGS int NULL = 0");
    }

    /** A number that changes with a table's columns. A linking server compiles its query again when it does. */
    public static long schemaVersion(VisibleCatalog catalog, SchemaObject table) {
        return Integer.toUnsignedLong(catalog.columns(table).stream()
                .map(row -> row.name() + " " + row.column().type() + " "
                        + row.column().nullable())
                .toList()
                .hashCode());
    }

    public static CatalogView<?> checkConstraints(CatalogRequest request) {
        return CatalogView.empty("", "", """
                TABLE_CATALOG sysname NULL, TABLE_SCHEMA sysname NULL, TABLE_NAME sysname NULL,
                CONSTRAINT_CATALOG sysname NULL, CONSTRAINT_SCHEMA sysname NULL, CONSTRAINT_NAME sysname NULL,
                CHECK_CLAUSE nvarchar(4000) NULL, DESCRIPTION nvarchar(1) NULL""");
    }

    public static CatalogView<?> statistics(CatalogRequest request) {
        return CatalogView.empty("", "", """
                TABLE_CATALOG sysname NULL, TABLE_SCHEMA sysname NULL, TABLE_NAME sysname NULL,
                STATISTICS_CATALOG sysname NULL, STATISTICS_SCHEMA sysname NULL, STATISTICS_NAME sysname NULL,
                STATISTICS_TYPE smallint NULL, COLUMN_NAME sysname NULL, COLUMN_GUID uniqueidentifier NULL,
                COLUMN_PROPID int NULL, ORDINAL_POSITION int NULL, SAMPLE_PCT smallint NULL,
                LAST_UPDATE_TIME datetime NULL, NO_OF_RANGES int NULL, COLUMN_CARDINALITY bigint NULL,
                TUPLE_CARDINALITY bigint NULL, TABLE_CARDINALITY bigint NULL, AVG_COLUMN_LENGTH int NULL""");
    }

    public static CatalogView<?> columns(CatalogRequest request) {
        List<ObjectColumn> columns = tablesOf(request).stream()
                .flatMap(table -> request.catalog().columns(table).stream())
                .toList();
        return CatalogView.result(request.matching(columns, request.text("@column_name"), ObjectColumn::name))
                .with(view -> column(names(view, "TABLE", ObjectColumn::object), "", row -> row))
                .nullableColumn("ORDINAL_POSITION", INT, ObjectColumn::position)
                .fixedColumns("COLUMN_HASDEFAULT bit NULL = 0, COLUMN_DEFAULT nvarchar(2000) NULL")
                .nullableColumn(
                        "COLUMN_FLAGS", INT, row -> type(row).flags(row.column().nullable()))
                .nullableColumn("IS_NULLABLE", BIT, row -> row.column().nullable())
                .nullableColumn("DATA_TYPE", SMALLINT, row -> type(row).code())
                .nullColumn("TYPE_GUID", UNIQUEIDENTIFIER)
                .nullableColumn(
                        "CHARACTER_MAXIMUM_LENGTH", INT, row -> type(row).characters())
                .nullableColumn("CHARACTER_OCTET_LENGTH", INT, row -> type(row).octets())
                .nullableColumn("NUMERIC_PRECISION", SMALLINT, row -> type(row).precision())
                .nullableColumn("NUMERIC_SCALE", SMALLINT, row -> type(row).scale())
                .nullableColumn("DATETIME_PRECISION", INT, row -> type(row).fractionDigits())
                .with(view -> textColumns(view, "CHARACTER_SET", facts -> "utf8"))
                .with(view -> textColumns(
                        view, "COLLATION", facts -> facts.collation().name()))
                .fixedColumns("""
                        DOMAIN_CATALOG sysname NULL, DOMAIN_SCHEMA sysname NULL, DOMAIN_NAME sysname NULL,
                        DESCRIPTION nvarchar(1) NULL""")
                .nullableColumn(
                        "COLUMN_LCID",
                        INT,
                        row -> type(row).ofCollation(facts -> facts.collation().lcid()))
                .nullableColumn("COLUMN_COMPFLAGS", INT, row -> type(row).ofCollation(CollationFacts::comparisonStyle))
                .fixedColumns("COLUMN_SORTID int NULL = 0")
                .nullableColumn(
                        "COLUMN_TDSCOLLATION",
                        TsqlType.sized(TypeKind.BINARY, 5),
                        row -> type(row).ofCollation(CollationFacts::bytes))
                .fixedColumns("""
                        IS_COMPUTED bit NULL = 0, SS_XML_SCHEMACOLLECTION_CATALOGNAME sysname NULL,
                        SS_XML_SCHEMACOLLECTION_SCHEMANAME sysname NULL, SS_XML_SCHEMACOLLECTIONNAME sysname NULL,
                        SS_UDT_CATALOGNAME sysname NULL, SS_UDT_SCHEMANAME sysname NULL, SS_UDT_NAME sysname NULL,
                        SS_UDT_ASSEMBLY_TYPENAME nvarchar(4000) NULL""")
                .with(view -> request.extended()
                        ? view.fixedColumns("SS_IS_SPARSE bit NULL = 0, SS_IS_COLUMN_SET bit NULL = 0")
                        : view);
    }

    public static CatalogView<?> primaryKeys(CatalogRequest request) {
        List<VisibleKey> keys =
                keys(request).stream().filter(VisibleKey::isPrimary).toList();
        return CatalogView.result(VisibleKey.parts(keys))
                .with(view -> column(names(view, "TABLE", part -> part.key().table()), "", Part::column))
                .nullableColumn("ORDINAL", INT, Part::ordinal)
                .nullableColumn("PK_NAME", SYSNAME, part -> part.key().name());
    }

    public static CatalogView<?> foreignKeys(CatalogRequest request) {
        List<Part> parts = KeyListings.references(
                request,
                request.catalog(),
                "@pk_table_schema",
                "@pk_table_name",
                "@foreignkey_tab_schema",
                "@foreignkey_tab_name");
        return CatalogView.result(parts)
                .with(view -> column(
                        names(view, "PK_TABLE", part -> part.targetColumn().object()), "PK_", Part::targetColumn))
                .with(view -> column(names(view, "FK_TABLE", part -> part.key().table()), "FK_", Part::column))
                .nullableColumn("ORDINAL", INT, Part::ordinal)
                .nullableColumn("UPDATE_RULE", nvarchar(11), part -> "NO ACTION")
                .nullableColumn("DELETE_RULE", nvarchar(11), part -> "NO ACTION")
                .nullableColumn(
                        "PK_NAME", SYSNAME, part -> part.key().referenced().name())
                .nullableColumn("FK_NAME", SYSNAME, part -> part.key().name())
                .fixedColumns("DEFERRABILITY smallint NULL = 3");
    }

    public static CatalogView<?> indexes(CatalogRequest request) {
        List<VisibleKey> keys =
                keys(request).stream().filter(key -> !key.isForeign()).toList();
        return CatalogView.result(
                        VisibleKey.parts(request.matching(keys, request.text("@index_name"), VisibleKey::name)))
                .with(view -> names(
                        names(view, "TABLE", part -> part.key().table()),
                        "INDEX",
                        part -> part.key().object()))
                .nullableColumn("PRIMARY_KEY", BIT, part -> part.key().isPrimary())
                .fixedColumns("""
                        UNIQUE bit NULL = 1, CLUSTERED bit NULL = 0, TYPE smallint NULL = 1, FILL_FACTOR int NULL = 0,
                        INITIAL_SIZE int NULL, NULLS int NULL, SORT_BOOKMARKS bit NULL = 0, AUTO_UPDATE bit NULL = 1,
                        NULL_COLLATION int NULL = 4""")
                .nullableColumn("ORDINAL_POSITION", INT, Part::ordinal)
                .with(view -> column(view, "", Part::column))
                .fixedColumns("""
                        COLLATION smallint NULL = 1, CARDINALITY int NULL, PAGES int NULL,
                        FILTER_CONDITION nvarchar(max) NULL, INTEGRATED bit NULL = 0, STATUS int NULL = 0""");
    }

    public static CatalogView<?> routines(CatalogRequest request) {
        List<SchemaObject> routines = request.routines(request.catalog(), "@procedure_schema", "@procedure_name");
        return CatalogView.result(routines)
                .nullableColumn("PROCEDURE_CATALOG", SYSNAME, SchemaObject::database)
                .nullableColumn("PROCEDURE_SCHEMA", SYSNAME, SchemaObject::schema)
                .nullableColumn("PROCEDURE_NAME", nvarchar(134), ObjectListings::numbered)
                .fixedColumns("""
                        PROCEDURE_TYPE smallint NULL = 3, PROCEDURE_DEFINITION nvarchar(1) NULL,
                        DESCRIPTION nvarchar(1) NULL""")
                .nullableColumn("DATE_CREATED", DATETIME, routine -> SchemaObject.moment(routine.created()))
                .nullColumn("DATE_MODIFIED", DATETIME);
    }

    private static List<SchemaObject> tablesOf(CatalogRequest request) {
        return request.tables(request.catalog(), "@table_schema", "@table_name");
    }

    private static List<VisibleKey> keys(CatalogRequest request) {
        return tablesOf(request).stream()
                .flatMap(table -> request.catalog().keysOf(table).stream())
                .toList();
    }

    private static OleDbType type(ObjectColumn row) {
        return new OleDbType(row.column().type());
    }

    private static <T> CatalogView<T> names(CatalogView<T> view, String prefix, Function<T, SchemaObject> of) {
        return InformationSchema.names(view, prefix, of);
    }

    private static <T> CatalogView<T> column(CatalogView<T> view, String prefix, Function<T, ObjectColumn> of) {
        return view.nullableColumn(
                        prefix + "COLUMN_NAME", SYSNAME, row -> of.apply(row).name())
                .nullColumn(prefix + "COLUMN_GUID", UNIQUEIDENTIFIER)
                .nullColumn(prefix + "COLUMN_PROPID", INT);
    }

    private static CatalogView<ObjectColumn> textColumns(
            CatalogView<ObjectColumn> view, String prefix, Function<CollationFacts, Object> name) {
        return view.nullableColumn(
                        prefix + "_CATALOG", SYSNAME, row -> type(row).ofCollation(facts -> "master"))
                .nullableColumn(prefix + "_SCHEMA", SYSNAME, row -> type(row).ofCollation(facts -> "dbo"))
                .nullableColumn(prefix + "_NAME", SYSNAME, row -> type(row).ofCollation(name));
    }
}
