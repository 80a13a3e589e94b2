package io.lakeport.delta.parquet;

import io.lakeport.delta.parquet.StoredType.Group;
import io.lakeport.delta.parquet.StoredType.ListOf;
import io.lakeport.delta.parquet.StoredType.MapOf;
import io.lakeport.delta.parquet.StoredType.Member;
import io.lakeport.delta.parquet.StoredType.Scalar;
import io.lakeport.delta.parquet.StoredType.Special;
import io.lakeport.delta.type.DeltaType;
import io.lakeport.delta.type.DeltaType.Primitive;
import java.util.List;
import java.util.OptionalInt;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DateLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.EnumLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.Float16LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.GeographyLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.GeometryLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.JsonLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.ListLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.MapKeyValueTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.MapLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.StringLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.UUIDLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.UnknownLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.VariantLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type;

/** Reads a Parquet schema (Parquet format, Logical Types), with the rules for the lists and maps of older files. */
final class StoredTypes {
    private static final int MOST_DIGITS = 38;

    private StoredTypes() {}

    static Group group(GroupType group) {
        List<Member> members = group.getFields().stream()
                .map(field -> new Member(
                        field.getName(),
                        field.getId() == null
                                ? OptionalInt.empty()
                                : OptionalInt.of(field.getId().intValue()),
                        field(field)))
                .toList();
        return new Group(members, group.getLogicalTypeAnnotation() instanceof VariantLogicalTypeAnnotation);
    }

    static boolean isMap(Type type) {
        return type.getLogicalTypeAnnotation() instanceof MapLogicalTypeAnnotation
                || type.getLogicalTypeAnnotation() instanceof MapKeyValueTypeAnnotation;
    }

    private static StoredType field(Type field) {
        return field.isRepetition(Type.Repetition.REPEATED) ? new ListOf(value(field)) : value(field);
    }

    private static StoredType value(Type type) {
        if (type.isPrimitive()) {
            return annotated(type.asPrimitiveType());
        }
        GroupType group = type.asGroupType();
        if (isMap(group)) {
            GroupType entry = group.getType(0).asGroupType();
            return entry.getFieldCount() == 1
                    ? new StoredType.KeysOf(field(entry.getType(0)))
                    : new MapOf(field(entry.getType(0)), field(entry.getType(1)));
        }
        if (group.getLogicalTypeAnnotation() instanceof ListLogicalTypeAnnotation) {
            Type repeated = group.getType(0);
            boolean isElement = repeated.isPrimitive()
                    || repeated.asGroupType().getFieldCount() > 1
                    || repeated.asGroupType().getType(0).isRepetition(Type.Repetition.REPEATED)
                    || repeated.getName().equals("array")
                    || repeated.getName().equals(type.getName() + "_tuple");
            return new ListOf(
                    isElement ? value(repeated) : field(repeated.asGroupType().getType(0)));
        }
        return group.isRepetition(Type.Repetition.REPEATED) && group.getFieldCount() == 1
                ? new StoredType.Lone(group(group))
                : group(group);
    }

    private static StoredType annotated(PrimitiveType type) {
        LogicalTypeAnnotation meaning = type.getLogicalTypeAnnotation();
        if (meaning instanceof DecimalLogicalTypeAnnotation decimal && decimal.getPrecision() <= MOST_DIGITS) {
            return new Scalar(new DeltaType.Decimal(decimal.getPrecision(), decimal.getScale()));
        } else if (meaning instanceof DecimalLogicalTypeAnnotation || meaning instanceof TimeLogicalTypeAnnotation) {
            return new Scalar(new DeltaType.Unsupported(meaning.toString()));
        } else if (meaning instanceof TimestampLogicalTypeAnnotation time) {
            return time.getUnit() == TimeUnit.NANOS
                    ? Special.NANOSECONDS
                    : new Scalar(time.isAdjustedToUTC() ? Primitive.TIMESTAMP : Primitive.TIMESTAMP_NTZ);
        } else if (meaning instanceof DateLogicalTypeAnnotation) {
            return new Scalar(Primitive.DATE);
        } else if (meaning instanceof IntLogicalTypeAnnotation integer && !integer.isSigned()) {
            return Special.UNSIGNED;
        } else if (meaning instanceof StringLogicalTypeAnnotation
                || meaning instanceof EnumLogicalTypeAnnotation
                || meaning instanceof JsonLogicalTypeAnnotation) {
            return new Scalar(Primitive.STRING);
        } else if (meaning instanceof Float16LogicalTypeAnnotation) {
            return new Scalar(Primitive.FLOAT);
        } else if (meaning instanceof UUIDLogicalTypeAnnotation) {
            return Special.UUID;
        } else if (meaning instanceof GeometryLogicalTypeAnnotation
                || meaning instanceof GeographyLogicalTypeAnnotation) {
            return Special.GEOMETRY;
        }
        return meaning instanceof UnknownLogicalTypeAnnotation ? new Scalar(Primitive.VOID) : physical(type);
    }

    private static StoredType physical(PrimitiveType type) {
        return switch (type.getPrimitiveTypeName()) {
            case INT96 -> Special.INT96;
            case BOOLEAN -> new Scalar(Primitive.BOOLEAN);
            case INT32 -> new Scalar(Primitive.INTEGER);
            case INT64 -> new Scalar(Primitive.LONG);
            case FLOAT -> new Scalar(Primitive.FLOAT);
            case DOUBLE -> new Scalar(Primitive.DOUBLE);
            case BINARY, FIXED_LEN_BYTE_ARRAY -> new Scalar(Primitive.BINARY);
        };
    }
}
