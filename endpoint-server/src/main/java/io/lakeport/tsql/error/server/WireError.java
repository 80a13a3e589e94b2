package io.lakeport.tsql.error.server;

import static io.lakeport.tsql.error.ErrorCode.Reach.BATCH;

import io.lakeport.tsql.error.ErrorCode;

/** What can be wrong with a client's messages, or cannot be put into the server's. */
public enum WireError implements ErrorCode {
    MALFORMED(4002, 16, "The incoming tabular data stream (TDS) protocol stream is incorrect: %s."),

    TOO_MANY_PARAMETERS(
            8003,
            16,
            "The incoming request has too many parameters. The server supports a maximum of %s parameters. Reduce the"
                    + " number of parameters and resend the request."),
    INVALID_PARAMETER(8023, 16, "A parameter's value is not a valid instance of data type %s."),
    VALUE_TOO_LONG(8152, 16, "String or binary data would be truncated: a value is too long for its type, %s."),
    LOGIN_REFUSED(18456, 14, "Login failed. %s");

    private final Definition definition;

    WireError(int number, int severity, String template) {
        definition = new Definition(number, severity, BATCH, template);
    }

    @Override
    public Definition definition() {
        return definition;
    }
}
