package io.lakeport.session.procedure;

import io.lakeport.bind.scope.Relation;
import io.lakeport.catalog.system.CatalogView;
import io.lakeport.catalog.system.VisibleCatalog;
import io.lakeport.catalog.system.listings.CatalogRequest;
import io.lakeport.catalog.system.listings.ColumnListings;
import io.lakeport.catalog.system.listings.HelpListings;
import io.lakeport.catalog.system.listings.KeyListings;
import io.lakeport.catalog.system.listings.ObjectListings;
import io.lakeport.catalog.system.listings.PrivilegeListings;
import io.lakeport.catalog.system.listings.TypeListing;
import io.lakeport.plan.node.Plans;
import io.lakeport.session.frame.ResultSender;
import io.lakeport.tsql.result.Column;
import java.util.List;
import java.util.function.Function;

/** The system procedures through which JDBC and ODBC drivers, and people, read the catalog. */
final class CatalogProcedures {
    private static final String TABLE =
            "@table_name nvarchar(384), @table_owner nvarchar(384) = NULL, @table_qualifier sysname = NULL";
    private static final String COLUMN = TABLE + ", @column_name nvarchar(384) = NULL";
    private static final String OPTIONS = ", @ODBCVer int = 2, @fUsePattern bit = 1";
    private static final String TYPE = "@data_type int = 0, @ODBCVer tinyint = 2";
    private static final String INDEX =
            TABLE + ", @index_name sysname = '%', @is_unique char(1) = 'N', @accuracy char(1) = 'Q'";
    private static final String SPECIAL =
            TABLE + ", @col_type char(1) = 'R', @scope char(1) = 'T', @nullable char(1) = 'U', @ODBCVer int = 2";
    private static final String PARAMETER =
            "@procedure_name nvarchar(390) = '%', @procedure_owner nvarchar(384) = NULL, "
                    + "@procedure_qualifier sysname = NULL, @column_name nvarchar(384) = NULL" + OPTIONS;

    private static final String TABLE_PATTERN =
            "@table_name nvarchar(384) = NULL, @table_owner nvarchar(384) = NULL, @table_qualifier sysname = NULL, "
                    + "@table_type varchar(100) = NULL, @fUsePattern bit = 1";

    static final BuiltInProcedure TABLES = listing("sp_tables", TABLE_PATTERN, ObjectListings::tables);

    /** ODBC drivers call this one if the database's name has a wildcard, as {@code _} is. */
    static final BuiltInProcedure TABLES_BY_WILDCARD = listing("sp_tableswc", TABLE_PATTERN, ObjectListings::tables);

    static final BuiltInProcedure COLUMNS = listing("sp_columns", COLUMN + OPTIONS, ColumnListings::columns);
    static final BuiltInProcedure COLUMNS_100 =
            listing("sp_columns_100", COLUMN + ", @NameScope int = 0" + OPTIONS, ColumnListings::columns);
    static final BuiltInProcedure TYPES = listing("sp_datatype_info", TYPE, TypeListing::types);
    static final BuiltInProcedure TYPES_100 = listing("sp_datatype_info_100", TYPE, TypeListing::types);
    static final BuiltInProcedure PRIMARY_KEYS = listing("sp_pkeys", TABLE, KeyListings::primaryKeys);
    static final BuiltInProcedure FOREIGN_KEYS = listing(
            "sp_fkeys",
            "@pktable_name sysname = NULL, @pktable_owner sysname = NULL, @pktable_qualifier sysname = NULL, "
                    + "@fktable_name sysname = NULL, @fktable_owner sysname = NULL, @fktable_qualifier sysname = NULL",
            KeyListings::foreignKeys);
    static final BuiltInProcedure STATISTICS = listing("sp_statistics", INDEX, KeyListings::statistics);
    static final BuiltInProcedure STATISTICS_100 = listing("sp_statistics_100", INDEX, KeyListings::statistics);
    static final BuiltInProcedure SPECIAL_COLUMNS = listing("sp_special_columns", SPECIAL, KeyListings::specialColumns);
    static final BuiltInProcedure SPECIAL_COLUMNS_100 =
            listing("sp_special_columns_100", SPECIAL, KeyListings::specialColumns);
    static final BuiltInProcedure ROUTINES = listing(
            "sp_stored_procedures",
            "@sp_name nvarchar(390) = NULL, @sp_owner nvarchar(384) = NULL, @sp_qualifier sysname = NULL, "
                    + "@fUsePattern bit = 1",
            ObjectListings::routines);
    static final BuiltInProcedure PARAMETERS = listing("sp_sproc_columns", PARAMETER, ColumnListings::parameters);
    static final BuiltInProcedure PARAMETERS_100 =
            listing("sp_sproc_columns_100", PARAMETER, ColumnListings::parameters);

    static final BuiltInProcedure TABLE_PRIVILEGES =
            listing("sp_table_privileges", TABLE + ", @fUsePattern bit = 1", PrivilegeListings::tables);
    static final BuiltInProcedure COLUMN_PRIVILEGES =
            listing("sp_column_privileges", COLUMN, PrivilegeListings::columns);
    static final BuiltInProcedure DATABASES = listing("sp_databases", "", ObjectListings::databases);
    static final BuiltInProcedure HELP = listings("sp_help", "@objname nvarchar(776) = NULL", HelpListings::help);
    static final BuiltInProcedure HELP_INDEX =
            listings("sp_helpindex", "@objname nvarchar(776)", HelpListings::indexes);
    static final BuiltInProcedure HELP_CONSTRAINT = listings(
            "sp_helpconstraint", "@objname nvarchar(776), @nomsg varchar(5) = 'msg'", HelpListings::constraints);
    static final BuiltInProcedure SPACE_USED = listings(
            "sp_spaceused", "@objname nvarchar(776) = NULL, @updateusage varchar(5) = NULL", HelpListings::space);

    private CatalogProcedures() {}

    static Relation relation(CatalogView<?> view, VisibleCatalog catalog) {
        List<Column> columns = view.columns(catalog);
        return new Relation(
                new Plans()
                        .rows(
                                view.rows(catalog),
                                columns.stream().map(Column::type).toList()),
                columns);
    }

    static BuiltInProcedure listing(String name, String parameters, Function<CatalogRequest, CatalogView<?>> result) {
        return listings(name, parameters, request -> List.of(result.apply(request)));
    }

    private static BuiltInProcedure listings(
            String name, String parameters, Function<CatalogRequest, List<CatalogView<?>>> results) {
        return new BuiltInProcedure(
                name,
                parameters,
                frame -> frame.evaluate(execution -> {
                            CatalogRequest request = new CatalogRequest(
                                    execution.catalog(),
                                    parameter -> parameters.contains(parameter + " ")
                                            ? frame.variables().get(parameter).content()
                                            : null,
                                    name.contains("_100"));
                            return results.apply(request).stream()
                                    .map(view -> relation(view, request.catalog()))
                                    .toList();
                        })
                        .forEach(relation -> new ResultSender(frame).send(relation)));
    }
}
