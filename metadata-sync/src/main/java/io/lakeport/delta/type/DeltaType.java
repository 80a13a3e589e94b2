package io.lakeport.delta.type;

import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A column's type (Delta protocol, Schema Serialization Format). */
public sealed interface DeltaType {
    enum Primitive implements DeltaType {
        BOOLEAN,
        BYTE,
        SHORT,
        INTEGER,
        LONG,
        FLOAT,
        DOUBLE,
        DATE,
        TIMESTAMP,
        TIMESTAMP_NTZ,
        STRING,
        BINARY,
        VARIANT,
        /** Always null, and absent from data files. */
        VOID
    }

    record Decimal(int precision, int scale) implements DeltaType {}

    record Struct(List<Field> fields) implements DeltaType {
        public Struct {
            fields = List.copyOf(fields);
        }
    }

    record Array(DeltaType element) implements DeltaType {}

    record Mapping(DeltaType key, DeltaType value) implements DeltaType {}

    /** A type that T-SQL has no counterpart of, such as an interval. Only a query that uses it fails. */
    record Unsupported(String name) implements DeltaType {}

    /** Whether a value has parts of its own. */
    default boolean isNested() {
        return this == Primitive.VARIANT || this instanceof Struct || this instanceof Array || this instanceof Mapping;
    }

    /** Whether this type, or one at any depth inside it, passes the test. */
    default boolean contains(Predicate<DeltaType> test) {
        return withParts().anyMatch(test);
    }

    /** This type, and those at any depth inside it. */
    default Stream<DeltaType> withParts() {
        Stream<DeltaType> parts = Stream.of();
        if (this instanceof Struct struct) {
            parts = struct.fields().stream().map(Field::type);
        } else if (this instanceof Array array) {
            parts = Stream.of(array.element());
        } else if (this instanceof Mapping map) {
            parts = Stream.of(map.key(), map.value());
        }
        return Stream.concat(Stream.of(this), parts.flatMap(DeltaType::withParts));
    }
}
