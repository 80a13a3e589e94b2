package io.lakeport.plan.bulk;

import io.lakeport.delta.parquet.StoredType;
import io.lakeport.delta.type.DeltaType;
import io.lakeport.delta.type.DeltaType.Primitive;
import io.lakeport.delta.type.Field;
import io.lakeport.tsql.types.Names;
import io.lakeport.tsql.types.TsqlType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;

/** The Delta types in which the columns of Parquet files are read when no table's schema names any. */
public final class ParquetTypes {
    private static final int DIGITS_OF_UNSIGNED = 20;

    private ParquetTypes() {}

    public static List<Field> fields(StoredType.Group group) {
        return group.members().stream()
                .map(member -> Field.of(member.name(), of(member.type())))
                .toList();
    }

    /** The fields of both, by name, each in the wider type. Where types do not agree, the scan of one file will fail. */
    public static List<Field> merged(List<Field> first, List<Field> second) {
        Map<String, Field> fields = new LinkedHashMap<>();
        first.forEach(field -> fields.put(field.name(), field));
        Set<String> theirs = second.stream().map(Field::name).collect(Collectors.toSet());
        for (Field field : second) {
            // The scan finds a column in another letter case too.
            String name = fields.containsKey(field.name())
                    ? field.name()
                    : Names.match(field.name(), first, Field::name).stream()
                            .map(Field::name)
                            .filter(ours -> !theirs.contains(ours))
                            .findFirst()
                            .orElse(field.name());
            fields.merge(name, field, (known, other) -> Field.of(name, wider(known.type(), other.type())));
        }
        return List.copyOf(fields.values());
    }

    /** For a column of {@code WITH} that only files outside the sample may have. */
    public static DeltaType nearest(TsqlType type) {
        return switch (type.family()) {
            case BIT -> Primitive.BOOLEAN;
            case INTEGER -> Primitive.LONG;
            case DECIMAL, MONEY -> new DeltaType.Decimal(type.precision(), type.scale());
            case FLOAT -> Primitive.DOUBLE;
            case BYTES -> Primitive.BINARY;
            case DATE, DATE_TIME, OFFSET_DATE_TIME -> Primitive.TIMESTAMP;
            case STRING, TIME, GUID, XML, VARIANT -> Primitive.STRING;
        };
    }

    private static DeltaType wider(DeltaType first, DeltaType second) {
        if (first instanceof DeltaType.Struct ours && second instanceof DeltaType.Struct theirs) {
            return new DeltaType.Struct(merged(ours.fields(), theirs.fields()));
        } else if (first instanceof DeltaType.Array ours && second instanceof DeltaType.Array theirs) {
            return new DeltaType.Array(wider(ours.element(), theirs.element()));
        } else if (first instanceof DeltaType.Decimal ours && second instanceof DeltaType.Decimal theirs) {
            int scale = Math.max(ours.scale(), theirs.scale());
            int whole = Math.max(ours.precision() - ours.scale(), theirs.precision() - theirs.scale());
            return new DeltaType.Decimal(Math.min(TsqlType.MAX_PRECISION, whole + scale), scale);
        }
        boolean widens = first == Primitive.VOID
                || (first == Primitive.INTEGER && second == Primitive.LONG)
                || ((first == Primitive.FLOAT || first == Primitive.INTEGER) && second == Primitive.DOUBLE);
        return widens ? second : first;
    }

    private static DeltaType of(StoredType stored) {
        if (stored instanceof StoredType.Scalar scalar) {
            return scalar.type();
        } else if (stored instanceof StoredType.Group group) {
            return group.markedVariant() ? Primitive.VARIANT : new DeltaType.Struct(fields(group));
        } else if (stored instanceof StoredType.Lone lone) {
            return of(lone.struct());
        } else if (stored instanceof StoredType.ListOf list) {
            return new DeltaType.Array(of(list.element()));
        } else if (stored instanceof StoredType.KeysOf keys) {
            return new DeltaType.Array(of(keys.key()));
        } else if (stored instanceof StoredType.MapOf map) {
            return new DeltaType.Mapping(of(map.key()), of(map.value()));
        }
        return switch ((StoredType.Special) stored) {
            case INT96, NANOSECONDS -> Primitive.TIMESTAMP;
            case UNSIGNED -> new DeltaType.Decimal(DIGITS_OF_UNSIGNED, 0);
            case UUID -> Primitive.STRING;
            case GEOMETRY -> Primitive.BINARY;
        };
    }
}
