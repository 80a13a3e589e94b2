package io.lakeport.wire.output;

import static org.apache.parquet.schema.LogicalTypeAnnotation.dateType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.decimalType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.intType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.stringType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.timeType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.timestampType;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.BINARY;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.BOOLEAN;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.DOUBLE;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.FLOAT;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT32;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT64;

import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.HexFormat;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Types;

/** One column's type in Parquet, and its values. */
record ParquetColumn(String name, TsqlType type) {
    private static final long NANOS_PER_SECOND = 1_000_000_000;

    Type field() {
        TimeUnit unit = nanosPerUnit() == 1 ? TimeUnit.NANOS : TimeUnit.MICROS;
        Types.PrimitiveBuilder<? extends Type> field = switch (type.family()) {
            case BIT -> Types.optional(BOOLEAN);
            case INTEGER ->
                type.is(TypeKind.BIGINT)
                        ? Types.optional(INT64)
                        : Types.optional(INT32).as(intType(type.precision() <= 5 ? 16 : 32, true));
            case DECIMAL, MONEY -> Types.optional(BINARY).as(decimalType(type.scale(), type.precision()));
            case FLOAT -> Types.optional(type.is(TypeKind.REAL) ? FLOAT : DOUBLE);
            case BYTES -> Types.optional(BINARY);
            case DATE -> Types.optional(INT32).as(dateType());
            case TIME -> Types.optional(INT64).as(timeType(false, unit));
            case DATE_TIME -> Types.optional(INT64).as(timestampType(false, unit));
            case OFFSET_DATE_TIME -> Types.optional(INT64).as(timestampType(true, unit));
            case STRING, GUID, XML, VARIANT -> Types.optional(BINARY).as(stringType());
        };
        return field.named(name);
    }

    void add(Group row, int index, String text) throws IOException {
        switch (type.family()) {
            case BIT -> row.add(index, text.equals("1"));
            case INTEGER -> {
                if (type.is(TypeKind.BIGINT)) {
                    row.add(index, Long.parseLong(text));
                } else {
                    row.add(index, Integer.parseInt(text));
                }
            }
            case DECIMAL, MONEY ->
                row.add(
                        index,
                        Binary.fromConstantByteArray(new BigDecimal(text)
                                .setScale(type.scale())
                                .unscaledValue()
                                .toByteArray()));
            case FLOAT -> {
                if (type.is(TypeKind.REAL)) {
                    row.add(index, Float.parseFloat(text));
                } else {
                    row.add(index, Double.parseDouble(text));
                }
            }
            case BYTES ->
                row.add(index, Binary.fromConstantByteArray(HexFormat.of().parseHex(text, 2, text.length())));
            case DATE -> row.add(index, (int) LocalDate.parse(text).toEpochDay());
            case TIME -> row.add(index, LocalTime.parse(text).toNanoOfDay() / nanosPerUnit());
            case DATE_TIME ->
                row.add(index, units(LocalDateTime.parse(iso(text)).toInstant(ZoneOffset.UTC)));
            case OFFSET_DATE_TIME ->
                row.add(index, units(OffsetDateTime.parse(iso(text)).toInstant()));
            default -> row.add(index, text);
        }
    }

    private long nanosPerUnit() {
        return type.scale() > 6 ? 1 : 1000;
    }

    private long units(Instant moment) throws IOException {
        try {
            return Math.addExact(
                    Math.multiplyExact(moment.getEpochSecond(), NANOS_PER_SECOND / nanosPerUnit()),
                    moment.getNano() / nanosPerUnit());
        } catch (ArithmeticException e) {
            throw new IOException(
                    "Parquet holds seven digits of a second only for the years 1678 to 2261. CAST column '" + name
                            + "' to " + type.kind().sqlName() + "(6).",
                    e);
        }
    }

    private static String iso(String text) {
        return text.substring(0, 10) + "T" + text.substring(11).replace(" ", "");
    }
}
