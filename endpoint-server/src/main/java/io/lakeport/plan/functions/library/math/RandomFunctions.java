package io.lakeport.plan.functions.library.math;

import static io.lakeport.plan.functions.BuiltIn.scalar;

import io.lakeport.plan.Expr;
import io.lakeport.plan.OperationKind;
import io.lakeport.plan.functions.BuiltIn;
import io.lakeport.tsql.types.TsqlType;
import java.security.SecureRandom;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Random numbers and identifiers. */
public final class RandomFunctions {
    private static final long FIRST_MODULUS = 2_147_483_563;
    private static final long SECOND_MODULUS = 2_147_483_399;
    private static final int MOST_BYTES = 8000;
    private static final SecureRandom SECRETS = new SecureRandom();

    /** Without a seed it has one value for all the rows of a statement. */
    static final BuiltIn RAND = scalar("RAND")
            .takes(0, 1)
            .is(call -> call.size() == 0
                    ? Expr.constant(TsqlType.FLOAT, ThreadLocalRandom.current().nextDouble(Double.MIN_NORMAL, 1))
                    : call.java(
                            TsqlType.FLOAT,
                            List.of(call.as(0, TsqlType.INT)),
                            row -> seeded(Math.abs(row.integer(0)))));

    static final BuiltIn NEWID = scalar("NEWID")
            .is(call -> Expr.sql(TsqlType.UNIQUEIDENTIFIER, "upper(CAST(uuid() AS VARCHAR))")
                    .as(OperationKind.RANDOM));

    /** The second operand keeps it from being computed once for all rows. */
    static final BuiltIn CRYPT_GEN_RANDOM = scalar("CRYPT_GEN_RANDOM")
            .takes(1, 1)
            .is(call -> call.java(
                    TsqlType.varbinary(MOST_BYTES),
                    List.of(
                            call.as(0, TsqlType.INT),
                            Expr.sql(TsqlType.FLOAT, "random()").as(OperationKind.RANDOM)),
                    row -> secret(row.integer(0))));

    private RandomFunctions() {}

    private static byte @Nullable [] secret(long length) {
        if (length < 1 || length > MOST_BYTES) {
            return null;
        }
        byte[] bytes = new byte[(int) length];
        SECRETS.nextBytes(bytes);
        return bytes;
    }

    /** The first step of L'Ecuyer's combined generator (1988), which SQL Server uses. */
    private static double seeded(long seed) {
        long first = (seed == 0 || seed >= FIRST_MODULUS ? 12_345 : seed) * 40_014 % FIRST_MODULUS;
        long combined = first - 67_890L * 40_692 % SECOND_MODULUS;
        return (combined < 1 ? combined + FIRST_MODULUS - 1 : combined) * 4.656613e-10;
    }
}
