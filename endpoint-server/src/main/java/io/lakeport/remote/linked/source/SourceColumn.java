package io.lakeport.remote.linked.source;

import io.lakeport.remote.Term;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.types.Collation;
import io.lakeport.tsql.types.TsqlType;
import java.util.Optional;

/**
 * A column of a source's table.
 *
 * @param sql what reads it there
 * @param faithful see {@link Term}
 * @param obstacle why it cannot be read, if it cannot
 */
public record SourceColumn(Column column, String sql, boolean faithful, Optional<String> obstacle) {
    static SourceColumn of(String name, TsqlType type, boolean nullable, String sql, boolean faithful) {
        TsqlType held = type.collated(type.collation(), Collation.Strength.IMPLICIT);
        return new SourceColumn(new Column(name, held, nullable), sql, faithful, Optional.empty());
    }

    static SourceColumn unreadable(String name, String obstacle) {
        return new SourceColumn(new Column(name, TsqlType.SQL_VARIANT, true), "NULL", false, Optional.of(obstacle));
    }

    /** Under a collation that the configuration gives. The source cannot be told what a dictionary ignores. */
    SourceColumn collated(Collation collation) {
        TsqlType type = column.type();
        return !type.isString() || type.collation().equals(collation)
                ? this
                : of(
                        column.name(),
                        type.collated(collation, type.strength()),
                        column.nullable(),
                        sql,
                        faithful && collation.binary());
    }
}
