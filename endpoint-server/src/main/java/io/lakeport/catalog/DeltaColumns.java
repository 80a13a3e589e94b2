package io.lakeport.catalog;

import io.lakeport.delta.ChangeFeed;
import io.lakeport.delta.Snapshot;
import io.lakeport.delta.type.DeltaType.Primitive;
import io.lakeport.delta.type.Field;
import io.lakeport.schema.RowTypes;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.types.Collation;
import io.lakeport.tsql.types.TsqlType;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.type.SqlTypeName;

/** A Delta table's columns as T-SQL sees them: those of its {@link RowTypes row type}, under SQL Server's type names. */
public final class DeltaColumns {
    private static final int LONGEST_BOUNDED = 8000;
    private static final int BYTES_PER_CHARACTER = 4;

    public static final Field CHANGE_TYPE = Field.of("_change_type", Primitive.STRING);
    public static final Field COMMIT_VERSION = Field.of("_commit_version", Primitive.LONG);
    public static final Field COMMIT_TIMESTAMP = Field.of("_commit_timestamp", Primitive.TIMESTAMP);

    private DeltaColumns() {}

    /** The lakehouse's {@code stringLength} bounds every column that would otherwise be {@code (max)}. */
    public static List<Column> of(Snapshot snapshot, Collation collation, OptionalInt stringLength) {
        return columns(snapshot.schema(), collation, stringLength);
    }

    /** The table's columns, then Spark's three that describe a change. Older rows may lack any column. */
    public static List<Column> ofChanges(ChangeFeed feed, Collation collation, OptionalInt stringLength) {
        return columns(changeFields(feed), collation, stringLength).stream()
                .map(column -> new Column(column.name(), column.type(), true))
                .toList();
    }

    public static List<Field> changeFields(ChangeFeed feed) {
        return Stream.concat(feed.end().schema().stream(), Stream.of(CHANGE_TYPE, COMMIT_VERSION, COMMIT_TIMESTAMP))
                .toList();
    }

    private static List<Column> columns(List<Field> fields, Collation collation, OptionalInt stringLength) {
        return fields.stream()
                .map(field -> new Column(
                        field.name(),
                        type(field, stringLength).collated(collation, Collation.Strength.IMPLICIT),
                        field.nullable()))
                .toList();
    }

    public static TsqlType type(Field field, OptionalInt stringLength) {
        RelDataType type = RowTypes.of(field);
        int unbounded = stringLength.orElse(TsqlType.MAX);
        return switch (type.getSqlTypeName()) {
            case BOOLEAN -> TsqlType.BIT;
            case SMALLINT -> TsqlType.SMALLINT;
            case INTEGER -> TsqlType.INT;
            case BIGINT -> TsqlType.BIGINT;
            case DECIMAL -> TsqlType.decimal(type.getPrecision(), type.getScale());
            case REAL -> TsqlType.REAL;
            case DOUBLE -> TsqlType.FLOAT;
            case DATE -> TsqlType.DATE;
            case TIMESTAMP -> TsqlType.datetime2(type.getPrecision());
            case VARCHAR -> TsqlType.varchar(declaredBytes(field).orElse(unbounded));
            case VARBINARY -> TsqlType.varbinary(unbounded);
            default -> throw new IllegalStateException("no T-SQL type for " + type);
        };
    }

    /** The type of a struct's field. Its strings have the collation of the struct's column, and no greater length. */
    public static TsqlType fieldType(Field field, TsqlType column) {
        return type(field, column.isMax() ? OptionalInt.empty() : OptionalInt.of(column.length()))
                .collatedLike(column);
    }

    public static OptionalInt declaredBytes(Field field) {
        RelDataType type = RowTypes.of(field);
        return IntStream.of(type.getSqlTypeName() == SqlTypeName.VARCHAR ? type.getPrecision() : 0)
                .filter(length -> length > 0 && length <= LONGEST_BOUNDED / BYTES_PER_CHARACTER)
                .map(length -> length * BYTES_PER_CHARACTER)
                .findAny();
    }
}
