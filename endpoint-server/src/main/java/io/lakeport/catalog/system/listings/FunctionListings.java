package io.lakeport.catalog.system.listings;

import static io.lakeport.tsql.types.TsqlType.SQL_VARIANT;
import static io.lakeport.tsql.types.TsqlType.SYSNAME;
import static io.lakeport.tsql.types.TsqlType.nvarchar;
import static io.lakeport.tsql.types.TsqlType.varchar;

import io.lakeport.catalog.system.CatalogView;
import io.lakeport.catalog.system.Lookup;
import io.lakeport.catalog.system.VisibleCatalog;
import io.lakeport.catalog.system.views.TableViews;
import io.lakeport.catalog.system.views.TableViews.Comment;
import io.lakeport.tsql.collation.CollationFacts;
import io.lakeport.tsql.collation.Collations;
import io.lakeport.tsql.types.Collation;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** The rows of the table functions of {@code sys} that read the catalog. */
public final class FunctionListings {
    private FunctionListings() {}

    /** The collations that a lakehouse can have. */
    public static CatalogView<?> collations() {
        return CatalogView.result(Collations.all())
                .nullableColumn("name", SYSNAME, Collation::name)
                .nullableColumn(
                        "description", nvarchar(1000), collation -> new CollationFacts(collation).description());
    }

    /**
     * {@code fn_listextendedproperty}. Only tables and their columns have a property.
     *
     * @param arguments the property's name, then a type and a name for each of three levels; empty for NULL
     */
    public static CatalogView<?> properties(VisibleCatalog catalog, List<String> arguments) {
        String table = arguments.get(4);
        String column = arguments.get(6);
        boolean ofColumns = arguments.get(5).equalsIgnoreCase("COLUMN");
        boolean canMatch = isOpenOr(arguments.get(0), "MS_Description")
                && arguments.get(1).equalsIgnoreCase("SCHEMA")
                && arguments.get(3).equalsIgnoreCase("TABLE")
                && (ofColumns ? !table.isEmpty() : arguments.get(5).isEmpty());
        Function<Comment, String> name = comment -> ofColumns
                ? catalog.columns(comment.table()).get(comment.column() - 1).name()
                : comment.table().name();
        List<Comment> comments = !canMatch
                ? List.of()
                : TableViews.comments(table.isEmpty() ? catalog : catalog.focusedOn(Set.of(Lookup.fold(table))))
                        .stream()
                        .filter(comment -> comment.table().schema().equalsIgnoreCase(arguments.get(2)))
                        .filter(comment -> (comment.column() > 0) == ofColumns)
                        .filter(comment -> !ofColumns || isOpenOr(column, name.apply(comment)))
                        .toList();
        return CatalogView.result(comments)
                .nullableColumn("objtype", varchar(128), comment -> ofColumns ? "COLUMN" : "TABLE")
                .nullableColumn("objname", SYSNAME, name::apply)
                .fixedColumns("name sysname = MS_Description")
                .nullableColumn("value", SQL_VARIANT, comment -> TableViews.variant(comment.text()));
    }

    private static boolean isOpenOr(String wanted, String name) {
        return wanted.isEmpty() || wanted.equalsIgnoreCase(name);
    }
}
