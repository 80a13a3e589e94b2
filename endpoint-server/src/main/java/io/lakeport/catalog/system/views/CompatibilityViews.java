package io.lakeport.catalog.system.views;

import static io.lakeport.tsql.types.TsqlType.DATETIME;
import static io.lakeport.tsql.types.TsqlType.INT;
import static io.lakeport.tsql.types.TsqlType.SMALLINT;
import static io.lakeport.tsql.types.TsqlType.SYSNAME;

import io.lakeport.catalog.system.CatalogView;
import io.lakeport.catalog.system.SchemaObject;
import io.lakeport.catalog.system.VisibleCatalog;
import org.jspecify.annotations.Nullable;

/** SQL Server 2000's list of objects, which SchemaCrawler and old scripts still read. */
final class CompatibilityViews {
    static final CatalogView<SchemaObject> OBJECTS = CatalogView.over("sys", "sysobjects", VisibleCatalog::objects)
            .column("name", SYSNAME, SchemaObject::name)
            .findsObjects()
            .column("id", INT, SchemaObject::id)
            .findsObjects()
            .column("xtype", ObjectViews.TYPE_CODE, object -> object.type().code())
            .nullableColumn("uid", SMALLINT, CompatibilityViews::shortSchemaId)
            .fixedColumns("info smallint, status int, base_schema_ver int, replinfo int")
            .requiredColumn("parent_obj", INT, ObjectViews::parentId)
            .findsParents()
            .column("crdate", DATETIME, object -> SchemaObject.moment(object.created()))
            .fixedColumns("ftcatid smallint, schema_ver int, stats_schema_ver int")
            .nullableColumn("type", ObjectViews.TYPE_CODE, CompatibilityViews::oldType)
            .fixedColumns("userstat smallint, sysstat smallint, indexdel smallint")
            .column("refdate", DATETIME, object -> SchemaObject.moment(object.created()))
            .fixedColumns("version int, deltrig int, instrig int, updtrig int, seltrig int")
            .fixedColumns("category int, cache smallint");

    private CompatibilityViews() {}

    /** As in SQL Server, an id that does not fit is NULL. */
    private static @Nullable Integer shortSchemaId(SchemaObject object) {
        return object.schemaId() <= Short.MAX_VALUE ? object.schemaId() : null;
    }

    private static String oldType(SchemaObject object) {
        String code = object.type().code();
        return code.equals("PK") || code.equals("UQ") ? "K " : code;
    }
}
