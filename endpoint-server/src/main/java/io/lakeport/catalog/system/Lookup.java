package io.lakeport.catalog.system;

import io.lakeport.tsql.collation.Collations;
import io.lakeport.tsql.collation.Folding;
import io.lakeport.tsql.types.Collation;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.Value;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The form in which ids and names are looked up. Values that a query may take for equal have the same key. */
public final class Lookup {
    private static final Folding WIDEST =
            Folding.of(TsqlType.SYSNAME.collated(Collations.named("Latin1_General_CI_AS"), Collation.Strength.DEFAULT));

    private Lookup() {}

    /** A {@code Long} or a folded name; empty for a value of any other kind. */
    public static Optional<Object> key(@Nullable Object content) {
        if (content instanceof String text) {
            return Optional.of(fold(text));
        } else if (content instanceof Boolean flag) {
            return Optional.of(flag ? 1L : 0L);
        }
        return content instanceof Long ? Optional.of(content) : Optional.empty();
    }

    /** The keys of the values that are not NULL, if each has one. */
    public static Optional<Set<Object>> keys(List<Value> values) {
        Set<Object> keys = new HashSet<>();
        for (Value value : values) {
            Optional<Object> key = key(value.content());
            if (key.isEmpty() && !value.isNull()) {
                return Optional.empty();
            }
            key.ifPresent(keys::add);
        }
        return Optional.of(keys);
    }

    /** Without letter case, ligatures and trailing blanks. */
    public static String fold(String name) {
        StringBuilder folded = new StringBuilder();
        name.codePoints()
                .map(letter -> Character.toLowerCase(Character.toUpperCase(letter)))
                .forEach(folded::appendCodePoint);
        return WIDEST.fold(folded.toString()).stripTrailing();
    }
}
