package io.lakeport.session.state;

/** The {@code SET} options that are switched on or off, and that Lakeport follows. */
public enum SetOption {
    ANSI_PADDING,
    FMTONLY,
    IMPLICIT_TRANSACTIONS,
    NOCOUNT,
    NOEXEC,
    PARSEONLY,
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

    String sqlName() {
        return name().replace("STATISTICS_", "STATISTICS ");
    }
}
