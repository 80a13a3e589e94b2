package io.lakeport.catalog.system.listings;

import static io.lakeport.tsql.types.TsqlType.SQL_VARIANT;
import static io.lakeport.tsql.types.TsqlType.SYSNAME;
import static io.lakeport.tsql.types.TsqlType.nvarchar;
import static io.lakeport.tsql.types.TsqlType.varchar;

import io.lakeport.catalog.system.CatalogView;
import io.lakeport.catalog.system.Lookup;
import io.lakeport.catalog.system.VisibleCatalog;
import io.lakeport.catalog.system.views.PropertyViews;
import io.lakeport.catalog.system.views.PropertyViews.Property;
import io.lakeport.tsql.collation.CollationFacts;
import io.lakeport.tsql.collation.Collations;
import io.lakeport.tsql.types.Collation;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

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
     * {@code fn_listextendedproperty}.
     *
     * @param arguments the property's name, then a type and a name for each of three levels; empty for NULL
     */
    public static CatalogView<?> properties(VisibleCatalog catalog, List<String> arguments) {
        List<String> path = new ArrayList<>();
        for (int i = 1; i < arguments.size() && !arguments.get(i).isEmpty(); i += 2) {
            path.addAll(arguments.subList(i, i + 2));
        }
        if (path.size() > 2 && path.get(0).equalsIgnoreCase("USER")) {
            // Before there were schemas, objects belonged to users.
            path.set(0, "SCHEMA");
        }
        String object = arguments.get(4);
        List<Property> found =
                PropertyViews.all(object.isEmpty() ? catalog : catalog.focusedOn(Set.of(Lookup.fold(object)))).stream()
                        .filter(row -> isOpenOr(arguments.get(0), row.name())
                                && row.place().path().size() == path.size())
                        .filter(row -> IntStream.range(0, path.size())
                                .allMatch(i -> path.get(i)
                                                .equalsIgnoreCase(
                                                        row.place().path().get(i))
                                        || (i == path.size() - 1 && path.get(i).isEmpty())))
                        .toList();
        return propertyColumns().listing(found);
    }

    public static CatalogView<Property> propertyColumns() {
        return CatalogView.<Property>result(List.of())
                .nullableColumn("objtype", varchar(128), row -> fromEnd(row, 2))
                .nullableColumn("objname", SYSNAME, row -> fromEnd(row, 1))
                .column("name", SYSNAME, Property::name)
                .nullableColumn("value", SQL_VARIANT, Property::value);
    }

    private static @Nullable String fromEnd(Property property, int count) {
        List<String> path = property.place().path();
        return path.isEmpty() ? null : path.get(path.size() - count);
    }

    private static boolean isOpenOr(String wanted, String name) {
        return wanted.isEmpty() || wanted.equalsIgnoreCase(name);
    }
}
