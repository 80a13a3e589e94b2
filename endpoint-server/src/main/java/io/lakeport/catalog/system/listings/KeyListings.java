package io.lakeport.catalog.system.listings;

import static io.lakeport.tsql.types.TsqlType.INT;
import static io.lakeport.tsql.types.TsqlType.SMALLINT;
import static io.lakeport.tsql.types.TsqlType.SYSNAME;

import io.lakeport.catalog.system.CatalogView;
import io.lakeport.catalog.system.SchemaObject;
import io.lakeport.catalog.system.SchemaObject.ObjectType;
import io.lakeport.catalog.system.VisibleCatalog;
import io.lakeport.catalog.system.VisibleCatalog.ObjectColumn;
import io.lakeport.catalog.system.VisibleKey;
import io.lakeport.catalog.system.VisibleKey.Part;
import io.lakeport.catalog.system.views.LakehouseViews;
import io.lakeport.tsql.error.CatalogError;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The results of the ODBC procedures on keys and indexes. */
public final class KeyListings {
    private static final Comparator<SchemaObject> BY_NAME =
            Comparator.comparing(SchemaObject::schema).thenComparing(SchemaObject::name);

    /** A key's column; with none, the row on the table itself. */
    private record Statistic(SchemaObject table, Optional<Part> part) {
        @Nullable
        Object of(Function<Part, Object> fact) {
            return part.map(fact).orElse(null);
        }
    }

    private KeyListings() {}

    public static CatalogView<?> primaryKeys(CatalogRequest request) {
        List<VisibleKey> keys =
                keys(request).stream().filter(VisibleKey::isPrimary).toList();
        return ObjectListings.tableColumns(
                        CatalogView.result(VisibleKey.parts(keys)),
                        part -> part.key().table())
                .nullableColumn("COLUMN_NAME", SYSNAME, part -> part.column().name())
                .nullableColumn("KEY_SEQ", SMALLINT, Part::ordinal)
                .nullableColumn("PK_NAME", SYSNAME, part -> part.key().name());
    }

    /** In this procedure alone, 1 stands for {@code NO ACTION}. */
    public static CatalogView<?> foreignKeys(CatalogRequest request) {
        if (request.text("@pktable_name").isEmpty()
                && request.text("@fktable_name").isEmpty()) {
            throw CatalogError.NO_TABLE_NAMED.with();
        }
        boolean hasOwn = !request.text("@fktable_qualifier").isEmpty();
        VisibleCatalog there = request.database(hasOwn ? "@fktable_qualifier" : "@pktable_qualifier");
        List<Part> parts =
                references(request, there, "@pktable_owner", "@pktable_name", "@fktable_owner", "@fktable_name");
        return CatalogView.result(parts)
                .with(view -> side(side(view, "PK", Part::targetColumn), "FK", Part::column))
                .nullableColumn("KEY_SEQ", SMALLINT, Part::ordinal)
                .fixedColumns("UPDATE_RULE smallint NULL = 1, DELETE_RULE smallint NULL = 1")
                .nullableColumn("FK_NAME", SYSNAME, part -> part.key().name())
                .nullableColumn(
                        "PK_NAME", SYSNAME, part -> part.key().referenced().name())
                .fixedColumns("DEFERRABILITY smallint NULL = 7");
    }

    public static CatalogView<?> statistics(CatalogRequest request) {
        VisibleCatalog there = request.database("@table_qualifier");
        Predicate<String> isWanted =
                request.like(request.text("@index_name").isEmpty() ? "%" : request.text("@index_name"));
        List<Statistic> rows = new ArrayList<>();
        for (SchemaObject table : request.tables(there, "@table_owner", "@table_name")) {
            if (table.type() == ObjectType.USER_TABLE) {
                rows.add(new Statistic(table, Optional.empty()));
            }
            there.keysOf(table).stream()
                    .filter(key -> !key.isForeign() && isWanted.test(key.name()))
                    .sorted(Comparator.comparing(VisibleKey::name))
                    .flatMap(key -> key.parts().stream())
                    .forEach(part -> rows.add(new Statistic(table, Optional.of(part))));
        }
        return ObjectListings.tableColumns(CatalogView.result(rows), Statistic::table)
                .nullableColumn("NON_UNIQUE", SMALLINT, row -> row.of(part -> 0))
                .nullableColumn(
                        "INDEX_QUALIFIER",
                        SYSNAME,
                        row -> row.of(part -> row.table().name()))
                .nullableColumn(
                        "INDEX_NAME", SYSNAME, row -> row.of(part -> part.key().name()))
                .column("TYPE", SMALLINT, row -> row.part().isPresent() ? 3 : 0)
                .nullableColumn("SEQ_IN_INDEX", SMALLINT, row -> row.of(Part::ordinal))
                .nullableColumn(
                        "COLUMN_NAME",
                        SYSNAME,
                        row -> row.of(part -> part.column().name()))
                .nullableColumn("COLLATION", TsqlType.sized(TypeKind.CHAR, 1), row -> row.of(part -> "A"))
                .nullableColumn(
                        "CARDINALITY",
                        INT,
                        row -> row.part().isEmpty()
                                        && LakehouseViews.rowCount(there, row.table()) instanceof Long count
                                        && count <= Integer.MAX_VALUE
                                ? count
                                : null)
                .fixedColumns("PAGES int NULL, FILTER_CONDITION varchar(128) NULL");
    }

    /** The columns that are declared to identify a row. None changes with each of its versions. */
    public static CatalogView<?> specialColumns(CatalogRequest request) {
        boolean takesNullable = !request.text("@nullable").equalsIgnoreCase("O");
        List<ObjectColumn> columns = keys(request).stream()
                .filter(key -> !key.isForeign() && request.text("@col_type").equalsIgnoreCase("R"))
                .filter(key -> takesNullable
                        || key.columns().stream().noneMatch(row -> row.column().nullable()))
                .min(Comparator.comparing(key -> !key.isPrimary()))
                .map(VisibleKey::columns)
                .orElse(List.of());
        Function<ObjectColumn, OdbcType> type =
                row -> request.describe(row.column().type());
        return CatalogView.result(columns)
                .nullableColumn("SCOPE", SMALLINT, row -> request.text("@scope").equalsIgnoreCase("C") ? 0 : 1)
                .nullableColumn("COLUMN_NAME", SYSNAME, ObjectColumn::name)
                .nullableColumn("DATA_TYPE", SMALLINT, row -> type.apply(row).code())
                .nullableColumn("TYPE_NAME", SYSNAME, row -> type.apply(row).name())
                .nullableColumn("PRECISION", INT, row -> type.apply(row).precision())
                .nullableColumn("LENGTH", INT, row -> type.apply(row).length())
                .nullableColumn("SCALE", SMALLINT, row -> type.apply(row).scale())
                .fixedColumns("PSEUDO_COLUMN smallint NULL = 1");
    }

    /** The columns of the foreign keys between the tables that these parameters name, in the order of the open end. */
    static List<Part> references(
            CatalogRequest request, VisibleCatalog there, String toSchema, String to, String fromSchema, String from) {
        boolean startsAtTarget = request.text(from).isEmpty();
        List<VisibleKey> keys = (startsAtTarget
                        ? request.tables(there, toSchema, to)
                        : request.tables(there, fromSchema, from))
                .stream()
                        .flatMap(table -> there.keysAround(table).stream()
                                .filter(key -> key.isForeign()
                                        && (startsAtTarget ? key.referenced() : key)
                                                        .table()
                                                        .id()
                                                == table.id()))
                        .toList();
        Function<VisibleKey, SchemaObject> end = key -> (startsAtTarget ? key : key.referenced()).table();
        keys = request.matching(
                keys, request.text(startsAtTarget ? fromSchema : toSchema), end.andThen(SchemaObject::schema));
        keys = request.matching(keys, request.text(startsAtTarget ? from : to), end.andThen(SchemaObject::name));
        return VisibleKey.parts(
                keys.stream().sorted(Comparator.comparing(end, BY_NAME)).toList());
    }

    private static List<VisibleKey> keys(CatalogRequest request) {
        VisibleCatalog there = request.database("@table_qualifier");
        return request.tables(there, "@table_owner", "@table_name").stream()
                .flatMap(table -> there.keysOf(table).stream())
                .toList();
    }

    private static CatalogView<Part> side(CatalogView<Part> view, String prefix, Function<Part, ObjectColumn> of) {
        return view.nullableColumn(
                        prefix + "TABLE_QUALIFIER",
                        SYSNAME,
                        part -> of.apply(part).object().database())
                .nullableColumn(
                        prefix + "TABLE_OWNER",
                        SYSNAME,
                        part -> of.apply(part).object().schema())
                .nullableColumn(
                        prefix + "TABLE_NAME",
                        SYSNAME,
                        part -> of.apply(part).object().name())
                .nullableColumn(
                        prefix + "COLUMN_NAME", SYSNAME, part -> of.apply(part).name());
    }
}
