package io.lakeport.remote;

import io.lakeport.tsql.types.Collation;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.Value;
import java.util.List;
import java.util.Optional;

/**
 * What one kind of source computes exactly as T-SQL does, and how that is written for it. Whatever a dialect declines
 * is computed locally, so the defaults decline. It is asked about {@link Term#faithful faithful} terms only.
 */
public interface Dialect {
    Dialect NOTHING = new Dialect() {};

    /** Whether it compares and orders values of the type as T-SQL does. It is never asked about text. */
    default boolean compares(TsqlType type) {
        return false;
    }

    /** A value that is not null, escaped. With {@link #mayEqual}, this is the only way for a user's text to the source. */
    default Optional<String> literal(Value value) {
        return Optional.empty();
    }

    /** A condition that holds wherever the text equals one of the keys, under the collation. It may hold elsewhere. */
    default Optional<String> mayEqual(Term text, List<String> keys, Collation collation) {
        return Optional.empty();
    }

    /** What to group by so that only identical values share a group. It starts with the term itself. */
    default Optional<String> groupKey(Term term) {
        return Optional.empty();
    }

    /** The form in which a term's values are fetched. */
    default String fetched(Term term) {
        return term.sql();
    }

    /** The name of a count that goes up to a {@code bigint}, if the source is to aggregate at all. */
    default Optional<String> count() {
        return Optional.empty();
    }

    /** The sum of an exact number, with room for all that the wider type holds. */
    default Optional<String> sum(Term term, TsqlType wider) {
        return Optional.empty();
    }
}
