package io.lakeport.catalog.system.functions;

import static io.lakeport.catalog.system.functions.SystemFunctions.catalog;
import static io.lakeport.catalog.system.functions.SystemFunctions.lookUp;
import static io.lakeport.tsql.types.TsqlType.DATETIME;
import static io.lakeport.tsql.types.TsqlType.INT;
import static io.lakeport.tsql.types.TsqlType.NVARCHAR_MAX;
import static io.lakeport.tsql.types.TsqlType.SYSNAME;

import io.lakeport.catalog.system.SchemaObject;
import io.lakeport.catalog.system.VisibleCatalog;
import io.lakeport.catalog.system.VisibleKey;
import io.lakeport.plan.Expr;
import io.lakeport.plan.functions.BuiltIn;
import io.lakeport.tsql.types.TsqlType;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Facts about indexes, which here are a table's heap and its keys, and about the storage that Lakeport lacks. */
final class IndexFunctions {
    static final BuiltIn INDEXPROPERTY = BuiltIn.scalar("INDEXPROPERTY")
            .takes(3)
            .is(call -> lookUp(
                    call,
                    INT,
                    List.of(INT, NVARCHAR_MAX, NVARCHAR_MAX),
                    row -> indexes(catalog(call), catalog(call).object(row.integer(0)))
                            .filter(key -> key.name().equalsIgnoreCase(row.text(1)))
                            .findFirst()
                            .map(key -> ofIndex(key, PropertyFunctions.property(row)))
                            .orElse(null)));

    static final BuiltIn INDEX_COL = BuiltIn.scalar("INDEX_COL")
            .takes(3)
            .is(call -> lookUp(
                    call,
                    SYSNAME,
                    List.of(NVARCHAR_MAX, INT, INT),
                    row -> MetadataFunctions.parse(row.text(0)).stream()
                            .flatMap(name -> catalog(call).of(name).stream()
                                    .flatMap(there -> indexes(there, there.object(name))))
                            .filter(key -> key.declared().index() == row.integer(1))
                            .flatMap(key -> key.parts().stream())
                            .filter(part -> part.ordinal() == row.integer(2))
                            .map(part -> part.column().name())
                            .findFirst()
                            .orElse(null)));

    static final BuiltIn INDEXKEY_PROPERTY = BuiltIn.scalar("INDEXKEY_PROPERTY")
            .takes(4)
            .is(call -> lookUp(
                    call,
                    INT,
                    List.of(INT, INT, INT, NVARCHAR_MAX),
                    row -> indexes(catalog(call), catalog(call).object(row.integer(0)))
                            .filter(key -> key.declared().index() == row.integer(1))
                            .flatMap(key -> key.parts().stream())
                            .filter(part -> part.ordinal() == row.integer(2))
                            .findFirst()
                            .map(part -> switch (PropertyFunctions.property(row)) {
                                case "columnid" -> Long.valueOf(part.column().position());
                                case "isdescending" -> Long.valueOf(0);
                                default -> null;
                            })
                            .orElse(null)));

    static final BuiltIn STATS_DATE = absent("STATS_DATE", 2, DATETIME);
    static final BuiltIn FILEGROUP_NAME = absent("FILEGROUP_NAME", 1, SYSNAME);
    static final BuiltIn XML_SCHEMA_NAMESPACE = absent("XML_SCHEMA_NAMESPACE", 2, NVARCHAR_MAX);
    static final BuiltIn FILEGROUP_ID = absent("FILEGROUP_ID", 1, INT);
    static final BuiltIn FILEGROUPPROPERTY = absent("FILEGROUPPROPERTY", 2, INT);
    static final BuiltIn FILE_NAME = absent("FILE_NAME", 1, SYSNAME);
    static final BuiltIn FILEPROPERTY = absent("FILEPROPERTY", 2, INT);
    static final BuiltIn FULLTEXTCATALOGPROPERTY = absent("FULLTEXTCATALOGPROPERTY", 2, INT);
    static final BuiltIn ASSEMBLYPROPERTY = absent("ASSEMBLYPROPERTY", 2, TsqlType.SQL_VARIANT);
    static final BuiltIn IDENT_SEED = absent("IDENT_SEED", 1, TsqlType.decimal(38, 0));
    static final BuiltIn IDENT_INCR = absent("IDENT_INCR", 1, TsqlType.decimal(38, 0));

    static final BuiltIn FULLTEXTSERVICEPROPERTY = BuiltIn.scalar("FULLTEXTSERVICEPROPERTY")
            .takes(1)
            .is(call -> lookUp(
                    call,
                    INT,
                    List.of(NVARCHAR_MAX),
                    row -> row.text(0).equalsIgnoreCase("IsFullTextInstalled") ? 0L : null));

    private IndexFunctions() {}

    private static BuiltIn absent(String name, int arguments, TsqlType type) {
        return BuiltIn.scalar(name).takes(arguments).is(call -> Expr.constant(type, null));
    }

    private static Stream<VisibleKey> indexes(VisibleCatalog catalog, Optional<SchemaObject> table) {
        return table.stream().flatMap(found -> catalog.keysOf(found).stream()).filter(key -> !key.isForeign());
    }

    private static @Nullable Long ofIndex(VisibleKey key, String property) {
        return switch (property) {
            case "indexid" -> Long.valueOf(key.declared().index());
            case "isunique", "ispagelockdisallowed", "isrowlockdisallowed" -> Long.valueOf(1);
            case "indexdepth",
                    "indexfillfactor",
                    "isautostatistics",
                    "isclustered",
                    "iscolumnstore",
                    "isdisabled",
                    "isfulltextkey",
                    "ishypothetical",
                    "isoptimizedforsequentialkey",
                    "ispadindex",
                    "isstatistics" -> Long.valueOf(0);
            default -> null;
        };
    }
}
