package io.lakeport.session.describe;

import static io.lakeport.tsql.types.TsqlType.BIT;
import static io.lakeport.tsql.types.TsqlType.INT;
import static io.lakeport.tsql.types.TsqlType.SMALLINT;
import static io.lakeport.tsql.types.TsqlType.SYSNAME;
import static io.lakeport.tsql.types.TsqlType.TINYINT;

import io.lakeport.catalog.system.CatalogView;
import io.lakeport.catalog.system.SystemTypes;
import io.lakeport.session.describe.ParameterTypes.Deduced;
import io.lakeport.tsql.types.TsqlType;
import java.util.List;
import java.util.stream.IntStream;

/** The result of {@code sp_describe_undeclared_parameters}. */
public record ParameterDescription(int ordinal, Deduced parameter) {
    public static CatalogView<?> of(List<Deduced> parameters) {
        return CatalogView.result(IntStream.range(0, parameters.size())
                        .mapToObj(i -> new ParameterDescription(i + 1, parameters.get(i)))
                        .toList())
                .column("parameter_ordinal", INT, ParameterDescription::ordinal)
                .column("name", SYSNAME, row -> row.parameter.name())
                .column("suggested_system_type_id", INT, row -> SystemTypes.id(row.type()))
                .nullableColumn(
                        "suggested_system_type_name",
                        TsqlType.nvarchar(256),
                        row -> row.type().toString())
                .column("suggested_max_length", SMALLINT, row -> SystemTypes.bytes(row.type()))
                .column("suggested_precision", TINYINT, row -> SystemTypes.precision(row.type()))
                .column("suggested_scale", TINYINT, row -> row.type().scale())
                .fixedColumns("""
                        suggested_user_type_id int NULL, suggested_user_type_database sysname NULL,
                        suggested_user_type_schema sysname NULL, suggested_user_type_name sysname NULL,
                        suggested_assembly_qualified_type_name nvarchar(4000) NULL, suggested_xml_collection_id int NULL,
                        suggested_xml_collection_database sysname NULL, suggested_xml_collection_schema sysname NULL,
                        suggested_xml_collection_name sysname NULL, suggested_is_xml_document bit""")
                .column("suggested_is_case_sensitive", BIT, row -> ResultDescription.isCaseSensitive(row.type()))
                .column("suggested_is_fixed_length_clr_type", BIT, row -> false)
                .column("suggested_is_input", BIT, row -> true)
                .column("suggested_is_output", BIT, row -> row.parameter.output())
                .nullableColumn("formal_parameter_name", SYSNAME, row -> row.parameter.formal())
                .column("suggested_tds_type_id", INT, row -> ResultDescription.tdsType(row.type()))
                .column("suggested_tds_length", INT, row -> ResultDescription.tdsLength(row.type()));
    }

    private TsqlType type() {
        return parameter.type();
    }
}
