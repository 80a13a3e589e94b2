package io.lakeport.plan.functions.library.math;

import static io.lakeport.plan.functions.BuiltIn.scalar;

import io.lakeport.plan.Expr;
import io.lakeport.plan.OperationKind;
import io.lakeport.plan.functions.BuiltIn;
import io.lakeport.plan.functions.Call;
import io.lakeport.plan.functions.RandomSequence;
import io.lakeport.tsql.types.TsqlType;
import java.security.SecureRandom;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Random numbers and identifiers. */
public final class RandomFunctions {
    private static final int MOST_BYTES = 8000;
    private static final SecureRandom SECRETS = new SecureRandom();

    /** Without a seed it has one value for all the rows of a statement. */
    static final BuiltIn RAND = scalar("RAND").takes(0, 1).is(RandomFunctions::rand);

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

    private static Expr rand(Call call) {
        RandomSequence sequence = call.session().random();
        if (call.size() == 0) {
            return Expr.constant(TsqlType.FLOAT, sequence.next());
        }
        Expr seed = call.as(0, TsqlType.INT);
        return seed.value().isPresent() && seed.value().get().content() instanceof Long known
                ? Expr.constant(TsqlType.FLOAT, sequence.restart(known))
                : call.java(TsqlType.FLOAT, List.of(seed), row -> new RandomSequence().restart(row.integer(0)));
    }

    private static byte @Nullable [] secret(long length) {
        if (length < 1 || length > MOST_BYTES) {
            return null;
        }
        byte[] bytes = new byte[(int) length];
        SECRETS.nextBytes(bytes);
        return bytes;
    }
}
