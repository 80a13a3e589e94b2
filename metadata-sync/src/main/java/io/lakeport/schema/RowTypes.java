package io.lakeport.schema;

import io.lakeport.delta.type.DeltaType;
import io.lakeport.delta.type.DeltaType.Decimal;
import io.lakeport.delta.type.DeltaType.Primitive;
import io.lakeport.delta.type.Field;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeSystemImpl;
import org.apache.calcite.sql.type.SqlTypeFactoryImpl;
import org.apache.calcite.sql.type.SqlTypeName;

/** The one mapping of Delta's types to SQL's. Nested values are JSON text. */
public final class RowTypes {
    private static final int MICROSECONDS = 6;
    private static final int MOST_DIGITS = 38;

    /** Calcite's default type system would cut decimals at 19 digits and timestamps at milliseconds. */
    private static final RelDataTypeFactory TYPES = new SqlTypeFactoryImpl(new RelDataTypeSystemImpl() {
        @Override
        public int getMaxPrecision(SqlTypeName type) {
            return switch (type) {
                case DECIMAL -> MOST_DIGITS;
                case TIMESTAMP -> MICROSECONDS;
                case VARCHAR -> Integer.MAX_VALUE;
                default -> super.getMaxPrecision(type);
            };
        }

        @Override
        public int getMaxScale(SqlTypeName type) {
            return type == SqlTypeName.DECIMAL ? MOST_DIGITS : super.getMaxScale(type);
        }
    });

    private RowTypes() {}

    public static RelDataType of(List<Field> columns) {
        return TYPES.createStructType(
                columns.stream().map(RowTypes::of).toList(),
                columns.stream().map(Field::name).toList());
    }

    public static RelDataType of(Field column) {
        return TYPES.createTypeWithNullability(notNull(column), column.nullable());
    }

    private static RelDataType notNull(Field column) {
        DeltaType type = column.type();
        if (type instanceof Decimal decimal) {
            return TYPES.createSqlType(SqlTypeName.DECIMAL, decimal.precision(), decimal.scale());
        }
        return switch (type instanceof Primitive primitive ? primitive : Primitive.VARIANT) {
            case BOOLEAN -> TYPES.createSqlType(SqlTypeName.BOOLEAN);
            // T-SQL's tinyint has no sign.
            case BYTE, SHORT -> TYPES.createSqlType(SqlTypeName.SMALLINT);
            // T-SQL gives a bare NULL the type int.
            case INTEGER, VOID -> TYPES.createSqlType(SqlTypeName.INTEGER);
            case LONG -> TYPES.createSqlType(SqlTypeName.BIGINT);
            case FLOAT -> TYPES.createSqlType(SqlTypeName.REAL);
            case DOUBLE -> TYPES.createSqlType(SqlTypeName.DOUBLE);
            case DATE -> TYPES.createSqlType(SqlTypeName.DATE);
            case TIMESTAMP, TIMESTAMP_NTZ -> TYPES.createSqlType(SqlTypeName.TIMESTAMP, MICROSECONDS);
            case STRING ->
                column.declaredLength().orElse(0) > 0
                        ? TYPES.createSqlType(
                                SqlTypeName.VARCHAR, column.declaredLength().getAsInt())
                        : TYPES.createSqlType(SqlTypeName.VARCHAR);
            case VARIANT -> TYPES.createSqlType(SqlTypeName.VARCHAR);
            case BINARY -> TYPES.createSqlType(SqlTypeName.VARBINARY);
        };
    }
}
