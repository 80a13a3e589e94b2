package io.lakeport.tsql.result;

import io.lakeport.tsql.types.TsqlType;

/**
 * A column of a result or a table. An expression without an alias has the empty name.
 *
 * @param fitsInBytes whether each value of a {@code char(n)} or {@code varchar(n)} is known to take at most n bytes
 */
public record Column(String name, TsqlType type, boolean nullable, boolean fitsInBytes) {
    public Column(String name, TsqlType type, boolean nullable) {
        this(name, type, nullable, false);
    }
}
