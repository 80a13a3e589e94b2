package io.lakeport.plan.functions.library.culture;

import io.lakeport.tsql.convert.DateOrder;
import io.lakeport.tsql.error.FunctionError;
import io.lakeport.tsql.error.ServerError;
import java.time.DayOfWeek;
import java.util.List;
import java.util.Locale;

/**
 * How one of .NET's cultures writes numbers and dates on Windows. Java's own locale data differs from it in many
 * details, so a culture exists here only where all of its data is known.
 *
 * @param money the patterns for a positive and a negative amount, with {@code n} for the number
 * @param names of the months, then of the days from Monday, then their abbreviations in the same order
 * @param patterns for the standard formats d, D, t, T, M and Y
 */
record Culture(
        char point,
        char group,
        String currency,
        List<String> money,
        String percent,
        DateOrder order,
        char dateSeparator,
        List<String> halves,
        List<String> names,
        List<String> patterns) {
    private static final int MONTHS = 12;
    private static final int NAMES = 19;
    private static final List<String> AM_PM = List.of("AM", "PM");
    private static final List<String> ENGLISH =
            words("January February March April May June July August September October November December"
                    + " Monday Tuesday Wednesday Thursday Friday Saturday Sunday"
                    + " Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec Mon Tue Wed Thu Fri Sat Sun");
    private static final List<String> GERMAN_NAMES =
            words("Januar Februar März April Mai Juni Juli August September Oktober November Dezember"
                    + " Montag Dienstag Mittwoch Donnerstag Freitag Samstag Sonntag"
                    + " Jan Feb Mrz Apr Mai Jun Jul Aug Sep Okt Nov Dez Mo Di Mi Do Fr Sa So");

    static final Culture INVARIANT = new Culture(
            '.',
            ',',
            "¤",
            List.of("¤n", "(¤n)"),
            " %",
            DateOrder.MDY,
            '/',
            AM_PM,
            ENGLISH,
            List.of("MM/dd/yyyy", "dddd, dd MMMM yyyy", "HH:mm", "HH:mm:ss", "MMMM dd", "yyyy MMMM"));
    private static final Culture AMERICAN = new Culture(
            '.',
            ',',
            "$",
            List.of("$n", "($n)"),
            "%",
            DateOrder.MDY,
            '/',
            AM_PM,
            ENGLISH,
            List.of("M/d/yyyy", "dddd, MMMM d, yyyy", "h:mm tt", "h:mm:ss tt", "MMMM d", "MMMM yyyy"));
    private static final Culture BRITISH = new Culture(
            '.',
            ',',
            "£",
            List.of("£n", "-£n"),
            "%",
            DateOrder.DMY,
            '/',
            AM_PM,
            ENGLISH,
            List.of("dd/MM/yyyy", "dd MMMM yyyy", "HH:mm", "HH:mm:ss", "d MMMM", "MMMM yyyy"));
    private static final Culture GERMAN = new Culture(
            ',',
            '.',
            "€",
            List.of("n €", "-n €"),
            " %",
            DateOrder.DMY,
            '.',
            List.of("", ""),
            GERMAN_NAMES,
            List.of("dd.MM.yyyy", "dddd, d. MMMM yyyy", "HH:mm", "HH:mm:ss", "d. MMMM", "MMMM yyyy"));

    static Culture named(String name) {
        String tag = name.toLowerCase(Locale.ROOT);
        return switch (tag) {
            case "en-us", "en" -> AMERICAN;
            case "en-gb" -> BRITISH;
            case "de-de", "de" -> GERMAN;
            case "iv" -> INVARIANT;
            default ->
                throw List.of(Locale.getISOLanguages()).contains(tag.replaceFirst("-.*", ""))
                        ? ServerError.UNSUPPORTED.with("The culture '" + name + "'")
                        : FunctionError.UNKNOWN_CULTURE.with(name);
        };
    }

    String month(int month, boolean abbreviated) {
        return names.get(month - 1 + (abbreviated ? NAMES : 0));
    }

    String day(DayOfWeek day, boolean abbreviated) {
        return names.get(MONTHS + day.getValue() - 1 + (abbreviated ? NAMES : 0));
    }

    private static List<String> words(String text) {
        return List.of(text.split(" "));
    }
}
