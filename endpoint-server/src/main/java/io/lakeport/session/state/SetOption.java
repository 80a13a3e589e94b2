package io.lakeport.session.state;

/** The {@code SET} options that are switched on or off, and that Lakeport follows. */
public enum SetOption {
    ANSI_NULLS,
    ANSI_PADDING,
    ANSI_WARNINGS,
    ARITHABORT,
    CONCAT_NULL_YIELDS_NULL,
    FMTONLY,
    IMPLICIT_TRANSACTIONS,
    NO_BROWSETABLE,
    NOCOUNT,
    NOEXEC,
    PARSEONLY,
    /** As {@link #SHOWPLAN_TEXT}, but no statement can name it, and so none can switch it off. */
    PLANS_ONLY,
    QUOTED_IDENTIFIER,
    RESULT_SET_CACHING,
    SHOWPLAN_ALL,
    SHOWPLAN_TEXT,
    SHOWPLAN_XML,
    STATISTICS_IO,
    STATISTICS_PROFILE,
    STATISTICS_TIME,
    STATISTICS_XML,
    XACT_ABORT;

    private final String sqlName = name().replace("STATISTICS_", "STATISTICS ");

    String sqlName() {
        return sqlName;
    }
}
