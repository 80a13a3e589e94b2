package io.lakeport.session.procedure;

import io.lakeport.catalog.system.CatalogView;
import io.lakeport.catalog.system.listings.CatalogRequest;
import io.lakeport.catalog.system.listings.Rowsets;
import io.lakeport.tsql.error.QueryError;
import io.lakeport.tsql.syntax.Parser;
import io.lakeport.tsql.syntax.tree.Name;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.Value;
import java.util.Arrays;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The system procedures through which OLE DB providers read the catalog. A rowset's variants differ in what they name. */
final class RowsetProcedures {
    static final BuiltInProcedure USER = rowset("sp_oledb_ro_usrname", "", Rowsets::user);
    static final BuiltInProcedure CATALOGS = rowset("sp_catalogs_rowset", "catalog_name", Rowsets::catalogs);
    static final BuiltInProcedure CATALOGS_2 = rowset("sp_catalogs_rowset2", "", Rowsets::catalogs);
    static final BuiltInProcedure SCHEMAS = rowset("sp_schemata_rowset", "schema_name schema_owner", Rowsets::schemas);
    static final BuiltInProcedure TABLES =
            rowset("sp_tables_rowset", "table_name table_schema table_type", Rowsets::tables);
    static final BuiltInProcedure TABLES_2 = rowset("sp_tables_rowset2", "table_schema table_type", Rowsets::tables);
    static final BuiltInProcedure COLUMNS_90 =
            rowset("sp_columns_90_rowset", "table_name table_schema column_name", Rowsets::columns);
    static final BuiltInProcedure COLUMNS_90_2 =
            rowset("sp_columns_90_rowset2", "table_schema column_name", Rowsets::columns);
    static final BuiltInProcedure COLUMNS =
            rowset("sp_columns_100_rowset", "table_name table_schema column_name", Rowsets::columns);
    static final BuiltInProcedure COLUMNS_2 =
            rowset("sp_columns_100_rowset2", "table_schema column_name", Rowsets::columns);
    static final BuiltInProcedure PRIMARY_KEYS =
            rowset("sp_primary_keys_rowset", "table_name table_schema", Rowsets::primaryKeys);
    static final BuiltInProcedure PRIMARY_KEYS_2 =
            rowset("sp_primary_keys_rowset2", "table_schema", Rowsets::primaryKeys);
    static final BuiltInProcedure FOREIGN_KEYS = rowset(
            "sp_foreign_keys_rowset",
            "pk_table_name pk_table_schema foreignkey_tab_name foreignkey_tab_schema foreignkey_tab_catalog",
            Rowsets::foreignKeys);
    static final BuiltInProcedure FOREIGN_KEYS_2 = rowset(
            "sp_foreign_keys_rowset2",
            "foreignkey_tab_name foreignkey_tab_schema pk_table_name pk_table_schema pk_table_catalog",
            Rowsets::foreignKeys);
    static final BuiltInProcedure FOREIGN_KEYS_3 = rowset(
            "sp_foreign_keys_rowset3",
            "pk_table_schema pk_table_catalog foreignkey_tab_schema foreignkey_tab_catalog",
            Rowsets::foreignKeys);
    static final BuiltInProcedure INDEXES =
            rowset("sp_indexes_100_rowset", "table_name index_name table_schema", Rowsets::indexes);
    static final BuiltInProcedure INDEXES_2 =
            rowset("sp_indexes_100_rowset2", "index_name table_schema", Rowsets::indexes);
    static final BuiltInProcedure ROUTINES =
            rowset("sp_procedures_rowset", "procedure_name group_number procedure_schema", Rowsets::routines);
    static final BuiltInProcedure ROUTINES_2 = rowset("sp_procedures_rowset2", "procedure_schema", Rowsets::routines);

    static final BuiltInProcedure TABLE_FACTS =
            rowset("sp_tables_info_90_rowset", "table_name table_schema table_type", Rowsets::tableFacts);
    static final BuiltInProcedure TABLE_FACTS_64 =
            rowset("sp_tables_info_90_rowset_64", "table_name table_schema table_type", Rowsets::tableFacts);
    static final BuiltInProcedure CHECK_CONSTRAINTS = rowset(
            "sp_check_constbytable_rowset",
            "table_name table_schema constraint_name constraint_schema",
            Rowsets::checkConstraints);
    static final BuiltInProcedure STATISTICS = rowset(
            "sp_table_statistics2_rowset",
            "table_name table_schema table_catalog stat_name stat_schema stat_catalog",
            Rowsets::statistics);

    /** It gives the version and locks nothing, since Lakeport cannot keep a writer from changing a table. */
    static final BuiltInProcedure SCHEMA_LOCK = new BuiltInProcedure(
            "sp_getschemalock", "@handle int OUTPUT, @version bigint OUTPUT, @name nvarchar(1035)", frame -> {
                Name name = Parser.parseName(BuiltInProcedure.text(frame, "@name"));
                long version = frame.evaluate(execution -> execution
                                .catalog()
                                .of(name)
                                .flatMap(there -> there.object(name).map(table -> Rowsets.schemaVersion(there, table))))
                        .orElseThrow(() -> QueryError.UNKNOWN_OBJECT.with(name, ""));
                frame.assign("@handle", Value.ofInt(1));
                frame.assign("@version", new Value(TsqlType.BIGINT, version));
            });

    static final BuiltInProcedure SCHEMA_UNLOCK =
            new BuiltInProcedure("sp_releaseschemalock", "@handle int", frame -> {});

    private RowsetProcedures() {}

    private static BuiltInProcedure rowset(
            String name, String restrictions, Function<CatalogRequest, CatalogView<?>> result) {
        String parameters = Arrays.stream(restrictions.split(" ", -1))
                .filter(restriction -> !restriction.isEmpty())
                .map(restriction -> "@" + restriction + " sysname = NULL")
                .collect(Collectors.joining(", "));
        return CatalogProcedures.listing(name, parameters, result);
    }
}
