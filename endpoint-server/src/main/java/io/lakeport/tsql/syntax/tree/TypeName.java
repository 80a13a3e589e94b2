package io.lakeport.tsql.syntax.tree;

import io.lakeport.tsql.convert.TypeNames;
import io.lakeport.tsql.types.TsqlType;
import java.util.List;

/**
 * A data type as written, for {@code TypeNames.resolve}. Names of several words are reduced to one, such as {@code
 * float} for {@code double precision}; {@code max} is the argument {@code TsqlType.MAX}.
 */
public record TypeName(String name, List<Integer> arguments) implements Node {
    /** The type that it gives a variable, a parameter or a column. In a cast, a bare {@code varchar} is longer. */
    public TsqlType declared() {
        return TypeNames.resolve(name, arguments, TypeNames.DECLARED_LENGTH);
    }
}
