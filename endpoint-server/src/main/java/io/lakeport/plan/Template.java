package io.lakeport.plan;

import io.lakeport.tsql.types.TsqlType;

/**
 * How DuckDB computes an operation: an expression with {@code {0}}, {@code {1}}… for the operands. It holds no text of
 * the user's. Only DuckDB's emitter reads it; everything else asks for the {@link OperationKind}.
 */
public record Template(String sql) {
    /** The one operand as it is. */
    public static final Template OPERAND = new Template("{0}");

    static Template castTo(TsqlType type, String sql) {
        return new Template("CAST(" + sql + " AS " + Carrier.sqlType(type) + ")");
    }

    boolean callsJava() {
        return sql.contains(Operation.Java.CALL);
    }
}
