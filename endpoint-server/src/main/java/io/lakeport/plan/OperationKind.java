package io.lakeport.plan;

import java.util.Set;

/**
 * What a scalar operation is, for the rewrites and dialects that treat it specially. An operation needs a kind of its
 * own only when one of those has to know it.
 */
public enum OperationKind {
    /** Any other operation. Nothing is assumed of it, but that equal operands give equal values. */
    OPAQUE(Property.CONDITIONAL),
    RANDOM(Property.CONDITIONAL, Property.VOLATILE),

    /** Pairs of a condition and a result, and then the result if none holds. */
    CASE(Property.CONDITIONAL),
    COALESCE(Property.CONDITIONAL),
    IS_DISTINCT_FROM,

    /** A conversion that can neither fail nor change a value. */
    WIDEN(Property.LOSSLESS),
    /** Any other conversion, in the default style or a constant one. */
    CONVERT,
    /** A stored value in its column's declared type. It stays the same but for a time's rounding and a GUID's letter case. */
    DECLARED(Property.CONDITIONAL),

    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE,
    MODULO,

    /** A string without its trailing spaces, which comparisons ignore. */
    TRIM(Property.LOSSLESS),
    /** What a string is compared by, under a dictionary collation that heeds accents. */
    FOLD_CASE,
    CONCAT,
    /** A match with a constant pattern that has no wildcards but {@code %} and {@code _}. */
    LIKE,
    LEN,
    LEFT,
    RIGHT,
    SUBSTRING,

    YEAR,
    QUARTER,
    MONTH,
    DAYOFYEAR,
    DAY,
    HOUR,
    MINUTE,
    SECOND,

    /** The scalar in a JSON text that constant keys lead to, as text; or NULL if it is longer than the type. */
    FIELD,

    /** The field of a struct that constant keys lead to, in its own type. The struct is its JSON. */
    MEMBER,
    /** That field of each struct in an array. It is a list of DuckDB's, which only {@link #UNNEST} may take. */
    MEMBERS,
    /** The first operand, which a mask shows in place of the second. That one only tells which fields there are. */
    MASKED(Property.CONDITIONAL),
    /** The first operand, or an error if it is longer than the type. */
    CHECKED_LENGTH(Property.CONDITIONAL),
    /** The operand, known to be JSON. */
    JSON_TEXT,

    /** A row for each item of a list. */
    UNNEST(Property.CONDITIONAL, Property.MANY_ROWS),
    /** As many rows as the operand says, in a projection that no condition may cross. */
    REPEAT_ROW(Property.MANY_ROWS, Property.VOLATILE);

    public enum Property {
        /** It may leave an operand uncomputed, whose error is then not raised. */
        CONDITIONAL,
        /** It keeps how the values of its one operand compare, so file skipping can see through it. */
        LOSSLESS,
        /** Each evaluation gives another value. */
        VOLATILE,
        MANY_ROWS
    }

    @SuppressWarnings("ImmutableEnumChecker") // Set.of gives an immutable set.
    private final Set<Property> properties;

    OperationKind(Property... properties) {
        this.properties = Set.of(properties);
    }

    public boolean is(Property property) {
        return properties.contains(property);
    }
}
