package io.lakeport.delta.parquet;

import io.lakeport.delta.type.DeltaType;
import java.util.List;
import java.util.OptionalInt;

/** The shape of a column in one Parquet file, which can differ from the table's schema of today. */
public sealed interface StoredType {
    /** A scalar, by the Delta type that is nearest to it. */
    record Scalar(DeltaType type) implements StoredType {}

    /** The scalars that no Delta type stands for. */
    enum Special implements StoredType {
        /** Spark's old timestamp format, which has a calendar rule of its own. */
        INT96,
        NANOSECONDS,
        UNSIGNED,
        UUID,
        /** A geometry or a geography. */
        GEOMETRY
    }

    /** A struct, or a variant's parts; only newer writers mark a variant as one. */
    record Group(List<Member> members, boolean markedVariant) implements StoredType {
        /** The position of the member with exactly this name, else in another letter case, else -1. */
        public int indexOf(String name) {
            int found = -1;
            for (int i = 0; i < members.size(); i++) {
                if (members.get(i).name().equals(name)) {
                    return i;
                }
                found = found < 0 && members.get(i).name().equalsIgnoreCase(name) ? i : found;
            }
            return found;
        }
    }

    record ListOf(StoredType element) implements StoredType {}

    record MapOf(StoredType key, StoredType value) implements StoredType {}

    /** A map that has no values. */
    record KeysOf(StoredType key) implements StoredType {}

    /** A repeated struct of one field, as older lists have. Readers give the field's value in the struct's place. */
    record Lone(Group struct) implements StoredType {}

    record Member(String name, OptionalInt id, StoredType type) {}
}
