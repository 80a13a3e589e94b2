package io.lakeport.delta.log;

import io.lakeport.delta.action.FileStatistics;
import io.lakeport.delta.action.FileStatistics.Measure;
import io.lakeport.delta.action.StatisticsPacker;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.time.temporal.JulianFields;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.avro.generic.GenericFixed;
import org.apache.avro.generic.GenericRecord;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DateLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Types;
import org.jspecify.annotations.Nullable;

/** Statistics that a checkpoint holds as typed columns, which some writers use in place of JSON. */
final class StructStatistics {
    static final String COLUMN = "stats_parsed";

    private final List<Type> parts = new ArrayList<>();

    StructStatistics(List<Type> stored) {
        for (Type part : stored) {
            if (part.isPrimitive() && part.getName().equals("numRecords")) {
                parts.add(part);
            } else if (!part.isPrimitive() && Measure.BY_LOGGED_NAME.containsKey(part.getName())) {
                List<Type> topLevel = part.asGroupType().getFields().stream()
                        .filter(Type::isPrimitive)
                        .toList();
                if (!topLevel.isEmpty()) {
                    parts.add(part.asGroupType().withNewFields(topLevel));
                }
            }
        }
    }

    Optional<GroupType> projection() {
        return parts.isEmpty() ? Optional.empty() : Optional.of(new GroupType(Type.Repetition.OPTIONAL, COLUMN, parts));
    }

    /** The same columns under generated names, and as bare numbers, bytes and strings. */
    static GroupType withAvroNames(GroupType group) {
        List<Type> fields = new ArrayList<>();
        for (Type field : group.getFields()) {
            if (field.isPrimitive()) {
                PrimitiveType column = field.asPrimitiveType();
                boolean text = LogicalTypeAnnotation.stringType().equals(column.getLogicalTypeAnnotation());
                fields.add(Types.primitive(column.getPrimitiveTypeName(), column.getRepetition())
                        .length(column.getTypeLength())
                        .as(text ? LogicalTypeAnnotation.stringType() : null)
                        .named(group.getName() + fields.size()));
            } else {
                fields.add(withAvroNames(field.asGroupType()));
            }
        }
        return group.withNewFields(fields);
    }

    FileStatistics pack(GenericRecord struct, StatisticsPacker packer) {
        long rowCount = FileStatistics.UNKNOWN;
        for (int i = 0; i < parts.size(); i++) {
            Measure measure = Measure.BY_LOGGED_NAME.get(parts.get(i).getName());
            if (struct.get(i) instanceof Number count) {
                rowCount = count.longValue();
            } else if (measure != null && struct.get(i) instanceof GenericRecord values) {
                List<Type> columns = parts.get(i).asGroupType().getFields();
                for (int j = 0; j < columns.size(); j++) {
                    String text = values.get(j) == null ? null : text(values.get(j), columns.get(j));
                    if (text != null) {
                        packer.add(measure, columns.get(j).getName(), text);
                    }
                }
            }
        }
        return packer.finish(rowCount);
    }

    private static @Nullable String text(Object value, Type column) {
        LogicalTypeAnnotation meaning = column.getLogicalTypeAnnotation();
        if (meaning instanceof DecimalLogicalTypeAnnotation decimal) {
            BigInteger unscaled = value instanceof Number number
                    ? BigInteger.valueOf(number.longValue())
                    : new BigInteger(bytes(value));
            return new BigDecimal(unscaled, decimal.getScale()).toPlainString();
        }
        if (meaning instanceof DateLogicalTypeAnnotation) {
            return LocalDate.ofEpochDay((Integer) value).toString();
        }
        if (meaning instanceof TimestampLogicalTypeAnnotation timestamp) {
            ChronoUnit unit = ChronoUnit.valueOf(timestamp.getUnit().name());
            return Instant.EPOCH.plus((Long) value, unit).toString();
        }
        if (column.asPrimitiveType().getPrimitiveTypeName() == PrimitiveTypeName.INT96) {
            ByteBuffer int96 = ByteBuffer.wrap(bytes(value)).order(ByteOrder.LITTLE_ENDIAN);
            LocalDate day = LocalDate.EPOCH.with(JulianFields.JULIAN_DAY, int96.getInt(Long.BYTES));
            return day.atStartOfDay().plusNanos(int96.getLong(0)).toString();
        }
        return value instanceof ByteBuffer || value instanceof GenericFixed ? null : value.toString();
    }

    private static byte[] bytes(Object value) {
        if (value instanceof GenericFixed fixed) {
            return fixed.bytes();
        }
        ByteBuffer buffer = ((ByteBuffer) value).duplicate();
        byte[] bytes = new byte[buffer.remaining()];
        buffer.get(bytes);
        return bytes;
    }
}
