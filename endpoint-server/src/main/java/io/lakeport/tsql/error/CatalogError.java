package io.lakeport.tsql.error;

import static io.lakeport.tsql.error.ErrorCode.Reach.STATEMENT;

/** Faults in the arguments of a catalog procedure. */
public enum CatalogError implements ErrorCode {
    UNKNOWN_QUALIFIER(15250, 16, STATEMENT, "The qualifier '%s' is not the name of a database that you can use."),
    OTHER_DATABASE(
            15250,
            16,
            STATEMENT,
            "The database name component of the object qualifier must be the name of the current database."),
    NO_TABLE_NAMED(15252, 16, STATEMENT, "The primary or foreign key table name must be given.");

    private final Definition definition;

    CatalogError(int number, int severity, Reach reach, String template) {
        definition = new Definition(number, severity, reach, template);
    }

    @Override
    public Definition definition() {
        return definition;
    }
}
