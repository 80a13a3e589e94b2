package io.lakeport.catalog.system.views;

import static io.lakeport.tsql.types.TsqlType.BIT;
import static io.lakeport.tsql.types.TsqlType.INT;
import static io.lakeport.tsql.types.TsqlType.SYSNAME;
import static io.lakeport.tsql.types.TsqlType.TINYINT;
import static io.lakeport.tsql.types.TsqlType.nvarchar;
import static io.lakeport.tsql.types.TsqlType.varchar;

import io.lakeport.catalog.system.CatalogView;
import io.lakeport.catalog.system.SchemaObject;
import io.lakeport.catalog.system.SchemaObject.ObjectType;
import io.lakeport.catalog.system.VisibleCatalog;
import io.lakeport.catalog.system.VisibleKey;
import io.lakeport.catalog.system.VisibleKey.Part;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The views on declared keys. A primary or unique key also shows as an index, which is where tools look for it. */
final class KeyViews {
    private static final String SCHEMA = InformationSchema.SCHEMA;

    /** A table's heap, or one of its keys. */
    record Index(SchemaObject table, Optional<VisibleKey> key) {
        boolean is(Predicate<VisibleKey> fact) {
            return key.filter(fact).isPresent();
        }
    }

    static final CatalogView<VisibleKey> KEY_CONSTRAINTS = ObjectViews.objectColumns(
                    CatalogView.over("sys", "key_constraints", KeyViews::unique), VisibleKey::object)
            .nullableColumn("unique_index_id", INT, key -> key.declared().index())
            .column("is_system_named", BIT, key -> key.declared().systemNamed())
            .fixedColumns("is_enforced bit NULL = 0");

    static final CatalogView<VisibleKey> FOREIGN_KEYS = ObjectViews.objectColumns(
                    CatalogView.over("sys", "foreign_keys", KeyViews::foreign), VisibleKey::object)
            .nullableColumn(
                    "referenced_object_id", INT, key -> key.referenced().table().id())
            .findsObjects()
            .nullableColumn(
                    "key_index_id", INT, key -> key.referenced().declared().index())
            .fixedColumns("""
                    is_disabled bit, is_not_for_replication bit, is_not_trusted bit = 1,
                    delete_referential_action tinyint NULL = 0,
                    delete_referential_action_desc nvarchar(60) NULL = NO_ACTION,
                    update_referential_action tinyint NULL = 0,
                    update_referential_action_desc nvarchar(60) NULL = NO_ACTION""")
            .column("is_system_named", BIT, key -> key.declared().systemNamed());

    static final CatalogView<Part> FOREIGN_KEY_COLUMNS = CatalogView.over(
                    "sys", "foreign_key_columns", catalog -> VisibleKey.parts(foreign(catalog)))
            .column("constraint_object_id", INT, part -> part.key().object().id())
            .findsObjects()
            .column("constraint_column_id", INT, Part::ordinal)
            .column("parent_object_id", INT, part -> part.key().table().id())
            .findsObjects()
            .column("parent_column_id", INT, part -> part.column().position())
            .column(
                    "referenced_object_id",
                    INT,
                    part -> part.targetColumn().object().id())
            .findsObjects()
            .column("referenced_column_id", INT, part -> part.targetColumn().position());

    static final CatalogView<Index> INDEXES = CatalogView.over("sys", "indexes", KeyViews::indexes)
            .column("object_id", INT, index -> index.table().id())
            .findsObjects()
            .nullableColumn(
                    "name", SYSNAME, index -> index.key().map(VisibleKey::name).orElse(null))
            .column(
                    "index_id",
                    INT,
                    index -> index.key().map(key -> key.declared().index()).orElse(0))
            .column("type", TINYINT, index -> index.key().isPresent() ? 2 : 0)
            .nullableColumn("type_desc", nvarchar(60), index -> index.key().isPresent() ? "NONCLUSTERED" : "HEAP")
            .nullableColumn("is_unique", BIT, index -> index.key().isPresent())
            .fixedColumns("data_space_id int, ignore_dup_key bit")
            .nullableColumn("is_primary_key", BIT, index -> index.is(VisibleKey::isPrimary))
            .nullableColumn("is_unique_constraint", BIT, index -> index.is(key -> !key.isPrimary()))
            .fixedColumns("""
                    fill_factor tinyint, is_padded bit, is_disabled bit, is_hypothetical bit,
                    is_ignored_in_optimization bit, allow_row_locks bit, allow_page_locks bit, has_filter bit,
                    filter_definition nvarchar(max) NULL, compression_delay int NULL, suppress_dup_key_messages bit,
                    auto_created bit, optimize_for_sequential_key bit""");

    static final CatalogView<Part> INDEX_COLUMNS = CatalogView.over(
                    "sys", "index_columns", catalog -> VisibleKey.parts(unique(catalog)))
            .column("object_id", INT, part -> part.key().table().id())
            .findsObjects()
            .column("index_id", INT, part -> part.key().declared().index())
            .column("index_column_id", INT, Part::ordinal)
            .column("column_id", INT, part -> part.column().position())
            .column("key_ordinal", TINYINT, Part::ordinal)
            .fixedColumns("""
                    partition_ordinal tinyint, is_descending_key bit NULL = 0, is_included_column bit NULL = 0,
                    column_store_order_ordinal tinyint NULL = 0, data_clustering_ordinal tinyint NULL = 0""");

    static final CatalogView<VisibleKey> TABLE_CONSTRAINTS = CatalogView.over(
                    SCHEMA, "TABLE_CONSTRAINTS", VisibleCatalog::keys)
            .with(view -> names(names(view, "CONSTRAINT", VisibleKey::object), "TABLE", VisibleKey::table))
            .nullableColumn(
                    "CONSTRAINT_TYPE",
                    varchar(11),
                    key -> key.declared().kind().name().replace('_', ' '))
            .fixedColumns("IS_DEFERRABLE varchar(2) = NO, INITIALLY_DEFERRED varchar(2) = NO");

    static final CatalogView<Part> KEY_COLUMN_USAGE = CatalogView.over(
                    SCHEMA, "KEY_COLUMN_USAGE", catalog -> VisibleKey.parts(catalog.keys()))
            .with(view -> names(view, "CONSTRAINT", part -> part.key().object()))
            .with(view -> names(view, "TABLE", part -> part.key().table()))
            .nullableColumn("COLUMN_NAME", SYSNAME, part -> part.column().name())
            .column("ORDINAL_POSITION", INT, Part::ordinal);

    static final CatalogView<VisibleKey> REFERENTIAL_CONSTRAINTS = CatalogView.over(
                    SCHEMA, "REFERENTIAL_CONSTRAINTS", KeyViews::foreign)
            .with(view -> names(view, "CONSTRAINT", VisibleKey::object))
            .nullableColumn(
                    "UNIQUE_CONSTRAINT_CATALOG", SYSNAME, key -> key.table().database())
            .nullableColumn(
                    "UNIQUE_CONSTRAINT_SCHEMA",
                    SYSNAME,
                    key -> key.referenced().table().schema())
            .nullableColumn(
                    "UNIQUE_CONSTRAINT_NAME", SYSNAME, key -> key.referenced().name())
            .fixedColumns("MATCH_OPTION varchar(7) NULL = SIMPLE")
            .nullableColumn("UPDATE_RULE", varchar(11), key -> "NO ACTION")
            .nullableColumn("DELETE_RULE", varchar(11), key -> "NO ACTION");

    static final CatalogView<VisibleKey> CONSTRAINT_TABLE_USAGE = CatalogView.over(
                    SCHEMA, "CONSTRAINT_TABLE_USAGE", VisibleCatalog::keys)
            .with(view -> names(names(view, "TABLE", VisibleKey::table), "CONSTRAINT", VisibleKey::object));

    static final CatalogView<Part> CONSTRAINT_COLUMN_USAGE = CatalogView.over(
                    SCHEMA, "CONSTRAINT_COLUMN_USAGE", catalog -> VisibleKey.parts(catalog.keys()))
            .with(view -> names(view, "TABLE", part -> part.key().table()))
            .nullableColumn("COLUMN_NAME", SYSNAME, part -> part.column().name())
            .with(view -> names(view, "CONSTRAINT", part -> part.key().object()));

    private KeyViews() {}

    private static <T> CatalogView<T> names(CatalogView<T> view, String prefix, Function<T, SchemaObject> object) {
        return InformationSchema.names(view, prefix, object);
    }

    static List<VisibleKey> unique(VisibleCatalog catalog) {
        return catalog.keys().stream().filter(key -> !key.isForeign()).toList();
    }

    static List<VisibleKey> foreign(VisibleCatalog catalog) {
        return catalog.keys().stream().filter(VisibleKey::isForeign).toList();
    }

    static List<Index> indexes(VisibleCatalog catalog) {
        return Stream.concat(
                        catalog.objects(ObjectType.USER_TABLE).stream()
                                .map(table -> new Index(table, Optional.empty())),
                        unique(catalog).stream().map(key -> new Index(key.table(), Optional.of(key))))
                .toList();
    }
}
