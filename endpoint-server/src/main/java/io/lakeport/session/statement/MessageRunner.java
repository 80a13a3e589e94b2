package io.lakeport.session.statement;

import io.lakeport.session.frame.Flow;
import io.lakeport.session.frame.Frame;
import io.lakeport.tsql.convert.MessageFormat;
import io.lakeport.tsql.error.ErrorCode.Reach;
import io.lakeport.tsql.error.ProgramError;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.Statement;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.Value;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** {@code PRINT}, {@code THROW} and {@code RAISERROR}. */
record MessageRunner(Frame frame) {
    /** The number of every error that {@code RAISERROR} makes from a text. */
    private static final int FIRST_MESSAGE = 13_000;

    private static final int HIGHEST_NOTICE = 10;
    private static final int HIGHEST_USER_SEVERITY = 18;
    private static final int LONGEST_PRINTED = 8000;

    Flow print(Statement.Print print) {
        String text = Objects.toString(value(print.message(), TsqlType.NVARCHAR_MAX), "");
        frame.response().message(0, 0, 1, text.substring(0, Math.min(text.length(), LONGEST_PRINTED)), print.line());
        return frame.done();
    }

    SqlException thrown(Statement.Throw statement) {
        List<Expression> arguments = statement.arguments();
        if (arguments.isEmpty()) {
            return frame.session().caughtErrors().element().reaching(Reach.BATCH);
        }
        int number = number(arguments.get(0), TsqlType.INT);
        if (number < Frame.USER_ERROR) {
            return ProgramError.THROW_NUMBER.with(number);
        }
        String text = Objects.toString(value(arguments.get(1), TsqlType.nvarchar(2048)), "")
                .replace("%%", "%");
        return new SqlException(number, 16, number(arguments.get(2), TsqlType.TINYINT), text, Reach.BATCH);
    }

    Flow raise(Statement.RaiseError statement) {
        Value message = frame.evaluate(execution -> execution.value(statement.message()));
        int severity = Math.max(0, number(statement.severity(), TsqlType.INT));
        int written = number(statement.state(), TsqlType.INT);
        int state = written < 0 ? 1 : written & 0xFF;
        if (severity > HIGHEST_USER_SEVERITY) {
            throw ProgramError.SEVERITY_NEEDS_LOG.with();
        } else if (message.content() instanceof Long number) {
            throw number < FIRST_MESSAGE || number == Frame.USER_ERROR
                    ? ProgramError.INVALID_MESSAGE_NUMBER.with(number)
                    : ProgramError.UNKNOWN_MESSAGE.with(number, severity, state);
        }
        List<Value> arguments = frame.evaluate(execution ->
                statement.arguments().stream().map(execution::value).toList());
        String text = MessageFormat.format(Objects.toString(message.content(), ""), arguments);
        if (severity > HIGHEST_NOTICE) {
            throw new SqlException(Frame.USER_ERROR, severity, state, text, Reach.STATEMENT);
        }
        frame.response().message(Frame.USER_ERROR, severity, state, text, statement.line());
        return frame.done();
    }

    private int number(Expression written, TsqlType type) {
        return value(written, type) instanceof Long number ? number.intValue() : 0;
    }

    private @Nullable Object value(Expression written, TsqlType type) {
        return frame.evaluate(execution -> execution.value(written, type)).content();
    }
}
