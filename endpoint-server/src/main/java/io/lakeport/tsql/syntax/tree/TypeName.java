package io.lakeport.tsql.syntax.tree;

import io.lakeport.tsql.convert.TypeNames;
import io.lakeport.tsql.types.TsqlType;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A data type as written, for {@code TypeNames.resolve}. Names of several words are reduced to one, such as {@code
 * float} for {@code double precision}; {@code max} is the argument {@code TsqlType.MAX}.
 */
public record TypeName(
        String name, List<Integer> arguments, @Nullable UserDefined user) implements Node {
    /** The type of {@code CREATE TYPE} that a name stood for. An alias type has been replaced by its base type. */
    public record UserDefined(
            int id,
            String written,
            String schema,
            String name,
            @Nullable TableDefinition table) {}

    /** Finds the types of {@code CREATE TYPE} while a text is read. */
    @FunctionalInterface
    public interface Lookup {
        Lookup NONE = name -> Optional.empty();

        Optional<TypeName> find(Name name);
    }

    public TypeName(String name, List<Integer> arguments) {
        this(name, arguments, null);
    }

    /** Its columns, if it is a table type. */
    public Optional<TableDefinition> table() {
        return Optional.ofNullable(user).map(UserDefined::table);
    }

    /** The type that it gives a variable, a parameter or a column. In a cast, a bare {@code varchar} is longer. */
    public TsqlType declared() {
        return TypeNames.resolve(name, arguments, TypeNames.DECLARED_LENGTH);
    }
}
