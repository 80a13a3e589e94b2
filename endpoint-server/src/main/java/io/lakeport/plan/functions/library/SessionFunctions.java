package io.lakeport.plan.functions.library;

import io.lakeport.plan.Expr;
import io.lakeport.plan.functions.BuiltIn;
import io.lakeport.plan.functions.SessionFacts;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.types.TsqlType;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Functions without arguments that tell of the session. */
final class SessionFunctions {
    static final BuiltIn SPID = fact("@@SPID", TsqlType.SMALLINT, session -> (long) session.id());
    static final BuiltIn ROWCOUNT =
            fact("@@ROWCOUNT", TsqlType.INT, session -> Math.min(session.rowCount(), Integer.MAX_VALUE));
    static final BuiltIn ROWCOUNT_BIG = fact("ROWCOUNT_BIG", TsqlType.BIGINT, SessionFacts::rowCount);
    static final BuiltIn ERROR = fact("@@ERROR", TsqlType.INT, session -> (long) session.lastError());
    static final BuiltIn TRANCOUNT = fact("@@TRANCOUNT", TsqlType.INT, session -> (long) session.transactionCount());
    static final BuiltIn DATEFIRST = fact("@@DATEFIRST", TsqlType.TINYINT, session -> (long) session.dateFirst());
    static final BuiltIn LANGUAGE = fact(
            "@@LANGUAGE",
            TsqlType.SYSNAME,
            session -> session.conversionOptions().language().name());
    static final BuiltIn LANGID = fact("@@LANGID", TsqlType.SMALLINT, session ->
            (long) session.conversionOptions().language().id());
    static final BuiltIn MAX_PRECISION =
            fact("@@MAX_PRECISION", TsqlType.TINYINT, session -> (long) TsqlType.MAX_PRECISION);

    static final BuiltIn ERROR_NUMBER = caught("ERROR_NUMBER", TsqlType.INT, error -> (long) error.number());
    static final BuiltIn ERROR_SEVERITY = caught("ERROR_SEVERITY", TsqlType.INT, error -> (long) error.severity());
    static final BuiltIn ERROR_STATE = caught("ERROR_STATE", TsqlType.INT, error -> (long) error.state());
    static final BuiltIn ERROR_LINE = caught("ERROR_LINE", TsqlType.INT, error -> (long) error.line());
    static final BuiltIn ERROR_MESSAGE = caught("ERROR_MESSAGE", TsqlType.nvarchar(4000), SqlException::getMessage);
    static final BuiltIn ERROR_PROCEDURE = caught(
            "ERROR_PROCEDURE", TsqlType.SYSNAME, error -> error.procedure().isEmpty() ? null : error.procedure());

    private SessionFunctions() {}

    private static BuiltIn fact(String name, TsqlType type, Function<SessionFacts, @Nullable Object> value) {
        return BuiltIn.scalar(name).is(call -> Expr.constant(type, value.apply(call.session())));
    }

    private static BuiltIn caught(String name, TsqlType type, Function<SqlException, @Nullable Object> value) {
        return fact(name, type, session -> session.caughtError().map(value).orElse(null));
    }
}
