package io.lakeport.plan.functions.library.culture;

import io.lakeport.tsql.convert.DateOrder;
import io.lakeport.tsql.convert.Language;
import io.lakeport.tsql.error.FunctionError;
import io.lakeport.tsql.error.ServerError;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** How one of .NET's cultures writes numbers and dates on Windows. */
record Culture(Numbers numbers, Dates dates) {
    /**
     * In the patterns, {@code #} stands for the number.
     *
     * @param higherGroups the digits in each group but the last, which has three
     * @param money the patterns for a positive and a negative amount
     */
    record Numbers(
            char point,
            char group,
            int higherGroups,
            String currency,
            int currencyDigits,
            List<String> money,
            String percent) {
        /** Whether a separator stands before so many whole digits. */
        boolean startsGroup(int digits) {
            return digits >= 3 && (digits - 3) % higherGroups == 0;
        }
    }

    /**
     * @param monthsOfDays as they are written beside a day, which some languages inflect
     * @param days from Monday
     */
    record Names(
            List<String> months,
            List<String> monthsOfDays,
            List<String> shortMonths,
            List<String> days,
            List<String> shortDays,
            List<String> halves,
            String era) {}

    /** @param patterns for the standard formats d, D, t, T, M and Y */
    record Dates(Calendar calendar, DateOrder order, char separator, Names names, List<String> patterns) {}

    enum Calendar {
        GREGORIAN,
        BUDDHIST,
        HIJRI;

        void check() {
            if (this == HIJRI) {
                throw ServerError.UNSUPPORTED.with("A date in a culture with a Hijri calendar");
            }
        }

        /** What is added to a Gregorian year. */
        int yearOffset() {
            check();
            return this == BUDDHIST ? 543 : 0;
        }
    }

    private static final Names ENGLISH = new Names(
            Language.ENGLISH.months(),
            Language.ENGLISH.months(),
            Language.ENGLISH.shortMonths(),
            Language.ENGLISH.days(),
            List.of("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"),
            List.of("AM", "PM"),
            "A.D.");
    private static final Language DEUTSCH = Language.named("Deutsch");

    static final Culture INVARIANT = new Culture(
            new Numbers('.', ',', 3, "¤", 2, List.of("¤#", "(¤#)"), "# %"),
            new Dates(
                    Calendar.GREGORIAN,
                    DateOrder.MDY,
                    '/',
                    ENGLISH,
                    List.of("MM/dd/yyyy", "dddd, dd MMMM yyyy", "HH:mm", "HH:mm:ss", "MMMM dd", "yyyy MMMM")));
    private static final Culture AMERICAN = new Culture(
            new Numbers('.', ',', 3, "$", 2, List.of("$#", "($#)"), "#%"),
            new Dates(
                    Calendar.GREGORIAN,
                    DateOrder.MDY,
                    '/',
                    ENGLISH,
                    List.of("M/d/yyyy", "dddd, MMMM d, yyyy", "h:mm tt", "h:mm:ss tt", "MMMM d", "MMMM yyyy")));
    private static final Culture BRITISH = new Culture(
            new Numbers('.', ',', 3, "£", 2, List.of("£#", "-£#"), "#%"),
            new Dates(
                    Calendar.GREGORIAN,
                    DateOrder.DMY,
                    '/',
                    ENGLISH,
                    List.of("dd/MM/yyyy", "dd MMMM yyyy", "HH:mm", "HH:mm:ss", "d MMMM", "MMMM yyyy")));
    private static final Culture GERMAN = new Culture(
            new Numbers(',', '.', 3, "€", 2, List.of("# €", "-# €"), "# %"),
            new Dates(
                    Calendar.GREGORIAN,
                    DateOrder.DMY,
                    '.',
                    new Names(
                            DEUTSCH.months(),
                            DEUTSCH.months(),
                            List.of("Jan", "Feb", "Mrz", "Apr", "Mai", "Jun", "Jul", "Aug", "Sep", "Okt", "Nov", "Dez"),
                            DEUTSCH.days(),
                            List.of("Mo", "Di", "Mi", "Do", "Fr", "Sa", "So"),
                            List.of("", ""),
                            "n. Chr."),
                    List.of("dd.MM.yyyy", "dddd, d. MMMM yyyy", "HH:mm", "HH:mm:ss", "d. MMMM", "MMMM yyyy")));

    /** It starts with those that Windows has otherwise than ICU throughout. */
    private static final Map<String, Culture> KNOWN = new ConcurrentHashMap<>(Map.of(
            "iv", INVARIANT, "en", AMERICAN, "en-us", AMERICAN, "en-gb", BRITISH, "de", GERMAN, "de-de", GERMAN));

    static Culture named(String name) {
        return KNOWN.computeIfAbsent(
                name.toLowerCase(Locale.ROOT),
                tag -> IcuCultures.find(tag).orElseThrow(() -> FunctionError.UNKNOWN_CULTURE.with(name)));
    }
}
