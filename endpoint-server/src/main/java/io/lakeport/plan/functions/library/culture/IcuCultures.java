package io.lakeport.plan.functions.library.culture;

import com.ibm.icu.text.DateFormatSymbols;
import com.ibm.icu.text.DateTimePatternGenerator;
import com.ibm.icu.text.DecimalFormat;
import com.ibm.icu.text.DecimalFormatSymbols;
import com.ibm.icu.text.NumberFormat;
import com.ibm.icu.util.ULocale;
import io.lakeport.plan.functions.library.culture.Culture.Calendar;
import io.lakeport.tsql.convert.DateOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Makes cultures from ICU's locales, whose data Windows follows for the most part. */
final class IcuCultures {
    private static final Pattern TAG = Pattern.compile("[a-z]{2,3}(-[a-z]{4})?(-[a-z]{2}|-\\d{3})?");
    private static final Pattern FIELD = Pattern.compile("'[^']*'|([A-Za-z])\\1*");
    private static final Set<ULocale> AVAILABLE = Arrays.stream(ULocale.getAvailableLocales())
            .map(ULocale::addLikelySubtags)
            .collect(Collectors.toSet());

    /** Windows's short dates, by culture or language, where they are not ICU's with two digits for day and month. */
    private static final Map<String, String> SHORT_DATES = Map.ofEntries(
            Map.entry("da", "dd-MM-yyyy"),
            Map.entry("el", "d/M/yyyy"),
            Map.entry("en-AU", "d/MM/yyyy"),
            Map.entry("en-IN", "dd-MM-yyyy"),
            Map.entry("en-NZ", "d/MM/yyyy"),
            Map.entry("cs", "dd.MM.yyyy"),
            Map.entry("fi", "d.M.yyyy"),
            Map.entry("hi", "dd-MM-yyyy"),
            Map.entry("ko", "yyyy-MM-dd"),
            Map.entry("nl-BE", "d/MM/yyyy"),
            Map.entry("nl", "d-M-yyyy"),
            Map.entry("sk", "d. M. yyyy"),
            Map.entry("th", "d/M/yyyy"),
            Map.entry("tr", "d.MM.yyyy"),
            Map.entry("zh-HK", "d/M/yyyy"),
            Map.entry("zh", "yyyy/M/d"));

    private static final Set<String> LONG_DATE_WITHOUT_WEEKDAY = Set.of("ja", "ru", "sv", "th", "uk", "zh");

    private IcuCultures() {}

    /** @param tag in lower case */
    static Optional<Culture> find(String tag) {
        return Optional.of(tag)
                .filter(TAG.asMatchPredicate())
                .map(ULocale::forLanguageTag)
                .filter(locale -> !locale.getLanguage().isEmpty())
                .map(ULocale::addLikelySubtags)
                .filter(AVAILABLE::contains)
                .map(IcuCultures::withoutUsualScript)
                .map(locale -> locale.setKeywordValue("numbers", "latn").setKeywordValue("calendar", "gregorian"))
                .map(locale -> new Culture(numbers(locale), dates(locale)));
    }

    /** ICU finds a region's data only under this name. */
    private static ULocale withoutUsualScript(ULocale full) {
        ULocale brief = new ULocale(full.getLanguage() + "_" + full.getCountry());
        return ULocale.addLikelySubtags(brief).equals(full) ? brief : full;
    }

    private static Culture.Numbers numbers(ULocale locale) {
        DecimalFormatSymbols symbols = DecimalFormatSymbols.getInstance(locale);
        DecimalFormat plain = (DecimalFormat) NumberFormat.getInstance(locale);
        DecimalFormat money = (DecimalFormat) NumberFormat.getCurrencyInstance(locale);
        DecimalFormat percent = (DecimalFormat) NumberFormat.getPercentInstance(locale);
        char group = symbols.getGroupingSeparator();
        return new Culture.Numbers(
                symbols.getDecimalSeparator(),
                Character.isSpaceChar(group) ? '\u00A0' : group,
                plain.getSecondaryGroupingSize() > 0 ? plain.getSecondaryGroupingSize() : 3,
                plain(symbols.getCurrencySymbol()),
                money.getMaximumFractionDigits(),
                List.of(
                        plain(money.getPositivePrefix() + "#" + money.getPositiveSuffix()),
                        plain(money.getNegativePrefix() + "#" + money.getNegativeSuffix())),
                plain(percent.getPositivePrefix() + "#" + percent.getPositiveSuffix()));
    }

    private static Culture.Dates dates(ULocale locale) {
        DateTimePatternGenerator patterns = DateTimePatternGenerator.getInstance(locale);
        String language = locale.getLanguage();
        String culture = language + "-" + locale.getCountry();
        String padded = pattern(patterns, "yMd").replaceAll("d+", "dd").replaceAll("M+", "MM");
        String shortDate = SHORT_DATES.getOrDefault(culture, SHORT_DATES.getOrDefault(language, padded));
        // Windows has neither words nor points in a time.
        String clock = pattern(patterns, "jm");
        String time = clock.contains("H") ? clock.replaceFirst("[^H]*(H+).*", "$1:mm") : clock.replace('.', ':');
        Calendar calendar = culture.equals("ar-SA") || language.equals("fa") || language.equals("ps")
                ? Calendar.HIJRI
                : language.equals("th") ? Calendar.BUDDHIST : Calendar.GREGORIAN;
        return new Culture.Dates(
                calendar,
                shortDate.startsWith("y") ? DateOrder.YMD : shortDate.startsWith("M") ? DateOrder.MDY : DateOrder.DMY,
                shortDate.replaceFirst("^[dMy]+", "").charAt(0),
                names(new DateFormatSymbols(locale)),
                List.of(
                        shortDate,
                        pattern(patterns, LONG_DATE_WITHOUT_WEEKDAY.contains(language) ? "yMMMMd" : "yMMMMEEEEd"),
                        time,
                        time.replace("mm", "mm:ss"),
                        pattern(patterns, "MMMMd"),
                        pattern(patterns, "yMMMM")));
    }

    private static Culture.Names names(DateFormatSymbols symbols) {
        return new Culture.Names(
                List.of(symbols.getMonths(DateFormatSymbols.STANDALONE, DateFormatSymbols.WIDE)),
                List.of(symbols.getMonths()),
                List.of(symbols.getMonths(DateFormatSymbols.STANDALONE, DateFormatSymbols.ABBREVIATED)),
                fromMonday(symbols.getWeekdays()),
                fromMonday(symbols.getShortWeekdays()),
                Arrays.stream(symbols.getAmPmStrings()).map(IcuCultures::plain).toList(),
                symbols.getEras()[1]);
    }

    /** ICU counts from 1 for Sunday. */
    private static List<String> fromMonday(String[] days) {
        return IntStream.of(2, 3, 4, 5, 6, 7, 1).mapToObj(day -> days[day]).toList();
    }

    /** The locale's pattern with these fields, in .NET's letters. */
    private static String pattern(DateTimePatternGenerator patterns, String skeleton) {
        return plain(FIELD.matcher(patterns.getBestPattern(skeleton))
                        .replaceAll(field -> Matcher.quoteReplacement(
                                switch (field.group().charAt(0)) {
                                    case 'y' -> "yyyy";
                                    case 'E', 'c' -> "dddd";
                                    case 'a', 'B' -> "tt";
                                    case 'G' -> "";
                                    case 'L' -> field.group().replace('L', 'M');
                                    case 'K' -> field.group().replace('K', 'h');
                                    default -> field.group();
                                })))
                .strip();
    }

    /** Without the typographer's spaces, signs and marks of direction. */
    private static String plain(String text) {
        return text.replaceAll("\\p{Zs}", " ")
                .replaceAll("\\p{Cf}", "")
                .replace('−', '-')
                .replace('￥', '¥');
    }
}
