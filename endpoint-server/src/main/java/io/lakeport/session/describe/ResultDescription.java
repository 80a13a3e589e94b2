package io.lakeport.session.describe;

import static io.lakeport.tsql.types.TsqlType.BIT;
import static io.lakeport.tsql.types.TsqlType.INT;
import static io.lakeport.tsql.types.TsqlType.SMALLINT;
import static io.lakeport.tsql.types.TsqlType.SYSNAME;
import static io.lakeport.tsql.types.TsqlType.TINYINT;

import io.lakeport.catalog.system.CatalogView;
import io.lakeport.catalog.system.SystemTypes;
import io.lakeport.plan.operators.CommonType;
import io.lakeport.tsql.error.DescribeError;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The results of the procedures that describe columns. */
public record ResultDescription(int ordinal, Column column) {
    /** As {@code sp_describe_first_result_set}. */
    public static CatalogView<?> of(List<Column> columns) {
        return withoutWire(columns)
                .column("tds_type_id", INT, row -> tdsType(row.type()))
                .column("tds_length", INT, row -> tdsLength(row.type()))
                .fixedColumns("tds_collation_id int NULL, tds_collation_sort_id tinyint NULL");
    }

    /** As {@code sys.dm_exec_describe_first_result_set}, for a batch without a fault. */
    public static CatalogView<?> ofFunction(List<Column> columns) {
        return withoutWire(columns).fixedColumns("""
                error_number int NULL, error_severity int NULL, error_state int NULL, error_message nvarchar(4000) NULL,
                error_type int NULL, error_type_desc nvarchar(60) NULL""");
    }

    private static CatalogView<ResultDescription> withoutWire(List<Column> columns) {
        return rows(columns)
                .column("is_hidden", BIT, row -> false)
                .column("column_ordinal", INT, ResultDescription::ordinal)
                .nullableColumn("name", SYSNAME, ResultDescription::name)
                .column("is_nullable", BIT, row -> row.column.nullable())
                .column("system_type_id", INT, row -> SystemTypes.id(row.type()))
                .nullableColumn(
                        "system_type_name",
                        TsqlType.nvarchar(256),
                        row -> row.type().toString())
                .column("max_length", SMALLINT, row -> SystemTypes.bytes(row.type()))
                .column("precision", TINYINT, row -> SystemTypes.precision(row.type()))
                .column("scale", TINYINT, row -> row.type().scale())
                .nullableColumn("collation_name", SYSNAME, ResultDescription::collation)
                .fixedColumns("""
                        user_type_id int NULL, user_type_database sysname NULL, user_type_schema sysname NULL,
                        user_type_name sysname NULL, assembly_qualified_type_name nvarchar(4000) NULL, xml_collection_id int NULL,
                        xml_collection_database sysname NULL, xml_collection_schema sysname NULL, xml_collection_name sysname NULL,
                        is_xml_document bit""")
                .column("is_case_sensitive", BIT, row -> isCaseSensitive(row.type()))
                .fixedColumns("""
                        is_fixed_length_clr_type bit, source_server sysname NULL, source_database sysname NULL,
                        source_schema sysname NULL, source_table sysname NULL, source_column sysname NULL,
                        is_identity_column bit NULL, is_part_of_unique_key bit NULL""")
                .nullableColumn("is_updateable", BIT, row -> false)
                .fixedColumns("""
                        is_computed_column bit NULL, is_sparse_column_set bit NULL, ordinal_in_order_by_list smallint NULL,
                        order_by_is_descending bit NULL, order_by_list_length smallint NULL""");
    }

    /** As {@code sp_tablecollations_100}. */
    public static CatalogView<?> collations(List<Column> columns) {
        return rows(columns)
                .column("colid", INT, ResultDescription::ordinal)
                .nullableColumn("name", SYSNAME, ResultDescription::name)
                .nullColumn("tds_collation", TsqlType.sized(TypeKind.BINARY, 5))
                .nullableColumn("collation", SYSNAME, ResultDescription::collation);
    }

    /** What can be said of a result that is one of these two. */
    public static List<Column> merged(List<Column> one, List<Column> other) {
        if (one.size() != other.size()) {
            throw DescribeError.BRANCHES_DIFFER.with("their number of columns");
        }
        return IntStream.range(0, one.size())
                .mapToObj(i -> merged(one.get(i), other.get(i), i + 1))
                .toList();
    }

    private static Column merged(Column one, Column other, int ordinal) {
        TsqlType type = one.type();
        boolean onlyLengthsDiffer =
                type.is(other.type().kind()) && (type.isString() || type.isBytes()) && !type.isFixedLength();
        if (!onlyLengthsDiffer && !type.toString().equals(other.type().toString())) {
            throw DescribeError.BRANCHES_DIFFER.with("the type of column " + ordinal);
        }
        return new Column(
                one.name().equals(other.name()) ? one.name() : "",
                CommonType.of(type, other.type()),
                one.nullable() || other.nullable());
    }

    static boolean isCaseSensitive(TsqlType type) {
        return type.isString() && !type.collation().ignoresCase();
    }

    /** MS-TDS 2.2.5.4: where a type has a form that can be NULL, that one. The others go by their ids in the catalog. */
    static int tdsType(TsqlType type) {
        return switch (type.kind()) {
            case NULL, TINYINT, SMALLINT, INT, BIGINT -> 0x26;
            case REAL, FLOAT -> 0x6D;
            case SMALLMONEY, MONEY -> 0x6E;
            case SMALLDATETIME, DATETIME -> 0x6F;
            default -> SystemTypes.id(type);
        };
    }

    static int tdsLength(TsqlType type) {
        return type.isMax() ? 0xFFFF : SystemTypes.bytes(type);
    }

    private static CatalogView<ResultDescription> rows(List<Column> columns) {
        return CatalogView.result(IntStream.range(0, columns.size())
                .mapToObj(i -> new ResultDescription(i + 1, columns.get(i)))
                .toList());
    }

    /** The empty literal has length 0, which no column may have. */
    private TsqlType type() {
        TsqlType type = column.type();
        return (type.isString() || type.isBytes()) && type.length() == 0 ? type.withLength(1) : type;
    }

    private @Nullable String name() {
        return column.name().isEmpty() ? null : column.name();
    }

    private @Nullable String collation() {
        return type().isString() ? type().collation().name() : null;
    }
}
