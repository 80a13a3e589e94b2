package io.lakeport.tsql.convert;

/** The order of a date's numbers in a string, as {@code SET DATEFORMAT} names it. */
public enum DateOrder {
    MDY,
    DMY,
    YMD,
    YDM,
    MYD,
    DYM
}
