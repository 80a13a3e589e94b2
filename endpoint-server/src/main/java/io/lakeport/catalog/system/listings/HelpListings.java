package io.lakeport.catalog.system.listings;

import static io.lakeport.tsql.types.TsqlType.DATETIME;
import static io.lakeport.tsql.types.TsqlType.INT;
import static io.lakeport.tsql.types.TsqlType.NVARCHAR_MAX;
import static io.lakeport.tsql.types.TsqlType.SMALLINT;
import static io.lakeport.tsql.types.TsqlType.SYSNAME;
import static io.lakeport.tsql.types.TsqlType.nvarchar;
import static io.lakeport.tsql.types.TsqlType.varchar;

import io.lakeport.catalog.system.CatalogView;
import io.lakeport.catalog.system.ColumnField;
import io.lakeport.catalog.system.RoutineParameter;
import io.lakeport.catalog.system.SchemaObject;
import io.lakeport.catalog.system.SchemaObject.ObjectType;
import io.lakeport.catalog.system.SystemTypes;
import io.lakeport.catalog.system.VisibleCatalog;
import io.lakeport.catalog.system.VisibleCatalog.ObjectColumn;
import io.lakeport.catalog.system.VisibleKey;
import io.lakeport.catalog.system.views.LakehouseViews;
import io.lakeport.catalog.system.views.PrivilegeViews;
import io.lakeport.catalog.system.views.SystemViews;
import io.lakeport.catalog.system.views.TableViews;
import io.lakeport.tsql.error.CatalogError;
import io.lakeport.tsql.error.DefinitionError;
import io.lakeport.tsql.syntax.Parser;
import io.lakeport.tsql.syntax.tree.Name;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The results of the procedures that describe an object to a person. */
public final class HelpListings {
    private HelpListings() {}

    /** {@code sp_help}: several results on one object, or else a list of all. */
    public static List<CatalogView<?>> help(CatalogRequest request) {
        VisibleCatalog catalog = request.catalog();
        if (request.text("@objname").isEmpty()) {
            return List.of(summary(catalog, request.select(catalog.objects(), "", ""))
                    .nullableColumn("Object_type", nvarchar(31), HelpListings::kind));
        }
        SchemaObject object = object(request);
        List<CatalogView<?>> results = new ArrayList<>();
        results.add(summary(catalog, List.of(object))
                .nullableColumn("Type", nvarchar(31), HelpListings::kind)
                .column("Created_datetime", DATETIME, found -> LakehouseViews.created(catalog, found)));
        List<ObjectColumn> columns = SystemViews.columns(catalog, object);
        if (!columns.isEmpty()) {
            results.add(columns(columns));
            results.add(CatalogView.result(List.of("No identity column defined."))
                    .nullableColumn("Identity", SYSNAME, text -> text)
                    .fixedColumns("Seed decimal(38) NULL, Increment decimal(38) NULL")
                    .nullColumn("Not For Replication", INT));
            results.add(lines("RowGuidCol", SYSNAME, Stream.of("No rowguidcol column defined.")));
        }
        if (object.isRoutine() && !RoutineParameter.of(object).isEmpty()) {
            results.add(parameters(RoutineParameter.of(object)));
        }
        if (object.type() == ObjectType.USER_TABLE) {
            results.addAll(indexes(request));
            results.addAll(constraints(catalog, object));
            results.addAll(fields(ColumnField.of(catalog, object)));
        }
        return results;
    }

    /** {@code sp_helpindex}: no result for a table without any. */
    public static List<CatalogView<?>> indexes(CatalogRequest request) {
        List<VisibleKey> keys = request.catalog().keysOf(object(request)).stream()
                .filter(key -> !key.isForeign())
                .toList();
        return keys.isEmpty()
                ? List.of()
                : List.of(CatalogView.result(keys)
                        .column("index_name", SYSNAME, VisibleKey::name)
                        .nullableColumn(
                                "index_description",
                                varchar(210),
                                key -> "nonclustered, unique, " + (key.isPrimary() ? "primary key" : "unique key"))
                        .nullableColumn("index_keys", nvarchar(2126), key -> list(key.columns())));
    }

    /** {@code sp_spaceused}. A table counts only if the caller may read all of it. */
    public static List<CatalogView<?>> space(CatalogRequest request) {
        VisibleCatalog catalog = request.catalog();
        if (request.text("@objname").isEmpty()) {
            long pages = catalog.objects(ObjectType.USER_TABLE).stream()
                    .mapToLong(table -> TableViews.pages(catalog, table).orElse(0L))
                    .sum();
            return List.of(
                    CatalogView.result(List.of(catalog.database().name()))
                            .nullableColumn("database_name", SYSNAME, name -> name)
                            .nullableColumn(
                                    "database_size",
                                    varchar(18),
                                    name -> String.format(Locale.ROOT, "%.2f MB", pages / 128.0))
                            .nullableColumn("unallocated space", varchar(18), name -> "0.00 MB"),
                    sizes(CatalogView.result(List.of(pages)), Optional.of(pages)));
        }
        SchemaObject table = object(request);
        Object rows = LakehouseViews.rowCount(catalog, table);
        return List.of(sizes(
                CatalogView.result(List.of(table))
                        .nullableColumn("name", SYSNAME, SchemaObject::name)
                        .nullableColumn(
                                "rows",
                                TsqlType.sized(TypeKind.CHAR, 20),
                                found -> rows == null ? null : String.format("%-20s", rows)),
                TableViews.pages(catalog, table)));
    }

    private static SchemaObject object(CatalogRequest request) {
        Name name = Parser.parseName(request.text("@objname"));
        String database = request.catalog().database().name();
        if (!name.fromEnd(2).isEmpty() && !name.fromEnd(2).equalsIgnoreCase(database)) {
            throw CatalogError.OTHER_DATABASE.with();
        }
        return SystemViews.object(request.catalog(), name)
                .orElseThrow(() -> DefinitionError.NO_SUCH_OBJECT.with(name, database));
    }

    private static CatalogView<SchemaObject> summary(VisibleCatalog catalog, List<SchemaObject> objects) {
        return CatalogView.result(objects)
                .column("Name", SYSNAME, SchemaObject::name)
                .nullableColumn("Owner", SYSNAME, object -> PrivilegeViews.user(catalog, catalog.ownerOf(object)));
    }

    private static String kind(SchemaObject object) {
        return switch (object.type().code().strip()) {
            case "P" -> "stored procedure";
            case "FN" -> "scalar function";
            case "IF" -> "inline function";
            case "TF" -> "table function";
            default ->
                object.type().name().toLowerCase(Locale.ROOT).replace('_', ' ').replace("constraint", "cns");
        };
    }

    private static CatalogView<?> columns(List<ObjectColumn> columns) {
        Function<ObjectColumn, TsqlType> type = row -> row.column().type();
        Predicate<ObjectColumn> hasDigits =
                row -> type.apply(row).isNumber() || type.apply(row).isTemporal();
        Predicate<ObjectColumn> hasLength =
                row -> type.apply(row).isString() || type.apply(row).isBytes();
        TsqlType digits = TsqlType.sized(TypeKind.CHAR, 5);
        return CatalogView.result(columns)
                .nullableColumn("Column_name", SYSNAME, ObjectColumn::name)
                .nullableColumn("Type", SYSNAME, row -> type.apply(row).kind().sqlName())
                .fixedColumns("Computed varchar(35) = no")
                .nullableColumn("Length", INT, row -> SystemTypes.bytes(type.apply(row)))
                .nullableColumn(
                        "Prec", digits, row -> padded(hasDigits.test(row), SystemTypes.precision(type.apply(row))))
                .nullableColumn(
                        "Scale",
                        digits,
                        row -> padded(hasDigits.test(row), type.apply(row).scale()))
                .nullableColumn("Nullable", varchar(35), row -> row.column().nullable() ? "yes" : "no")
                .nullableColumn("TrimTrailingBlanks", varchar(35), row -> hasLength.test(row) ? "no" : "(n/a)")
                .nullableColumn(
                        "FixedLenNullInSource",
                        varchar(35),
                        row -> !hasLength.test(row) ? "(n/a)" : row.column().nullable() ? "yes" : "no")
                .nullableColumn("Collation", SYSNAME, row -> collation(type.apply(row)));
    }

    /** No result for a table without structs. */
    private static List<CatalogView<?>> fields(List<ColumnField> fields) {
        return fields.isEmpty()
                ? List.of()
                : List.of(CatalogView.result(fields)
                        .column("Field_name", NVARCHAR_MAX, ColumnField::path)
                        .column("Type", SYSNAME, field -> field.type().toString()));
    }

    private static CatalogView<?> parameters(List<RoutineParameter> parameters) {
        return CatalogView.result(parameters)
                .nullableColumn("Parameter_name", SYSNAME, RoutineParameter::name)
                .nullableColumn("Type", SYSNAME, row -> row.type().kind().sqlName())
                .column("Length", SMALLINT, row -> SystemTypes.bytes(row.type()))
                .nullableColumn("Prec", INT, row -> new OdbcType(row.type(), true, true).precision())
                .nullableColumn("Scale", INT, row -> new OdbcType(row.type(), true, true).scale())
                .column("Param_order", INT, RoutineParameter::position)
                .nullableColumn("Collation", SYSNAME, row -> collation(row.type()));
    }

    /** {@code sp_helpconstraint}. */
    public static List<CatalogView<?>> constraints(CatalogRequest request) {
        List<CatalogView<?>> results = new ArrayList<>();
        if (!request.text("@nomsg").equals("nomsg")) {
            results.add(lines("Object Name", nvarchar(776), Stream.of(request.text("@objname"))));
        }
        results.addAll(constraints(request.catalog(), object(request)));
        return results;
    }

    private static List<CatalogView<?>> constraints(VisibleCatalog catalog, SchemaObject table) {
        List<CatalogView<?>> results = new ArrayList<>();
        List<VisibleKey> own = catalog.keysOf(table);
        if (!own.isEmpty()) {
            results.add(CatalogView.result(own)
                    .column(
                            "constraint_type",
                            nvarchar(146),
                            key -> key.declared().kind().name().replace('_', ' ')
                                    + (key.isForeign() ? "" : " (non-clustered)"))
                    .column("constraint_name", SYSNAME, VisibleKey::name)
                    .nullableColumn("delete_action", varchar(11), key -> key.isForeign() ? "No Action" : "(n/a)")
                    .nullableColumn("update_action", varchar(11), key -> key.isForeign() ? "No Action" : "(n/a)")
                    .nullableColumn("status_enabled", varchar(12), key -> "Not enforced")
                    .nullableColumn("status_for_replication", varchar(19), key -> "(n/a)")
                    .nullableColumn(
                            "constraint_keys",
                            NVARCHAR_MAX,
                            key -> list(key.columns())
                                    + key.target()
                                            .map(to -> " REFERENCES " + fullName(to.table()) + " ("
                                                    + list(key.targetColumns()) + ")")
                                            .orElse("")));
        }
        List<String> users = catalog.keysAround(table).stream()
                .filter(key -> key.isForeign() && key.referenced().table().id() == table.id())
                .map(key -> fullName(key.table()) + ": " + key.name())
                .toList();
        if (!users.isEmpty()) {
            results.add(lines("Table is referenced by foreign key", nvarchar(516), users.stream()));
        }
        return results;
    }

    private static <T> CatalogView<T> sizes(CatalogView<T> view, Optional<Long> pages) {
        Optional<String> size = pages.map(count -> count * 8 + " KB");
        return view.nullableColumn("reserved", varchar(18), row -> size.orElse(null))
                .nullableColumn("data", varchar(18), row -> size.orElse(null))
                .nullableColumn("index_size", varchar(18), row -> "0 KB")
                .nullableColumn("unused", varchar(18), row -> "0 KB");
    }

    private static CatalogView<String> lines(String heading, TsqlType type, Stream<String> lines) {
        return CatalogView.result(lines.toList()).nullableColumn(heading, type, line -> line);
    }

    private static String padded(boolean applies, int number) {
        return String.format("%-5s", applies ? String.valueOf(number) : "");
    }

    private static @Nullable String collation(TsqlType type) {
        return type.isString() ? type.collation().name() : null;
    }

    private static String fullName(SchemaObject table) {
        return table.database() + "." + table.schema() + "." + table.name();
    }

    private static String list(List<ObjectColumn> columns) {
        return CatalogView.cut(columns.stream().map(ObjectColumn::name).collect(Collectors.joining(", ")), 2126);
    }
}
