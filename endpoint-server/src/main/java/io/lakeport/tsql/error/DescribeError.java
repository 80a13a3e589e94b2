package io.lakeport.tsql.error;

import static io.lakeport.tsql.error.ErrorCode.Reach.STATEMENT;

/** Why a batch's first result cannot be known without running it. */
public enum DescribeError implements ErrorCode {
    BRANCHES_DIFFER(11509, "its possible first results are not compatible: they differ in %s"),
    DYNAMIC_SQL(11514, "it contains dynamic SQL whose text is no constant"),
    NOT_FOLLOWED(11520, "it contains %s, which has to be run"),
    TEMP_TABLE(11525, "it reads the temp table '%s', which it makes itself");

    private final Definition definition;

    DescribeError(int number, String reason) {
        definition =
                new Definition(number, 16, STATEMENT, "The metadata could not be determined because " + reason + ".");
    }

    @Override
    public Definition definition() {
        return definition;
    }
}
