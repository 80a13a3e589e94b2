package io.lakeport.catalog.system.views;

import static io.lakeport.tsql.types.TsqlType.BIGINT;
import static io.lakeport.tsql.types.TsqlType.BIT;
import static io.lakeport.tsql.types.TsqlType.DATETIME;
import static io.lakeport.tsql.types.TsqlType.INT;
import static io.lakeport.tsql.types.TsqlType.SMALLINT;
import static io.lakeport.tsql.types.TsqlType.SYSNAME;
import static io.lakeport.tsql.types.TsqlType.TINYINT;
import static io.lakeport.tsql.types.TsqlType.nvarchar;

import io.lakeport.catalog.security.Principals;
import io.lakeport.catalog.state.Principal;
import io.lakeport.catalog.system.CatalogView;
import io.lakeport.catalog.system.DataType;
import io.lakeport.catalog.system.SchemaObject;
import io.lakeport.catalog.system.SystemTypes;
import io.lakeport.catalog.system.VisibleCatalog;
import io.lakeport.catalog.system.VisibleCatalog.ObjectColumn;
import io.lakeport.catalog.system.VisibleKey;
import io.lakeport.tsql.types.TsqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** SQL Server 2000's views, which tools and old scripts still read. As in SQL Server, an id that does not fit is NULL. */
final class CompatibilityViews {
    private static final int COMMENT_LENGTH = 4000;

    /** A piece of a module's text, counted from 1. */
    private record Comment(SchemaObject module, int piece, String text) {}

    static final CatalogView<SchemaObject> OBJECTS = CatalogView.over("sys", "sysobjects", VisibleCatalog::objects)
            .column("name", SYSNAME, SchemaObject::name)
            .findsObjects()
            .column("id", INT, SchemaObject::id)
            .findsObjects()
            .column("xtype", ObjectViews.TYPE_CODE, object -> object.type().code())
            .nullableColumn("uid", SMALLINT, object -> small(object.schemaId()))
            .fixedColumns("info smallint, status int, base_schema_ver int, replinfo int")
            .requiredColumn("parent_obj", INT, ObjectViews::parentId)
            .findsParents()
            .requiredColumn("crdate", DATETIME, LakehouseViews::created)
            .fixedColumns("ftcatid smallint, schema_ver int, stats_schema_ver int")
            .nullableColumn("type", ObjectViews.TYPE_CODE, CompatibilityViews::oldType)
            .fixedColumns("userstat smallint, sysstat smallint, indexdel smallint")
            .requiredColumn("refdate", DATETIME, LakehouseViews::created)
            .fixedColumns("version int, deltrig int, instrig int, updtrig int, seltrig int")
            .fixedColumns("category int, cache smallint");

    static final CatalogView<Map.Entry<String, Integer>> DATABASES = CatalogView.over(
                    "sys",
                    "sysdatabases",
                    catalog -> List.copyOf(catalog.databaseIds().entrySet()))
            .column("name", SYSNAME, Map.Entry::getKey)
            .nullableColumn("dbid", SMALLINT, Map.Entry::getValue)
            .nullableColumn("sid", SecurityViews.SID, row -> new byte[] {1})
            .fixedColumns("mode smallint, status int, status2 int")
            .column("crdate", DATETIME, row -> SchemaObject.moment(0))
            .fixedColumns(
                    "reserved datetime NULL, category int, cmptlevel tinyint = 160, filename nvarchar(260) NULL, version smallint NULL");

    static final CatalogView<ObjectColumn> COLUMNS = CatalogView.over("sys", "syscolumns", VisibleCatalog::columns)
            .nullableColumn("name", SYSNAME, ObjectColumn::name)
            .column("id", INT, row -> row.object().id())
            .findsObjects()
            .column("xtype", TINYINT, row -> SystemTypes.id(row.column().type()))
            .column("typestat", TINYINT, row -> row.column().nullable() ? 0 : 1)
            .column("xusertype", SMALLINT, row -> SystemTypes.id(row.column().type()))
            .with(view -> sizes(view, row -> row.column().type()))
            .column("colid", SMALLINT, ObjectColumn::position)
            .fixedColumns(
                    "xoffset smallint, bitpos tinyint, reserved tinyint, colstat smallint, cdefault int, domain int, number smallint")
            .column("colorder", SMALLINT, ObjectColumn::position)
            .fixedColumns("autoval varbinary(8000) NULL, offset smallint, language int")
            .column("status", TINYINT, row -> row.column().nullable() ? 8 : 0)
            .with(view -> digits(view, row -> row.column().type()))
            .fixedColumns("iscomputed int, isoutparam int")
            .column("isnullable", INT, row -> row.column().nullable() ? 1 : 0)
            .nullableColumn(
                    "collation",
                    SYSNAME,
                    row -> row.column().type().isString()
                            ? row.column().type().collation().name()
                            : null);

    static final CatalogView<DataType> TYPES = CatalogView.over("sys", "systypes", DataType::all)
            .column("name", SYSNAME, DataType::name)
            .column("xtype", TINYINT, DataType::systemId)
            .column("status", TINYINT, type -> type.isNullable() ? 0 : 1)
            .nullableColumn("xusertype", SMALLINT, type -> small(type.userId()))
            .with(view -> sizes(view, DataType::widest))
            .fixedColumns("tdefault int, domain int")
            .computedColumn("uid", SMALLINT, (catalog, type) -> small(type.schemaId(catalog)))
            .column(
                    "variable",
                    BIT,
                    type -> (type.widest().isString() || type.widest().isBytes())
                            && !type.widest().isFixedLength())
            .column("allownulls", BIT, DataType::isNullable)
            .with(view -> digits(view, DataType::widest))
            .computedColumn(
                    "collation",
                    SYSNAME,
                    (catalog, type) -> type.widest().isString()
                            ? catalog.database().collation().name()
                            : null);

    static final CatalogView<Comment> COMMENTS = CatalogView.over("sys", "syscomments", CompatibilityViews::comments)
            .column("id", INT, row -> row.module().id())
            .findsObjects()
            .column("number", SMALLINT, row -> row.module().isProcedure() ? 1 : 0)
            .column("colid", SMALLINT, Comment::piece)
            .fixedColumns(
                    "status smallint, ctext varbinary(8000) NULL, texttype smallint = 2, language smallint, encrypted bit, compressed bit")
            .nullableColumn("text", nvarchar(COMMENT_LENGTH), Comment::text);

    static final CatalogView<KeyViews.Index> INDEXES = CatalogView.over("sys", "sysindexes", KeyViews::indexes)
            .column("id", INT, index -> index.table().id())
            .findsObjects()
            // The bits say unique, and primary key or unique constraint.
            .column(
                    "status",
                    INT,
                    index -> index.key()
                            .map(key -> key.isPrimary() ? 0x802 : 0x1002)
                            .orElse(0))
            .column(
                    "indid",
                    SMALLINT,
                    index -> index.key().map(key -> key.declared().index()).orElse(0))
            .column(
                    "keycnt",
                    SMALLINT,
                    index -> index.key().map(key -> key.columns().size()).orElse(0))
            .fixedColumns("groupid smallint, dpages int, reserved int, used int")
            .computedColumn("rowcnt", BIGINT, (catalog, index) -> LakehouseViews.rowCount(catalog, index.table()))
            .fixedColumns("rowmodctr int, OrigFillFactor tinyint")
            .nullableColumn(
                    "name", SYSNAME, index -> index.key().map(VisibleKey::name).orElse(null))
            .computedColumn(
                    "rows",
                    INT,
                    (catalog, index) -> LakehouseViews.rowCount(catalog, index.table()) instanceof Long rows
                                    && rows <= Integer.MAX_VALUE
                            ? rows
                            : null);

    static final CatalogView<VisibleKey.Part> INDEX_KEYS = CatalogView.over(
                    "sys", "sysindexkeys", catalog -> VisibleKey.parts(KeyViews.unique(catalog)))
            .column("id", INT, part -> part.key().table().id())
            .findsObjects()
            .column("indid", SMALLINT, part -> part.key().declared().index())
            .column("colid", SMALLINT, part -> part.column().position())
            .column("keyno", SMALLINT, VisibleKey.Part::ordinal);

    static final CatalogView<VisibleKey.Part> FOREIGN_KEYS = CatalogView.over(
                    "sys", "sysforeignkeys", catalog -> VisibleKey.parts(KeyViews.foreign(catalog)))
            .column("constid", INT, part -> part.key().object().id())
            .column("fkeyid", INT, part -> part.key().table().id())
            .column("rkeyid", INT, part -> part.targetColumn().object().id())
            .column("fkey", SMALLINT, part -> part.column().position())
            .column("rkey", SMALLINT, part -> part.targetColumn().position())
            .column("keyno", SMALLINT, VisibleKey.Part::ordinal);

    static final CatalogView<VisibleKey> CONSTRAINTS = CatalogView.over("sys", "sysconstraints", VisibleCatalog::keys)
            .column("constid", INT, key -> key.object().id())
            .column("id", INT, key -> key.table().id())
            .fixedColumns("colid smallint, spare1 tinyint")
            // The kind, and the bit for a constraint of the table.
            .column("status", INT, key -> (key.isPrimary() ? 1 : key.isForeign() ? 3 : 2) | 0x20)
            .fixedColumns("actions int, error int");

    static final CatalogView<Principal> USERS = CatalogView.over("sys", "sysusers", SecurityViews::users)
            .nullableColumn("uid", SMALLINT, user -> small(user.id()))
            .fixedColumns("status smallint")
            .column("name", SYSNAME, Principal::name)
            .nullableColumn("sid", SecurityViews.SID, SecurityViews::userSid)
            .with(CompatibilityViews::dates)
            .column("islogin", INT, user -> user.isRole() ? 0 : 1)
            .fixedColumns("isntname int, isntgroup int, isntuser int")
            .column("issqluser", INT, user -> user.isRole() ? 0 : 1)
            .fixedColumns("isaliased int")
            .column("issqlrole", INT, user -> user.isRole() ? 1 : 0)
            .fixedColumns("isapprole int");

    static final CatalogView<Principal> LOGINS = CatalogView.over(
                    "sys",
                    "syslogins",
                    catalog -> SecurityViews.logins(catalog).stream()
                            .filter(login -> !login.isRole())
                            .toList())
            .nullableColumn("sid", SecurityViews.SID, SecurityViews::sid)
            .with(CompatibilityViews::dates)
            .column("name", SYSNAME, Principal::name)
            .nullableColumn("dbname", SYSNAME, SecurityViews::defaultDatabase)
            .fixedColumns("password sysname NULL, language sysname = us_english, denylogin int, hasaccess int = 1")
            .fixedColumns("isntname int, isntgroup int, isntuser int")
            .column("sysadmin", INT, login -> login.roles().contains(Principals.SYSADMIN) ? 1 : 0)
            .column("loginname", SYSNAME, Principal::name);

    static final CatalogView<?> PROCESSES = SessionViews.processes("sysprocesses");

    static final CatalogView<?> FILES = EmptyViews.sys("sysfiles", """
            fileid smallint, groupid smallint, size int, maxsize int, growth int, status int, perf int, name sysname,
            filename nvarchar(260)""");

    static final CatalogView<?> FILEGROUPS =
            EmptyViews.sys("sysfilegroups", "groupid smallint, allocpolicy smallint, status int, groupname sysname");

    private CompatibilityViews() {}

    private static @Nullable Integer small(int id) {
        return id <= Short.MAX_VALUE ? id : null;
    }

    private static <T> CatalogView<T> sizes(CatalogView<T> view, Function<T, TsqlType> type) {
        return view.column("length", SMALLINT, type.andThen(SystemTypes::bytes))
                .column("xprec", TINYINT, type.andThen(SystemTypes::precision))
                .column("xscale", TINYINT, type.andThen(TsqlType::scale));
    }

    private static <T> CatalogView<T> digits(CatalogView<T> view, Function<T, TsqlType> of) {
        return view.column(
                        "prec",
                        SMALLINT,
                        of.andThen(type ->
                                type.isString() || type.isBytes() ? type.length() : SystemTypes.precision(type)))
                .nullableColumn(
                        "scale",
                        INT,
                        row -> of.apply(row).isExactNumber() || of.apply(row).isTemporal()
                                ? of.apply(row).scale()
                                : null);
    }

    private static CatalogView<Principal> dates(CatalogView<Principal> view) {
        return view.column("createdate", DATETIME, principal -> SchemaObject.moment(principal.created()))
                .column("updatedate", DATETIME, principal -> SchemaObject.moment(principal.created()));
    }

    private static List<Comment> comments(VisibleCatalog catalog) {
        List<Comment> comments = new ArrayList<>();
        for (SchemaObject object : catalog.objects()) {
            String text = catalog.definition(object).orElse("");
            for (int start = 0, piece = 1; start < text.length(); piece++) {
                String part = CatalogView.cut(
                        text.substring(start, Math.min(text.length(), start + COMMENT_LENGTH + 1)), COMMENT_LENGTH);
                comments.add(new Comment(object, piece, part));
                start += part.length();
            }
        }
        return comments;
    }

    private static String oldType(SchemaObject object) {
        String code = object.type().code();
        return code.equals("PK") || code.equals("UQ") ? "K " : code;
    }
}
