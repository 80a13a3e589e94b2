package io.lakeport.catalog.system.functions;

import static io.lakeport.catalog.system.functions.SystemFunctions.catalog;
import static io.lakeport.catalog.system.functions.SystemFunctions.lookUp;
import static io.lakeport.tsql.types.TsqlType.BIGINT;
import static io.lakeport.tsql.types.TsqlType.INT;
import static io.lakeport.tsql.types.TsqlType.NVARCHAR_MAX;
import static io.lakeport.tsql.types.TsqlType.SMALLINT;
import static io.lakeport.tsql.types.TsqlType.SQL_VARIANT;
import static io.lakeport.tsql.types.TsqlType.SYSNAME;
import static io.lakeport.tsql.types.TsqlType.TINYINT;

import io.lakeport.catalog.Database;
import io.lakeport.catalog.Modules;
import io.lakeport.catalog.state.Module;
import io.lakeport.catalog.system.DataType;
import io.lakeport.catalog.system.SchemaObject;
import io.lakeport.catalog.system.SchemaObject.ObjectType;
import io.lakeport.catalog.system.SystemTypes;
import io.lakeport.catalog.system.TemporaryTable;
import io.lakeport.catalog.system.VisibleCatalog;
import io.lakeport.catalog.system.VisibleCatalog.ObjectColumn;
import io.lakeport.catalog.system.VisibleKey;
import io.lakeport.catalog.system.views.LakehouseViews;
import io.lakeport.catalog.system.views.ObjectViews;
import io.lakeport.catalog.system.views.SystemViews;
import io.lakeport.plan.Arguments;
import io.lakeport.plan.functions.BuiltIn;
import io.lakeport.plan.functions.Call;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.syntax.tree.Name;
import io.lakeport.tsql.types.Names;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import io.lakeport.tsql.types.Value;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Facts about a column, an object, a type or a database. An unknown property is NULL, as is what the caller may not see. */
final class PropertyFunctions {
    static final BuiltIn TYPE_NAME = BuiltIn.scalar("TYPE_NAME")
            .takes(1)
            .is(call -> lookUp(
                    call,
                    SYSNAME,
                    List.of(INT),
                    row -> DataType.all(catalog(call)).stream()
                            .filter(type -> type.userId() == row.integer(0))
                            .map(DataType::name)
                            .findFirst()
                            .orElse(null)));

    static final BuiltIn COL_NAME = BuiltIn.scalar("COL_NAME")
            .takes(2)
            .is(call -> lookUp(
                    call,
                    SYSNAME,
                    List.of(INT, INT),
                    row -> columns(catalog(call), row.integer(0)).stream()
                            .filter(column -> column.position() == row.integer(1))
                            .map(column -> column.column().name())
                            .findFirst()
                            .orElse(null)));

    static final BuiltIn COLUMNPROPERTY = BuiltIn.scalar("COLUMNPROPERTY")
            .takes(3)
            .is(call -> lookUp(
                    call,
                    INT,
                    List.of(INT, NVARCHAR_MAX, NVARCHAR_MAX),
                    row -> column(catalog(call), row.integer(0), row.text(1))
                            .map(column -> ofColumn(column, property(row)))
                            .orElse(null)));

    static final BuiltIn OBJECTPROPERTY = BuiltIn.scalar("OBJECTPROPERTY")
            .takes(2)
            .is(call -> lookUp(
                    call,
                    INT,
                    List.of(INT, NVARCHAR_MAX),
                    row -> SystemViews.object(catalog(call), row.integer(0))
                            .map(object -> ofObject(catalog(call), object, property(row)))
                            .orElse(null)));

    static final BuiltIn OBJECTPROPERTYEX = BuiltIn.scalar("OBJECTPROPERTYEX")
            .takes(2)
            .is(call -> lookUp(
                    call,
                    SQL_VARIANT,
                    List.of(INT, NVARCHAR_MAX),
                    row -> SystemViews.object(catalog(call), row.integer(0))
                            .map(object -> extended(catalog(call), object, property(row)))
                            .orElse(null)));

    static final BuiltIn COL_LENGTH = BuiltIn.scalar("COL_LENGTH")
            .takes(2)
            .is(call -> lookUp(
                    call,
                    SMALLINT,
                    List.of(NVARCHAR_MAX, NVARCHAR_MAX),
                    row -> MetadataFunctions.parse(row.text(0))
                            .flatMap(name -> column(call, name, row.text(1)))
                            .map(found ->
                                    (long) SystemTypes.bytes(found.column().type()))
                            .orElse(null)));

    static final BuiltIn DATABASEPROPERTYEX = BuiltIn.scalar("DATABASEPROPERTYEX")
            .takes(2)
            .is(call -> lookUp(
                    call,
                    SQL_VARIANT,
                    List.of(NVARCHAR_MAX, NVARCHAR_MAX),
                    row -> catalog(call)
                            .other(row.text(0))
                            .map(there -> ofDatabase(there.database(), property(row)))
                            .orElse(null)));

    private PropertyFunctions() {}

    static String property(Arguments row) {
        return row.text(row.size() - 1).toLowerCase(Locale.ROOT);
    }

    private static List<ObjectColumn> columns(VisibleCatalog catalog, long id) {
        return SystemViews.object(catalog, id)
                .map(object -> SystemViews.columns(catalog, object))
                .orElse(List.of());
    }

    private static Optional<ObjectColumn> column(Call call, Name table, String name) {
        if (TemporaryTable.isInTempdb(table)) {
            return SystemFunctions.facts(call)
                    .temporaryTable(table)
                    .flatMap(found -> Names.match(name, found.objectColumns(), ObjectColumn::name).stream()
                            .findFirst());
        }
        return catalog(call)
                .of(table)
                .flatMap(there -> SystemViews.object(there, table).flatMap(object -> column(there, object.id(), name)));
    }

    private static Optional<ObjectColumn> column(VisibleCatalog catalog, long id, String name) {
        List<ObjectColumn> found = Names.match(
                name, columns(catalog, id), column -> column.column().name());
        return found.size() == 1 ? Optional.of(found.get(0)) : Optional.empty();
    }

    private static @Nullable Long ofColumn(ObjectColumn found, String property) {
        Column column = found.column();
        TsqlType type = column.type();
        boolean hasLength = type.isString() || type.isBytes();
        return switch (property) {
            case "allowsnull" -> flag(column.nullable());
            case "octetmaxlen" -> hasLength ? Long.valueOf(SystemTypes.bytes(type)) : null;
            case "columnid", "ordinal" -> Long.valueOf(found.position());
            case "charmaxlen" -> hasLength ? Long.valueOf(type.length()) : null;
            case "precision" -> Long.valueOf(hasLength ? type.length() : SystemTypes.precision(type));
            case "scale" -> type.isExactNumber() || type.isTemporal() ? Long.valueOf(type.scale()) : null;
            case "usesansitrim" -> hasLength && !type.isUnicode() ? flag(true) : null;
            case "isindexable" -> flag(!type.isMax());
            case "fulltexttypecolumn",
                    "iscursortype",
                    "isoutparam",
                    "isxmlindexable",
                    "generatedalwaystype",
                    "iscolumnset",
                    "iscomputed",
                    "isfulltextindexed",
                    "ishidden",
                    "isidentity",
                    "isidnotforrepl",
                    "isrowguidcol",
                    "issparse",
                    "statisticalsemantics" -> flag(false);
            default -> null;
        };
    }

    private static @Nullable Value extended(VisibleCatalog catalog, SchemaObject object, String property) {
        if (property.equals("basetype")) {
            return new Value(TsqlType.sized(TypeKind.CHAR, 2), object.type().code());
        }
        boolean isCount = property.equals("cardinality");
        Object number = isCount ? LakehouseViews.rowCount(catalog, object) : ofObject(catalog, object, property);
        return number == null ? null : new Value(isCount ? BIGINT : INT, number);
    }

    private static @Nullable Long ofTable(VisibleCatalog catalog, SchemaObject table, String property) {
        return switch (property) {
            case "tablehasprimarykey" -> flag(catalog.keysOf(table).stream().anyMatch(VisibleKey::isPrimary));
            case "tablehasforeignkey" -> flag(catalog.keysOf(table).stream().anyMatch(VisibleKey::isForeign));
            case "tablehasuniquecnst" ->
                flag(catalog.keysOf(table).stream().anyMatch(key -> !key.isForeign() && !key.isPrimary()));
            case "tablehasindex", "tablehasnonclustindex", "isindexed" ->
                flag(catalog.keysOf(table).stream().anyMatch(key -> !key.isForeign()));
            case "tablehasforeignref" ->
                flag(catalog.keysAround(table).stream()
                        .anyMatch(key ->
                                key.isForeign() && key.referenced().table().id() == table.id()));
            case "isansinullson", "isquotedidenton" -> flag(true);
            case "isindexable",
                    "tablehasactivefulltextindex",
                    "tabledeletetriggercount",
                    "tablefulltextbackgroundupdateindexon",
                    "tablefulltextcatalogid",
                    "tablefulltextchangetrackingon",
                    "tablefulltextkeycolumn",
                    "tablefulltextpopulatestatus",
                    "tableinserttriggercount",
                    "tableislockedonbulkload",
                    "tableispinned",
                    "tabletextinrowlimit",
                    "tableupdatetriggercount",
                    "hasaftertrigger",
                    "hasdeletetrigger",
                    "hasinserttrigger",
                    "hasinsteadoftrigger",
                    "hasupdatetrigger",
                    "tablehascheckcnst",
                    "tablehasclustindex",
                    "tablehascolumnset",
                    "tablehasdefaultcnst",
                    "tablehasdeletetrigger",
                    "tablehasidentity",
                    "tablehasinserttrigger",
                    "tablehasrowguidcol",
                    "tablehastextimage",
                    "tablehastimestamp",
                    "tablehasupdatetrigger",
                    "tablehasvardecimalstorageformat",
                    "tableisfake",
                    "tableismemoryoptimized",
                    "tabletemporaltype" -> flag(false);
            default -> null;
        };
    }

    private static @Nullable Long ofObject(VisibleCatalog catalog, SchemaObject object, String property) {
        ObjectType type = object.type();
        return switch (property) {
            case "istable", "isusertable" -> flag(type == ObjectType.USER_TABLE);
            case "isview" -> flag(type == ObjectType.VIEW);
            case "isprocedure" -> flag(object.isProcedure());
            case "isscalarfunction" -> flag(type == ObjectType.SQL_SCALAR_FUNCTION);
            case "isinlinefunction" -> flag(type == ObjectType.SQL_INLINE_TABLE_VALUED_FUNCTION);
            case "istablefunction" ->
                flag(type == ObjectType.SQL_INLINE_TABLE_VALUED_FUNCTION
                        || type == ObjectType.SQL_TABLE_VALUED_FUNCTION);
            case "isschemabound" -> object.module().isPresent() ? flag(ObjectViews.isSchemaBound(object)) : null;
            case "execisquotedidenton" ->
                object.module().map(module -> flag(module.quotedIdentifier())).orElse(null);
            case "execisansinullson" ->
                object.module().map(module -> flag(module.ansiNulls())).orElse(null);
            case "schemaid" -> Long.valueOf(object.schemaId());
            case "ownerid" -> Long.valueOf(catalog.ownerOf(object));
            case "ismsshipped" -> flag(object.isSystem());
            case "isconstraint" -> flag(object.isKey());
            case "isprimarykey" -> flag(type == ObjectType.PRIMARY_KEY_CONSTRAINT);
            case "isuniquecnst" -> flag(type == ObjectType.UNIQUE_CONSTRAINT);
            case "isforeignkey" -> flag(type == ObjectType.FOREIGN_KEY_CONSTRAINT);
            case "cnstisnottrusted" -> object.isKey() ? flag(true) : null;
            case "cnstisnonclustkey" -> object.isKey() ? flag(type != ObjectType.FOREIGN_KEY_CONSTRAINT) : null;
            case "isexecuted" -> flag(object.isRoutine() || type == ObjectType.VIEW);
            case "cnstiscolumn",
                    "cnstisnotrepl",
                    "cnstisclustkey",
                    "cnstisdisabled",
                    "cnstisdeletecascade",
                    "cnstisupdatecascade" -> object.isKey() ? flag(false) : null;
            case "isdefault",
                    "isrule",
                    "isqueue",
                    "isreplproc",
                    "issystemtable",
                    "istrigger",
                    "isextendedproc",
                    "ischeckcnst",
                    "isdefaultcnst",
                    "execisstartup" -> flag(false);
            default ->
                type == ObjectType.USER_TABLE
                        ? ofTable(catalog, object, property)
                        : object.module()
                                .map(module -> ofModule(module, property))
                                .orElse(null);
        };
    }

    private static @Nullable Long ofModule(Module module, String property) {
        return switch (property) {
            case "isansinullson" -> flag(module.ansiNulls());
            case "isquotedidenton" -> flag(module.quotedIdentifier());
            case "isencrypted" -> flag(Modules.options(module).encryption());
            case "execiswithnativecompilation",
                    "isprecise",
                    "issystemverified",
                    "isdeterministic",
                    "isindexable",
                    "isindexed",
                    "hasaftertrigger",
                    "hasinserttrigger",
                    "hasdeletetrigger",
                    "hasinsteadoftrigger",
                    "hasupdatetrigger" -> flag(false);
            default -> null;
        };
    }

    private static @Nullable Value ofDatabase(Database database, String property) {
        return switch (property) {
            case "collation" -> new Value(SYSNAME, database.collation().name());
            case "status" -> new Value(SYSNAME, "ONLINE");
            case "updateability" -> new Value(SYSNAME, "READ_WRITE");
            case "useraccess" -> new Value(SYSNAME, "MULTI_USER");
            case "recovery" -> new Value(SYSNAME, "SIMPLE");
            case "lcid", "comparisonstyle" -> TypeFunctions.ofCollation(database.collation(), property);
            case "sqlcharset" -> new Value(TINYINT, 1L);
            case "sqlsortorder" ->
                new Value(TINYINT, (long) database.collation().sortId());
            case "edition", "serviceobjective" -> new Value(SYSNAME, "DataWarehouse");
            case "lastgoodcheckdbtime" -> new Value(TsqlType.DATETIME, LocalDateTime.of(1900, 1, 1, 0, 0));
            case "isansinullsenabled",
                    "isansiwarningsenabled",
                    "isansipaddingenabled",
                    "isansinulldefault",
                    "isarithmeticabortenabled",
                    "isnullconcat",
                    "isquotedidentifiersenabled" -> Value.ofInt(1);
            case "isautocreatestatistics",
                    "isautocreatestatisticsincremental",
                    "isautoupdatestatistics",
                    "isclosecursorsoncommitenabled",
                    "isdatabasesuspendedforsnapshotbackup",
                    "islocalcursorsdefault",
                    "ismemoryoptimizedelevatetosnapshotenabled",
                    "ismergepublished",
                    "isnumericroundabortenabled",
                    "isoptimizedlockingon",
                    "isparameterizationforced",
                    "ispublished",
                    "isrecursivetriggersenabled",
                    "issubscribed",
                    "issyncwithbackup",
                    "istornpagedetectionenabled",
                    "isverifiedclone",
                    "isclone",
                    "isxtpsupported",
                    "isautoclose",
                    "isautoshrink",
                    "isfulltextenabled",
                    "isinstandby" -> Value.ofInt(0);
            default -> null;
        };
    }

    private static Long flag(boolean fact) {
        return fact ? 1L : 0L;
    }
}
