package io.lakeport.catalog.system.listings;

import static io.lakeport.tsql.types.TsqlType.SYSNAME;
import static io.lakeport.tsql.types.TsqlType.varchar;

import io.lakeport.catalog.system.CatalogView;
import io.lakeport.catalog.system.SchemaObject;
import io.lakeport.catalog.system.VisibleCatalog;
import io.lakeport.catalog.system.views.PrivilegeViews;
import io.lakeport.catalog.system.views.PrivilegeViews.Privilege;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The results of the procedures that list who may do what with a table or a column. */
public final class PrivilegeListings {
    private static final Comparator<Privilege> ORDER = Comparator.comparing(Privilege::column)
            .thenComparing(Privilege::name)
            .thenComparing(Privilege::grantee);

    private PrivilegeListings() {}

    public static CatalogView<?> tables(CatalogRequest request) {
        VisibleCatalog there = request.database("@table_qualifier");
        List<Privilege> rows = request.tables(there, "@table_owner", "@table_name").stream()
                .flatMap(table ->
                        all(there, table).filter(row -> row.column().isEmpty()).sorted(ORDER))
                .toList();
        return described(ObjectListings.tableColumns(CatalogView.result(rows), Privilege::table));
    }

    /** A right on the table is one on each of its columns. */
    public static CatalogView<?> columns(CatalogRequest request) {
        VisibleCatalog there = request.database("@table_qualifier");
        String pattern = request.text("@column_name");
        Predicate<String> isWanted = request.like(pattern.isEmpty() ? "%" : pattern);
        List<Privilege> rows = request.tables(there, "@table_owner", "@table_name").stream()
                .flatMap(table -> all(there, table)
                        .flatMap(row -> byColumn(there, row))
                        .distinct()
                        .sorted(ORDER))
                .filter(row -> !row.name().equals("DELETE") && isWanted.test(row.column()))
                .toList();
        return described(ObjectListings.tableColumns(CatalogView.result(rows), Privilege::table)
                .nullableColumn("COLUMN_NAME", SYSNAME, Privilege::column));
    }

    private static Stream<Privilege> all(VisibleCatalog catalog, SchemaObject table) {
        return Stream.concat(
                PrivilegeViews.owned(catalog, table).stream(), PrivilegeViews.granted(catalog, table).stream());
    }

    private static Stream<Privilege> byColumn(VisibleCatalog catalog, Privilege row) {
        return row.column().isEmpty()
                ? catalog.columns(row.table()).stream()
                        .map(column -> new Privilege(
                                row.table(), column.name(), row.grantor(), row.grantee(), row.name(), row.grantable()))
                : Stream.of(row);
    }

    private static CatalogView<Privilege> described(CatalogView<Privilege> view) {
        return view.nullableColumn("GRANTOR", SYSNAME, Privilege::grantor)
                .nullableColumn("GRANTEE", SYSNAME, Privilege::grantee)
                .nullableColumn("PRIVILEGE", varchar(32), Privilege::name)
                .nullableColumn("IS_GRANTABLE", varchar(3), Privilege::isGrantable);
    }
}
