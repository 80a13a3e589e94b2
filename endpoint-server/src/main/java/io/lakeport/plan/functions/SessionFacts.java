package io.lakeport.plan.functions;

import io.lakeport.tsql.convert.ConversionOptions;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.types.Collation;
import java.time.OffsetDateTime;
import java.util.Optional;

/** What functions can know of the session, as it stands when their statement starts. */
public interface SessionFacts {
    /** The statement's one "now", in the server's configured time zone. */
    OffsetDateTime now();

    int id();

    String database();

    /** That of the database. */
    Collation collation();

    ConversionOptions conversionOptions();

    /** The first day of the week, from 1 for Monday to 7 for Sunday. */
    int dateFirst();

    /** The rows that the last statement returned or changed. */
    long rowCount();

    /** The number of the last statement's error, or 0. */
    int lastError();

    /** The error that the innermost {@code CATCH} block is handling. */
    Optional<SqlException> caughtError();

    int transactionCount();

    RandomSequence random();
}
