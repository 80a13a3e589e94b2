package io.lakeport.remote;

import io.lakeport.tsql.types.TsqlType;

/**
 * A value in a source's own SQL.
 *
 * @param label what an error calls it
 * @param faithful whether the source holds it as this type, under this collation; otherwise it is only fetched
 * @param mayFail whether some row can make it raise an error. A source evaluates conditions in any order, so such a term
 *     is only ever an aggregate's argument, which meets no row that a condition has removed.
 */
public record Term(String label, String sql, TsqlType type, boolean faithful, boolean mayFail) {
    public Term(String label, String sql, TsqlType type, boolean faithful) {
        this(label, sql, type, faithful, false);
    }
}
